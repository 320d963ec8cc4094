/* The primitives for a device that may flush subnormals, divide approximately and not fuse fma.
 *
 * Each gives IEEE 754's result or raises the doubt. While none is raised, every word is a multiple
 * of 2^-126. So is any sum of such words, which is why sums need no test. */
#ifndef D32_TARGET_DEVICE_WARY_H
#define D32_TARGET_DEVICE_WARY_H

#include "division.h"
#include "doubt.h"

D32_FN bool d32_doubts_small_words(void) { return true; }

D32_FN d32w d32w_admit(d32w a)
{
    d32u bits = D32_BITS(a);
    d32_doubt_if((d32u_is_small(bits) && !d32u_iszero(bits)) || d32u_isnonfinite(bits));
    return a;
}

/* Whether a * b may be under 2^-limit without being zero. */
D32_FN bool d32w_product_is_under(d32w a, d32w b, d32i limit)
{
    return d32i_multiply_to_under(d32w_size_unless_zero(a), d32w_size_unless_zero(b), limit);
}

/* Whether a factor is 2^115 or more, or the product may be 2^126 or more. */
D32_FN bool d32w_may_not_split(d32w a, d32w b)
{
    d32u x = d32u_size(D32_BITS(a));
    d32u y = d32u_size(D32_BITS(b));
    return x >= 0x79000000u || y >= 0x79000000u || x + y >= 0xbd800000u;
}

D32_FN d32w d32w_add(d32w a, d32w b) { return D32_HIDDEN(a) + D32_HIDDEN(b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return D32_HIDDEN(a) - D32_HIDDEN(b); }

/* The rounding error of a sum, by Fast2Sum with the larger word first. That takes fewer steps than
 * 2Sum, and each step needs a barrier. */
D32_FN d32w d32w_sum_error(d32w a, d32w b, d32w sum)
{
    d32w x = D32_HIDDEN(a);
    d32w y = D32_HIDDEN(b);
    bool is_in_order = abs(y) < abs(x);
    d32w rest = (is_in_order ? x : y) - D32_HIDDEN(sum);
    return D32_HIDDEN(rest) + (is_in_order ? y : x);
}

/* Dekker's product would not notice an overflow, so without fma that is in doubt too. */
D32_FN d32w d32w_mul(d32w a, d32w b)
{
    d32w product = D32_HIDDEN(a) * D32_HIDDEN(b);
    bool overflows = !D32_TRUSTS_FMA && d32u_isnonfinite(D32_BITS(product));
    d32_doubt_if(d32w_product_is_under(a, b, 103) || overflows);
    return product;
}

D32_FN bool d32_has_fma(void) { return D32_TRUSTS_FMA; }

/* Dekker's product needs all 48 of its bits in range, so a tiny one is summed at a larger scale.
 * One test of the operands stands for those of its seven products. */
D32_FN d32w d32w_unfused_fma(d32w a, d32w b, d32w c)
{
    bool doubt = d32_doubt;
    bool lifted = d32w_product_is_under(a, b, 60) && d32u_size(D32_BITS(c)) < 0x5d800000u;
    d32w up = lifted ? 0x1p48f : 1.0f;
    d32w factor = d32w_mul(a, up);
    d32w sum = d32w_software_fma(factor, b, d32w_mul(c, up));
    d32w result = d32w_mul(sum, lifted ? 0x1p-48f : 1.0f);
    bool too_small =
        lifted && d32u_size(D32_BITS(sum) - 1u) < 0x24000000u; /* 2^-103, once lowered */
    d32_doubt =
        doubt || too_small || d32w_product_is_under(factor, b, 79) || d32w_may_not_split(factor, b);
    return result;
}

/* From 2^-79 up, all 48 bits of a product lie at or above 2^-126. */
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    if (!D32_TRUSTS_FMA)
        return d32w_unfused_fma(a, b, c);
    d32w sum = fma(D32_HIDDEN(a), D32_HIDDEN(b), D32_HIDDEN(c));
    bool has_low_bits = d32w_product_is_under(a, b, 79);
    bool is_small = d32w_is_small(sum);
    d32_doubt_if(has_low_bits && is_small);
    return sum;
}

/* Zero divided by a normal word is the only guess that is taken on trust. Its sign is not,
 * because a compiler that has seen the test for zero may replace that quotient with +0. */
D32_FN d32w d32w_div(d32w a, d32w b)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    d32u size = d32u_size(D32_BITS(D32_GUESS_QUOTIENT(D32_WORD(x), D32_WORD(y))));
    d32u guess = d32u_sign(x ^ y) | size;
    bool normal = d32u_divide_normally(x, y);
    d32u quotient = normal && !D32_TRUSTS_DIVISION ? d32u_corrected_quotient(x, y) : guess;
    d32_doubt_if(normal ? d32u_is_small(quotient) : !(d32u_iszero(x) && d32u_isnormal(y)));
    return D32_WORD(quotient);
}

/* A subnormal was in doubt when it was admitted or made. */
D32_FN d32w d32w_sqrt(d32w a)
{
    d32u x = D32_BITS(a);
    d32u root =
        D32_TRUSTS_DIVISION ? D32_BITS(D32_GUESS_ROOT(D32_WORD(x))) : d32u_corrected_root(x);
    d32u special = d32u_field(x) == 0 ? d32u_sign(x) : x == 0x7f800000u ? x : 0x7fc00000u;
    return D32_WORD(d32u_isnormal(x) && d32u_sign(x) == 0u ? root : special);
}

/* Where a compiler assumes that there is no NaN, a comparison with one can go either way. */
D32_FN d32w d32w_compared(d32w a)
{
    d32_doubt_if(d32u_isnan(D32_BITS(a)));
    return D32_HIDDEN(a);
}

D32_FN d32m d32w_eq(d32w a, d32w b) { return d32w_compared(a) == d32w_compared(b); }
D32_FN d32m d32w_ne(d32w a, d32w b) { return d32w_compared(a) != d32w_compared(b); }
D32_FN d32m d32w_lt(d32w a, d32w b) { return d32w_compared(a) < d32w_compared(b); }
D32_FN d32m d32w_le(d32w a, d32w b) { return d32w_compared(a) <= d32w_compared(b); }

#include "moves.h"

#endif
