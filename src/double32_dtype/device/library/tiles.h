/* Tests for doubt that stand for those of all the terms in one step of a matrix product's tile. */
#ifndef D32_ARRAYS_TILES_H
#define D32_ARRAYS_TILES_H

#include "../../include/double32/reduce/product.h"

/* The least d32w_size_unless_zero of the high words of some pairs, and that of their low words. */
typedef struct {
    d32i hi, lo;
} d32_sizes;

D32_FN d32_sizes d32_sizes_of(d32 x)
{
    d32_sizes sizes;
    sizes.hi = d32w_size_unless_zero(x.hi);
    sizes.lo = d32w_size_unless_zero(x.lo);
    return sizes;
}

D32_FN d32_sizes d32_least_sizes(d32_sizes a, d32_sizes b)
{
    d32_sizes least;
    least.hi = d32i_min(a.hi, b.hi);
    least.lo = d32i_min(a.lo, b.lo);
    return least;
}

/* Call this after d32_continue_run on every product of some x with some y, none of them admitted.
 * `before` is what d32_in_doubt was before those calls. The last two arguments say whether the
 * left, or the right, of any of the runs is now small.
 *
 * It tests the least of the products where the primitives test each, so it raises the doubt
 * wherever they would. Their tests are then dead code, if fma is fused. The caller must test its
 * totals for infinities and NaN. */
D32_FN void d32_doubt_tile(bool before, d32_sizes x, d32_sizes y, bool left, bool right)
{
    d32i least = d32i_min(d32i_min(x.hi, x.lo), d32i_min(y.hi, y.lo));
    bool of_words = least < 0x0c000000 - 1; /* as d32u_is_small */
    bool of_leading = d32i_multiply_to_under(x.hi, y.hi, 79);
    bool of_left = d32i_multiply_to_under(x.lo, y.hi, 79);
    bool of_right = d32i_multiply_to_under(x.hi, y.lo, 79);
    bool doubt = D32_TRUSTS_FMA ? before : d32_doubt;
    if (d32_doubts_small_words())
        d32_doubt = doubt || of_words || of_leading || (of_left && left) || (of_right && right);
}

#endif
