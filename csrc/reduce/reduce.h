/* Sums, products and extremes. Call these between begin_quiet and end_quiet. */
#ifndef REDUCE_REDUCE_H
#define REDUCE_REDUCE_H

#include "tree.h"

/* What a sum has left over from one chunk of its terms, to add back in with the next. */
struct carry {
    const char *accumulator;
    d32 sum;
    float rest;
};

/* *accumulator = op(*accumulator, x[0], x[1], ...), in an order of its own. False, with nothing
 * done, if the operation has none but from left to right. `carry` starts out zeroed. */
bool reduce(enum operation op, char *accumulator, struct series x, ptrdiff_t count,
            struct carry *carry);

/* The first place of a NaN, or else of what OP_maximum or OP_minimum would give. */
ptrdiff_t find_extreme(enum operation op, const char *pairs, ptrdiff_t count);

#endif
