/* Takes pairs to the words of scaled_target.h and back. No step meets a subnormal. */
#ifndef PATHS_SCALED_PAIRS_H
#define PATHS_SCALED_PAIRS_H

#include "scaled_target.h"
#include <double32/core/compare.h>
#include <double32/core/round.h>

D32_FN d32i size_bits(d32w a) { return d32w_bits(d32w_abs(a)); }

/* floor(log2|a|) of a normal word, and -127 of any smaller one. */
D32_FN d32i exponent_field(d32w a) { return d32i_sub(d32i_shr(size_bits(a), 23), d32i_of(127)); }

/* The bits of a subnormal count its quanta. */
D32_FN d32w to_scaled_word(d32w a)
{
    d32m subnormal = d32i_lt(size_bits(a), size_bits(d32w_of(FLT_MIN)));
    d32w quanta = d32w_orsign(d32w_from_int(size_bits(a)), a);
    return d32w_mul(d32w_select(subnormal, quanta, a),
                    d32w_select(subnormal, d32w_of(0x1p-149f * SCALE), scaled_of(1.0f)));
}

D32_FN d32 to_scaled(d32 x) { return d32_pair(to_scaled_word(x.hi), to_scaled_word(x.lo)); }

/* Leaves room for every step of a kernel. */
D32_FN d32m is_in_range(d32 x) { return d32w_below(x.hi, 0x1p60f * SCALE); }

/* d32_times_pow2 would take the power as a scaled word. */
D32_FN d32 times_word(d32 x, d32w power)
{
    return d32_pair(d32w_mul(x.hi, power), d32w_mul(x.lo, power));
}

/* As d32_significand, in `lanes`. */
D32_FN d32 significand_where(d32m lanes, d32 x)
{
    d32w down = d32w_select(lanes, d32w_pow2(d32i_neg(exponent_field(x.hi))), d32w_one());
    d32w up = d32w_select(lanes, scaled_of(1.0f), d32w_one());
    return times_word(times_word(x, down), up);
}

/* The rest of this file takes a word times 2^n, and requires -153 <= n <= SCALE_EXPONENT. */

/* The word that then stands for FLT_MIN. */
D32_FN d32w least_normal(d32i n) { return d32w_pow2(d32i_sub(d32i_of(SCALE_EXPONENT - 126), n)); }

D32_FN d32w round_to_quanta(d32w a, d32i n)
{
    d32w size = d32w_abs(a), least = least_normal(n);
    d32w offset = d32w_select(d32w_lt(size, least), least, d32w_zero());
    return d32w_orsign(d32w_sub(d32w_add(size, offset), offset), a);
}

/* The nearest float32, if that is finite. Its bits are the larger of those that it would have as a
 * subnormal and as a normal one. */
D32_FN d32w from_scaled_word(d32w a, d32i n)
{
    d32w least = least_normal(n);
    d32i subnormal = d32i_sub(d32w_bits(d32w_add(d32w_abs(a), least)), d32w_bits(least));
    d32i normal = d32i_add(size_bits(a), d32i_shl(d32i_sub(n, d32i_of(SCALE_EXPONENT)), 23));
    return d32w_orsign(d32w_from_bits(d32i_max(subnormal, normal)), a);
}

D32_FN d32 from_scaled(d32 x, d32i n)
{
    return d32_pair(from_scaled_word(x.hi, n), from_scaled_word(x.lo, n));
}

/* As d32_rescale, from scaled words to true ones. Here n may be smaller, if x is under 4. */
D32_FN d32 rescale(d32m lanes, d32 x, d32i any_n)
{
    d32i n = d32i_max(any_n, d32i_of(-153)); /* from here down, all is zero */
    d32 words = from_scaled(d32_fast_two_sum(x.hi, round_to_quanta(x.lo, n)), n);
    d32m subnormal = d32m_and(lanes, d32w_lt(d32w_abs(x.hi), least_normal(n)));
    if (!d32m_any(subnormal))
        return words;

    d32w to_quanta = d32w_pow2(d32i_add(n, d32i_of(149 - SCALE_EXPONENT)));
    d32 quanta = times_word(x, d32w_select(subnormal, to_quanta, d32w_zero()));
    d32w fraction = d32w_sub(quanta.hi, d32w_rint(quanta.hi));
    D32_SIGNAL(UNDERFLOW, d32m_and(subnormal, d32_ne(d32_pair(fraction, quanta.lo), d32_of(0.0f))));
    d32m tie = d32w_eq(d32w_abs(fraction), d32w_of(0.5f));
    if (D32_UNLIKELY(d32m_any(tie))) /* x.lo may break it */
        words.hi = d32w_select(
            tie, from_scaled_word(d32_rint(quanta).hi, d32i_of(SCALE_EXPONENT - 149)), words.hi);
    return d32_select(subnormal, d32_word(words.hi), words);
}

#endif
