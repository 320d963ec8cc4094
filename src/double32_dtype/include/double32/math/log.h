/* Logarithms. With x = 2^k m, and c near 1 / m from a table of 32 intervals,
 * log(x) = k log(2) - log(c) + log1p(r), where r = m c - 1. The interval around 1 has c = 1. */
#ifndef D32_MATH_LOG_H
#define D32_MATH_LOG_H

#include "../core/error_free.h"
#include "../core/guards.h"
#include "../core/kernels.h"
#include "../core/pair.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "exp_constants.h"
#include "log_constants.h"
#include "results.h"
#include "series.h"

typedef struct {
    d32w exponent; /* k */
    d32i interval;
    d32_triple r; /* at most 0.021 */
} d32_log_parts;

/* The parts of x * 2^shift. Requires: x is positive and finite. */
D32_FN d32_log_parts d32_log_reduce(d32_triple x, d32i shift)
{
    d32m tiny = d32w_lt(x.first, d32w_of(0x1p-124f));
    if (D32_UNLIKELY(d32m_any(tiny))) {
        x = d32t_select(tiny, d32t_times_pow2(x, d32w_of(0x1p32f)), x);
        shift = d32i_select(tiny, d32i_sub(shift, d32i_of(32)), shift);
    }
    d32i offset = d32i_sub(d32w_bits(x.first), d32w_bits(d32w_of(0x1.64p-1f))); /* the least m */
    d32i exponent = d32i_shr(offset, 23);
    d32_log_parts parts;
    parts.exponent = d32w_from_int(d32i_add(exponent, shift));
    parts.interval = d32i_shr(offset, 18);

    /* 4 m and c / 4, because 2^-128 is not a normal word. */
    d32_triple m = d32t_times_pow2(x, d32w_pow2(d32i_sub(d32i_of(2), exponent)));
    d32w c = d32w_mul(D32_LOOKUP(d32_log_inverses, parts.interval), d32w_of(0.25f));
    d32w lead = d32w_fma(m.first, c, d32w_of(-1.0f)); /* exact */
    d32 low = d32_two_prod(m.second, c);
    d32 head = d32_fast_two_sum(lead, low.hi);
    parts.r = d32_terms(head.hi, head.lo, d32w_fma(m.third, c, low.lo));
    return parts;
}

/* The parts of 1 + z, given also as `sum` * 2^shift. A small z keeps all three of its words. */
D32_FN d32_log_parts d32_log1p_reduce(d32_triple z, d32_triple sum, d32i shift)
{
    d32_log_parts parts = d32_log_reduce(sum, shift);
    parts.r = d32t_select(d32w_below(z.first, 0x1p-8f), z, parts.r);
    return parts;
}

/* To about 2^-51 of the result. Its second word may be as large as 2^-10 of the first. */
D32_FN d32_triple d32_log_sum(d32_log_parts parts)
{
    d32 r = d32t_loose_pair(parts.r);
    d32 curve = d32_loose_mul(d32_loose_square(r), d32_log1p_polynomial(r));
    d32_triple ln2 = d32_ln2_aligned();
    d32_triple entry = d32_log_table_aligned(parts.interval);
    d32_triple base = d32_terms(d32w_fma(parts.exponent, ln2.first, entry.first),   /* exact */
                                d32w_fma(parts.exponent, ln2.second, entry.second), /* exact */
                                d32w_fma(parts.exponent, ln2.third, entry.third));
    return d32t_add(base, d32t_add_small(parts.r, curve));
}

/* To about 2^-58 of the result, for pow, which multiplies the error by up to 104. */
D32_FN d32_triple d32_log_sum_precisely(d32_log_parts parts)
{
    d32 r = d32t_loose_pair(parts.r);
    d32_triple square = d32t_square(d32_pair(parts.r.first, parts.r.second));
    square.third = d32w_fma(d32w_add(r.hi, r.hi), parts.r.third, square.third);
    d32 cubic =
        d32_loose_mul(d32_loose_mul(d32t_loose_pair(square), r), d32_log1p_cubic_polynomial(r));
    d32_triple curve = d32t_add_small(d32t_times_pow2(square, d32w_of(-0.5f)), cubic);
    d32_triple base =
        d32t_add(d32t_mul_word(d32_ln2(), parts.exponent), d32_log_table(parts.interval));
    return d32t_tighten(d32t_add(d32t_add(base, parts.r), curve));
}

D32_FN d32_triple d32t_log(d32_triple x) { return d32_log_sum(d32_log_reduce(x, d32i_of(0))); }

/* The special values, by the leading word of the number whose logarithm was taken. */
D32_FN d32 d32_log_result(d32w operand, d32 result)
{
    d32m ordinary = d32m_and(d32w_lt(d32w_zero(), operand), d32w_lt(operand, d32w_infinity()));
    if (D32_UNLIKELY(d32m_any(d32m_not(ordinary)))) {
        d32w word = d32w_select(d32w_le(d32w_zero(), operand), operand, d32w_nan());
        d32 special = d32_special(d32m_not(ordinary), word, d32w_isnan(operand), result);
        return d32_pole(d32w_iszero(operand), d32w_of(-1.0f), special);
    }
    return result;
}

/* log(x) * factor. The product is scaled up, since log((1, 2^-149)) would underflow in it. */
D32_FN d32 d32_log_times(d32 x, d32_triple factor)
{
    d32_triple logarithm = d32t_tighten(d32t_log(d32t_of(x)));
    d32_triple product = d32t_mul(logarithm, d32t_times_pow2(factor, d32w_of(0x1p64f)));
    return d32_log_result(x.hi, d32_round_scaled(d32t_snap(product), d32w_of(0x1p-64f)));
}

/* Worst: 0.613 ulp48 at (0x1.04p0, -0x1.a84f6ep-27). */
D32_FN d32 d32_log(d32 x) { return d32_log_result(x.hi, d32t_round(d32t_log(d32t_of(x)))); }

/* Worst: 0.510 ulp48 at (0x1.05e91cp0, -0x1.a3041ep-26). */
D32_FN d32 d32_log2(d32 x) { return d32_log_times(x, d32_log2_e()); }

/* Worst: 0.507 ulp48 at (0x1.efffd4p-1, -0x1.3c7128p-30). */
D32_FN d32 d32_log10(d32 x) { return d32_log_times(x, d32_log10_e()); }

/* Worst: 0.615 ulp48 at (0x1.fffffap-7, -0x1.801c7ap-34). */
D32_FN d32 d32_log1p(d32 x)
{
    d32_triple spread = d32t_add_word(d32t_of(x), d32w_one()); /* exact */
    d32 head = d32t_head(spread);
    d32_triple sum = d32_terms(head.hi, head.lo, spread.third);
    d32 result = d32t_round(d32_log_sum(d32_log1p_reduce(d32t_of(x), sum, d32i_of(0))));
    return d32_log_result(d32w_select(d32_isfinite(x), sum.first, x.hi),
                          d32_keep_sign(result, x.hi));
}

#endif
