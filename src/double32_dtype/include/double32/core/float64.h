/* Between pairs and wider floats, on the host. */
#ifndef D32_CORE_FLOAT64_H
#define D32_CORE_FLOAT64_H

#include "convert.h"
#include "error_free.h"
#include "pair.h"
#include "word.h"

/* A rounded lo can reach half an ulp of an odd hi. If hi is FLT_MAX, the value itself is still
 * below the edge of overflow. */
D32_COLD d32 d32_from_rounded_words_rare(d32w hi, d32w lo, d32 sum)
{
    D32_SIGNAL(OVERFLOW, d32w_isinf(lo)); /* v - hi is NaN if v was infinite already */
    d32 outside = d32_select(d32w_isfinite(hi), d32_flipsign(d32_largest(), hi), d32_widen(hi));
    return d32_select(d32_isfinite(sum), sum, outside);
}

/* The pair nearest to v, given hi = v and lo = v - hi, each rounded to float32. */
D32_FN d32 d32_from_rounded_words(d32w hi, d32w lo)
{
    d32 sum = d32_keep_sign(d32_fast_two_sum(hi, lo), hi);
    if (D32_UNLIKELY(d32m_any(d32_isnonfinite(sum))))
        return d32_from_rounded_words_rare(hi, lo, sum);
    return sum;
}

#if D32_LANES == 1
/* The nearest pair. */
static inline d32 d32_from_double(double v)
{
    D32_HIDE(v);
    float hi = (float)v;
    return d32_from_rounded_words(hi, (float)(v - hi));
}

/* The nearest double. Subtracting 0 - lo, unlike adding lo, keeps a negative zero. */
static inline double d32_to_double(d32 x) { return (double)x.hi - (double)d32_neg(x).lo; }
#endif

#endif
