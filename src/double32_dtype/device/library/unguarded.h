/* Sums and products for a chain of them that shares one guard; see kernel/guards.py.
 *
 * Each has the bits of its namesake in core/guards.h, unless its result is not finite or
 * d32w_product_is_tiny holds. An infinity or NaN in an operand gives a result that is not finite,
 * so only the ends of a chain need to be tested for those. */
#ifndef D32_ARRAYS_UNGUARDED_H
#define D32_ARRAYS_UNGUARDED_H

#include "../../include/double32/core/guards.h"

D32_FN d32 d32_add_unguarded(d32 x, d32 y)
{
    return d32_keep_sign(d32_add_dd(x, y), d32w_add(x.hi, y.hi));
}

D32_FN d32 d32_sub_unguarded(d32 x, d32 y)
{
    return d32_keep_sign(d32_sub_dd(x, y), d32w_sub(x.hi, y.hi));
}

D32_FN d32 d32_mul_unguarded(d32 x, d32 y)
{
    return d32_keep_sign(d32_mul_dd_commuting(x, y), d32w_mul(x.hi, y.hi));
}

D32_FN d32 d32_square_unguarded(d32 x) { return d32_mul_dd(x, x); }

/* d32_mul_unguarded in one operation less, but a zero low word may have the other sign. No sum or
 * product depends on that sign.
 *
 * It subtracts the negated correction, where the kernel adds the correction. Either is +0 for a
 * zero product, and only the subtraction then leaves a product of -0 as it is. */
D32_FN d32 d32_mul_within_chain(d32 x, d32 y)
{
    d32w product = d32w_mul(x.hi, y.hi);
    d32w cross = d32w_add(d32_cross_terms(x, y), d32_cross_terms(y, x));
    d32w excess = d32w_fma(cross, d32w_of(-0.5f), d32w_fnma(x.hi, y.hi, product));
    d32w hi = d32w_sub(product, excess);
    return d32_pair(hi, d32w_sub(d32w_sub(product, hi), excess));
}

/* Whether 0 < a * b < 2^-97. For the magnitudes of two high words, that holds wherever
 * d32_guard_product finds a tiny product.
 *
 * In 0 - a * b, a zero factor gives +0, and a product that underflows gives -0. As integers, the
 * bits of negative words rise with their size, and all lie below those of +0. */
D32_FN d32m d32w_product_is_tiny(d32w a, d32w b)
{
    return d32i_lt(d32w_bits(d32w_fnma(a, b, d32w_zero())), d32w_bits(d32w_of(-0x1p-97f)));
}

/* For the second try. One copy of each keeps a long chain quick to compile. */
D32_COLD d32 d32_add_out_of_line(d32 x, d32 y) { return d32_add(x, y); }
D32_COLD d32 d32_sub_out_of_line(d32 x, d32 y) { return d32_sub(x, y); }
D32_COLD d32 d32_mul_out_of_line(d32 x, d32 y) { return d32_mul(x, y); }
D32_COLD d32 d32_square_out_of_line(d32 x) { return d32_square(x); }

#endif
