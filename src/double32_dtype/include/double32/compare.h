/* Comparison by exact value. Rounding is monotonic, so canonical pairs order word by word. */
#ifndef D32_COMPARE_H
#define D32_COMPARE_H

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

#endif
