/* x^y = exp(y log(x)), with C99's special cases. */
#ifndef D32_MATH_POWER_H
#define D32_MATH_POWER_H

#include "../core/compare.h"
#include "../core/guards.h"
#include "../core/kernels.h"
#include "../core/pair.h"
#include "../core/round.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "exp.h"
#include "log.h"
#include "results.h"

/* Requires: x is positive, and both are finite. */
D32_COLD d32 d32_pow_positive(d32 x, d32 y)
{
    return d32_exp_of_product(y, d32_log_sum_precisely(d32_log_reduce(d32t_of(x), d32i_of(0))));
}

/* A zero, infinite or NaN operand, as in C99, but for the sign that an odd y keeps. */
D32_FN d32 d32_pow_special(d32m lanes, d32 x, d32 y, d32 others)
{
    d32 magnitude = d32_abs(x);
    d32m above_one = d32_gt(magnitude, d32_of(1.0f));
    d32m negative_y = d32_signbit(y);
    d32m vanishes =
        d32m_or(d32m_and(above_one, negative_y), d32m_not(d32m_or(above_one, negative_y)));
    d32w limit = d32w_select(vanishes, d32w_zero(), d32w_infinity());
    d32m one = d32m_or(d32m_or(d32_iszero(y), d32_equals(x, 1.0f)),
                       d32m_and(d32_equals(x, -1.0f), d32_isinf(y)));
    d32w word = d32w_select(one, d32w_one(), d32w_select(d32_either_nan(x, y), d32w_nan(), limit));
    D32_SIGNAL(DIVBYZERO, d32m_and(d32m_and(d32_iszero(x), d32_isfinite(y)), d32w_isinf(word)));
    return d32_select(lanes, d32_word(word), others);
}

/* Each way of computing runs only if some lane needs it, with 1 for a base in the other lanes. */
D32_COLD d32 d32_pow_rare(d32 x, d32 y)
{
    d32 one = d32_of(1.0f);
    d32m special = d32m_or(d32_iszero(x), d32m_not(d32_both_finite(x, y)));
    d32m whole = d32_isinteger(y);
    d32m undefined = d32m_and_not(d32m_and_not(d32_signbit(x), whole), special);
    d32m ordinary = d32m_not(d32m_or(special, undefined));
    d32m square = d32m_and(ordinary, d32_equals(y, 2.0f));
    d32m root = d32m_and(ordinary, d32_equals(y, 0.5f));
    d32m general = d32m_and_not(ordinary, d32m_or(d32m_or(square, root), d32_equals(y, 1.0f)));

    d32 base = d32_abs(x);
    d32 result = base;
    if (d32m_any(square))
        result = d32_select(square, d32_square(d32_select(square, base, one)), result);
    if (d32m_any(root))
        result = d32_select(root, d32_sqrt(d32_select(root, base, one)), result);
    if (d32m_any(general))
        result = d32_select(
            general, d32_pow_positive(d32_select(general, base, one), d32_select(general, y, one)),
            result);
    if (d32m_any(special))
        result = d32_pow_special(special, x, y, result);

    d32m odd = d32m_and_not(whole, d32_isinteger(d32_times_pow2(y, d32w_of(0.5f))));
    d32m negative = d32m_and_not(d32m_and(odd, d32_signbit(x)), d32_isnan(result));
    return d32_undefined(undefined, x, d32_select(negative, d32_neg(result), result));
}

/* x^1 is x, x^2 is x * x and x^0.5 is sqrt(x); other results of 48 bits or fewer are exact.
 * Worst: 0.534 ulp48 at (0x1.5cp-1, -0x1.5b9a9cp-46),
 *        (0x1.b849f2p4, 0x1.e68b52p-26). */
D32_FN d32 d32_pow(d32 x, d32 y)
{
    d32m shortcut = d32m_or(d32m_or(d32w_eq(y.hi, d32w_of(2.0f)), d32w_eq(y.hi, d32w_of(0.5f))),
                            d32w_eq(y.hi, d32w_one()));
    d32m plain = d32m_and(d32w_lt(d32w_zero(), x.hi), d32_both_finite(x, y));
    if (d32m_any(d32m_or(shortcut, d32m_not(plain))))
        return d32_pow_rare(x, y);
    return d32_pow_positive(x, y);
}

#endif
