/* Exact steps: the result of one float32 operation, and its rounding error. */
#ifndef D32_CORE_ERROR_FREE_H
#define D32_CORE_ERROR_FREE_H

#include "pair.h"

/* a + b in 6 operations (Knuth's 2Sum).
 * Requires: no step overflows. One can even if a + b does not, when |b| is FLT_MAX. */
D32_FN d32 d32_two_sum(d32w a, d32w b)
{
    d32w sum = d32w_add(a, b);
    d32w b_part = d32w_sub(sum, a);
    d32w a_part = d32w_sub_aside(sum, b_part);
    return d32_pair(sum, d32w_add_aside(d32w_sub_aside(a, a_part), d32w_sub_aside(b, b_part)));
}

/* a - b in 6 operations: two_sum(a, -b) but for the sign of a zero. */
D32_FN d32 d32_two_diff(d32w a, d32w b)
{
    d32w difference = d32w_sub(a, b);
    d32w b_part = d32w_sub(a, difference);
    d32w a_part = d32w_add_aside(difference, b_part);
    d32w error = d32w_add_aside(d32w_sub_aside(a, a_part), d32w_sub_aside(b_part, b));
    return d32_pair(difference, error);
}

/* a + b in 3 operations (Dekker's Fast2Sum).
 * Requires: a is a multiple of ulp(b), as when |a| >= |b| or a is zero. */
D32_FN d32 d32_fast_two_sum(d32w a, d32w b)
{
    d32w sum = d32w_add(a, b);
    return d32_pair(sum, d32w_sub(b, d32w_sub(sum, a)));
}

D32_FN d32 d32_renormalize(d32 x) { return d32_fast_two_sum(x.hi, x.lo); }

/* a as two short words (Veltkamp). With a split constant factor = 2^s + 1, hi has 24 - s bits and
 * lo has s - 1. Requires: factor * a is finite. */
D32_FN d32 d32_split(d32w a, d32w factor)
{
    d32w scaled = d32w_mul(factor, a);
    d32w hi = d32w_sub(scaled, d32w_sub(scaled, a));
    return d32_pair(hi, d32w_sub(a, hi));
}

/* a * b in 17 operations and no fma (Dekker).
 * Requires: as two_prod and split; a product under 2^127, since the halves can round up; and halves
 *           of at most 12 bits, so the factor is 4097 or 8193. The first overflows later. */
D32_FN d32 d32_two_prod_dekker(d32w a, d32w b, d32w factor)
{
    d32 x = d32_split(a, factor);
    d32 y = d32_split(b, factor);
    d32w product = d32w_mul(a, b);
    d32w head = d32w_sub(d32w_mul(x.hi, y.hi), product);
    d32w cross = d32w_add(d32w_add(head, d32w_mul(x.hi, y.lo)), d32w_mul(x.lo, y.hi));
    return d32_pair(product, d32w_add(cross, d32w_mul(x.lo, y.lo)));
}

/* a * b in 2 operations.
 * Requires: the product is finite, and zero or at least 2^-102. */
D32_FN d32 d32_two_prod(d32w a, d32w b)
{
    if (!D32_HAS_FMA)
        return d32_two_prod_dekker(a, b, d32w_of(4097.0f));
    d32w product = d32w_mul(a, b);
    return d32_pair(product, d32w_fma(a, b, d32w_neg(product)));
}

#endif
