/* Runs the threads of a launch one at a time, in a shuffled order, and checks each access.
 *
 * Two threads race if both touch a byte, unless both only read it or both only update it
 * atomically. That does not depend on the order in which they ran, so one run finds every race
 * among the accesses that it makes.
 *
 * A barrier or group memory needs three additions. `run_block` must give each thread its own stack,
 * and run all of them up to each barrier in turn. A `cell` must note how many barriers its thread
 * had passed, since threads of one block do not race across one. Group memory is then one more
 * `region`, whose cells are forgotten after each block. */
#include "launch.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory.h"
#include "status_codes.h"

enum { MOST_PARAMETERS = 256, MOST_BLOCK_THREADS = 1024, THREAD_BITS = 28 };

/* For the tests to read and set. The order of threads depends only on the seed and the grid. */
unsigned order_seed;
char launch_failure[512];

/* What the present launch has done to one piece of memory. */
struct cell {
    uint32_t launch; /* a cell that an earlier launch left counts as untouched */
    uint32_t first_thread : THREAD_BITS;
    uint32_t accesses : 3;
    uint32_t has_several_threads : 1;
};

/* Memory that one or more parameters point into: an allocation, or what lies at a lent address. */
struct region {
    char *start;
    int is_writable;
    int cell_shift; /* a cell covers 2^cell_shift bytes, which is the smallest element's size */
    struct cell *cells;
    size_t cell_count;
};

struct binding {
    const struct parameter *parameter;
    struct region *region;
    char *address;
    long first_index, end_index;
    int is_freed, is_misaligned, is_status;
};

static pthread_mutex_t launch_lock = PTHREAD_MUTEX_INITIALIZER;
static struct region regions[MOST_PARAMETERS]; /* their cells are kept for later launches */
static uint32_t launch_number, running_thread;
static jmp_buf on_failure;
static int failure_status;

static const char *verb(unsigned accesses)
{
    return accesses & WRITES ? "writes" : accesses & READS ? "reads" : "atomically updates";
}

static _Noreturn void fail(int status, const struct binding *binding, long index,
                           enum access access, const char *format, ...)
{
    char reason[256];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    snprintf(launch_failure, sizeof launch_failure, "thread %u %s %s[%ld], %s", running_thread,
             verb(access), binding->parameter->name, index, reason);
    fprintf(stderr, "CUDA's stand-in: %s\n", launch_failure);
    failure_status = status;
    longjmp(on_failure, 1);
}

/* Cells are added on demand, because the size of lent memory is unknown. */
static void add_cells(struct region *region, size_t needed)
{
    size_t count = needed + needed / 2;
    if (!(region->cells = realloc(region->cells, count * sizeof(struct cell))))
        abort();
    memset(region->cells + region->cell_count, 0,
           (count - region->cell_count) * sizeof(struct cell));
    region->cell_count = count;
}

/* Returns whether the access races with one that the cell has recorded. */
static int races(struct cell *cell, enum access access)
{
    if (cell->launch != launch_number) {
        *cell = (struct cell){launch_number, running_thread, access, 0};
        return 0;
    }
    if (cell->first_thread != running_thread)
        cell->has_several_threads = 1;
    if (cell->has_several_threads && (access == WRITES || cell->accesses != access))
        return 1;
    cell->accesses |= access;
    return 0;
}

void *checked_address(struct binding *binding, long index, enum access access)
{
    size_t size = binding->parameter->element_size;
    if (binding->is_freed)
        fail(ILLEGAL_ADDRESS, binding, index, access, "which is freed or was never allocated");
    if (index < binding->first_index || index >= binding->end_index)
        fail(ILLEGAL_ADDRESS, binding, index, access, "out of the bounds [%ld, %ld)",
             binding->first_index, binding->end_index);
    if (binding->is_misaligned)
        fail(MISALIGNED_ADDRESS, binding, index, access, "which is not aligned to %zu bytes", size);

    struct region *region = binding->region;
    char *address = binding->address + index * (long)size;
    if (!region->is_writable)
        return address;

    /* The one race that is allowed: every thread reads status[0], while a thread in doubt sets it
     * atomically to its own launch's rank. The reader goes on in the same way with either value. */
    int is_rank_read = binding->is_status && index == 0 && access == READS;

    size_t first = (size_t)(address - region->start) >> region->cell_shift;
    size_t end = first + (size >> region->cell_shift);
    if (end > region->cell_count)
        add_cells(region, end);
    for (struct cell *cell = region->cells + first; cell < region->cells + end; cell++)
        if (races(cell, is_rank_read ? UPDATES_ATOMICALLY : access))
            fail(LAUNCH_FAILED, binding, index, access, "in a race with thread %u, which %s it",
                 (unsigned)cell->first_thread, verb(cell->accesses));
    return address;
}

