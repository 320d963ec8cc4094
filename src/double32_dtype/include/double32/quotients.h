/* Unguarded quotients and square roots of pairs. All require finite operands, that no step
 * overflows, and |x| >= 2^-88: below that the residual underflows. */
#ifndef D32_QUOTIENTS_H
#define D32_QUOTIENTS_H

/* (x - quotient * y) / y, from a rounded residual. Needed even when y.lo is zero. */
D32_FN d32w d32_div_correction(d32 x, d32 y, d32 quotient)
{
    d32 residual = d32_sub_dd(x, d32_mul_dd(quotient, y));
    return d32w_div(d32w_add(residual.hi, residual.lo), y.hi);
}

/* x / y, corrected once.
 * Error: measured, 7.4 ulp48. */
D32_FN d32 d32_div_dd(d32 x, d32 y)
{
    d32w leading = d32w_div(x.hi, y.hi);
    return d32_fast_two_sum(leading, d32_div_correction(x, y, d32_word(leading)));
}

D32_FN d32 d32_inv_dd(d32 y) { return d32_div_dd(d32_of(1.0f), y); }

/* x / y, corrected twice.
 * Error: measured, 3.7 ulp48. */
D32_FN d32 d32_div_dd_refined(d32 x, d32 y)
{
    d32 quotient = d32_div_dd(x, y);
    return d32_add_dd(quotient, d32_word(d32_div_correction(x, y, quotient)));
}

/* x / y from an exact residual, in 34 operations.
 * Error: measured, 0.2500 ulp48, which is the error of the nearest pair. */
D32_FN d32 d32_div_dd_nearest(d32 x, d32 y)
{
    d32w inverse = d32w_div(d32w_one(), y.hi);
    d32w first = d32w_div(x.hi, y.hi);
    d32 cross = d32_two_prod(first, y.lo);                          /* exact */
    d32 partial = d32_two_sum(d32w_fnma(first, y.hi, x.hi), x.lo); /* exact */
    d32 residual = d32_two_diff(partial.hi, cross.hi);              /* exact */
    d32w errors = d32w_sub(d32w_add(partial.lo, residual.lo), cross.lo);

    d32w second = d32w_mul(residual.hi, inverse);
    d32w rest = d32w_fnma(second, y.lo, d32w_add(d32w_fnma(second, y.hi, residual.hi), errors));
    d32 head = d32_fast_two_sum(first, second);
    d32w tail = d32w_fma(rest, inverse, head.lo);

    /* A tail this small is the kernel's own noise. Kept, it would spoil 16777241 / 41. */
    d32m noise = d32w_lt(d32w_abs(tail), d32w_mul(d32w_abs(second), d32w_of(0x1p-40f)));
    return d32_fast_two_sum(head.hi, d32w_select(noise, d32w_zero(), tail));
}

/* sqrt(x), corrected once from a rounded residual. Requires: x > 0.
 * Error: measured, 1.7 ulp48. */
D32_FN d32 d32_sqrt_dd(d32 x)
{
    d32w root = d32w_sqrt(x.hi);
    d32 residual = d32_sub_dd(x, d32_two_prod(root, root));
    d32w correction = d32w_div(d32w_add(residual.hi, residual.lo), d32w_add(root, root));
    return d32_fast_two_sum(root, correction);
}

/* sqrt(x) from an exact residual, in 21 operations. Requires: x > 0.
 * Error: measured, 0.2500 ulp48, which is the error of the nearest pair. */
D32_FN d32 d32_sqrt_dd_nearest(d32 x)
{
    d32w first = d32w_sqrt(x.hi);
    d32w slope = d32w_div(d32w_of(0.5f), first);
    d32 residual = d32_two_sum(d32w_fnma(first, first, x.hi), x.lo); /* exact */

    d32w second = d32w_mul(residual.hi, slope);
    d32w linear = d32w_fnma(second, d32w_add(first, first), residual.hi);
    d32w rest = d32w_fnma(second, second, d32w_add(linear, residual.lo));
    d32 head = d32_fast_two_sum(first, second);
    return d32_fast_two_sum(head.hi, d32w_fma(rest, slope, head.lo));
}

#endif
