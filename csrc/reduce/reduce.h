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

/* Whether the operation reduces so many terms in another order than from left to right. */
bool has_tree(enum operation op, ptrdiff_t count);

/* *accumulator = op(*accumulator, x[0], x[1], ...), in that order of its own. `carry` starts out
 * zeroed. False if there was no memory. */
bool reduce(enum operation op, char *accumulator, struct series x, ptrdiff_t count,
            struct carry *carry);

/* The first place of a NaN, or else of what OP_maximum or OP_minimum would give. */
ptrdiff_t find_extreme(enum operation op, const char *pairs, ptrdiff_t count);

#endif
