/* What the driver's stand-in and a compiled kernel know of each other. */
#ifndef STAND_IN_LAUNCH_H
#define STAND_IN_LAUNCH_H

#include <stddef.h>

enum access { READS = 1, WRITES = 2, UPDATES_ATOMICALLY = 4 };

struct parameter {
    const char *name;
    size_t element_size; /* 0 unless the parameter is a pointer */
    int is_writable;
};

/* Each module exports one of these, as `emulated_kernel`. */
struct kernel {
    void (*run_thread)(unsigned block, unsigned thread, void **arguments);
    const struct parameter *parameters;
    int parameter_count;
};

/* What a kernel receives in place of an address. It can reach memory only by `checked_address`. */
struct checked_pointer {
    struct binding *binding;
    long offset; /* in elements */
};

/* Returns the address of an element, or ends the launch if the access is not allowed. */
void *checked_address(struct binding *binding, long index, enum access access);

/* Returns CUDA's status. On a failure, `launch_failure` says which access was at fault. */
int run_grid(const struct kernel *kernel, unsigned blocks, unsigned threads, void **arguments);

#endif
