/* Taking a value apart, and stepping along the multiples of ulp48. */
#ifndef D32_CORE_PARTS_H
#define D32_CORE_PARTS_H

#include "compare.h"
#include "error_free.h"
#include "guards.h"
#include "kernels.h"
#include "pair.h"
#include "round.h"
#include "scale.h"
#include "word.h"

/* -1, 0, 1 or NaN. */
D32_FN d32 d32_sign(d32 x)
{
    d32w unit = d32w_select(d32_iszero(x), d32w_zero(), d32w_orsign(d32w_one(), x.hi));
    return d32_word(d32w_select(d32_isnan(x), d32w_nan(), unit));
}

D32_FN d32 d32_heaviside(d32 x, d32 at_zero)
{
    d32w step = d32w_select(d32_signbit(x), d32w_zero(), d32w_one());
    return d32_select(d32_iszero(x), at_zero,
                      d32_word(d32w_select(d32_isnan(x), d32w_nan(), step)));
}

/* The fraction and the whole part, both exact and with the sign of x. */
D32_FN d32_couple d32_modf(d32 x)
{
    d32 whole = d32_trunc(x);
    d32 of_nonfinite = d32_select(d32_isnan(x), x, d32_of(0.0f));
    return d32_both(
        d32_copysign(d32_select(d32_isnonfinite(x), of_nonfinite, d32_sub_dd(x, whole)), x), whole);
}

/* Whether hi is a power of two that lo pulls into the binade below. */
D32_FN d32m d32_is_below_binade(d32 x)
{
    d32m power_of_two = d32i_eq(d32i_shl(d32w_bits(x.hi), 9), d32i_of(0));
    return d32m_and(power_of_two, d32w_lt(d32w_flipsign(x.lo, x.hi), d32w_zero()));
}

/* log2 of ulp48(x), or of the quantum. */
D32_FN d32i d32_ulp_exponent(d32 x, d32m below_binade)
{
    return d32i_max(
        d32i_sub(d32w_exponent(x.hi), d32i_select(below_binade, d32i_of(48), d32i_of(47))),
        d32i_of(-149));
}

typedef struct {
    d32 fraction;
    d32i exponent;
} d32_fraction_and_exponent;

/* 1/2 <= |fraction| < 1. It drops only what lies 2^-149 below hi. */
D32_FN d32_fraction_and_exponent d32_frexp(d32 x)
{
    d32i of_hi = d32w_exponent(x.hi);
    d32 doubled = d32_scale2(x, d32i_neg(of_hi));
    d32m below = d32_is_below_binade(doubled);
    d32m plain = d32m_or(d32_iszero(x), d32_isnonfinite(x));
    d32i exponent = d32i_select(below, of_hi, d32i_add(of_hi, d32i_of(1)));
    d32_fraction_and_exponent parts;
    parts.fraction = d32_select(plain, x, d32_scale2(x, d32i_neg(exponent)));
    parts.exponent = d32i_select(plain, d32i_of(0), exponent);
    return parts;
}

/* x * 2^n, as the nearest pair. */
D32_FN d32 d32_ldexp(d32 x, d32i n)
{
    return d32_select(d32_isnonfinite(x), x,
                      d32_rescale(d32_isfinite(x), x, d32i_clamp(n, -1000, 1000)));
}

/* ulp48(x), or the quantum, with the sign of a nonzero x. */
D32_FN d32 d32_spacing(d32 x)
{
    d32w ulp = d32w_scale2(d32w_one(), d32_ulp_exponent(x, d32_is_below_binade(x)));
    d32m at_end = d32_eq(d32_abs(x), d32_largest());
    D32_SIGNAL(OVERFLOW, at_end);
    d32w step = d32w_select(at_end, d32w_infinity(), ulp);
    return d32_word(d32w_select(d32_isnonfinite(x), d32w_nan(),
                                d32w_orsign(step, d32w_add(x.hi, d32w_zero()))));
}

/* The next multiple of ulp48, or of the quantum, on the side of `direction`, for a finite x. */
D32_FN d32 d32_next_multiple(d32 x, d32w direction)
{
    /* Going inward from a power of two, the step is that of the binade below. */
    d32 ahead = d32_flipsign(x, direction);
    d32m on_edge = d32_is_below_binade(
        d32_pair(ahead.hi, d32w_select(d32w_iszero(x.lo), d32w_one(), ahead.lo)));
    d32i exponent = d32_ulp_exponent(x, on_edge);
    d32w steps = d32w_floor(d32w_scale2(ahead.lo, d32i_neg(exponent)));
    d32m just_short =
        d32m_and(d32w_iszero(steps), d32w_lt(ahead.lo, d32w_zero())); /* it underflowed */
    d32w lo = d32w_scale2(d32w_select(just_short, steps, d32w_add(steps, d32w_one())), exponent);
    d32 next = d32_flipsign(d32_fast_two_sum(ahead.hi, lo), direction);
    return d32_select(d32_iszero(next), d32_copysign(next, x), next);
}

/* Never past y. The step next to infinity is the largest value. */
D32_FN d32 d32_nextafter(d32 x, d32 y)
{
    d32m up = d32_lt(x, y);
    d32 next = d32_next_multiple(x, d32w_select(up, d32w_one(), d32w_of(-1.0f)));
    d32m from_largest = d32_eq(d32_abs(x), d32_largest());
    d32 at_edge =
        d32_copysign(d32_select(from_largest, d32_word(d32w_infinity()), d32_largest()), x);
    d32 step = d32_select(d32_isnonfinite(next), at_edge, next);
    d32m short_of_y =
        d32m_or(d32m_and(up, d32_le(step, y)), d32m_and(d32_gt(x, y), d32_ge(step, y)));
    d32 result =
        d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), d32_select(short_of_y, step, y));
    D32_SIGNAL(OVERFLOW, d32m_and(d32_isinf(result), d32_isfinite(x)));
    D32_SIGNAL(UNDERFLOW, d32m_and(d32w_below(result.hi, 0x1p-126f), d32_ne(x, y)));
    return result;
}

#endif
