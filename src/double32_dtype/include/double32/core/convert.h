/* Between pairs and float32 words. */
#ifndef D32_CORE_CONVERT_H
#define D32_CORE_CONVERT_H

#include "error_free.h"
#include "pair.h"
#include "word.h"

/* Exact; every NaN becomes the one NaN. */
D32_FN d32 d32_from_float(d32w a) { return d32_word(d32w_select(d32w_isnan(a), d32w_nan(), a)); }

/* The same, but a NaN keeps its sign, as it does in NumPy's casts. */
D32_FN d32 d32_widen(d32w a) { return d32_keep_sign(d32_from_float(a), a); }

/* Exact. */
D32_FN d32 d32_from_int(d32i n)
{
    d32i low = d32i_and(n, d32i_of(0xffff));
    return d32_fast_two_sum(d32w_from_int(d32i_sub(n, low)), d32w_from_int(low));
}

/* The nearest float32. */
D32_FN d32w d32_to_float(d32 x) { return x.hi; }

/* The canonical pair for a + b: exact for any two words, unless the sum overflows. */
D32_FN d32 d32_from_words(d32w a, d32w b)
{
    /* Ordering the words, unlike two_sum, cannot overflow on the way to a finite sum. */
    d32m swap = d32w_lt(d32w_abs(a), d32w_abs(b));
    d32 sum = d32_fast_two_sum(d32w_select(swap, b, a), d32w_select(swap, a, b));
    d32m finite = d32_isfinite(sum);
    if (D32_UNLIKELY(d32m_any(d32m_not(finite)))) {
        D32_SIGNAL(OVERFLOW, d32m_and_not(d32m_and(d32w_isfinite(a), d32w_isfinite(b)), finite));
        D32_SIGNAL(INVALID, d32m_and_not(d32_isnan(sum), d32m_or(d32w_isnan(a), d32w_isnan(b))));
    }
    d32 signed_sum = d32_pair(d32w_select(d32w_iszero(b), a, sum.hi), sum.lo);
    return d32_select(finite, signed_sum, d32_from_float(sum.hi));
}

D32_FN d32 d32_canonicalize(d32 x) { return d32_from_words(x.hi, x.lo); }

/* The NaN may have either sign, since negation and copysign set it. */
D32_FN d32m d32_iscanonical(d32 x)
{
    d32m finite = d32m_and(d32_isfinite(x), d32w_eq(d32w_add(x.hi, x.lo), x.hi));
    d32m the_nan = d32i_eq(d32w_bits(d32w_abs(x.hi)), d32w_bits(d32w_nan()));
    return d32m_or(finite, d32m_and(d32m_or(d32_isinf(x), the_nan), d32w_iszero(x.lo)));
}

/* x rounded to odd: x.hi if that is exact or odd, and otherwise its neighbour on the side of
 * x.lo. Rounding this to 22 bits or fewer rounds x correctly (Boldo and Melquiond).
 * FLT_MAX is odd, so a finite x stays finite. */
D32_FN d32w d32_to_odd_hi(d32 x)
{
    d32i step_inward = d32i_shr(d32w_bits(d32w_flipsign(x.lo, x.hi)), 31);
    d32i odd = d32i_or(d32i_add(d32w_bits(x.hi), step_inward), d32i_of(1));
    return d32w_select(d32w_isnonzero(x.lo), d32w_from_bits(odd), x.hi);
}

#endif
