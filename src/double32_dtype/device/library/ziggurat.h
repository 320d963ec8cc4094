/* What NumPy's normal numbers need: the fields of a random word, and a little float64 arithmetic.
 *
 * A float64 is held as its bits, in a d32l. Each operand and result must be zero or normal, and a
 * zero's sign is not kept. */
#ifndef D32_ARRAYS_ZIGGURAT_H
#define D32_ARRAYS_ZIGGURAT_H

#include "pcg64.h"

/* The significand as an integer, which the bits of a zero have none of. */
D32_FN d32l d32_float64_digits(d32l x)
{
    d32i leading = d32i_select((x.high & 0x7ff00000) != 0, 0x100000, 0);
    return d32l_words(x.low, (x.high & 0xfffff) | leading);
}

/* The exponent of the last digit. */
D32_FN d32i d32_float64_unit(d32l x) { return (x.high >> 20 & 0x7ff) - 1075; }

/* The float64 nearest to size * 2^unit, with the top bit of `sign` for its sign.
 * Requires: 0 <= size < 2^126. */
D32_FN d32l d32_float64_rounded(d32q size, d32i unit, d32i sign)
{
    d32i length = d32q_bit_length(size);
    d32i excess = d32i_max(length - 53, 0);
    d32l kept = d32q_low_half_from(d32q_add_rounding(size, excess), excess);
    d32l digits = d32l_shl(kept, d32l_of(d32i_max(53 - length, 0)));
    /* The leading digit adds 1 to the exponent's field, or 2 if the rounding has carried. */
    d32i high = digits.high + d32i_shl(unit + length + 1021, 20);
    return d32l_words(digits.low, d32i_select(digits.high != 0, high | (sign & ~0x7fffffff), 0));
}

D32_FN d32q d32q_product(d32l a, d32l b)
{
    return d32q_mul(d32q_halves(a, d32l_of(0)), d32q_halves(b, d32l_of(0)));
}

D32_FN d32l d32_float64_mul(d32l x, d32l y)
{
    return d32_float64_rounded(d32q_product(d32_float64_digits(x), d32_float64_digits(y)),
                               d32_float64_unit(x) + d32_float64_unit(y), x.high ^ y.high);
}

/* n >> count, with its last bit set if a bit that was dropped is. A later rounding then goes as it
 * would have with all the bits. Requires: neither is negative. */
D32_FN d32q d32q_shr_sticky(d32q n, d32i count)
{
    d32i first = d32i_min(count, 127);
    d32q ones = d32q_low_ones(first);
    bool is_inexact = d32l_to_bool(d32l_or(d32l_and(n.low, ones.low), d32l_and(n.high, ones.high)));
    return d32q_halves(
        d32l_or(d32q_low_half_from(n, first), d32l_of(d32i_select(is_inexact, 1, 0))),
        d32l_shr(n.high, d32l_of(first)));
}

/* x * y + z, with one rounding. Both terms are first widened to about 124 bits, of which the last
 * 18 are zero. So a term loses bits only if it is too small to cancel the other. */
D32_FN d32l d32_float64_fma(d32l x, d32l y, d32l z)
{
    d32q product = d32q_product(d32l_shl(d32_float64_digits(x), d32l_of(9)),
                                d32l_shl(d32_float64_digits(y), d32l_of(9)));
    d32q term = d32q_halves(d32l_of(0), d32l_shl(d32_float64_digits(z), d32l_of(7)));
    d32i product_unit = d32_float64_unit(x) + d32_float64_unit(y) - 18;
    d32i term_unit = d32_float64_unit(z) - 71;
    d32i unit = d32i_max(product_unit, term_unit);
    d32q sum = d32q_add(d32q_shr_sticky(term, unit - term_unit),
                        d32q_negate_if((x.high ^ y.high ^ z.high) < 0,
                                       d32q_shr_sticky(product, unit - product_unit)));
    return d32_float64_rounded(d32q_abs(sum), unit, z.high ^ sum.high.high);
}

/* Whether x is too small for d32_from_float64. */
D32_FN bool d32_float64_is_tiny(d32l x) { return d32_float64_unit(x) < -126; }

/* The pair that a cast gives. Requires: x is not tiny, and is under 2^127 in size. Then the
 * scaling is exact, and gives no subnormal word. */
D32_FN d32 d32_from_float64(d32l x)
{
    d32 size = d32_times_pow2(d32_from_53_bits(d32_float64_digits(x)),
                              d32w_pow2(d32_float64_unit(x) + 53));
    return d32_with_plain_zero(d32_flipsign(size, d32w_from_bits(x.high & ~0x7fffffff)));
}

/* The 52 bits of a word that choose a point along its layer. */
D32_FN d32l d32_ziggurat_digits(d32l word)
{
    return d32l_words(d32i_funnel_shift(word.low, word.high, 9), word.high >> 9 & 0xfffff);
}

/* That point, with the word's sign, as a float64. `step` is the layer's width over 2^52. */
D32_FN d32l d32_ziggurat_point(d32l word, d32l step)
{
    return d32_float64_rounded(d32q_product(d32_ziggurat_digits(word), d32_float64_digits(step)),
                               d32_float64_unit(step), d32i_shl(word.low, 23));
}

D32_FN d32i d32i_count_ones(d32i n)
{
    d32i twos = d32i_sub(n, n >> 1 & 0x55555555);
    d32i fours = (twos & 0x33333333) + (twos >> 2 & 0x33333333);
    return d32i_mul((fours + (fours >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}

#endif
