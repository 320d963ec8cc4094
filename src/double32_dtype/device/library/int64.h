/* NumPy's int64 in two words, since WGSL has none. Every result wraps around. */
#ifndef D32_ARRAYS_INT64_H
#define D32_ARRAYS_INT64_H

#include "../../include/double32/core/word.h"

typedef struct {
    d32i low, high;
} d32l;

D32_FN d32l d32l_words(d32i low, d32i high)
{
    d32l n;
    n.low = low;
    n.high = high;
    return n;
}

D32_FN d32l d32l_of(d32i n) { return d32l_words(n, n >> 31); }
D32_FN d32i d32l_to_int(d32l n) { return n.low; }
D32_FN bool d32l_to_bool(d32l n) { return (n.low | n.high) != 0; }
D32_FN bool d32l_fits_int(d32l n) { return n.high == n.low >> 31; }

D32_FN d32l d32l_select(bool condition, d32l a, d32l b)
{
    return d32l_words(d32i_select(condition, a.low, b.low), d32i_select(condition, a.high, b.high));
}

D32_FN bool d32i_is_below(d32i a, d32i b) { return D32_AS(d32u, a) < D32_AS(d32u, b); }
D32_FN d32i d32i_shr_unsigned(d32i a, d32i count) { return D32_AS(d32i, D32_AS(d32u, a) >> count); }

D32_FN bool d32l_eq(d32l a, d32l b) { return a.low == b.low && a.high == b.high; }
D32_FN bool d32l_ne(d32l a, d32l b) { return !d32l_eq(a, b); }
D32_FN bool d32l_lt(d32l a, d32l b)
{
    return a.high < b.high || (a.high == b.high && d32i_is_below(a.low, b.low));
}
D32_FN bool d32l_gt(d32l a, d32l b) { return d32l_lt(b, a); }
D32_FN bool d32l_le(d32l a, d32l b) { return !d32l_lt(b, a); }
D32_FN bool d32l_ge(d32l a, d32l b) { return !d32l_lt(a, b); }
D32_FN d32l d32l_min(d32l a, d32l b) { return d32l_select(d32l_lt(b, a), b, a); }
D32_FN d32l d32l_max(d32l a, d32l b) { return d32l_select(d32l_lt(a, b), b, a); }

/* The nearest int32. */
D32_FN d32i d32l_saturate(d32l n)
{
    return d32i_select(d32l_fits_int(n), n.low, (n.high >> 31) ^ 0x7fffffff);
}

D32_FN d32l d32l_and(d32l a, d32l b) { return d32l_words(a.low & b.low, a.high & b.high); }
D32_FN d32l d32l_or(d32l a, d32l b) { return d32l_words(a.low | b.low, a.high | b.high); }
D32_FN d32l d32l_xor(d32l a, d32l b) { return d32l_words(a.low ^ b.low, a.high ^ b.high); }
D32_FN d32l d32l_not(d32l n) { return d32l_words(~n.low, ~n.high); }
D32_FN d32l d32l_positive(d32l n) { return n; }

D32_FN d32l d32l_add(d32l a, d32l b)
{
    d32i low = d32i_add(a.low, b.low);
    d32i carry = d32i_select(d32i_is_below(low, a.low), 1, 0);
    return d32l_words(low, d32i_add(d32i_add(a.high, b.high), carry));
}

D32_FN d32l d32l_sub(d32l a, d32l b)
{
    d32i borrow = d32i_select(d32i_is_below(a.low, b.low), 1, 0);
    return d32l_words(d32i_sub(a.low, b.low), d32i_sub(d32i_sub(a.high, b.high), borrow));
}

D32_FN d32l d32l_neg(d32l n) { return d32l_sub(d32l_of(0), n); }
D32_FN d32l d32l_negate_if(bool negate, d32l n) { return d32l_select(negate, d32l_neg(n), n); }
D32_FN d32l d32l_abs(d32l n) { return d32l_negate_if(n.high < 0, n); }
D32_FN d32l d32l_sign(d32l n) { return d32l_of(n.high >> 31 | d32i_select(d32l_to_bool(n), 1, 0)); }

/* The high word of an unsigned product, from halves of 16 bits if the target has no such step. */
D32_FN d32i d32u_mul_high(d32u a, d32u b)
{
#ifdef D32_MUL_HIGH
    return D32_AS(d32i, D32_MUL_HIGH(a, b));
#else
    d32u lower = (a >> 16) * (b & 0xffffu) + ((a & 0xffffu) * (b & 0xffffu) >> 16);
    d32u upper = (a & 0xffffu) * (b >> 16) + (lower & 0xffffu);
    return D32_AS(d32i, (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16));
#endif
}

D32_FN d32l d32l_mul(d32l a, d32l b)
{
    d32i cross = d32i_add(d32i_mul(a.low, b.high), d32i_mul(a.high, b.low));
    d32i carry = d32u_mul_high(D32_AS(d32u, a.low), D32_AS(d32u, b.low));
    return d32l_words(d32i_mul(a.low, b.low), d32i_add(cross, carry));
}

