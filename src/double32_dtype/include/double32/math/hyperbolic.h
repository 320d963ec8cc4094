/* Hyperbolic functions, from exp and expm1, and their inverses, from log. */
#ifndef D32_MATH_HYPERBOLIC_H
#define D32_MATH_HYPERBOLIC_H

#include "../core/compare.h"
#include "../core/convert.h"
#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/quotients.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "exp.h"
#include "log.h"
#include "results.h"
#include "roots.h"

/* From 40 up, exp(-x) no longer counts. */
D32_FN d32m d32_is_one_sided(d32 x) { return d32m_not(d32w_below(x.hi, 40.0f)); }

D32_FN d32 d32_two_sided_size(d32 x)
{
    return d32_where_it_counts(d32m_not(d32_is_one_sided(x)), d32_abs(x));
}

/* 2 sinh(x) = E + E / (E + 1), with E = expm1(x).
 * Worst: 0.539 ulp48 at (0x1.aa6174p5, 0x1.0bcc1p-20). */
D32_FN d32 d32_sinh(d32 x)
{
    d32_triple rise = d32t_expm1(d32_two_sided_size(x));
    d32_triple twice = d32t_add(rise, d32t_div(rise, d32t_add_word(rise, d32w_one())));
    d32 result = d32_round_odd(x, 0x1.555556p-3f, d32t_times_pow2(twice, d32w_of(0.5f)));
    d32m rare = d32_is_one_sided(x);
    if (D32_UNLIKELY(d32m_any(rare))) {
        d32 size = d32_exp_where(rare, d32_abs(x), -1, result);
        return d32_select(d32m_and(rare, d32w_lt(x.hi, d32w_zero())), d32_neg(size), size);
    }
    return result;
}

/* Worst: 0.538 ulp48 at (0x1.4026bcp5, -0x1.8b814ep-26). */
D32_FN d32 d32_cosh(d32 x)
{
    d32_triple rise = d32t_tighten(d32t_exp(d32t_of(d32_two_sided_size(x))));
    d32_triple twice = d32t_add(rise, d32t_div(d32t_of(d32_of(1.0f)), rise));
    d32 result = d32_round_scaled(d32_two_words(twice), d32w_of(0.5f));
    d32m rare = d32_is_one_sided(x);
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_exp_where(rare, d32_abs(x), -1, result);
    return result;
}

/* tanh(x) = E / (E + 2), with E = expm1(2 x). From 20 up, that is 1 to 56 bits.
 * Worst: 0.574 ulp48 at (0x1.efe92p-15, -0x1.fffff2p-40). */
D32_FN d32 d32_tanh(d32 x)
{
    d32m rising = d32w_below(x.hi, 20.0f);
    d32_triple rise = d32t_tighten(
        d32t_expm1(d32_times_pow2(d32_where_it_counts(rising, d32_abs(x)), d32w_of(2.0f))));
    d32_triple ratio = d32t_div(rise, d32t_add_word(rise, d32w_of(2.0f)));
    d32_triple size = d32t_select(rising, ratio, d32t_of(d32_of(1.0f)));
    return d32_undefined(d32_isnan(x), x, d32_round_odd(x, -0x1.555556p-2f, size));
}

/* From 2^27 up, x + sqrt(x^2 +- 1) is 2 x to 56 bits. */
D32_FN d32m d32_dwarfs_one(d32 x) { return d32w_le(d32w_of(0x1p27f), x.hi); }
D32_FN d32i d32_doubling_where(d32m lanes) { return d32i_select(lanes, d32i_of(1), d32i_of(0)); }

/* log(x + sqrt(x^2 + 1))
 * Worst: 0.617 ulp48 at (0x1.ffff1ap-7, 0x1.01bcb4p-34). */
D32_FN d32 d32_asinh(d32 x)
{
    d32 size = d32_abs(x);
    d32_triple sum =
        d32t_add(d32t_sqrt(d32t_add_word(d32t_square(size), d32w_one())), d32t_of(size));
    d32m large = d32_dwarfs_one(size);
    d32_log_parts parts =
        d32_log_reduce(d32t_select(large, d32t_of(size), sum), d32_doubling_where(large));
    return d32_select(d32_isnonfinite(x), d32_from_float(x.hi),
                      d32_round_odd(x, -0x1.555556p-3f, d32_log_sum(parts)));
}

/* log1p((x - 1) + sqrt((x - 1)(x + 1)))
 * Worst: 0.520 ulp48 at (0x1.0009d6p0, 0x1.5a9814p-25). */
D32_FN d32 d32_acosh(d32 x)
{
    d32_triple gap = d32t_tighten(d32t_add_word(d32t_of(x), d32w_of(-1.0f)));
    d32_triple excess = d32t_add(gap, d32t_leg_from_gap(x, gap));
    d32m large = d32_dwarfs_one(x);
    d32_triple sum = d32t_select(large, d32t_of(x), d32t_add_word(excess, d32w_one()));
    d32 result = d32t_round(d32_log_sum(d32_log1p_reduce(excess, sum, d32_doubling_where(large))));
    return d32_undefined(d32m_not(d32_ge(x, d32_of(1.0f))), x, d32_select(d32_isinf(x), x, result));
}

/* log((1 + x) / (1 - x)) / 2, scaled on the way because 1 - x can be a quantum.
 * Worst: 0.557 ulp48 at (0x1.fc1e32p-15, 0x1.fffffep-40). */
D32_FN d32 d32_atanh(d32 x)
{
    d32 size = d32_abs(x);
    d32_triple gap = d32t_tighten(d32t_add_word(d32t_of(d32_neg(size)), d32w_one()));
    d32_triple ratio =
        d32t_div(d32t_add_word(d32t_of(size), d32w_one()), d32t_times_pow2(gap, d32w_of(0x1p48f)));
    d32_triple twice = d32_log_sum(d32_log_reduce(ratio, d32i_of(48)));
    d32 result = d32_round_odd(x, 0x1.555556p-2f, d32t_times_pow2(twice, d32w_of(0.5f)));
    d32m rare = d32m_not(d32_lt(size, d32_of(1.0f)));
    if (D32_UNLIKELY(d32m_any(rare))) {
        d32m pole = d32_equals(size, 1.0f);
        return d32_pole(pole, x.hi, d32_undefined(d32m_and_not(rare, pole), x, result));
    }
    return result;
}

#endif
