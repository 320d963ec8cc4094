/* Arithmetic over the whole range. Each operation runs its kernel, tests once, and sends the
 * rare lanes to a cold path, which leaves the other lanes as they are. Zeros are not rare.
 * Each bound is its kernel's, plus one quantum. */
#ifndef D32_CORE_GUARDS_H
#define D32_CORE_GUARDS_H

#include "convert.h"
#include "kernels.h"
#include "nearest.h"
#include "pair.h"
#include "quotients.h"
#include "scale.h"
#include "triple.h"
#include "word.h"

/* Puts the float32 result `word` in the lanes where IEEE 754 fixes the answer. A NaN there that
 * came from no NaN operand is an invalid operation. */
D32_FN d32 d32_special(d32m lanes, d32w word, d32m nan_operand, d32 others)
{
    D32_SIGNAL(INVALID, d32m_and_not(d32m_and(lanes, d32w_isnan(word)), nan_operand));
    return d32_select(lanes, d32_from_float(word), others);
}

D32_FN d32m d32_both_finite(d32 x, d32 y) { return d32m_and(d32_isfinite(x), d32_isfinite(y)); }
D32_FN d32m d32_either_nan(d32 x, d32 y) { return d32m_or(d32_isnan(x), d32_isnan(y)); }

/* A step can overflow although the sum is finite, as in (FLT_MAX, -2^102) + 2^103. */
D32_FN d32 d32_add_rare(d32 x, d32 y, d32 sum)
{
    d32m finite = d32_both_finite(x, y);
    d32m retry = d32m_and_not(finite, d32_isfinite(sum));
    d32 result = d32_special(d32m_not(finite), d32w_add(x.hi, y.hi), d32_either_nan(x, y), sum);
    if (!d32m_any(retry))
        return result;
    d32w quarter = d32w_of(0.25f);
    d32 scaled = d32_add_dd(d32_times_pow2(x, quarter), d32_times_pow2(y, quarter));
    return d32_select(retry, d32_rescale(retry, scaled, d32i_of(2)), result);
}

D32_FN d32 d32_guard_sum(d32 x, d32 y, d32 sum)
{
    if (D32_UNLIKELY(d32m_any(d32_isnonfinite(sum))))
        return d32_add_rare(x, y, sum);
    return sum;
}

D32_FN d32 d32_add(d32 x, d32 y)
{
    return d32_guard_sum(x, y, d32_keep_sign(d32_add_dd(x, y), d32w_add(x.hi, y.hi)));
}

D32_FN d32 d32_sub(d32 x, d32 y)
{
    return d32_guard_sum(x, d32_neg(y), d32_keep_sign(d32_sub_dd(x, y), d32w_sub(x.hi, y.hi)));
}

/* The fast kernels can cancel to zero when the high words do not. */
D32_FN d32 d32_add_fast(d32 x, d32 y)
{
    d32 sum = d32_keep_negative_zero(d32_add_dd_fast(x, y), d32w_add(x.hi, y.hi));
    return d32_guard_sum(x, y, sum);
}

D32_FN d32 d32_sub_fast(d32 x, d32 y)
{
    d32 difference = d32_keep_negative_zero(d32_sub_dd_fast(x, y), d32w_sub(x.hi, y.hi));
    return d32_guard_sum(x, d32_neg(y), difference);
}

