/* Comparison by exact value. Rounding is monotonic, so canonical pairs order word by word. */
#ifndef D32_CORE_COMPARE_H
#define D32_CORE_COMPARE_H

#include "pair.h"

D32_FN d32m d32_eq(d32 x, d32 y) { return d32m_and(d32w_eq(x.hi, y.hi), d32w_eq(x.lo, y.lo)); }
D32_FN d32m d32_equals(d32 x, float value) { return d32_eq(x, d32_of(value)); }
D32_FN d32m d32_ne(d32 x, d32 y) { return d32m_not(d32_eq(x, y)); }

D32_FN d32m d32_lt(d32 x, d32 y)
{
    return d32m_or(d32w_lt(x.hi, y.hi), d32m_and(d32w_eq(x.hi, y.hi), d32w_lt(x.lo, y.lo)));
}

D32_FN d32m d32_le(d32 x, d32 y)
{
    return d32m_or(d32w_lt(x.hi, y.hi), d32m_and(d32w_eq(x.hi, y.hi), d32w_le(x.lo, y.lo)));
}

D32_FN d32m d32_gt(d32 x, d32 y) { return d32_lt(y, x); }
D32_FN d32m d32_ge(d32 x, d32 y) { return d32_le(y, x); }

/* Any value but zero is true, even NaN. */
D32_FN d32m d32_logical_and(d32 x, d32 y)
{
    return d32m_not(d32m_or(d32_iszero(x), d32_iszero(y)));
}
D32_FN d32m d32_logical_or(d32 x, d32 y)
{
    return d32m_not(d32m_and(d32_iszero(x), d32_iszero(y)));
}
D32_FN d32m d32_logical_xor(d32 x, d32 y)
{
    return d32m_and_not(d32_logical_or(x, y), d32_logical_and(x, y));
}

/* NaN if either is. */
D32_FN d32 d32_maximum(d32 x, d32 y)
{
    return d32_select(d32m_or(d32_lt(x, y), d32_isnan(y)), y, x);
}
D32_FN d32 d32_minimum(d32 x, d32 y)
{
    return d32_select(d32m_or(d32_lt(y, x), d32_isnan(y)), y, x);
}
D32_FN d32 d32_clip(d32 x, d32 least, d32 most) { return d32_minimum(d32_maximum(x, least), most); }

/* NaN only if both are. */
D32_FN d32 d32_fmax(d32 x, d32 y) { return d32_select(d32m_or(d32_lt(x, y), d32_isnan(x)), y, x); }
D32_FN d32 d32_fmin(d32 x, d32 y) { return d32_select(d32m_or(d32_lt(y, x), d32_isnan(x)), y, x); }

#endif
