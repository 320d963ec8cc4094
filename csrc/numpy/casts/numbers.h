/* Between pairs and C's other number types. Each rounds once, and none goes through double
 * unless that is exact. Call these between begin_quiet and end_quiet. */
#ifndef NUMPY_LAYER_CASTS_NUMBERS_H
#define NUMPY_LAYER_CASTS_NUMBERS_H

#include "../api.h"

static inline d32 pair_from_long_double(npy_longdouble v)
{
    float hi = (float)v;
    D32_SIGNAL(UNDERFLOW, fabsf(hi) < 0x1p-126f && hi != v);
    return d32_from_rounded_words(hi, (float)(v - hi));
}

static inline d32 pair_from_double(double v)
{
    d32 x = d32_from_double(v);
    D32_SIGNAL(UNDERFLOW, fabsf(x.hi) < 0x1p-126f && x.hi != v);
    return x;
}

static inline npy_longdouble pair_to_long_double(d32 x)
{
    return (npy_longdouble)x.hi - d32_neg(x).lo;
}

/* The integer upper * 2^32 + lower, whose nearest float32 is hi. */
static inline d32 pair_from_halves(float hi, double upper, uint32_t lower)
{
    return d32_fast_two_sum(hi, (float)((upper * 0x1p32 - hi) + lower));
}

static inline d32 pair_from_int64(int64_t n)
{
    return pair_from_halves((float)n, (double)(n >> 32), (uint32_t)n);
}
static inline d32 pair_from_uint64(uint64_t n)
{
    return pair_from_halves((float)n, (double)(n >> 32), (uint32_t)n);
}

/* An integer word modulo 2^64. Requires: |word| <= 2^64. */
static inline uint64_t wrap_word(float word)
{
    uint64_t magnitude = fabsf(word) < 0x1p64f ? (uint64_t)fabsf(word) : 0;
    return word < 0 ? -magnitude : magnitude;
}

/* x truncated, modulo 2^64. As for float64, what lies outside [least, limit) is an invalid
 * operation and gives `least`. */
static inline uint64_t pair_to_integer(d32 x, float least, float limit)
{
    d32 whole = d32_trunc(x);
    bool in_range = d32_ge(whole, d32_word(least)) && d32_lt(whole, d32_word(limit));
    D32_SIGNAL(INVALID, !in_range);
    return in_range ? wrap_word(whole.hi) + wrap_word(whole.lo) : wrap_word(least);
}

static inline d32 pair_from_bfloat16(uint16_t bits)
{
    return d32_widen(d32w_from_bits(d32i_shl(bits, 16)));
}

static inline uint16_t pair_to_bfloat16(d32 x)
{
    uint32_t odd =
        (uint32_t)d32w_bits(d32_isnan(x) ? d32w_orsign(d32w_nan(), x.hi) : d32_to_odd_hi(x));
    uint16_t nearest = (uint16_t)((odd + 0x7fff + (odd >> 16 & 1)) >> 16);
    D32_SIGNAL(OVERFLOW, d32_isfinite(x) && (nearest & 0x7fff) == 0x7f80);
    return nearest;
}

#endif
