/* The stand-in's device memory. No address is used twice, so a freed one is always recognized. */
#ifndef STAND_IN_MEMORY_H
#define STAND_IN_MEMORY_H

#include <stddef.h>

struct allocation {
    char *start;
    size_t size;
};

extern size_t memory_left;

/* Returns NULL if there is not enough memory. */
char *allocate_memory(size_t size);

/* Returns whether `start` was the start of a live allocation. */
int free_memory(char *start);

/* The allocation that holds this address. Its size is 0 if the address is null or has been freed.
 * Its start is NULL if the memory is lent: another library owns it, so its bounds are unknown. */
struct allocation allocation_at(const char *address);

#endif
