/* Unguarded sums and products of pairs. All require finite operands and that no step overflows;
 * the products also that the result is zero or at least 2^-98.
 *
 * JMP: Joldes, Muller and Popescu, ACM TOMS 44(2), 2017.
 * MR:  Muller and Rideau, ACM TOMS 48(1), 2022. */
#ifndef D32_CORE_KERNELS_H
#define D32_CORE_KERNELS_H

#include "error_free.h"
#include "pair.h"
#include "word.h"

/* The exact sum of the high words plus that of the low words, as two words. */
D32_FN d32 d32_merge_loosely(d32 high, d32 low)
{
    d32 head = d32_fast_two_sum(high.hi, d32w_add_aside(high.lo, low.hi));
    return d32_pair(head.hi, d32w_add_aside(low.lo, head.lo));
}

D32_FN d32 d32_merge_sums(d32 high, d32 low)
{
    return d32_renormalize(d32_merge_loosely(high, low));
}

/* x + y and x - y in 20 operations.
 * Error:  relative, at most 3u^2 / (1 - 4u), even under cancellation.
 * Worst:  2.999999u^2 at (1, 0x1.fffffep-25) + (-0x1.fffffep-2, -0x1.fffffcp-50).
 * Source: JMP, Algorithm 6, Theorem 3.1. */
D32_FN d32 d32_add_dd(d32 x, d32 y)
{
    return d32_merge_sums(d32_two_sum(x.hi, y.hi), d32_two_sum(x.lo, y.lo));
}

D32_FN d32 d32_sub_dd(d32 x, d32 y)
{
    return d32_merge_sums(d32_two_diff(x.hi, y.hi), d32_two_diff(x.lo, y.lo));
}

/* x + y and x - y in 11 operations.
 * Error: at most 3u^2 (|x| + |y|) to first order, from the two roundings of terms that are at
 *        most u and 2u times |x| + |y|. Under cancellation there is no relative bound. */
D32_FN d32 d32_add_dd_fast(d32 x, d32 y)
{
    d32 high = d32_two_sum(x.hi, y.hi); /* exact */
    return d32_fast_two_sum(high.hi, d32w_add(d32w_add(x.lo, y.lo), high.lo));
}

D32_FN d32 d32_sub_dd_fast(d32 x, d32 y)
{
    d32 high = d32_two_diff(x.hi, y.hi); /* exact */
    return d32_fast_two_sum(high.hi, d32w_add(d32w_sub(x.lo, y.lo), high.lo));
}

/* x * y - x.hi * y.hi, and the same without x.lo * y.lo. */
D32_FN d32w d32_cross_terms(d32 x, d32 y)
{
    return d32w_fma(x.lo, y.hi, d32w_fma(x.hi, y.lo, d32w_mul(x.lo, y.lo)));
}

D32_FN d32w d32_cross_terms_fast(d32 x, d32 y)
{
    return d32w_fma(x.lo, y.hi, d32w_mul(x.hi, y.lo));
}

/* x * y in 9 operations. Swapping the operands changes a quarter of the results.
 * Error:  relative, at most 4u^2.
 * Source: JMP, Algorithm 12; the bound is MR's. */
D32_FN d32 d32_mul_dd(d32 x, d32 y)
{
    d32 high = d32_two_prod(x.hi, y.hi); /* exact */
    return d32_fast_two_sum(high.hi, d32w_add(high.lo, d32_cross_terms(x, y)));
}

/* x * y in 8 operations, without x.lo * y.lo.
 * Error:  relative, at most 5u^2.
 * Worst:  4.999u^2 at (0x1.000862p0, 0x1.ffe922p-25) * (0x1.000006p0, 0x1.fffffep-25).
 * Source: JMP, Algorithm 11; the bound is MR's. */
D32_FN d32 d32_mul_dd_fast(d32 x, d32 y)
{
    d32 high = d32_two_prod(x.hi, y.hi); /* exact */
    return d32_fast_two_sum(high.hi, d32w_add(high.lo, d32_cross_terms_fast(x, y)));
}

/* x * y from its cross terms summed in both orders, so that x * y == y * x, in 12 operations.
 * Error: that of mul_dd or mul_dd_fast. Rounding is monotonic, so the mean of the two sums lies
 *        between them, and the result between those for (x, y) and (y, x). */
D32_FN d32 d32_mul_commuting(d32 x, d32 y, d32w cross, d32w swapped_cross)
{
    d32 high = d32_two_prod(x.hi, y.hi); /* exact */
    d32w low = d32w_fma(d32w_add(cross, swapped_cross), d32w_of(0.5f), high.lo);
    return d32_fast_two_sum(high.hi, low);
}

D32_FN d32 d32_mul_dd_commuting(d32 x, d32 y)
{
    return d32_mul_commuting(x, y, d32_cross_terms(x, y), d32_cross_terms(y, x));
}

/* x * y + z in 56 operations. Every term of order u M is added exactly, so the only rounding of
 * order u^2 M is the last sum, of a term that is at most 2u M.
 * Requires: M = max(|x.hi * y.hi|, |z.hi|) lies in [2^-77, 2^126].
 * Error:    at most 2u^2 (1 + 80u) M; docs/accuracy.md has the proof. */
D32_FN d32 d32_fma_dd(d32 x, d32 y, d32 z)
{
    d32 high = d32_two_prod(x.hi, y.hi); /* exact, as is every two_prod and two_sum below */
    d32 left = d32_two_prod(x.hi, y.lo);
    d32 right = d32_two_prod(x.lo, y.hi);
    d32 lead = d32_two_sum(high.hi, z.hi);

    d32 with_high = d32_two_sum(lead.lo, high.lo);
    d32 with_left = d32_two_sum(with_high.hi, left.hi);
    d32 with_right = d32_two_sum(with_left.hi, right.hi);
    d32 middle = d32_two_sum(with_right.hi, z.lo);

    d32w sum_errors =
        d32w_add(d32w_add(with_high.lo, with_left.lo), d32w_add(with_right.lo, middle.lo));
    d32w product_errors = d32w_fma(x.lo, y.lo, d32w_add(left.lo, right.lo));
    d32 head = d32_two_sum(lead.hi, middle.hi);
    return d32_two_sum(head.hi, d32w_add(head.lo, d32w_add(sum_errors, product_errors)));
}

/* x * y in 4 operations, as two words that are not renormalized. */
D32_FN d32 d32_loose_mul(d32 x, d32 y)
{
    d32 high = d32_two_prod(x.hi, y.hi);
    return d32_pair(high.hi, d32w_fma(x.hi, y.lo, d32w_fma(x.lo, y.hi, high.lo)));
}

/* x * power, for a power of two. Exact while both words stay in range. */
D32_FN d32 d32_times_pow2(d32 x, d32w power)
{
    return d32_pair(d32w_mul(x.hi, power), d32w_mul(x.lo, power));
}

/* x * 2^n. Exact while both words stay in range. */
D32_FN d32 d32_scale2(d32 x, d32i n)
{
    return d32_pair(d32w_scale2(x.hi, n), d32w_scale2(x.lo, n));
}

#endif
