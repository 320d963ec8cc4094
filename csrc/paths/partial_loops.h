/* Less than a vector, as a sum or extreme down a few columns has in each call. Copies to a buffer
 * would cost more than the arithmetic. */
#ifndef PATHS_PARTIAL_LOOPS_H
#define PATHS_PARTIAL_LOOPS_H

#include "block_loops.h"
#include "rows.h"

/* X(a row that signals nothing for two zeros, its function) */
#define PARTIAL_VECTORS(X) \
    X(add, d32_add)        \
    X(subtract, d32_sub)   \
    X(maximum, d32_maximum) X(minimum, d32_minimum) X(fmax, d32_fmax) X(fmin, d32_fmin)

#define DEFINE_PARTIAL(name, function)                                                          \
    static void name##_partial(const char *x, const char *y, ptrdiff_t count, char *out)        \
    {                                                                                           \
        char results[VECTOR_BYTES];                                                             \
        store_pairs(results, function(load_first_pairs(x, count), load_first_pairs(y, count))); \
        memcpy(out, results, (size_t)(count * PAIR));                                           \
    }
PARTIAL_VECTORS(DEFINE_PARTIAL)

#endif
