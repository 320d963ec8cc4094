/* A word of two vector registers, from the d32r_ primitives of the including target.
 *
 * A kernel is a long chain of dependent steps, longer than a CPU looks ahead. Doing each step
 * on two registers in turn keeps its pipes full. */
#ifndef D32_TARGET_CPU_VECTOR_H
#define D32_TARGET_CPU_VECTOR_H

#define D32_LANES (2 * D32_REGISTER_BYTES / 4)

/* clang-format off */
typedef struct { d32_floats p, q; } d32w;
typedef struct { d32_ints p, q; } d32i;
typedef struct { d32_bools p, q; } d32m;

#define D32_EACH(type, f, a) (type){f(a.p), f(a.q)}
#define D32_EACH2(type, f, a, b) (type){f(a.p, b.p), f(a.q, b.q)}
#define D32_EACH3(type, f, a, b, c) (type){f(a.p, b.p, c.p), f(a.q, b.q, c.q)}
#define D32_INFIX(type, a, op, b) (type){a.p op b.p, a.q op b.q}
#define D32_WRAPPING(a, op, b) \
    (d32i){(d32_ints)((d32_bits)a.p op (d32_bits)b.p), (d32_ints)((d32_bits)a.q op (d32_bits)b.q)}
/* clang-format on */

D32_FN d32w d32w_of(float value)
{
    return (d32w){value - (d32_floats){0}, value - (d32_floats){0}};
}
D32_FN d32i d32i_of(int value) { return (d32i){value - (d32_ints){0}, value - (d32_ints){0}}; }
D32_FN d32i d32w_bits(d32w a) { return D32_EACH(d32i, (d32_ints), a); }
D32_FN d32w d32w_from_bits(d32i bits) { return D32_EACH(d32w, (d32_floats), bits); }

D32_FN d32w d32w_from_int(d32i n)
{
    return (d32w){__builtin_convertvector(n.p, d32_floats),
                  __builtin_convertvector(n.q, d32_floats)};
}

D32_FN d32i d32i_add(d32i a, d32i b) { return D32_WRAPPING(a, +, b); }
D32_FN d32i d32i_sub(d32i a, d32i b) { return D32_WRAPPING(a, -, b); }
D32_FN d32i d32i_mul(d32i a, d32i b) { return D32_WRAPPING(a, *, b); }
D32_FN d32i d32i_shl(d32i a, int count) { return D32_WRAPPING(a, <<, d32i_of(count)); }
D32_FN d32i d32i_shr(d32i a, int count) { return (d32i){a.p >> count, a.q >> count}; }
D32_FN d32i d32i_and(d32i a, d32i b) { return D32_INFIX(d32i, a, &, b); }
D32_FN d32i d32i_or(d32i a, d32i b) { return D32_INFIX(d32i, a, |, b); }
D32_FN d32m d32i_eq(d32i a, d32i b) { return D32_EACH2(d32m, d32r_int_eq, a, b); }
D32_FN d32m d32i_lt(d32i a, d32i b) { return D32_EACH2(d32m, d32r_int_lt, a, b); }

