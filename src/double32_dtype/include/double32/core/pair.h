/* Making, choosing and classifying pairs, and their signs. Nothing here rounds. */
#ifndef D32_CORE_PAIR_H
#define D32_CORE_PAIR_H

#include "word.h"

typedef struct {
    d32w hi, lo;
} d32;

/* Takes the words as they are. */
D32_FN d32 d32_pair(d32w hi, d32w lo)
{
    d32 x;
    x.hi = hi;
    x.lo = lo;
    return x;
}

D32_FN d32 d32_word(d32w hi) { return d32_pair(hi, d32w_zero()); }
D32_FN d32 d32_of(float value) { return d32_word(d32w_of(value)); }
D32_FN d32 d32_largest(void)
{
    return d32_pair(d32w_of(0x1.fffffep127f), d32w_of(0x1.fffffep102f));
}

/* The results of a function that has two. */
typedef struct {
    d32 first, second;
} d32_couple;

D32_FN d32_couple d32_both(d32 first, d32 second)
{
    d32_couple results;
    results.first = first;
    results.second = second;
    return results;
}

D32_FN d32 d32_select(d32m condition, d32 x, d32 y)
{
    return d32_pair(d32w_select(condition, x.hi, y.hi), d32w_select(condition, x.lo, y.lo));
}

/* x, for a step whose result is kept only where `counts`. Elsewhere a single lane gets 1, so that
 * a shader is not put in doubt by what it discards; a vector does not spend the select. */
D32_FN d32 d32_where_it_counts(d32m counts, d32 x)
{
    if (D32_LANES > 1)
        return x;
    return d32_select(counts, x, d32_of(1.0f));
}

D32_FN d32m d32_isnan(d32 x) { return d32w_isnan(x.hi); }
D32_FN d32m d32_isinf(d32 x) { return d32w_isinf(x.hi); }
D32_FN d32m d32_isfinite(d32 x) { return d32w_isfinite(x.hi); }
D32_FN d32m d32_isnonfinite(d32 x) { return d32w_isnonfinite(x.hi); }
D32_FN d32m d32_iszero(d32 x) { return d32w_iszero(x.hi); }
D32_FN d32m d32_signbit(d32 x) { return d32w_signbit(x.hi); }

/* Makes a zero low word +0, as an infinity's must be. Shader compilers would delete lo + 0. */
D32_FN d32 d32_with_plain_zero(d32 x)
{
    return d32_pair(x.hi, d32w_select(d32w_isnonzero(x.lo), x.lo, d32w_zero()));
}

D32_FN d32 d32_positive(d32 x) { return x; }
D32_FN d32 d32_neg(d32 x) { return d32_with_plain_zero(d32_pair(d32w_neg(x.hi), d32w_neg(x.lo))); }

/* x, negated where `sign` has its sign bit set. A zero low word may change sign. */
D32_FN d32 d32_flipsign(d32 x, d32w sign)
{
    return d32_pair(d32w_flipsign(x.hi, sign), d32w_flipsign(x.lo, sign));
}

D32_FN d32 d32_copysign(d32 x, d32 sign)
{
    return d32_with_plain_zero(d32_flipsign(x, d32w_flipsign(x.hi, sign.hi)));
}

D32_FN d32 d32_abs(d32 x) { return d32_copysign(x, d32_of(0.0f)); }

/* Kernels end in a sum, and -0 + 0 is +0. This gives the -0 back where `leading`, the same
 * operation on the high words, has it. Requires: x is zero where leading is -0. */
D32_FN d32 d32_keep_negative_zero(d32 x, d32w leading)
{
    d32m negative_zero = d32i_eq(d32w_bits(leading), d32i_of(~0x7fffffff));
    return d32_pair(d32w_select(negative_zero, leading, x.hi), x.lo);
}

/* The same in one operation. Requires: x is negative or zero where leading has its sign bit. */
D32_FN d32 d32_keep_sign(d32 x, d32w leading) { return d32_pair(d32w_orsign(x.hi, leading), x.lo); }

#endif
