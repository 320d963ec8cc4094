/* The numbers of NumPy's default generator, PCG64, at any place in its stream. */
#ifndef D32_ARRAYS_PCG64_H
#define D32_ARRAYS_PCG64_H

#include "../../include/double32/core/kernels.h"
#include "../../include/double32/core/nearest.h"
#include "int128.h"

/* The random word of a state: its halves joined with XOR, and rotated to the right by its top 6
 * bits. */
D32_FN d32l d32_pcg64_word(d32q state)
{
    d32l folded = d32l_xor(state.low, state.high);
    return d32q_low_half_from(d32q_halves(folded, folded), state.high.high >> 26 & 63);
}

/* The upper 53 bits of that word, of which NumPy makes a float64. */
D32_FN d32l d32_pcg64_digits(d32q state)
{
    return d32q_low_half_from(d32q_halves(d32_pcg64_word(state), d32l_of(0)), 11);
}

/* digits / 2^53, as the pair that a cast from float64 gives. Requires: 0 <= digits <= 2^53. */
D32_FN d32 d32_from_53_bits(d32l digits)
{
    d32i first = d32i_shl(digits.high, 3) | d32i_shr_unsigned(digits.low, 29);
    d32i second = d32i_shr_unsigned(digits.low, 5) & 0xffffff;
    return d32_nearest(d32_terms(d32w_mul(d32w_from_int(first), d32w_of(0x1p-24f)),
                                 d32w_mul(d32w_from_int(second), d32w_of(0x1p-48f)),
                                 d32w_mul(d32w_from_int(digits.low & 31), d32w_of(0x1p-53f))));
}

/* How many low bits rounding to float64 drops. Requires: n is not negative. */
D32_FN d32i d32q_excess_bits(d32q n) { return d32i_max(d32q_bit_length(n) - 53, 0); }

/* Adds what makes dropping `count` low bits round to nearest, with ties to even. */
D32_FN d32q d32q_add_rounding(d32q n, d32i count)
{
    d32i odd = d32q_low_half_from(n, count).low & d32i_min(count, 1);
    return d32q_add(d32q_add(n, d32q_low_ones(count - 1)), d32q_halves(d32l_of(odd), d32l_of(0)));
}

/* (low + width * digits) * 2^(exponent - 53), with float64's roundings, and then cast to a pair.
 * If `is_fused`, the product is not rounded before the sum.
 *
 * Requires: width is positive, no step reaches 2^126, exponent >= -96, and the result is finite.
 *           Then the scaling at the end is exact. */
D32_FN d32 d32_uniform(d32l digits, d32q low, d32q width, d32i exponent, bool is_fused)
{
    d32q product = d32q_mul(width, d32q_halves(digits, d32l_of(0)));
    d32i dropped = d32i_select(is_fused, 0, d32q_excess_bits(product));
    d32q rounded = d32q_and_not(d32q_add_rounding(product, dropped), d32q_low_ones(dropped));

    d32q sum = d32q_add(low, rounded);
    d32q size = d32q_abs(sum);
    d32i excess = d32q_excess_bits(size);
    d32 fraction = d32_from_53_bits(d32q_low_half_from(d32q_add_rounding(size, excess), excess));
    d32 magnitude = d32_times_pow2(fraction, d32w_pow2(exponent + excess));
    return d32_with_plain_zero(
        d32_flipsign(magnitude, d32w_from_bits(sum.high.high & ~0x7fffffff)));
}

#endif
