/* The error function, its complement, and the distribution function of a standard normal. */
#ifndef D32_MATH_ERF_H
#define D32_MATH_ERF_H

#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "erf_constants.h"
#include "exp.h"
#include "results.h"
#include "series.h"

/* The knots are 3 / 16 apart. From 5.9 up, the result is 1 to 53 bits.
 * Worst: 0.489 ulp48 at (0x1.7de12p-4, 0x1.fed044p-29). */
D32_FN d32 d32_erf(d32 x)
{
    d32m rising = d32w_below(x.hi, 5.9f);
    d32 size = d32_where_it_counts(rising, d32_abs(x));
    d32_integer n = d32_nearest_integer(size.hi, 0x1.555556p2f); /* 16 / 3 */
    d32 h = d32_from_knot(d32t_of(size), d32w_mul(n.word, d32w_of(0.1875f)));
    d32_triple scaled = d32_erf_piece(n.value, h, d32w_of(0x1p32f));
    d32 result = d32_round_scaled(d32_two_words(scaled), d32w_of(0x1p-32f));
    return d32_undefined(d32_isnan(x), x,
                         d32_copysign(d32_select(rising, result, d32_of(1.0f)), x));
}

/* exp(z^2) erfc(z), which falls only as 1 / z. Requires: 0 <= z < 14. */
D32_FN d32_triple d32t_erfcx(d32_triple z)
{
    d32w knot = d32_nearest_knot(d32w_add(z.first, d32w_one()));
    d32 h = d32_from_knot(z, d32w_sub(knot, d32w_one()));
    return d32_erfcx_piece(d32_piece_of_knot(knot), h, d32w_one());
}

/* erfc(z) * 2^shift, for a shift of 0 or -1 and a z with the sign of `operand`. It takes |z| and
 * z^2, since the exponential needs the square to more bits than a rounded z would give.
 *
 * For a negative z, this is 2 - erfc(|z|). */
D32_FN d32 d32_erfc_shifted(d32w operand, d32_triple size, d32_triple square, int shift)
{
    d32_exp_parts parts = d32_exp_reduce(d32t_neg(square));
    d32_triple tail = d32t_mul(d32_exp_significand(parts), d32t_erfcx(size));

    d32m negative = d32w_signbit(operand);
    d32w power = d32w_pow2(d32i_select(negative, parts.exponent, d32i_of(0)));
    d32_triple complement = d32t_add_word(d32t_times_pow2(tail, d32w_neg(power)), d32w_of(2.0f));
    d32 significand = d32_two_words(d32t_select(negative, complement, tail));
    d32i exponent = d32i_add(d32i_select(negative, d32i_of(0), parts.exponent), d32i_of(shift));

    /* Where the result underflows, the factors other than the exponential are about exp(-3.75). */
    d32w logarithm = d32w_sub(d32w_of(-3.75f), square.first);
    return d32_undefined(d32w_isnan(operand), d32_word(operand),
                         d32_exp_result(operand, logarithm, significand, exponent));
}

/* |x|, or the limit on that side of zero if |x| is past it or is NaN. */
D32_FN d32 d32_size_up_to(d32 x, float if_negative, float if_positive)
{
    d32m negative = d32_signbit(x);
    d32w limit = d32w_select(negative, d32w_of(if_negative), d32w_of(if_positive));
    d32 size = d32_abs(x);
    return d32_select(d32i_lt(d32w_bits(size.hi), d32w_bits(limit)), size, d32_word(limit));
}

/* Below -6 the result is 2 to 56 bits, and above 10.125 it rounds to zero.
 * Worst: 0.568 ulp48 at (0x1.a68p-1, -0x1.e425d8p-33). */
D32_FN d32 d32_erfc(d32 x)
{
    d32 size = d32_size_up_to(x, 6.0f, 10.125f);
    return d32_erfc_shifted(x.hi, d32t_of(size), d32t_square(size), 0);
}

/* ndtr(x) = erfc(-x / sqrt(2)) / 2.
 * Worst: 0.567 ulp48 at (-0x1.355cbp-3, -0x1.d2679cp-28). */
D32_FN d32 d32_ndtr(d32 x)
{
    d32 size = d32_size_up_to(x, 14.25f, 8.5f);
    return d32_erfc_shifted(d32w_neg(x.hi), d32t_mul(d32_sqrt_half(), d32t_of(size)),
                            d32t_times_pow2(d32t_square(size), d32w_of(0.5f)), -1);
}

#endif