D32_FN d32l d32l_square(d32l n) { return d32l_mul(n, n); }

/* Requires: the exponent is not negative. */
D32_FN d32l d32l_pow(d32l base, d32l exponent)
{
    d32l power = d32l_of(1);
    for (int bit = 0; bit < 63 && d32l_to_bool(exponent); bit++) {
        power = d32l_select((exponent.low & 1) != 0, d32l_mul(power, base), power);
        base = d32l_square(base);
        exponent = d32l_words(d32i_shr_unsigned(exponent.low, 1) | d32i_shl(exponent.high, 31),
                              exponent.high >> 1);
    }
    return power;
}

/* As in NumPy, a count outside 0 to 63 shifts every bit out. */
D32_FN bool d32l_is_count(d32l count) { return count.high == 0 && d32i_is_below(count.low, 64); }

D32_FN d32l d32l_shl(d32l n, d32l count)
{
    d32i within = count.low & 31;
    d32i low = d32i_shl(n.low, within);
    d32i spilled = d32i_shr_unsigned(d32i_shr_unsigned(n.low, 1), 31 - within);
    d32l shifted = d32l_select(count.low < 32, d32l_words(low, d32i_shl(n.high, within) | spilled),
                               d32l_words(0, low));
    return d32l_select(d32l_is_count(count), shifted, d32l_of(0));
}

D32_FN d32l d32l_shr(d32l n, d32l count)
{
    d32i within = count.low & 31;
    d32i high = n.high >> within;
    d32i low = d32i_shr_unsigned(n.low, within) | d32i_shl(d32i_shl(n.high, 1), 31 - within);
    d32l shifted = d32l_select(count.low < 32, d32l_words(low, high), d32l_of(high));
    return d32l_select(d32l_is_count(count), shifted, d32l_of(n.high >> 31));
}

D32_FN d32l d32l_shr_unsigned(d32l n, d32l count)
{
    d32l top_bit = d32l_of(d32i_shr_unsigned(n.high, 31));
    return d32l_or(d32l_shr(d32l_words(n.low, n.high & 0x7fffffff), count),
                   d32l_shl(top_bit, d32l_sub(d32l_of(63), count)));
}

typedef struct {
    d32l quotient, remainder;
} d32l_division;

/* Of two magnitudes up to 2^63. Requires: b is not zero. */
D32_FN d32l_division d32l_divide_magnitudes(d32l a, d32l b)
{
    d32l_division result;
    if ((a.high | b.high) == 0) {
        d32i quotient = D32_AS(d32i, D32_AS(d32u, a.low) / D32_AS(d32u, b.low));
        result.quotient = d32l_words(quotient, 0);
        result.remainder = d32l_words(d32i_sub(a.low, d32i_mul(quotient, b.low)), 0);
        return result;
    }
    /* The bits of a move into the remainder from the left, as those of the quotient enter it. */
    d32l rest = d32l_of(0);
    for (int bit = 0; bit < 64; bit++) {
        rest = d32l_sub(d32l_add(rest, rest), d32l_of(a.high >> 31));
        d32l less = d32l_sub(rest, b);
        a = d32l_add(d32l_add(a, a), d32l_of(1 + (less.high >> 31)));
        rest = d32l_select(less.high < 0, rest, less);
    }
    result.quotient = a;
    result.remainder = rest;
    return result;
}

/* Rounded toward zero. Both results are zero if b is. */
D32_FN d32l_division d32l_divide(d32l a, d32l b)
{
    bool defined = d32l_to_bool(b);
    d32l_division result = d32l_divide_magnitudes(d32l_select(defined, d32l_abs(a), b),
                                                  d32l_select(defined, d32l_abs(b), d32l_of(1)));
    result.quotient = d32l_negate_if((a.high ^ b.high) < 0, result.quotient);
    result.remainder = d32l_negate_if(a.high < 0, result.remainder);
    return result;
}

D32_FN d32l d32l_fmod(d32l a, d32l b) { return d32l_divide(a, b).remainder; }

D32_FN bool d32l_rounded_up(d32l remainder, d32l b)
{
    return d32l_to_bool(remainder) && (remainder.high ^ b.high) < 0;
}

D32_FN d32l d32l_floor_divide(d32l a, d32l b)
{
    d32l_division result = d32l_divide(a, b);
    bool rounded_up = d32l_rounded_up(result.remainder, b);
    return d32l_sub(result.quotient, d32l_of(d32i_select(rounded_up, 1, 0)));
}

D32_FN d32l d32l_remainder(d32l a, d32l b)
{
    d32l rest = d32l_fmod(a, b);
    return d32l_select(d32l_rounded_up(rest, b), d32l_add(rest, b), rest);
}

#endif
