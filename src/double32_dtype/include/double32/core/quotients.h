/* Unguarded quotients and square roots of pairs and triples. All require finite operands, that no
 * step overflows, and |x| >= 2^-88: below that the residual underflows. */
#ifndef D32_CORE_QUOTIENTS_H
#define D32_CORE_QUOTIENTS_H

#include "error_free.h"
#include "kernels.h"
#include "nearest.h"
#include "pair.h"
#include "triple.h"
#include "word.h"

/* (x - quotient * y) / y, from a rounded residual. Needed even when y.lo is zero. */
D32_FN d32w d32_div_correction(d32 x, d32 y, d32 quotient)
{
    d32 residual = d32_sub_dd(x, d32_mul_dd(quotient, y));
    return d32w_div(d32w_add(residual.hi, residual.lo), y.hi);
}

/* x / y, corrected once.
 * Error: measured, 7.95 ulp48. */
D32_FN d32 d32_div_dd(d32 x, d32 y)
{
    d32w leading = d32w_div(x.hi, y.hi);
    return d32_fast_two_sum(leading, d32_div_correction(x, y, d32_word(leading)));
}

D32_FN d32 d32_inv_dd(d32 y) { return d32_div_dd(d32_of(1.0f), y); }

/* x / y, corrected twice.
 * Error: measured, 3.96 ulp48. */
D32_FN d32 d32_div_dd_refined(d32 x, d32 y)
{
    d32 quotient = d32_div_dd(x, y);
    return d32_add_dd(quotient, d32_word(d32_div_correction(x, y, quotient)));
}

/* x / y to 84u^3, from an exact residual.
 * Requires: first = x.hi / y.hi and inverse = 1 / y.hi. */
D32_FN d32_triple d32_div_triple(d32 x, d32 y, d32w first, d32w inverse)
{
    d32w remainder = d32w_fnma(first, y.hi, x.hi);     /* exact, and a multiple of ulp(x.lo) */
    d32 partial = d32_fast_two_sum(remainder, x.lo);   /* exact */
    d32 cross = d32_two_prod(first, y.lo);             /* exact */
    d32 residual = d32_two_diff(partial.hi, cross.hi); /* exact */

    d32w second = d32w_mul(residual.hi, inverse);
    d32w errors = d32w_fnma(second, y.lo, d32w_sub(partial.lo, cross.lo));
    d32w rest = d32w_add(d32w_add(d32w_fnma(second, y.hi, residual.hi), residual.lo), errors);
    return d32_terms(first, second, d32w_mul(rest, inverse));
}

/* A low word under about 2^-40 of the second term is the division's own noise. Kept, it would
 * make 16777241 / 41 truncate to 409200. */
D32_FN d32 d32_drop_noise(d32 quotient, d32w second)
{
    d32m real = d32w_ne(d32w_fma(quotient.lo, d32w_of(0x1p16f), second), second);
    return d32_pair(quotient.hi, d32w_select(real, quotient.lo, d32w_zero()));
}

/* x / y, all but correctly rounded.
 * Error: at most 0.2501 ulp48, where the nearest pair has 0.25; see docs/accuracy.md. */
D32_FN d32 d32_div_dd_nearest(d32 x, d32 y)
{
    d32_triple quotient = d32_div_triple(x, y, d32w_div(x.hi, y.hi), d32w_div(d32w_one(), y.hi));
    return d32_drop_noise(d32_nearest(quotient), quotient.second);
}

/* sqrt(x), corrected once from a rounded residual. Requires: x > 0.
 * Error: measured, 1.72 ulp48. */
D32_FN d32 d32_sqrt_dd(d32 x)
{
    d32w root = d32w_sqrt(x.hi);
    d32 residual = d32_sub_dd(x, d32_two_prod(root, root));
    d32w correction = d32w_div(d32w_add(residual.hi, residual.lo), d32w_add(root, root));
    return d32_fast_two_sum(root, correction);
}

/* sqrt(x) to 33u^3, from an exact residual. Requires: x > 0. */
D32_FN d32_triple d32_sqrt_triple(d32 x)
{
    d32w first = d32w_sqrt(x.hi);
    d32w slope = d32w_div(d32w_of(0.5f), first);
    d32w remainder = d32w_fnma(first, first, x.hi);   /* exact, and a multiple of ulp(x.lo) */
    d32 residual = d32_fast_two_sum(remainder, x.lo); /* exact */

    d32w second = d32w_mul(residual.hi, slope);
    d32w linear = d32w_fnma(second, d32w_add(first, first), residual.hi);
    d32w rest = d32w_fnma(second, second, d32w_add(linear, residual.lo));
    return d32_terms(first, second, d32w_mul(rest, slope));
}

/* sqrt(x), all but correctly rounded. Requires: x > 0.
 * Error: as d32_div_dd_nearest. */
D32_FN d32 d32_sqrt_dd_nearest(d32 x) { return d32_nearest(d32_sqrt_triple(x)); }

/* The heads divide as pairs do, and the third words enter to first order. */
D32_FN d32_triple d32t_div(d32_triple a, d32_triple b)
{
    d32 x = d32t_head(a);
    d32 y = d32t_head(b);
    d32w inverse = d32w_div(d32w_one(), y.hi);
    d32_triple heads = d32_div_triple(x, y, d32w_div(x.hi, y.hi), inverse);
    d32w thirds = d32w_fnma(heads.first, b.third, a.third);
    return d32_terms(heads.first, heads.second, d32w_fma(thirds, inverse, heads.third));
}

/* Zero gives zero. */
D32_FN d32_triple d32t_sqrt(d32_triple a)
{
    d32 x = d32t_head(a);
    d32_triple head = d32_sqrt_triple(x);
    d32w third = d32w_fma(a.third, d32w_div(d32w_of(0.5f), head.first), head.third);
    return d32t_select(d32_iszero(x), d32t_of(d32_of(0.0f)),
                       d32_terms(head.first, head.second, third));
}

#endif
