/* Inverse trigonometric functions, each as the angle of a point. */
#ifndef D32_MATH_INVERSE_TRIG_H
#define D32_MATH_INVERSE_TRIG_H

#include "../core/compare.h"
#include "../core/guards.h"
#include "../core/kernels.h"
#include "../core/pair.h"
#include "../core/quotients.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "inverse_trig_constants.h"
#include "results.h"
#include "roots.h"
#include "series.h"
#include "trig_constants.h"

/* atan(a / b) = atan(c) + atan((a - c b) / (b + c a)), for c = j / 32 near a / b.
 * Requires: 0 <= a <= b, or nearly; b is of moderate size, and a is zero or above 2^-88. */
D32_FN d32_triple d32t_atan_ratio(d32_triple a, d32_triple b)
{
    d32_integer j =
        d32_nearest_integer(d32w_min(d32w_div(a.first, b.first), d32w_of(0x1.fp-1f)), 32.0f);
    d32w c = d32w_mul(j.word, d32w_of(0x1p-5f));
    d32_triple r =
        d32t_div(d32t_add(a, d32t_mul_word(b, d32w_neg(c))), d32t_add(b, d32t_mul_word(a, c)));
    d32 square = d32_loose_square(d32t_loose_pair(r));
    return d32t_add(d32_atan_table(j.value),
                    d32_odd_series(r, square, d32_atan_polynomial(square)));
}

/* The angle in [0, pi] of the point (run, rise), mirrored to the left where `side` is negative.
 * Requires: neither is negative. */
D32_FN d32_triple d32t_angle(d32_triple rise, d32_triple run, d32w side)
{
    d32m steep = d32w_lt(run.first, rise.first);
    d32_triple octant =
        d32t_atan_ratio(d32t_select(steep, run, rise), d32t_select(steep, rise, run));
    d32w half_turns =
        d32w_select(steep, d32w_of(0.5f), d32w_select(d32w_signbit(side), d32w_one(), d32w_zero()));
    d32w direction = d32w_select(steep, d32w_neg(side), side);
    return d32t_add(d32t_times_pow2(d32_pi(), half_turns), d32t_flipsign(octant, direction));
}

/* sqrt((1 - x)(1 + x)). Requires: 0 <= x <= 1. */
D32_FN d32_triple d32t_other_leg(d32 x)
{
    d32_triple gap = d32t_tighten(d32t_add_word(d32t_of(d32_neg(x)), d32w_one()));
    return d32t_leg_from_gap(x, gap);
}

/* Worst: 0.523 ulp48 at (0x1.ffe234p-15, 0x1.fffffcp-40). */
D32_FN d32 d32_asin(d32 x)
{
    d32 size = d32_abs(x);
    d32_triple angle = d32t_angle(d32t_of(size), d32t_other_leg(size), d32w_one());
    return d32_undefined(d32m_not(d32_le(size, d32_of(1.0f))), x,
                         d32_round_odd(x, 0x1.555556p-3f, angle));
}

/* Worst: 0.498 ulp48 at (0x1.c136cap-1, 0x1.6a01c8p-27). */
D32_FN d32 d32_acos(d32 x)
{
    d32 size = d32_abs(x);
    d32_triple angle = d32t_angle(d32t_other_leg(size), d32t_of(size), x.hi);
    return d32_undefined(d32m_not(d32_le(size, d32_of(1.0f))), x, d32t_round(angle));
}

/* Worst: 0.577 ulp48 at (0x1.f9a9e6p-15, -0x1.fffffcp-40). */
D32_FN d32 d32_atan(d32 x)
{
    d32 size = d32_select(d32w_below(x.hi, 0x1p80f), d32_abs(x), d32_of(0x1p80f));
    d32_triple angle = d32t_angle(d32t_of(size), d32t_of(d32_of(1.0f)), d32w_one());
    return d32_undefined(d32_isnan(x), x, d32_round_odd(x, -0x1.555556p-2f, angle));
}

/* The angle is so small that it is y / x, or the point is at the origin or at infinity. */
D32_COLD d32 d32_atan2_rare(d32m shallow, d32m special, d32 y, d32 x, d32 angle)
{
    d32m divide = d32m_and_not(shallow, special);
    d32 slope = d32_div(d32_select(divide, y, d32_of(0.0f)), d32_select(divide, x, d32_of(1.0f)));

    d32w from_axis = d32w_select(
        d32_isinf(y), d32w_select(d32_isinf(x), d32w_of(0.25f), d32w_of(0.5f)), d32w_zero());
    d32w half_turns = d32w_select(d32_signbit(x), d32w_sub(d32w_one(), from_axis), from_axis);
    d32 fixed_angle = d32_flipsign(d32t_round(d32t_mul_word(d32_pi(), half_turns)), y.hi);
    d32 result = d32_select(special, fixed_angle, d32_select(divide, slope, angle));
    return d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), result);
}

/* Worst: 0.501 ulp48 at (0x1p-113, -0x1p-138),
 *        (0x1p-42, 0x1p-66). */
D32_FN d32 d32_atan2(d32 y, d32 x)
{
    d32w larger = d32w_max(d32w_abs(x.hi), d32w_abs(y.hi));
    d32w scale = d32w_pow2(d32i_neg(d32w_normal_exponent(larger)));
    d32 rise = d32_times_pow2(d32_abs(y), scale);
    d32 run = d32_times_pow2(d32_abs(x), scale);
    d32 angle = d32_flipsign(d32t_round(d32t_angle(d32t_of(rise), d32t_of(run), x.hi)), y.hi);

    d32m shallow = d32m_and(d32m_and(d32w_below(rise.hi, 0x1p-80f), d32w_isnonzero(y.hi)),
                            d32w_lt(d32w_zero(), x.hi));
    d32m special = d32m_or(d32w_iszero(larger), d32m_not(d32_both_finite(x, y)));
    if (D32_UNLIKELY(d32m_any(d32m_or(shallow, special))))
        return d32_atan2_rare(shallow, special, y, x, angle);
    return angle;
}

#endif
