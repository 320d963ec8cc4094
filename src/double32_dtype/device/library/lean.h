/* Sums and products for a shader, with the bits of core/guards.h in fewer instructions.
 *
 * Each raises the doubt if its result is not finite, as it is for any operand that is not. So an
 * operand from outside needs only d32_admit_finite. */
#ifndef D32_ARRAYS_LEAN_H
#define D32_ARRAYS_LEAN_H

#include "../../include/double32/core/guards.h"
#include "tiles.h"

/* d32_admit, without its test for infinities and NaN. */
D32_FN d32 d32_admit_finite(d32 x)
{
    bool is_small = d32_has_small_word(d32_sizes_of(x));
    d32_doubt_if(d32_doubts_small_words() && is_small);
    return x;
}

/* d32_two_sum, but no step overflows unless the sum does. */
D32_FN d32 d32_lean_two_sum(d32w a, d32w b)
{
    d32w sum = d32w_add(a, b);
    return d32_pair(sum, d32w_sum_error(a, b, sum));
}

D32_FN d32 d32_lean_add(d32 x, d32 y)
{
    d32 high = d32_lean_two_sum(x.hi, y.hi);
    d32 sum = d32_merge_sums(high, d32_lean_two_sum(x.lo, y.lo));
    d32_doubt_if(d32_isnonfinite(sum));
    return d32_keep_sign(sum, high.hi);
}

D32_FN d32 d32_lean_sub(d32 x, d32 y)
{
    return d32_lean_add(x, d32_pair(d32w_neg(y.hi), d32w_neg(y.lo)));
}

/* Replaces the tests for doubt that were made since `before`, in finding this product of x and y.
 * Those are then dead code, if fma is fused.
 *
 * A high word is at least 2^24 times its low word. So if the product of the least words is at least
 * 2^-102, and that of the high words 2^-78, every step is a multiple of 2^-125, and can be halved.
 */
D32_FN d32 d32_doubt_product(bool before, d32 x, d32 y, d32 product)
{
    d32_sizes a = d32_sizes_of(x);
    d32_sizes b = d32_sizes_of(y);
    bool of_least = d32u_multiply_to_under(d32u_min(a.hi, a.lo), d32u_min(b.hi, b.lo), 102);
    bool of_leading = d32u_multiply_to_under(a.hi, b.hi, 78);
    if (d32_doubts_small_words() && D32_TRUSTS_FMA)
        d32_doubt = before || of_least || of_leading;
    d32_doubt_if(d32_isnonfinite(product));
    return product;
}

D32_FN d32 d32_lean_mul(d32 x, d32 y)
{
    bool before = d32_doubt;
    return d32_doubt_product(before, x, y, d32_mul(x, y));
}

D32_FN d32 d32_lean_square(d32 x)
{
    bool before = d32_doubt;
    return d32_doubt_product(before, x, x, d32_square(x));
}

#endif
