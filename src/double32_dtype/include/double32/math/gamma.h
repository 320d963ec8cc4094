/* The logarithm of the gamma function's magnitude. */
#ifndef D32_MATH_GAMMA_H
#define D32_MATH_GAMMA_H

#include "../core/convert.h"
#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/round.h"
#include "../core/scale.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "gamma_constants.h"
#include "log.h"
#include "results.h"
#include "series.h"

/* log(gamma(x)) - (x - 1/2) (log(x) - 1), by Stirling's series. Requires: x >= 11.5. */
D32_FN d32_triple d32t_stirling_rest(d32_triple x)
{
    /* From 2^24 up, the series no longer counts, and its terms would underflow. */
    d32 z = d32_select(d32w_below(x.first, 0x1p24f), d32t_loose_pair(x), d32_of(0x1p24f));
    d32w lead = d32w_div(d32w_one(), z.hi);
    d32w residual = d32w_fnma(lead, z.lo, d32w_fnma(lead, z.hi, d32w_one()));
    d32 inverse = d32_pair(lead, d32w_mul(lead, residual));
    d32 series = d32_loose_mul(inverse, d32_stirling_polynomial(d32_loose_square(inverse)));
    return d32t_add_small(d32_stirling_constant(), series);
}

/* scale * log(gamma(x)), for a power of two. Requires: x is positive and finite.
 *
 * The pieces cover 0.72 to 11.5, and the zeros at 1 and 2 are knots. Below them,
 * gamma(x) = gamma(x + 1) / x. Above them is Stirling's formula. */
D32_FN d32_triple d32t_gammaln(d32_triple x, d32w scale)
{
    d32m small = d32w_below(x.first, 0.72f);
    d32m large = d32m_not(d32w_below(x.first, 11.5f));
    d32_triple sum = d32t_of(d32_of(0.0f));
    if (d32m_any(d32m_not(large))) {
        d32_triple z = d32t_select(small, d32t_add_word(x, d32w_one()), x);
        d32w knot = d32_nearest_knot(z.first);
        sum = d32_gammaln_piece(d32_piece_of_knot(knot), d32_from_knot(z, knot), scale);
    }
    if (d32m_any(large))
        sum = d32t_select(large, d32t_times_pow2(d32t_stirling_rest(x), scale), sum);
    d32m outside = d32m_or(small, large);
    if (!d32m_any(outside))
        return sum;

    d32_triple factor =
        d32t_select(large, d32t_add_word(x, d32w_of(-0.5f)), d32t_of(d32_of(-1.0f)));
    d32w drop = d32w_select(large, d32w_of(-1.0f), d32w_zero());
    d32_triple logarithm = d32t_tighten(d32t_add_word(d32t_log(x), drop));
    d32_triple product = d32t_mul(d32t_times_pow2(factor, scale), logarithm);
    return d32t_select(outside, d32t_add(product, sum), sum);
}

/* 1 - x, with the words far enough apart for d32t_gammaln. */
D32_FN d32_triple d32t_one_minus(d32 x)
{
    return d32t_tighten(d32t_add_word(d32t_neg(d32t_of(x)), d32w_one()));
}

/* Every step is exact. The low word may hold whole numbers too. */
D32_FN d32 d32_distance_from_integer(d32 x)
{
    d32 rest = d32_two_sum(d32w_sub(x.hi, d32w_rint(x.hi)), d32w_sub(x.lo, d32w_rint(x.lo)));
    return d32_abs(d32_fast_two_sum(d32w_sub(rest.hi, d32w_rint(rest.hi)), rest.lo));
}

/* scale * log|gamma(x)|. Requires: x is finite, and not a pole.
 *
 * For a negative x, at a distance r from the nearest integer, the reflection formula gives
 * |gamma(x)| gamma(1 - x) = pi / sin(pi r) = gamma(r) gamma(1 - r). So it takes three terms. One
 * loop serves both signs, so that a shader holds only one copy of d32t_gammaln. */
D32_FN d32_triple d32t_gammaln_of_either_sign(d32 x, d32w scale)
{
    d32m negative = d32_signbit(x);
    d32_triple z = d32t_of(x);
    if (d32m_any(negative))
        z = d32t_select(negative, d32t_one_minus(x), z);
    d32_triple sum = z;
    for (int term = 0; term < 3; term++) {
        d32_triple value = d32t_gammaln(z, scale);
        if (!d32m_any(negative))
            return value;
        d32m is_first = d32i_eq(d32i_of(term), d32i_of(0));
        sum = d32t_select(is_first, d32t_flipsign(value, x.hi),
                          d32t_select(negative, d32t_tighten(d32t_add(sum, value)), sum));
        d32 r = d32_distance_from_integer(x);
        z = d32t_select(is_first, d32t_of(r), d32t_one_minus(r));
    }
    return sum;
}

/* The operand is a pole, is not finite, or is `huge`. In that last case the result may overflow,
 * and `lowered` is 2^-32 times it. */
D32_COLD d32 d32_gammaln_rare(d32m lanes, d32m huge, d32 x, d32 lowered, d32 others)
{
    d32 special = d32_from_float(d32w_select(d32_isfinite(x), d32w_infinity(), x.hi));
    d32 large = d32_rescale(huge, d32_renormalize(lowered), d32i_of(32));
    return d32_select(lanes, d32_select(huge, large, special), others);
}

/* As in SciPy, a pole gives +inf with no exception, and -inf gives -inf. For a negative x the terms
 * can cancel, so there the error is in ulp48 of the larger of the result and 1.
 * Worst: 0.624 ulp48 at (0x1.10005ap1, 0x1.c7ff44p-29). */
D32_FN d32 d32_gammaln(d32 x)
{
    d32m pole = d32m_and(d32i_lt(d32w_bits(x.hi), d32i_of(1)), d32_isinteger(x));
    d32m special = d32m_or(pole, d32_isnonfinite(x));
    d32m huge = d32m_not(d32m_or(special, d32w_below(x.hi, 0x1p64f)));
    d32w scale = d32w_select(huge, d32w_of(0x1p-32f), d32w_of(0x1p32f));
    d32 operand = d32_select(special, d32_of(1.0f), x);
    d32 scaled = d32_two_words(d32t_gammaln_of_either_sign(operand, scale));
    d32 result = d32_round_scaled(scaled, d32w_of(0x1p-32f));
    d32m rare = d32m_or(special, huge);
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_gammaln_rare(rare, huge, x, scaled, result);
    return result;
}

#endif
