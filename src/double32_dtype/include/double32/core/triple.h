/* Sums of three words, which hold a result to more than a pair's precision until it is rounded.
 *
 * Each operation adds its terms of order u exactly and rounds only in the third word. With
 * |second| < 2^-20 |first|, that keeps some 66 bits, or 23 more than the third word lies below
 * the first. Nothing here is guarded. */
#ifndef D32_CORE_TRIPLE_H
#define D32_CORE_TRIPLE_H

#include "error_free.h"
#include "pair.h"
#include "word.h"

/* The terms fall in size, but may overlap. */
typedef struct {
    d32w first, second, third;
} d32_triple;

D32_FN d32_triple d32_terms(d32w first, d32w second, d32w third)
{
    d32_triple sum;
    sum.first = first;
    sum.second = second;
    sum.third = third;
    return sum;
}

/* The first two words as a canonical pair. */
D32_FN d32 d32t_head(d32_triple a) { return d32_fast_two_sum(a.first, a.second); }

D32_FN d32_triple d32t_of(d32 x) { return d32_terms(x.hi, x.lo, d32w_zero()); }

D32_FN d32_triple d32t_constant(float first, float second, float third)
{
    return d32_terms(d32w_of(first), d32w_of(second), d32w_of(third));
}

D32_FN d32_triple d32t_select(d32m condition, d32_triple a, d32_triple b)
{
    return d32_terms(d32w_select(condition, a.first, b.first),
                     d32w_select(condition, a.second, b.second),
                     d32w_select(condition, a.third, b.third));
}

D32_FN d32_triple d32t_flipsign(d32_triple a, d32w sign)
{
    return d32_terms(d32w_flipsign(a.first, sign), d32w_flipsign(a.second, sign),
                     d32w_flipsign(a.third, sign));
}

D32_FN d32_triple d32t_neg(d32_triple a)
{
    return d32_terms(d32w_neg(a.first), d32w_neg(a.second), d32w_neg(a.third));
}

D32_FN d32_triple d32t_times_pow2(d32_triple a, d32w power)
{
    return d32_terms(d32w_mul(a.first, power), d32w_mul(a.second, power), d32w_mul(a.third, power));
}

/* The same sum with less overlap, as is needed after cancellation. */
D32_FN d32_triple d32t_tighten(d32_triple a)
{
    d32 tail = d32_two_sum(a.second, a.third);
    d32 head = d32_fast_two_sum(a.first, tail.hi);
    return d32_terms(head.hi, head.lo, tail.lo);
}

D32_FN d32_triple d32t_add(d32_triple a, d32_triple b)
{
    d32 high = d32_two_sum(a.first, b.first);
    d32 low = d32_two_sum(a.second, b.second);
    d32 middle = d32_two_sum(high.lo, low.hi);
    d32w errors = d32w_add(d32w_add(a.third, b.third), low.lo);
    return d32_terms(high.hi, middle.hi, d32w_add(errors, middle.lo));
}

D32_FN d32_triple d32t_add_word(d32_triple a, d32w b)
{
    d32 high = d32_two_sum(a.first, b);
    d32 middle = d32_two_sum(high.lo, a.second);
    return d32_terms(high.hi, middle.hi, d32w_add(a.third, middle.lo));
}

/* a + b, where b is so much the smaller that its low word belongs with the third. */
D32_FN d32_triple d32t_add_small(d32_triple a, d32 b)
{
    d32 high = d32_fast_two_sum(a.first, b.hi);
    d32 middle = d32_two_sum(high.lo, a.second);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_add(a.third, b.lo), middle.lo));
}

D32_FN d32_triple d32t_mul_word(d32_triple a, d32w b)
{
    d32 high = d32_two_prod(a.first, b);
    d32 low = d32_two_prod(a.second, b);
    d32 middle = d32_two_sum(high.lo, low.hi);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_fma(a.third, b, low.lo), middle.lo));
}

D32_FN d32_triple d32t_mul(d32_triple a, d32_triple b)
{
    d32_triple lead = d32t_mul_word(a, b.first);
    d32 cross = d32_two_prod(a.first, b.second);
    d32 middle = d32_two_sum(lead.second, cross.hi);
    d32w low = d32w_fma(a.first, b.third, d32w_fma(a.second, b.second, cross.lo));
    return d32_terms(lead.first, middle.hi, d32w_add(d32w_add(lead.third, low), middle.lo));
}

D32_FN d32_triple d32t_square(d32 x)
{
    d32 high = d32_two_prod(x.hi, x.hi);
    d32 cross = d32_two_prod(d32w_add(x.hi, x.hi), x.lo);
    d32 middle = d32_two_sum(high.lo, cross.hi);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_fma(x.lo, x.lo, cross.lo), middle.lo));
}

#endif
