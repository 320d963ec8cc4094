/* Roots other than sqrt. */
#ifndef D32_MATH_ROOTS_H
#define D32_MATH_ROOTS_H

#include "../core/convert.h"
#include "../core/error_free.h"
#include "../core/guards.h"
#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/quotients.h"
#include "../core/scale.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "results.h"

/* sqrt(|x^2 - 1|), given gap = |x - 1|. Scaled on the way, because that can be a quantum. */
D32_FN d32_triple d32t_leg_from_gap(d32 x, d32_triple gap)
{
    d32_triple product =
        d32t_mul(d32t_times_pow2(gap, d32w_of(0x1p64f)), d32t_add_word(d32t_of(x), d32w_one()));
    return d32t_times_pow2(d32t_sqrt(product), d32w_of(0x1p-32f));
}

/* Worst: 0.500 ulp48 at (0x1.fffffcp75, 0x1.000002p28). */
D32_FN d32 d32_rsqrt(d32 x)
{
    d32m tiny = d32w_below(x.hi, 0x1p-64f);
    d32_triple root = d32_sqrt_triple(d32_select(tiny, d32_times_pow2(x, d32w_of(0x1p96f)), x));
    d32 words = d32_two_words(d32t_div(d32t_of(d32_of(1.0f)), root));
    d32 result = d32_round_scaled(words, d32w_select(tiny, d32w_of(0x1p48f), d32w_one()));
    d32m rare = d32m_or(d32w_le(x.hi, d32w_zero()), d32_isnonfinite(x));
    if (D32_UNLIKELY(d32m_any(rare))) {
        d32 special =
            d32_special(rare, d32w_div(d32w_one(), d32w_sqrt(x.hi)), d32_isnan(x), result);
        return d32_pole(d32_iszero(x), x.hi, special);
    }
    return result;
}

/* One Newton step toward a^(-1/3). */
D32_FN d32w d32w_refine_inverse_cbrt(d32w a, d32w guess)
{
    d32w error = d32w_fnma(d32w_mul(a, guess), d32w_mul(guess, guess), d32w_one());
    return d32w_fma(d32w_mul(guess, d32w_of(0x1.555556p-2f)), error, guess);
}

/* Requires: 2^-64 <= x < 2^100, so that the cube of the first word is exact as a triple. */
D32_FN d32_triple d32t_cbrt(d32 x)
{
    /* A third of the bits, negated and rebiased, is within 4% of the inverse root. */
    d32i third_of_bits = d32i_mul(d32i_shr(d32w_bits(x.hi), 16), d32i_of(21845));
    d32w inverse = d32w_from_bits(d32i_sub(d32i_of(0x54a21d2a), third_of_bits));
    for (int step = 0; step < 3; step++)
        inverse = d32w_refine_inverse_cbrt(x.hi, inverse);
    d32w first = d32w_mul(d32w_mul(x.hi, inverse), inverse);

    /* The root is first + d - d^2 / first, for d = (x - first^3) / (3 first^2). */
    d32 square = d32_two_prod(first, first);
    d32_triple residual = d32t_add(d32t_of(x), d32t_mul_word(d32t_of(square), d32w_neg(first)));
    d32 lead = d32t_head(residual);
    d32w slope = d32w_mul(d32w_mul(inverse, inverse), d32w_of(0x1.555556p-2f));
    d32w second = d32w_mul(lead.hi, slope);
    d32 change = d32_loose_mul(d32_two_prod(second, d32w_of(3.0f)), square);
    d32w rest = d32w_add(d32w_sub(lead.hi, change.hi),
                         d32w_sub(d32w_add(lead.lo, residual.third), change.lo));
    return d32_terms(first, second,
                     d32w_fnma(d32w_mul(second, inverse), second, d32w_mul(rest, slope)));
}

/* Worst: 0.417 ulp48 at (-0x1.ffffd4p53, 0x1.fffd28p28). */
D32_FN d32 d32_cbrt(d32 x)
{
    d32m small = d32w_below(x.hi, 0x1p-32f);
    d32w inward = d32w_select(small, d32w_of(0x1p96f), d32w_of(0x1p-30f));
    d32w outward = d32w_select(small, d32w_of(0x1p-32f), d32w_of(0x1p10f));
    d32 words = d32t_snap(d32t_cbrt(d32_times_pow2(x, d32w_flipsign(inward, x.hi))));
    d32 root = d32_round_scaled(words, d32w_flipsign(outward, x.hi));
    return d32_select(d32m_or(d32_iszero(x), d32_isnonfinite(x)), d32_from_float(x.hi), root);
}

/* The result may overflow or be subnormal, or an operand is not finite. */
D32_COLD d32 d32_hypot_rare(d32m rare, d32 x, d32 y, d32 significand, d32i exponent, d32 length)
{
    d32m retry = d32m_and(rare, d32_both_finite(x, y));
    d32 result =
        d32_select(retry, d32_rescale(retry, d32_renormalize(significand), exponent), length);
    d32w word = d32w_select(d32m_or(d32_isinf(x), d32_isinf(y)), d32w_infinity(), d32w_nan());
    return d32_select(d32_both_finite(x, y), result, d32_word(word));
}

/* Worst: 0.501 ulp48 at (-0x1.0b49f8p-79, -0x1.560a5p-104),
 *        (-0x1.fffb46p-44, 0x1.fffffep-69). */
D32_FN d32 d32_hypot(d32 x, d32 y)
{
    d32w larger = d32w_max(d32w_abs(x.hi), d32w_abs(y.hi));
    d32i exponent = d32w_normal_exponent(larger);
    d32w scale = d32w_pow2(d32i_neg(exponent));
    d32_triple squares =
        d32t_add(d32t_square(d32_times_pow2(x, scale)), d32t_square(d32_times_pow2(y, scale)));
    d32 significand = d32t_snap(d32t_sqrt(squares));
    d32 length = d32_round_scaled(significand, d32w_pow2(exponent));

    d32m on_axis = d32m_or(d32_iszero(x), d32_iszero(y));
    d32m extreme = d32m_or(d32w_below(larger, 0x1p-126f), d32m_not(d32w_below(larger, 0x1p127f)));
    d32m rare = d32m_or(d32m_and_not(extreme, on_axis), d32m_not(d32_both_finite(x, y)));
    d32 result = d32_select(on_axis, d32_abs(d32_select(d32_iszero(x), y, x)), length);
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_hypot_rare(rare, x, y, significand, exponent, result);
    return result;
}

#endif
