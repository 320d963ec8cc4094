/* The small terms of a series. They lie 2^-6 or more below the result, so pairs with a few u^2
 * of error are enough for them, and nothing here is renormalized. */
#ifndef D32_MATH_SERIES_H
#define D32_MATH_SERIES_H

#include "../core/error_free.h"
#include "../core/kernels.h"
#include "../core/pair.h"
#include "../core/triple.h"

D32_FN d32 d32t_loose_pair(d32_triple a) { return d32_pair(a.first, d32w_add(a.second, a.third)); }

D32_FN d32 d32_loose_square(d32 x)
{
    d32 high = d32_two_prod(x.hi, x.hi);
    return d32_pair(high.hi, d32w_fma(d32w_add(x.hi, x.hi), x.lo, high.lo));
}

/* (hi + lo) + sum * x, for a sum of one word.
 * Requires: |sum * x| < |hi| / 2, so that the difference below is exact. */
D32_FN d32 d32_horner_start(d32w sum, d32 x, float hi, float lo)
{
    d32w lead = d32w_fma(sum, x.hi, d32w_of(hi));
    d32w error = d32w_fma(sum, x.hi, d32w_sub(d32w_of(hi), lead));
    return d32_pair(lead, d32w_add(error, d32w_fma(sum, x.lo, d32w_of(lo))));
}

D32_FN d32 d32_horner(d32 sum, d32 x, float hi, float lo)
{
    d32 step = d32_horner_start(sum.hi, x, hi, lo);
    return d32_pair(step.hi, d32w_fma(sum.lo, x.hi, step.lo));
}

/* (hi + lo) + sum * x, for a coefficient of any size. */
D32_FN d32 d32_horner_any(d32 sum, d32 x, d32w hi, d32w lo)
{
    d32 product = d32_loose_mul(sum, x);
    d32 lead = d32_two_sum(hi, product.hi);
    return d32_pair(lead.hi, d32w_add(lead.lo, d32w_add(product.lo, lo)));
}

/* A piecewise polynomial has 32 pieces, each in powers of the distance h from a point, its knot.
 * This is the last step: scale * (value + h slope + h^2 rest), for a scale that is a power of two.
 * A large scale keeps the product from underflowing next to a zero of the function. */
D32_FN d32_triple d32_piece_sum(d32_triple value, d32_triple slope, d32 rest, d32 h, d32w scale)
{
    d32_triple secant = d32t_add(slope, d32t_of(d32_loose_mul(rest, h)));
    d32_triple rise = d32t_mul(secant, d32t_of(d32_times_pow2(h, scale)));
    return d32t_add(d32t_times_pow2(value, scale), rise);
}

/* Eight knots to a binade: a positive word rounded to 4 bits, with ties toward zero. */
D32_FN d32w d32_nearest_knot(d32w a)
{
    return d32w_from_bits(d32i_and(d32i_add(d32w_bits(a), d32i_of(0x7ffff)), d32i_of(~0xfffff)));
}

D32_FN d32i d32_piece_of_knot(d32w knot) { return d32i_shr(d32w_bits(knot), 20); }

/* x - knot, exactly if x is a pair. Requires: the difference of the first word is exact. */
D32_FN d32 d32_from_knot(d32_triple x, d32w knot)
{
    d32 head = d32_fast_two_sum(d32w_sub(x.first, knot), x.second);
    return d32_fast_two_sum(head.hi, d32w_add(head.lo, x.third));
}

/* r + r^3 * factor */
D32_FN d32_triple d32_odd_series(d32_triple r, d32 square, d32 factor)
{
    return d32t_add_small(r, d32_loose_mul(d32_loose_mul(square, d32t_loose_pair(r)), factor));
}

/* The integer nearest to a * b, as a word and as an int. Requires: it is below 2^22. */
typedef struct {
    d32w word;
    d32i value;
} d32_integer;

D32_FN d32_integer d32_nearest_integer(d32w a, float b)
{
    d32w shift = d32w_of(0x1.8p23f);
    d32w shifted = d32w_fma(a, d32w_of(b), shift);
    d32_integer n;
    n.word = d32w_sub(shifted, shift);
    n.value = d32i_sub(d32w_bits(shifted), d32w_bits(shift));
    return n;
}

/* x - n * step, to about 2^-71 |x|.
 * Requires: n is an integer near x / step, so that the first difference is exact. */
D32_FN d32_triple d32t_reduce(d32_triple x, d32w n, d32_triple step)
{
    d32 middle = d32_two_prod(n, step.second);
    d32 low = d32_two_diff(x.second, middle.hi);
    d32 head = d32_fast_two_sum(d32w_fnma(n, step.first, x.first), low.hi);
    d32w thirds = d32w_sub(d32w_fnma(n, step.third, x.third), middle.lo);
    return d32_terms(head.hi, head.lo, d32w_add(thirds, low.lo));
}

#endif
