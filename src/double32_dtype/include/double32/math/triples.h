/* Arithmetic on triples, so that a composed function rounds only once, at its end.
 *
 * Each operation adds its terms of order u exactly and rounds only in the third word. With
 * |second| < 2^-20 |first|, that keeps some 66 bits, or 23 more than the third word lies below
 * the first. Nothing here is guarded. */
#ifndef D32_MATH_TRIPLES_H
#define D32_MATH_TRIPLES_H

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

/* sqrt(|x^2 - 1|), given gap = |x - 1|. Scaled on the way, because that can be a quantum. */
D32_FN d32_triple d32t_leg_from_gap(d32 x, d32_triple gap)
{
    d32_triple product =
        d32t_mul(d32t_times_pow2(gap, d32w_of(0x1p64f)), d32t_add_word(d32t_of(x), d32w_one()));
    return d32t_times_pow2(d32t_sqrt(product), d32w_of(0x1p-32f));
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
