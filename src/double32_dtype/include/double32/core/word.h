/* Operations on single words that follow from a target's primitives. */
#ifndef D32_CORE_WORD_H
#define D32_CORE_WORD_H

#include "../target/target.h"

/* D32_SIGNAL(exception, lanes) reports a real IEEE 754 exception: OVERFLOW, UNDERFLOW, INVALID
 * or DIVBYZERO. The NumPy loops define it; elsewhere nobody listens. */
#ifndef D32_SIGNAL
#define D32_SIGNAL(exception, lanes) d32m_any(lanes)
#endif

#ifndef D32_HAS_FMA
#define D32_HAS_FMA true
#endif

D32_FN d32w d32w_zero(void) { return d32w_of(0.0f); }
D32_FN d32w d32w_one(void) { return d32w_of(1.0f); }

/* A shader compiler may delete code in which it can prove a word to be infinite or NaN, and the OR
 * of barrier.h leaves the set bits of a constant known. Adding the bits of zero hides them all,
 * because in a shader those are the barrier's unknown zero. Elsewhere the sum is a constant. */
D32_FN d32w d32w_nonfinite(int bits)
{
    return d32w_from_bits(d32i_add(d32i_of(bits), d32w_bits(d32w_zero())));
}

D32_FN d32w d32w_infinity(void) { return d32w_nonfinite(0x7f800000); }
D32_FN d32w d32w_nan(void) { return d32w_nonfinite(0x7fc00000); }

D32_FN d32m d32m_and_not(d32m a, d32m b) { return d32m_and(a, d32m_not(b)); }

D32_FN d32m d32w_isinf(d32w a) { return d32w_eq(d32w_abs(a), d32w_infinity()); }
D32_FN d32m d32w_isfinite(d32w a) { return d32m_not(d32w_isnonfinite(a)); }
D32_FN d32m d32w_signbit(d32w a) { return d32i_lt(d32w_bits(a), d32i_of(0)); }
D32_FN d32m d32w_isodd(d32w a) { return d32w_signbit(d32w_from_bits(d32i_shl(d32w_bits(a), 31))); }

/* Both give b when either operand is NaN. */
D32_FN d32w d32w_min(d32w a, d32w b) { return d32w_select(d32w_lt(a, b), a, b); }
D32_FN d32w d32w_max(d32w a, d32w b) { return d32w_select(d32w_lt(b, a), a, b); }

D32_FN d32i d32i_neg(d32i n) { return d32i_sub(d32i_of(0), n); }

D32_FN d32i d32i_min(d32i a, d32i b) { return d32i_select(d32i_lt(a, b), a, b); }
D32_FN d32i d32i_max(d32i a, d32i b) { return d32i_select(d32i_lt(b, a), a, b); }

D32_FN d32i d32i_clamp(d32i n, int least, int most)
{
    return d32i_min(d32i_max(n, d32i_of(least)), d32i_of(most));
}

/* 2^n. Requires: -126 <= n <= 127. */
D32_FN d32w d32w_pow2(d32i n) { return d32w_from_bits(d32i_shl(d32i_add(n, d32i_of(127)), 23)); }

/* floor(log2|a|), subnormals included; -151 for zero. */
D32_FN d32i d32w_exponent(d32w a)
{
    d32m subnormal = d32w_below(a, 0x1p-126f);
    d32w normal = d32w_abs(d32w_select(subnormal, d32w_mul(a, d32w_of(0x1p24f)), a));
    d32i bias = d32i_select(subnormal, d32i_of(127 + 24), d32i_of(127));
    return d32i_sub(d32i_shr(d32w_bits(normal), 23), bias);
}

/* The same, kept where 2^n and 2^-n are both normal. Requires: a is not negative. */
D32_FN d32i d32w_normal_exponent(d32w a)
{
    return d32i_clamp(d32i_sub(d32i_shr(d32w_bits(a), 23), d32i_of(127)), -126, 126);
}

#ifndef D32_HAS_SCALE2
/* a * 2^n for any n, rounded once: if an early step rounds, the last one gives zero anyway. */
D32_FN d32w d32w_scale2(d32w a, d32i n)
{
    d32i last = d32i_clamp(n, -126, 127);
    d32i middle = d32i_clamp(d32i_sub(n, last), -126, 127);
    d32i first = d32i_clamp(d32i_sub(d32i_sub(n, last), middle), -126, 127);
    return d32w_mul(d32w_mul(d32w_mul(a, d32w_pow2(first)), d32w_pow2(middle)), d32w_pow2(last));
}
#endif

#endif