/* The product overflowed, or is so small that its error terms underflow. */
D32_FN d32 d32_mul_rare(d32m rare, d32 x, d32 y, d32 product)
{
    d32m finite = d32_both_finite(x, y);
    d32m retry = d32m_and(rare, finite);
    d32 result = d32_special(d32m_not(finite), d32w_mul(x.hi, y.hi), d32_either_nan(x, y), product);
    if (!d32m_any(retry))
        return result;
    d32 scaled = d32_mul_dd_commuting(d32_significand(x), d32_significand(y));
    d32i exponent = d32i_add(d32w_exponent(x.hi), d32w_exponent(y.hi));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

D32_FN d32 d32_guard_product(d32 x, d32 y, d32 unsigned_product)
{
    d32 product = d32_keep_sign(unsigned_product, d32w_mul(x.hi, y.hi));
    d32m tiny = d32m_and(d32w_below(unsigned_product.hi, 0x1p-98f),
                         d32w_isnonzero(d32w_min_abs(x.hi, y.hi)));
    d32m rare = d32m_or(tiny, d32_isnonfinite(unsigned_product));
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_mul_rare(rare, x, y, product);
    return product;
}

/* x * y == y * x and (-x) * y == -(x * y), always. */
D32_FN d32 d32_mul(d32 x, d32 y) { return d32_guard_product(x, y, d32_mul_dd_commuting(x, y)); }

D32_FN d32 d32_mul_fast(d32 x, d32 y)
{
    d32 product = d32_mul_commuting(x, y, d32_cross_terms_fast(x, y), d32_cross_terms_fast(y, x));
    return d32_guard_product(x, y, product);
}

D32_FN d32 d32_square(d32 x) { return d32_guard_product(x, x, d32_mul_dd(x, x)); }

/* Whether neither is zero, infinite or NaN. */
D32_FN d32m d32_both_ordinary(d32 x, d32 y)
{
    return d32m_and_not(d32_both_finite(x, y), d32m_or(d32_iszero(x), d32_iszero(y)));
}

/* d32_special for a quotient, where `word` is x.hi / y.hi. */
D32_FN d32 d32_div_special(d32m lanes, d32 x, d32 y, d32w word, d32 others)
{
    D32_SIGNAL(DIVBYZERO, d32m_and(d32m_and(d32_isfinite(x), d32_iszero(y)), d32w_isinf(word)));
    return d32_special(lanes, word, d32_either_nan(x, y), others);
}

/* The numerator or the quotient is tiny, or a step overflowed: 1 / y.hi for a tiny divisor, or
 * x.hi / y.hi for 2^127 / (0.5, 2^-25), which is finite. Or the quotient is next to a tie. */
D32_COLD d32 d32_div_rare(d32m tiny, d32 x, d32 y)
{
    d32w word = d32w_div(x.hi, y.hi);
    d32 quotient = d32_keep_sign(d32_div_dd_nearest(d32_select(tiny, d32_of(0.0f), x), y), word);
    d32m rare = d32m_or(tiny, d32_isnonfinite(quotient));
    d32m ordinary = d32_both_ordinary(x, y);
    d32m retry = d32m_and(rare, ordinary);
    d32 result = d32_div_special(d32m_and_not(rare, ordinary), x, y, word, quotient);
    if (!d32m_any(retry))
        return result;
    d32 scaled = d32_div_dd_nearest(d32_significand(x), d32_significand(y));
    d32i exponent = d32i_sub(d32w_exponent(x.hi), d32w_exponent(y.hi));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

/* The lanes in which the residual would underflow. `leading` is x.hi / y.hi. */
D32_FN d32m d32_is_tiny_division(d32 x, d32w leading)
{
    d32m small = d32w_lt(d32w_min_abs(x.hi, leading), d32w_of(0x1p-88f));
    return d32m_and(small, d32w_isnonzero(x.hi));
}

/* Takes x.hi / y.hi and 1 / y.hi, so that a loop can start them early. */
D32_FN d32 d32_finish_div(d32 x, d32 y, d32w leading, d32w inverse)
{
    d32m tiny = d32_is_tiny_division(x, leading);
    d32_triple terms = d32_div_triple(x, y, leading, inverse);
    d32 words = d32_two_words(terms);
    d32 quotient = d32_keep_sign(d32_drop_noise(words, terms.second), leading);
    d32m rare = d32m_or(tiny, d32_near_tie(words));
#ifdef D32_COLD_PATHS_RAISE_DOUBT
    /* A few quotients in ten million are next to a tie, which is too many to leave to the host. */
    if (d32m_any(d32m_and_not(rare, tiny))) {
        quotient = d32_keep_sign(d32_drop_noise(d32_nearest(terms), terms.second), leading);
        rare = d32_isnonfinite(quotient);
    }
#endif
    if (D32_UNLIKELY(d32m_any(rare))) {
        /* Missing values put a NaN in nearly every vector, and need no second division. */
        if (D32_LANES > 1 && !d32m_any(d32m_and(rare, d32_both_ordinary(x, y))))
            return d32_div_special(rare, x, y, leading, quotient);
        return d32_div_rare(tiny, x, y);
    }
    return quotient;
}

/* Exact for x / 1, and for integers below 2^48 that divide evenly. */
D32_FN d32 d32_div(d32 x, d32 y)
{
    return d32_finish_div(x, y, d32w_div(x.hi, y.hi), d32w_div(d32w_one(), y.hi));
}

D32_FN d32 d32_inv(d32 y) { return d32_div(d32_of(1.0f), y); }

D32_FN d32 d32_sqrt_rare(d32m rare, d32 x, d32 root)
{
    d32m tiny = d32m_and(d32w_lt(d32w_zero(), x.hi), d32w_below(x.hi, 0x1p-88f));
    d32 result = d32_special(d32m_and_not(rare, tiny), d32w_sqrt(x.hi), d32_isnan(x), root);
    if (!d32m_any(tiny))
        return result;
    d32 scaled = d32_sqrt_dd_nearest(d32_times_pow2(x, d32w_of(0x1p64f)));
    return d32_select(tiny, d32_times_pow2(scaled, d32w_of(0x1p-32f)), result);
}

D32_FN d32 d32_sqrt(d32 x)
{
    if (D32_LANES == 1 && d32m_any(d32_iszero(x))) /* the kernel would put a shader in doubt */
        return x;
    d32 root = d32_select(d32_iszero(x), x, d32_sqrt_dd_nearest(x));
    d32m ordinary = d32m_and(d32w_le(d32w_of(0x1p-88f), x.hi), d32w_lt(x.hi, d32w_infinity()));
    d32m rare = d32m_not(d32m_or(ordinary, d32_iszero(x)));
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_sqrt_rare(rare, x, root);
    return root;
}

/* Brings the larger of x * y and z next to 1. */
D32_FN d32 d32_fma_rare(d32m rare, d32 x, d32 y, d32 z, d32 sum)
{
    d32m finite = d32m_and(d32_both_finite(x, y), d32_isfinite(z));
    d32m retry = d32m_and(rare, finite);
    d32m nan_operand = d32m_or(d32_either_nan(x, y), d32_isnan(z));
    d32 result = d32_special(d32m_not(finite), d32w_fma(x.hi, y.hi, z.hi), nan_operand, sum);
    if (!d32m_any(retry))
        return result;

    d32i of_zero = d32i_of(-1000);
    d32i of_factors = d32i_add(d32w_exponent(x.hi), d32w_exponent(y.hi));
    d32i of_product = d32i_select(d32m_or(d32_iszero(x), d32_iszero(y)), of_zero, of_factors);
    d32i exponent = d32i_max(of_product, d32i_select(d32_iszero(z), of_zero, d32w_exponent(z.hi)));
    d32 scaled = d32_fma_dd(d32_scale2(d32_significand(x), d32i_sub(of_product, exponent)),
                            d32_significand(y), d32_scale2(z, d32i_neg(exponent)));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

/* x * y + z, with the bound of d32_fma_dd for any M. */
D32_FN d32 d32_fma(d32 x, d32 y, d32 z)
{
    d32w product = d32w_mul(x.hi, y.hi);
    d32 sum = d32_keep_negative_zero(d32_fma_dd(x, y, z), d32w_add(product, z.hi));
    d32m all_zero = d32m_and(d32m_or(d32_iszero(x), d32_iszero(y)), d32_iszero(z));
    d32m tiny = d32m_and(d32w_below(product, 0x1p-77f), d32w_below(z.hi, 0x1p-77f));
    d32m rare = d32m_or(d32m_and_not(tiny, all_zero), d32_isnonfinite(sum));
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_fma_rare(rare, x, y, z, sum);
    return sum;
}

#endif
