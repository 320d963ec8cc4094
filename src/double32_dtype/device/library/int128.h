/* Integers of 128 bits, for random numbers. Every result wraps around. */
#ifndef D32_ARRAYS_INT128_H
#define D32_ARRAYS_INT128_H

#include "int64.h"

typedef struct {
    d32l low, high;
} d32q;

D32_FN d32q d32q_halves(d32l low, d32l high)
{
    d32q n;
    n.low = low;
    n.high = high;
    return n;
}

D32_FN d32q d32q_add(d32q a, d32q b)
{
    d32l low = d32l_add(a.low, b.low);
    d32i carries = (a.low.high & b.low.high) | ((a.low.high | b.low.high) & ~low.high);
    d32l carry = d32l_words(d32i_shr_unsigned(carries, 31), 0);
    return d32q_halves(low, d32l_add(d32l_add(a.high, b.high), carry));
}

D32_FN d32q d32q_negate_if(bool negate, d32q n)
{
    d32l sign = d32l_of(d32i_select(negate, -1, 0));
    d32q less = d32q_add(n, d32q_halves(sign, sign));
    return d32q_halves(d32l_xor(less.low, sign), d32l_xor(less.high, sign));
}

D32_FN d32q d32q_abs(d32q n) { return d32q_negate_if(n.high.high < 0, n); }

D32_FN d32q d32q_and_not(d32q a, d32q b)
{
    return d32q_halves(d32l_and(a.low, d32l_not(b.low)), d32l_and(a.high, d32l_not(b.high)));
}

/* a * b + c for unsigned words, which cannot overflow. */
D32_FN d32l d32i_mul_add_wide(d32i a, d32i b, d32i c)
{
    d32l product = d32l_words(d32i_mul(a, b), d32u_mul_high(D32_AS(d32u, a), D32_AS(d32u, b)));
    return d32l_add(product, d32l_words(c, 0));
}

D32_FN d32q d32q_mul(d32q a, d32q b)
{
    d32l first = d32i_mul_add_wide(a.low.low, b.low.low, 0);
    d32l second = d32i_mul_add_wide(a.low.high, b.low.low, first.high);
    d32l third = d32i_mul_add_wide(a.low.low, b.low.high, second.low);
    d32l fourth = d32i_mul_add_wide(a.low.high, b.low.high, second.high);
    d32l cross = d32l_add(d32l_mul(a.low, b.high), d32l_mul(a.high, b.low));
    d32l high = d32l_add(d32l_add(fourth, d32l_words(third.high, 0)), cross);
    return d32q_halves(d32l_words(first.low, third.low), high);
}

/* The low word of (low + 2^32 high) >> count. Requires: 0 <= count < 32. */
D32_FN d32i d32i_funnel_shift(d32i low, d32i high, d32i count)
{
    return d32i_shr_unsigned(low, count) | d32i_shl(d32i_shl(high, 1), 31 - count);
}

/* The 64 bits from bit `first` up, with zeros past the end. Requires: 0 <= first < 128. */
D32_FN d32l d32q_low_half_from(d32q n, d32i first)
{
    d32l lower = d32l_select(first < 64, n.low, n.high);
    d32l upper = d32l_select(first < 64, n.high, d32l_of(0));
    bool is_even = (first & 32) == 0;
    d32i middle = d32i_select(is_even, lower.high, upper.low);
    return d32l_words(
        d32i_funnel_shift(d32i_select(is_even, lower.low, lower.high), middle, first & 31),
        d32i_funnel_shift(middle, d32i_select(is_even, upper.low, upper.high), first & 31));
}

/* 2^count - 1, with the count clamped to the size of the result. */
D32_FN d32i d32i_low_ones(d32i count)
{
    return d32i_select(count < 32, ~d32i_shl(-1, d32i_clamp(count, 0, 31)), -1);
}

D32_FN d32q d32q_low_ones(d32i count)
{
    return d32q_halves(d32l_words(d32i_low_ones(count), d32i_low_ones(count - 32)),
                       d32l_words(d32i_low_ones(count - 64), d32i_low_ones(count - 96)));
}

/* Zero counts as one bit long. Requires: n is not negative. */
D32_FN d32i d32q_bit_length(d32q n)
{
    bool is_long = d32l_to_bool(n.high);
    d32l top = d32l_select(is_long, n.high, n.low);
    d32u word = D32_AS(d32u, d32i_select(top.high != 0, top.high, top.low) | 1);
    d32i end = d32i_select(is_long, 64, 0) + d32i_select(top.high != 0, 64, 32);
    return end - D32_LEADING_ZEROS(word);
}

#endif