static struct region *region_at(char *start, int *region_count)
{
    for (int i = 0; i < *region_count; i++)
        if (regions[i].start == start)
            return &regions[i];
    struct region *region = &regions[(*region_count)++];
    region->start = start;
    region->is_writable = 0;
    region->cell_shift = 8;
    return region;
}

static struct binding binding_for(const struct parameter *parameter, char *address,
                                  int *region_count)
{
    struct allocation allocation = allocation_at(address);
    int is_lent = !allocation.start;
    long size = (long)parameter->element_size;

    struct region *region = region_at(is_lent ? address : allocation.start, region_count);
    region->is_writable |= parameter->is_writable;
    if (__builtin_ctzl(size) < region->cell_shift)
        region->cell_shift = __builtin_ctzl(size);

    return (struct binding){
        .parameter = parameter,
        .region = region,
        .address = address,
        .first_index = (region->start - address) / size,
        .end_index = is_lent ? INT32_MAX : (allocation.start + allocation.size - address) / size,
        .is_freed = !is_lent && !allocation.size,
        .is_misaligned = (uintptr_t)address % size != 0,
        .is_status = !strcmp(parameter->name, "status"),
    };
}

/* Fills `order` with the numbers below `count`, by Fisher and Yates's shuffle. */
static void shuffle(unsigned *order, unsigned count, uint64_t *random)
{
    for (unsigned i = 0; i < count; i++) {
        *random = *random * 6364136223846793005u + 1442695040888963407u;
        unsigned other = (unsigned)((*random >> 32) * (i + 1) >> 32);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}

static void run_block(const struct kernel *kernel, unsigned block, unsigned threads,
                      void **arguments, uint64_t *random)
{
    unsigned order[MOST_BLOCK_THREADS];
    shuffle(order, threads, random);
    for (unsigned i = 0; i < threads; i++) {
        running_thread = block * threads + order[i];
        kernel->run_thread(block, order[i], arguments);
    }
}

static void run_blocks(const struct kernel *kernel, unsigned *order, unsigned blocks,
                       unsigned threads, void **arguments)
{
    struct binding bindings[MOST_PARAMETERS];
    struct checked_pointer pointers[MOST_PARAMETERS];
    void *checked_arguments[MOST_PARAMETERS];
    int region_count = 0;
    for (int i = 0; i < kernel->parameter_count; i++) {
        checked_arguments[i] = arguments[i];
        if (kernel->parameters[i].element_size) {
            bindings[i] =
                binding_for(&kernel->parameters[i], *(char **)arguments[i], &region_count);
            pointers[i] = (struct checked_pointer){&bindings[i], 0};
            checked_arguments[i] = &pointers[i];
        }
    }

    uint64_t random = order_seed;
    shuffle(order, blocks, &random);
    for (unsigned i = 0; i < blocks; i++)
        run_block(kernel, order[i], threads, checked_arguments, &random);
}

int run_grid(const struct kernel *kernel, unsigned blocks, unsigned threads, void **arguments)
{
    if (!blocks || !threads || threads > MOST_BLOCK_THREADS ||
        (uint64_t)blocks * threads > 1u << THREAD_BITS || kernel->parameter_count > MOST_PARAMETERS)
        return INVALID_VALUE;
    unsigned *order = malloc(blocks * sizeof *order);
    if (!order)
        abort();

    pthread_mutex_lock(&launch_lock);
    launch_number++;
    failure_status = 0;
    if (!setjmp(on_failure))
        run_blocks(kernel, order, blocks, threads, arguments);
    int status = failure_status;
    pthread_mutex_unlock(&launch_lock);

    free(order);
    return status;
}
