/* A target on top of a vector one, in which no step meets a subnormal. Those are slow: on Intel's
 * CPUs, such a step takes as long as a hundred others.
 *
 * Each word stands for itself times 2^-32. Sums and comparisons need no change for that, and
 * products round as the true ones would, to a multiple of the quantum. So the kernels that this
 * file includes have the bits that they have on any target, while their words stay under 2^64.
 * Include it before them, in a C file that needs them on no other target. */
#ifndef PATHS_SCALED_TARGET_H
#define PATHS_SCALED_TARGET_H

#include <float.h>

#include <double32/core/pair.h>

#define SCALE_EXPONENT 32
#define SCALE 0x1p32f

/* FLT_MIN in a product of two words, which has the scale twice. */
#define PRODUCT_MIN (FLT_MIN * SCALE * SCALE)

D32_FN d32w scaled_of(float value) { return d32w_of(value * SCALE); }
D32_FN d32w scale_up(d32w a) { return d32w_mul(a, d32w_of(SCALE)); }
D32_FN d32w scale_down(d32w a) { return d32w_mul(a, d32w_of(1 / SCALE)); }

/* Between PRODUCT_MIN and twice that, floats are a quantum apart. So a subnormal result is moved
 * there for its rounding. */
D32_FN d32w scaled_mul(d32w a, d32w b)
{
    d32w product = d32w_mul(a, b);
    if (!d32m_any(d32w_below(product, PRODUCT_MIN)))
        return scale_down(product);
    d32w offset = d32w_orsign(d32w_of(PRODUCT_MIN), product);
    d32w subnormal = d32w_orsign(d32w_sub(d32w_fma(a, b, offset), offset), product);
    return scale_down(d32w_select(d32w_below(product, PRODUCT_MIN), subnormal, product));
}

/* Likewise. The offset is once or twice PRODUCT_MIN, so that it can have the addend's sign and be
 * taken from it exactly. If the addend is too large for that, the product that cancels it is a
 * multiple of the quantum, and nothing rounds. */
D32_FN d32w scaled_fma(d32w a, d32w b, d32w c)
{
    d32w addend = scale_up(c);
    d32w sum = d32w_fma(a, b, addend);
    d32m rounds = d32m_and(d32w_below(sum, PRODUCT_MIN), d32w_below(addend, 0x1p24f * PRODUCT_MIN));
    if (!d32m_any(rounds))
        return scale_down(sum);
    d32w offset = d32w_add(d32w_orsign(d32w_of(1.5f * PRODUCT_MIN), addend),
                           d32w_orsign(d32w_of(0.5f * PRODUCT_MIN), sum));
    d32w subnormal = d32w_orsign(d32w_add(d32w_fma(a, b, d32w_sub(addend, offset)), offset), sum);
    return scale_down(d32w_select(rounds, subnormal, sum));
}

/* Requires: the true quotient is not subnormal. */
D32_FN d32w scaled_div(d32w a, d32w b) { return scale_up(d32w_div(a, b)); }
D32_FN d32w scaled_sqrt(d32w a) { return d32w_sqrt(scale_up(a)); }

#define d32w_of scaled_of
#define d32w_one() scaled_of(1.0f)
#define d32w_mul scaled_mul
#define d32w_fma scaled_fma
#define d32w_fnma(a, b, c) scaled_fma(d32w_neg(a), b, c)
#define d32w_div scaled_div
#define d32w_sqrt scaled_sqrt
#include <double32/core/kernels.h>
#include <double32/core/quotients.h>
#undef d32w_of
#undef d32w_one
#undef d32w_mul
#undef d32w_fma
#undef d32w_fnma
#undef d32w_div
#undef d32w_sqrt

#endif
