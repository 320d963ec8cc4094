/* The steps of a sum of many terms. docs/order.md says in what order they are taken. */
#ifndef D32_REDUCE_SUM_H
#define D32_REDUCE_SUM_H

#include "../core/error_free.h"
#include "../core/pair.h"
#include "../core/triple.h"

/* A tree of add_dd that renormalizes only at its root, in 13 to 15 operations a node.
 * Error: level k rounds a word of at most (k + 1) u S, where S is the sum of the magnitudes, and
 *        the root one of at most u S; so four levels cost at most 15u^2 S to first order. */
D32_FN d32_triple d32_start_sum(d32 x, d32 y)
{
    d32 high = d32_two_sum(x.hi, y.hi); /* exact */
    d32 low = d32_two_sum(x.lo, y.lo);  /* exact */
    return d32_terms(high.hi, d32w_add(high.lo, low.hi), low.lo);
}

D32_FN d32_triple d32_continue_sum(d32_triple a, d32_triple b)
{
    d32_triple sum = d32_start_sum(d32_pair(a.first, a.second), d32_pair(b.first, b.second));
    return d32_terms(sum.first, sum.second, d32w_add(d32w_add(a.third, b.third), sum.third));
}

D32_FN d32 d32_finish_sum(d32_triple sum)
{
    d32 head = d32_two_sum(sum.first, sum.second);
    return d32_two_sum(head.hi, d32w_add(head.lo, sum.third));
}

#endif
