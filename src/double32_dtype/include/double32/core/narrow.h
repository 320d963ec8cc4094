/* Between pairs and narrower types, on the host. A float16 is the low 16 bits of a d32i. */
#ifndef D32_CORE_NARROW_H
#define D32_CORE_NARROW_H

#include "convert.h"
#include "pair.h"
#include "round.h"
#include "word.h"

D32_FN d32m d32_to_bool(d32 x) { return d32w_isnonzero(x.hi); }

/* The nearest integer. Requires: |a| < 2^22. */
D32_FN d32i d32w_to_small_int(d32w a)
{
    d32w shift = d32w_of(0x1.8p23f);
    return d32i_sub(d32w_bits(d32w_add(a, shift)), d32w_bits(shift));
}

/* x truncated. Unless |x.hi| < 2^31, that is an invalid operation, and the result is arbitrary. */
D32_FN d32i d32_to_int(d32 x)
{
    D32_SIGNAL(INVALID, d32m_not(d32w_below(x.hi, 0x1p31f)));
    d32 size = d32_flipsign(x, x.hi);
    d32w hi = d32w_floor(size.hi);
    d32w lo = d32w_select(d32w_eq(hi, size.hi), d32w_floor(size.lo), d32w_zero());
    d32i upper = d32w_to_small_int(d32w_mul(hi, d32w_of(0x1p-16f)));
    d32w lower = d32w_add(d32w_fnma(d32w_from_int(upper), d32w_of(0x1p16f), hi), lo); /* exact */
    d32i whole = d32i_add(d32i_shl(upper, 16), d32w_to_small_int(lower));
    return d32i_select(d32_signbit(x), d32i_neg(whole), whole);
}

/* Exact. */
D32_FN d32 d32_from_half(d32i bits)
{
    d32i size = d32i_and(bits, d32i_of(0x7fff));
    d32w subnormal = d32w_mul(d32w_from_int(size), d32w_of(0x1p-24f));
    d32i bias = d32i_select(d32i_lt(size, d32i_of(0x7c00)), d32i_of(127 - 15), d32i_of(255 - 31));
    d32w other = d32w_from_bits(d32i_add(d32i_shl(size, 13), d32i_shl(bias, 23)));
    d32w word = d32w_select(d32i_lt(size, d32i_of(0x400)), subnormal, other);
    return d32_widen(d32w_orsign(word, d32w_from_bits(d32i_shl(bits, 16))));
}

/* The nearest float16. */
D32_FN d32i d32_to_half(d32 x)
{
    d32w odd = d32w_abs(d32_to_odd_hi(x));
    d32i exponent = d32i_clamp(d32w_normal_exponent(odd), -14, 15);
    d32w ulps = d32w_mul(odd, d32w_pow2(d32i_sub(d32i_of(10), exponent)));
    d32i digits = d32w_to_small_int(ulps);
    d32i finite = d32i_add(d32i_shl(d32i_add(exponent, d32i_of(14)), 10), digits);

    d32m fits = d32w_below(odd, 65520.0f);
    D32_SIGNAL(OVERFLOW, d32m_and_not(d32w_isfinite(odd), fits));
    D32_SIGNAL(UNDERFLOW,
               d32m_and(d32w_below(odd, 0x1p-14f), d32w_ne(d32w_from_int(digits), ulps)));
    d32i outside = d32i_select(d32w_isnan(odd), d32i_of(0x7e00), d32i_of(0x7c00));
    d32i sign = d32i_and(d32i_shr(d32w_bits(x.hi), 16), d32i_of(0x8000));
    return d32i_or(sign, d32i_select(fits, finite, outside));
}

#endif
