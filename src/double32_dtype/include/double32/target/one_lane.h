/* The primitives that no compiler gets wrong, for every target with one lane. */
#ifndef D32_TARGET_ONE_LANE_H
#define D32_TARGET_ONE_LANE_H

D32_FN d32w d32w_of(float value) { return value; }
D32_FN d32i d32i_of(int value) { return value; }
D32_FN d32w d32w_from_int(d32i n) { return D32_AS(d32w, n); }

D32_FN d32i d32i_add(d32i a, d32i b) { return D32_AS(d32i, D32_AS(d32u, a) + D32_AS(d32u, b)); }
D32_FN d32i d32i_sub(d32i a, d32i b) { return D32_AS(d32i, D32_AS(d32u, a) - D32_AS(d32u, b)); }
D32_FN d32i d32i_mul(d32i a, d32i b) { return D32_AS(d32i, D32_AS(d32u, a) * D32_AS(d32u, b)); }
D32_FN d32i d32i_shl(d32i a, int count) { return D32_AS(d32i, D32_AS(d32u, a) << count); }
D32_FN d32i d32i_shr(d32i a, int count) { return a >> count; }
D32_FN d32i d32i_and(d32i a, d32i b) { return a & b; }
D32_FN d32i d32i_or(d32i a, d32i b) { return a | b; }
D32_FN d32m d32i_eq(d32i a, d32i b) { return a == b; }
D32_FN d32m d32i_lt(d32i a, d32i b) { return a < b; }

D32_FN d32m d32m_and(d32m a, d32m b) { return a && b; }
D32_FN d32m d32m_or(d32m a, d32m b) { return a || b; }
D32_FN d32m d32m_not(d32m a) { return !a; }
D32_FN bool d32m_any(d32m a) { return a; }

D32_FN d32i d32i_select(d32m condition, d32i a, d32i b) { return condition ? a : b; }

/* A device may flush a float that it selects, or assume that it is no NaN. */
D32_FN d32w d32w_select(d32m condition, d32w a, d32w b)
{
#ifdef D32_BITS
    return d32w_from_bits(d32i_select(condition, d32w_bits(a), d32w_bits(b)));
#else
    return condition ? a : b;
#endif
}

D32_FN d32w d32w_add_aside(d32w a, d32w b) { return d32w_add(a, b); }
D32_FN d32w d32w_sub_aside(d32w a, d32w b) { return d32w_sub(a, b); }

D32_FN d32w d32w_fnma(d32w a, d32w b, d32w c) { return d32w_fma(d32w_neg(a), b, c); }

D32_FN d32w d32w_flipsign(d32w a, d32w sign)
{
    return d32w_from_bits(d32w_bits(a) ^ (d32w_bits(sign) & ~0x7fffffff));
}
D32_FN d32w d32w_orsign(d32w a, d32w sign)
{
    return d32w_from_bits(d32w_bits(a) | (d32w_bits(sign) & ~0x7fffffff));
}

/* Sizes order as their bits do, whatever a compiler assumes of NaN. */
D32_FN d32i d32w_size(d32w a) { return d32w_bits(a) & 0x7fffffff; }

D32_FN d32m d32w_iszero(d32w a) { return d32w_size(a) == 0; }
D32_FN d32m d32w_isnonzero(d32w a) { return d32w_size(a) != 0; }
D32_FN d32m d32w_isnan(d32w a) { return d32w_size(a) > 0x7f800000; }
D32_FN d32m d32w_isnonfinite(d32w a) { return d32w_size(a) >= 0x7f800000; }
D32_FN d32m d32w_below(d32w a, float limit) { return d32w_size(a) < d32w_bits(limit); }

D32_FN d32w d32w_min_abs(d32w a, d32w b)
{
    return d32w_from_bits(d32w_size(a) < d32w_size(b) ? d32w_size(a) : d32w_size(b));
}

#endif
