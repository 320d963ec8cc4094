/* Rounding to an integer, by the exact value. */
#ifndef D32_CORE_ROUND_H
#define D32_CORE_ROUND_H

#include "error_free.h"
#include "pair.h"
#include "word.h"

#ifndef D32_HAS_RINT
/* From 2^23 up, a float32 has no fraction. */
D32_FN d32w d32w_rint(d32w a)
{
    d32w shift = d32w_of(0x1p23f);
    d32w rounded = d32w_flipsign(d32w_sub(d32w_add(d32w_abs(a), shift), shift), a);
    return d32w_select(d32w_below(a, 0x1p23f), rounded, a);
}
#endif

D32_FN d32w d32w_floor(d32w a)
{
    d32w nearest = d32w_rint(a);
    return d32w_select(d32w_lt(a, nearest), d32w_sub(nearest, d32w_one()), nearest);
}

D32_FN d32m d32_isinteger(d32 x)
{
    return d32m_and(d32w_eq(d32w_rint(x.hi), x.hi), d32w_eq(d32w_rint(x.lo), x.lo));
}

/* x rounded, given each word rounded. The low word counts only if the high one was an integer. */
D32_FN d32 d32_join_rounded(d32 x, d32w hi, d32w lo)
{
    d32 sum = d32_fast_two_sum(hi, d32w_select(d32w_eq(hi, x.hi), lo, d32w_zero()));
    return d32_select(d32_isfinite(x), d32_keep_sign(sum, x.hi), x);
}

D32_FN d32 d32_floor(d32 x) { return d32_join_rounded(x, d32w_floor(x.hi), d32w_floor(x.lo)); }
D32_FN d32 d32_ceil(d32 x) { return d32_neg(d32_floor(d32_neg(x))); }
D32_FN d32 d32_trunc(d32 x) { return d32_copysign(d32_floor(d32_abs(x)), x); }

/* Ties to even. A tie in lo needs no care, because a canonical hi is then even. */
D32_FN d32 d32_rint(d32 x)
{
    d32w nearest = d32w_rint(x.hi);
    d32w fraction = d32w_sub(x.hi, nearest); /* exact */
    d32m past_tie = d32m_and(d32w_eq(d32w_abs(fraction), d32w_of(0.5f)),
                             d32w_lt(d32w_zero(), d32w_flipsign(x.lo, fraction)));
    d32w hi = d32w_select(past_tie, d32w_add(x.hi, fraction), nearest);
    return d32_join_rounded(x, hi, d32w_rint(x.lo));
}

#endif
