/* Exponentials. With x = (32 k + j) log(2) / 32 + r, exp(x) = 2^k 2^(j / 32) (1 + expm1(r)). */
#ifndef D32_MATH_EXP_H
#define D32_MATH_EXP_H

#include "../core/error_free.h"
#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/scale.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "exp_constants.h"
#include "results.h"
#include "series.h"

typedef struct {
    d32i exponent;    /* k */
    d32_triple power; /* 2^(j / 32) */
    d32_triple r;     /* at most log(2) / 64 */
    d32 curve;        /* expm1(r) - r */
} d32_exp_parts;

/* Requires: |x| < 200. */
D32_FN d32_exp_parts d32_exp_reduce(d32_triple x)
{
    d32_integer n = d32_nearest_integer(x.first, 0x1.715476p5f); /* 32 / log(2) */
    d32_exp_parts parts;
    parts.exponent = d32i_shr(n.value, 5);
    parts.power = d32_exp2_table(n.value);
    parts.r = d32t_reduce(x, n.word, d32t_times_pow2(d32_ln2(), d32w_of(0x1p-5f)));
    d32 r = d32t_loose_pair(parts.r);
    parts.curve = d32_loose_mul(d32_loose_square(r), d32_expm1_polynomial(r));
    return parts;
}

/* exp(x) / 2^k, to about 2^-52. */
D32_FN d32_triple d32_exp_significand(d32_exp_parts parts)
{
    d32 r = d32t_loose_pair(parts.r);
    d32 head = d32_fast_two_sum(r.hi, parts.curve.hi);
    d32 growth = d32_pair(head.hi, d32w_add(head.lo, d32w_add(r.lo, parts.curve.lo)));
    d32 power = d32_pair(parts.power.first, parts.power.second);
    return d32t_add_small(parts.power, d32_loose_mul(power, growth));
}

/* Requires: |x| < 87. */
D32_FN d32_triple d32t_exp(d32_triple x)
{
    d32_exp_parts parts = d32_exp_reduce(x);
    return d32t_times_pow2(d32_exp_significand(parts), d32w_pow2(parts.exponent));
}

/* To about 2^-52 of the result, however small that is. Requires: |x| < 87. */
D32_FN d32_triple d32t_expm1(d32 x)
{
    d32_exp_parts parts = d32_exp_reduce(d32t_of(x));
    d32_triple power = d32t_times_pow2(parts.power, d32w_pow2(parts.exponent));
    d32_triple growth = d32t_mul(d32t_add_small(parts.r, parts.curve), power);
    return d32t_add(d32t_add_word(power, d32w_of(-1.0f)), growth);
}

/* The result is next to overflow, or subnormal. */
D32_COLD d32 d32_exp_rare(d32m lanes, d32 significand, d32i exponent, d32 others)
{
    d32 result = d32_rescale(lanes, d32_renormalize(significand), exponent);
    return d32_select(lanes, result, others);
}

/* significand * 2^exponent, which is about exp(argument). What has decayed to zero is common in
 * real data, so that takes no cold path. */
D32_FN d32 d32_exp_result(d32w operand, d32w argument, d32 significand, d32i exponent)
{
    d32m ordinary = d32w_below(argument, 87.0f);
    if (!d32m_any(d32m_not(ordinary)))
        return d32_round_scaled(significand, d32w_pow2(exponent));

    d32m borderline = d32m_and_not(
        d32m_and(d32w_lt(d32w_of(-105.0f), argument), d32w_lt(argument, d32w_of(90.0f))), ordinary);
    d32m beyond = d32m_and_not(d32w_isfinite(operand), d32m_or(ordinary, borderline));
    D32_SIGNAL(UNDERFLOW, d32m_and(beyond, d32w_signbit(argument)));
    D32_SIGNAL(OVERFLOW, d32m_and_not(beyond, d32w_signbit(argument)));
    d32w limit = d32w_select(d32w_signbit(argument), d32w_zero(), d32w_infinity());
    d32 scaled =
        d32_round_scaled(significand, d32w_pow2(d32i_select(ordinary, exponent, d32i_of(0))));
    d32 result =
        d32_select(ordinary, scaled, d32_word(d32w_select(d32w_isnan(operand), d32w_nan(), limit)));
    if (D32_UNLIKELY(d32m_any(borderline)))
        return d32_exp_rare(borderline, significand, exponent, result);
    return result;
}

/* exp(x) * 2^shift, for a shift of 0 or -1. */
D32_FN d32 d32_exp_shifted(d32 x, int shift)
{
    d32_exp_parts parts = d32_exp_reduce(d32t_of(x));
    d32 significand = d32_two_words(d32_exp_significand(parts));
    return d32_exp_result(x.hi, x.hi, significand, d32i_add(parts.exponent, d32i_of(shift)));
}

/* The same for a few lanes, on the cold path of another function. */
D32_COLD d32 d32_exp_where(d32m lanes, d32 x, int shift, d32 others)
{
    return d32_select(lanes, d32_exp_shifted(d32_select(lanes, x, d32_of(0.0f)), shift), others);
}

/* exp(x * logarithm), exact if the result has 48 bits or fewer. */
D32_FN d32 d32_exp_of_product(d32 x, d32_triple logarithm)
{
    d32_triple argument = d32t_mul(d32t_of(x), logarithm);
    d32_exp_parts parts = d32_exp_reduce(argument);
    return d32_exp_result(x.hi, argument.first, d32t_snap(d32_exp_significand(parts)),
                          parts.exponent);
}

/* Worst: 0.537 ulp48 at (0x1.a40db8p1, 0x1.9260b4p-24). */
D32_FN d32 d32_exp(d32 x) { return d32_exp_shifted(x, 0); }

/* Worst: 0.544 ulp48 at (0x1.1d0004p2, 0x1.50a9ccp-23). */
D32_FN d32 d32_exp2(d32 x) { return d32_exp_of_product(x, d32_ln2()); }

/* Worst: 0.546 ulp48 at (-0x1.d1fe94p0, 0x1.b314f6p-25). */
D32_FN d32 d32_exp10(d32 x) { return d32_exp_of_product(x, d32_ln10()); }

/* Worst: 0.516 ulp48 at (0x1.5c15cp6, 0x1.3b872cp-23). */
D32_FN d32 d32_expm1(d32 x)
{
    d32m rare = d32m_not(d32w_below(x.hi, 87.0f));
    d32 result =
        d32_keep_sign(d32t_round(d32t_expm1(d32_where_it_counts(d32m_not(rare), x))), x.hi);
    if (D32_UNLIKELY(d32m_any(rare))) {
        d32m vanished = d32w_le(x.hi, d32w_of(-87.0f));
        return d32_exp_where(d32m_and_not(rare, vanished), x, 0,
                             d32_select(vanished, d32_of(-1.0f), result));
    }
    return result;
}

#endif
