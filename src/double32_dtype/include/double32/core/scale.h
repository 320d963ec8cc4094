/* Scaling by powers of two across the ends of the range. */
#ifndef D32_CORE_SCALE_H
#define D32_CORE_SCALE_H

#include "compare.h"
#include "error_free.h"
#include "kernels.h"
#include "pair.h"
#include "round.h"
#include "word.h"

/* x * 2^n as the nearest pair, for finite x and |n| < 2^30. Signals only for `lanes`. */
D32_COLD d32 d32_rescale(d32m lanes, d32 x, d32i n)
{
    /* A low word that underflows can round up to a tie, so renormalize. */
    d32 words = d32_scale2(x, n);
    d32 normal = d32_keep_sign(d32_renormalize(words), x.hi);
    d32m small = d32m_and(d32w_below(words.hi, 0x1p-125f), d32w_isnonzero(x.hi));
    if (!d32m_any(d32m_or(small, d32_isinf(words))))
        return normal;

    /* A subnormal result is a whole number of quanta, and x.lo may break the tie. */
    d32 quanta = d32_scale2(x, d32i_add(n, d32i_of(149)));
    d32 whole = d32_rint(quanta);
    d32 subnormal = d32_word(d32w_scale2(whole.hi, d32i_of(-149)));

    d32m huge = d32_isinf(words);
    d32m tiny = d32m_and(d32w_below(quanta.hi, 0x1p23f), d32w_isnonzero(x.hi));
    d32m inexact = d32m_or(d32_ne(whole, quanta), d32_iszero(whole));
    D32_SIGNAL(OVERFLOW, d32m_and(lanes, huge));
    D32_SIGNAL(UNDERFLOW, d32m_and(lanes, d32m_and(tiny, inexact)));
    return d32_select(huge, d32_word(words.hi), d32_select(tiny, subnormal, normal));
}

/* x / 2^exponent(x.hi), so that 1 <= |hi| < 2. It loses only what lies 2^-149 below hi. */
D32_COLD d32 d32_significand(d32 x) { return d32_scale2(x, d32i_neg(d32w_exponent(x.hi))); }

#endif
