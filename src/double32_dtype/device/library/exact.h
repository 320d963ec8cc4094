/* What the host works out in float64 or in long integers: remainders, casts of int64, and rounding
 * to float64's precision.
 *
 * The first two hold a value exactly in three words and round it once. Where three are too few, or
 * the rounding is not certain, the result is NaN, and the kernel leaves that element to the host.
 */
#ifndef D32_ARRAYS_EXACT_H
#define D32_ARRAYS_EXACT_H

#include "../../include/double32/core/guards.h"
#include "../../include/double32/core/round.h"
#include "int64.h"

/* a + b exactly, or a NaN third word. */
D32_FN d32_triple d32t_add_exactly(d32_triple a, d32w b)
{
    d32 high = d32_two_sum(a.first, b);
    d32 middle = d32_two_sum(a.second, high.lo);
    d32 low = d32_two_sum(a.third, middle.lo);
    return d32_terms(high.hi, middle.hi, d32w_select(d32w_iszero(low.lo), low.hi, d32w_nan()));
}

D32_FN d32_triple d32t_add_pair_exactly(d32_triple a, d32 x)
{
    return d32t_add_exactly(d32t_add_exactly(a, x.hi), x.lo);
}

/* The same sum, with more of it in the earlier words. Exact. */
D32_FN d32_triple d32t_distil(d32_triple a)
{
    d32 tail = d32_two_sum(a.second, a.third);
    d32 head = d32_two_sum(a.first, tail.hi);
    d32 rest = d32_two_sum(head.lo, tail.lo);
    return d32_terms(head.hi, rest.hi, rest.lo);
}

/* The nearest word, and the word nearest to what that leaves. A second word that is a power of two
 * may lie on a tie, which the third would break. */
D32_FN d32 d32t_nearest_pair(d32_triple sum)
{
    d32_triple a = d32t_distil(d32t_distil(sum));
    bool is_settled = d32w_bits(d32w_add(a.first, a.second)) == d32w_bits(a.first);
    bool may_tie = d32i_shl(d32w_bits(a.second), 9) == 0 && d32w_isnonzero(a.third);
    bool is_certain = is_settled && !may_tie && d32w_isfinite(a.third);
    d32 pair = d32_with_plain_zero(d32_pair(a.first, a.second));
    return d32_select(is_certain, pair, d32_word(d32w_nan()));
}

D32_FN d32 d32_from_long(d32l n)
{
    d32i middle = d32i_shl(n.high & 0xff, 16) | d32i_shr_unsigned(n.low, 16);
    return d32t_nearest_pair(d32_terms(d32w_mul(d32w_from_int(n.high >> 8), d32w_of(0x1p40f)),
                                       d32w_mul(d32w_from_int(middle), d32w_of(0x1p16f)),
                                       d32w_from_int(n.low & 0xffff)));
}

/* x rounded to the nearest float64, with ties to even. Infinities and NaN pass through.
 *
 * If 2^e <= |x| < 2^(e + 1), then float64's last place is 2^(e - 52), and x.hi is an even multiple
 * of that. So only x.lo is rounded, by adding and subtracting 2^(e - 29), which has the same last
 * place as a float32. A larger x.lo is a multiple of it already. */
D32_FN d32 d32_round_to_53_bits(d32 x)
{
    /* Taking 1 from the bits lowers the exponent only if x.hi is a power of two. */
    bool is_below_hi = d32w_signbit(d32w_flipsign(x.lo, x.hi));
    d32i power = (d32w_size(x.hi) - d32i_select(is_below_hi, 1, 0)) & 0x7f800000;
    d32i limit = power - (29 << 23);
    d32w shift = d32w_orsign(d32w_from_bits(d32i_select(d32w_size(x.lo) < limit, limit, 0)), x.lo);
    return d32_pair(x.hi, d32w_sub(d32w_add(x.lo, shift), shift));
}

/* Requires: a is a whole number, and |a| < 2^63. */
D32_FN d32l d32w_to_long(d32w a)
{
    d32i exponent = (d32w_size(a) >> 23) - 150;
    d32l digits = d32l_of((d32w_bits(a) & 0x7fffff) | 0x800000);
    d32l size = d32l_select(exponent < 0, d32l_shr(digits, d32l_of(-exponent)),
                            d32l_shl(digits, d32l_of(exponent)));
    return d32l_negate_if(d32w_signbit(a), size);
}

/* x truncated. Requires: |x.hi| < 2^63. */
D32_FN d32l d32_to_long(d32 x)
{
    d32 whole = d32_trunc(x);
    return d32l_add(d32w_to_long(whole.hi), d32w_to_long(whole.lo));
}

/* The quotient and the remainder of two magnitudes, with the quotient rounded down, or else up. */
D32_FN d32_couple d32_divide_magnitudes(d32 a, d32 b, bool upward)
{
    /* This is the true quotient's floor or its ceiling. The sign of what it leaves says which. */
    d32 guess = d32_rint(d32_div(a, b));
    d32_triple rest = d32t_of(d32_word(a.hi));
    rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.hi), b.hi));
    rest = d32t_add_exactly(rest, a.lo);
    /* Most divisors are one number for all threads, and most quotients fit in one word. */
    if (d32w_isnonzero(b.lo))
        rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.hi), b.lo));
    if (d32w_isnonzero(guess.lo)) {
        rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.lo), b.hi));
        rest = d32t_distil(d32t_distil(rest));
        rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.lo), b.lo));
    }
    rest = d32t_distil(d32t_distil(rest));

    d32w direction = d32w_select(upward, d32w_of(-1.0f), d32w_one());
    rest = d32t_flipsign(rest, direction);
    bool overshot = d32w_lt(rest.first, d32w_zero());
    d32 step = d32_word(d32w_select(overshot, direction, d32w_zero()));
    d32 left =
        d32t_nearest_pair(d32t_add_pair_exactly(rest, d32_select(overshot, b, d32_of(0.0f))));

    bool is_certain = d32w_below(guess.hi, 0x1p45f) && d32_isfinite(left);
    d32 unknown = d32_word(d32w_nan());
    return d32_both(d32_select(is_certain, d32_sub_dd(guess, step), unknown),
                    d32_select(is_certain, left, unknown));
}

D32_FN d32 d32_fmod(d32 x, d32 y)
{
    return d32_copysign(d32_divide_magnitudes(d32_abs(x), d32_abs(y), false).second, x);
}

D32_FN d32_couple d32_divmod(d32 x, d32 y)
{
    d32w sign = d32w_flipsign(x.hi, y.hi);
    d32_couple sizes = d32_divide_magnitudes(d32_abs(x), d32_abs(y), d32w_signbit(sign));
    return d32_both(d32_copysign(sizes.first, d32_word(sign)), d32_copysign(sizes.second, y));
}

D32_FN d32 d32_floor_divide(d32 x, d32 y) { return d32_divmod(x, y).first; }
D32_FN d32 d32_remainder(d32 x, d32 y) { return d32_divmod(x, y).second; }

#endif