D32_FN d32w d32w_add(d32w a, d32w b) { return D32_INFIX(d32w, a, +, b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return D32_INFIX(d32w, a, -, b); }
D32_FN d32w d32w_mul(d32w a, d32w b) { return D32_INFIX(d32w, a, *, b); }
D32_FN d32w d32w_div(d32w a, d32w b) { return D32_INFIX(d32w, a, /, b); }
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return D32_EACH3(d32w, d32r_fma, a, b, c); }
D32_FN d32w d32w_fnma(d32w a, d32w b, d32w c) { return D32_EACH3(d32w, d32r_fnma, a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return D32_EACH(d32w, d32r_sqrt, a); }
D32_FN d32w d32w_neg(d32w a) { return D32_EACH(d32w, -, a); }
D32_FN d32w d32w_abs(d32w a) { return D32_EACH(d32w, d32r_abs, a); }
D32_FN d32w d32w_flipsign(d32w a, d32w sign) { return D32_EACH2(d32w, d32r_flipsign, a, sign); }
D32_FN d32w d32w_orsign(d32w a, d32w sign) { return D32_EACH2(d32w, d32r_orsign, a, sign); }
D32_FN d32w d32w_min_abs(d32w a, d32w b) { return D32_EACH2(d32w, d32r_min_abs, a, b); }

#define D32_HAS_RINT
D32_FN d32w d32w_rint(d32w a) { return D32_EACH(d32w, d32r_rint, a); }

/* The same bits from the multiply-add pipes, which some CPUs have besides their adders. */
D32_FN d32w d32w_add_aside(d32w a, d32w b) { return d32w_fma(b, d32w_of(1), a); }
D32_FN d32w d32w_sub_aside(d32w a, d32w b) { return d32w_fnma(b, d32w_of(1), a); }

D32_FN d32m d32w_eq(d32w a, d32w b) { return D32_EACH2(d32m, d32r_eq, a, b); }
D32_FN d32m d32w_ne(d32w a, d32w b) { return D32_EACH2(d32m, d32r_ne, a, b); }
D32_FN d32m d32w_lt(d32w a, d32w b) { return D32_EACH2(d32m, d32r_lt, a, b); }
D32_FN d32m d32w_le(d32w a, d32w b) { return D32_EACH2(d32m, d32r_le, a, b); }
D32_FN d32m d32w_isnonfinite(d32w a) { return D32_EACH(d32m, d32r_isnonfinite, a); }

D32_FN d32m d32m_and(d32m a, d32m b) { return D32_INFIX(d32m, a, &, b); }
D32_FN d32m d32m_or(d32m a, d32m b) { return D32_EACH2(d32m, d32r_or, a, b); }
D32_FN d32m d32m_not(d32m a) { return D32_EACH(d32m, (d32_bools) ~, a); }
D32_FN bool d32m_any(d32m a) { return d32r_any(a.p, a.q); }

D32_FN d32w d32w_select(d32m condition, d32w a, d32w b)
{
    return D32_EACH3(d32w, d32r_select, condition, a, b);
}

D32_FN d32m d32w_isnan(d32w a) { return d32w_ne(a, a); }
D32_FN d32i d32i_select(d32m condition, d32i a, d32i b)
{
    return d32w_bits(d32w_select(condition, d32w_from_bits(a), d32w_from_bits(b)));
}

D32_FN d32m d32w_iszero(d32w a) { return d32w_eq(a, d32w_of(0.0f)); }
D32_FN d32m d32w_isnonzero(d32w a) { return d32w_ne(a, d32w_of(0.0f)); }
D32_FN d32m d32w_below(d32w a, float limit) { return d32w_lt(d32w_abs(a), d32w_of(limit)); }

/* In float64, because Intel's CPUs take a hundred times as long over a product that has a subnormal
 * in it, but not over a conversion. */
D32_FN d32_floats d32r_scale2(d32_floats a, d32_ints n)
{
    typedef double doubles __attribute__((vector_size(2 * D32_REGISTER_BYTES)));
    typedef long long longs __attribute__((vector_size(2 * D32_REGISTER_BYTES)));
    doubles power = (doubles)(__builtin_convertvector(n + 1023, longs) << 52);
    return __builtin_convertvector(__builtin_convertvector(a, doubles) * power, d32_floats);
}

#define D32_HAS_SCALE2
D32_FN d32w d32w_scale2(d32w a, d32i n)
{
    n = d32i_select(d32i_lt(n, d32i_of(-300)), d32i_of(-300), n);
    n = d32i_select(d32i_lt(d32i_of(300), n), d32i_of(300), n);
    return D32_EACH2(d32w, d32r_scale2, a, n);
}

D32_FN d32w D32_LOOKUP(const float *table, d32i j)
{
    return (d32w){d32r_lookup(table, j.p), d32r_lookup(table, j.q)};
}

#endif
