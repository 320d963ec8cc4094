/* Writes an angle as n pi / 32 + r, with r to full relative precision next to a multiple of
 * pi / 2. */
#ifndef D32_MATH_TRIG_REDUCE_H
#define D32_MATH_TRIG_REDUCE_H

#include "../core/pair.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "series.h"
#include "trig_constants.h"

typedef struct {
    d32i steps;   /* n, modulo 64 */
    d32_triple r; /* at most 0.54 pi / 32 */
} d32_angle;

/* A word as (first + second / 4096 + third / 4096^2) * 4096^place, with whole digits. */
typedef struct {
    d32_triple digits;
    d32i place;
} d32_base4096;

D32_FN d32_base4096 d32w_in_base4096(d32w a)
{
    d32_base4096 number;
    number.place =
        d32i_shr(d32i_mul(d32w_exponent(a), d32i_of(5462)), 16); /* about exponent / 12 */
    d32w lead = d32w_scale2(a, d32i_mul(number.place, d32i_of(-12)));
    d32w first = d32_nearest_integer(lead, 1.0f).word;
    d32w rest = d32w_mul(d32w_sub(lead, first), d32w_of(4096.0f));
    d32w second = d32_nearest_integer(rest, 1.0f).word;
    number.digits = d32_terms(first, second, d32w_mul(d32w_sub(rest, second), d32w_of(4096.0f)));
    return number;
}

D32_FN d32w d32_turn_digit(d32i place, int offset)
{
    return D32_LOOKUP(d32_turn_digits, d32i_max(d32i_add(place, d32i_of(offset)), d32i_of(0)));
}

/* The products that have weight 4096^-column in number / (2 pi). Exact: at most 2^24. */
D32_FN d32w d32_turn_column(d32_base4096 number, int column)
{
    d32w sum = d32w_mul(number.digits.first, d32_turn_digit(number.place, column));
    sum = d32w_fma(number.digits.second, d32_turn_digit(number.place, column - 1), sum);
    return d32w_fma(number.digits.third, d32_turn_digit(number.place, column - 2), sum);
}

/* a as hi * 4096 + lo, with a whole hi and |lo| <= 2048. */
D32_FN d32 d32_carry_and_digit(d32w a)
{
    d32w carry = d32_nearest_integer(a, 0x1p-12f).word;
    return d32_pair(carry, d32w_fnma(carry, d32w_of(4096.0f), a));
}

/* Payne and Hanek's reduction, for any finite x: a long multiplication by 1 / (2 pi) that skips
 * the whole turns and keeps 13 digits, good to 2^-142 of a turn. Digits of either sign make a
 * small result start with zeros, so that summing them cancels nothing. */
D32_COLD d32_angle d32_reduce_far(d32 x)
{
    d32_base4096 hi = d32w_in_base4096(x.hi);
    d32_base4096 lo = d32w_in_base4096(x.lo);
    d32_triple turns = d32t_of(d32_of(0.0f));
    d32w carry = d32w_zero();
    d32w digit = d32w_zero();
    for (int column = 13; column > 0; column--) {
        d32 of_hi = d32_carry_and_digit(d32_turn_column(hi, column));
        d32 of_lo = d32_carry_and_digit(d32_turn_column(lo, column));
        d32 both = d32_carry_and_digit(d32w_add(d32w_add(of_hi.lo, of_lo.lo), carry));
        carry = d32w_add(d32w_add(of_hi.hi, of_lo.hi), both.hi);
        turns = d32t_times_pow2(d32t_add_word(turns, digit), d32w_of(0x1p-12f));
        digit = both.lo;
    }
    /* The leading digit holds the steps, of 64 units each. */
    d32_integer steps = d32_nearest_integer(digit, 0x1p-6f);
    turns = d32t_add_word(turns, d32w_fnma(steps.word, d32w_of(64.0f), digit));
    d32_angle angle;
    angle.steps = steps.value;
    angle.r = d32t_mul(d32t_tighten(turns), d32t_times_pow2(d32_pi(), d32w_of(0x1p-11f)));
    return angle;
}

D32_FN d32_angle d32_reduce_angle(d32 x)
{
    d32_integer n = d32_nearest_integer(x.hi, 0x1.45f306p3f); /* 32 / pi */
    d32_angle angle;
    angle.steps = n.value;
    angle.r = d32t_reduce(d32t_of(x), n.word, d32t_times_pow2(d32_pi(), d32w_of(0x1p-5f)));

    /* That r is good to 2^-71 |x|: too little if x is large, or the result is as small as r. */
    d32m on_axis = d32i_eq(d32i_and(n.value, d32i_of(15)), d32i_of(0));
    d32m cancelled = d32w_lt(d32w_abs(angle.r.first), d32w_mul(d32w_abs(x.hi), d32w_of(0x1p-19f)));
    d32m rare = d32m_or(d32m_and(on_axis, cancelled), d32w_le(d32w_of(0x1p15f), d32w_abs(x.hi)));
    if (D32_UNLIKELY(d32m_any(rare))) {
        d32_angle far_angle = d32_reduce_far(x);
        angle.steps = d32i_select(rare, far_angle.steps, angle.steps);
        angle.r = d32t_select(rare, far_angle.r, angle.r);
    }
    return angle;
}

#endif
