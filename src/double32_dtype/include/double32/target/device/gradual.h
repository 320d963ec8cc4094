/* Primitives that underflow gradually, even on a device that flushes subnormals. Array kernels use
 * them to retry the threads that wary.h has left in doubt.
 *
 * Each gives IEEE 754's result, and only an admitted infinity or NaN raises the doubt. None has a
 * loop, because lavapipe limits the turns that a thread may take. */
#ifndef D32_TARGET_DEVICE_GRADUAL_H
#define D32_TARGET_DEVICE_GRADUAL_H

#include "division.h"
#include "doubt.h"
#include "soft_float.h"

D32_FN bool d32_doubts_small_words(void) { return false; }
D32_FN bool d32_has_fma(void) { return true; }

D32_FN d32w d32w_admit(d32w a)
{
    d32_doubt_if(d32u_isnonfinite(D32_BITS(a)));
    return a;
}

/* A small word times 2^149, which is its number of quanta. A subnormal's bits are that number. */
D32_FN d32u d32u_to_quanta(d32u bits)
{
    d32u subnormal = d32u_sign(bits) | D32_CAST_TO_BITS(D32_AS(float, d32u_size(bits)));
    return d32u_size(bits) < 0x00800000u ? subnormal : bits + (149u << 23);
}

/* The inverse, for a whole number. Added to 2^23, a smaller one becomes the sum's last bits. */
D32_FN d32u d32u_from_quanta(d32u bits)
{
    d32u subnormal = D32_BITS(D32_WORD(d32u_size(bits)) + 0x1p23f) - 0x4b000000u;
    return d32u_size(bits) < 0x4b000000u ? d32u_sign(bits) | subnormal : bits - (149u << 23);
}

/* Scaling changes no bit of a sum, so two words under 2^-100 are added as quanta. Beside a larger
 * word a subnormal is rounded away, flushed or not, and their sum cannot be subnormal. */
D32_FN d32w d32w_add(d32w a, d32w b)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    bool are_small = d32u_size(x) < 0x0d800000u && d32u_size(y) < 0x0d800000u;
    d32u sum = D32_BITS(D32_WORD(are_small ? d32u_to_quanta(x) : x) +
                        D32_WORD(are_small ? d32u_to_quanta(y) : y));
    return D32_WORD(are_small ? d32u_from_quanta(sum) : sum);
}

D32_FN d32w d32w_sub(d32w a, d32w b) { return d32w_add(a, D32_WORD(D32_BITS(b) ^ 0x80000000u)); }

/* The rounding error of a sum, by Fast2Sum with the larger word first. */
D32_FN d32w d32w_sum_error(d32w a, d32w b, d32w sum)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    bool is_in_order = d32u_size(y) < d32u_size(x);
    return d32w_add(d32w_sub(D32_WORD(is_in_order ? x : y), sum), D32_WORD(is_in_order ? y : x));
}

D32_FN d32w d32w_mul(d32w a, d32w b) { return D32_WORD(d32u_soft_mul(D32_BITS(a), D32_BITS(b))); }

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    return D32_WORD(d32u_soft_fma(D32_BITS(a), D32_BITS(b), D32_BITS(c)));
}

/* In place of the three products of core/word.h. Beyond 2^300, every result is zero or infinite. */
#define D32_HAS_SCALE2
D32_FN d32w d32w_scale2(d32w a, d32i n)
{
    d32u bits = D32_BITS(a);
    d32_unpacked x = d32u_unpack(bits);
    d32i exponent = x.exponent + (n < -300 ? -300 : n > 300 ? 300 : n);
    d32u scaled = d32u_pack(d32u_sign(bits), x.digits, exponent);
    return D32_WORD(d32u_isnonfinite(bits) ? bits : scaled);
}

/* The nearest quotient of the significands may have to be rounded again, to a subnormal. Two more
 * digits, which say on which side the exact one lies, make that the same as rounding it once. */
D32_FN d32w d32w_div(d32w a, d32w b)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    d32_unpacked dividend = d32u_unpack(x);
    d32_unpacked divisor = d32u_unpack(y);
    d32i shift = dividend.digits < divisor.digits ? 24 : 23;
    d32u nearest = d32u_digits(d32u_corrected_quotient(d32u_significand(dividend.digits),
                                                       d32u_significand(divisor.digits)));
    d32i residual = D32_AS(d32i, (dividend.digits << shift) - nearest * divisor.digits);
    d32u digits = (nearest << 2) + (residual > 0 ? 1u : 0u) - (residual < 0 ? 1u : 0u);
    d32i exponent = dividend.exponent - divisor.exponent - shift - 2;
    return D32_WORD(
        d32u_with_special_quotients(x, y, d32u_pack(d32u_sign(x ^ y), digits, exponent)));
}

/* A subnormal is taken 2^150 times as large. */
D32_FN d32w d32w_sqrt(d32w a)
{
    d32u x = D32_BITS(a);
    bool is_subnormal = x < 0x00800000u;
    d32u root = d32u_corrected_root(is_subnormal ? d32u_to_quanta(x) + (1u << 23) : x);
    d32u positive = is_subnormal ? root - (75u << 23) : root;
    return D32_WORD(d32u_iszero(x) || x == 0x7f800000u ? x
                    : x > 0x7f800000u                  ? 0x7fc00000u
                                                       : positive);
}

#include "integer_comparisons.h"
#include "moves.h"

#endif
