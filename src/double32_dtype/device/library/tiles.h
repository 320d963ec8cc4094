/* Tests for doubt that stand for those of many terms of a matrix product. */
#ifndef D32_ARRAYS_TILES_H
#define D32_ARRAYS_TILES_H

#include "../../include/double32/reduce/product.h"

/* The least d32w_doubled_size of the high words of some pairs, and that of their low words. */
typedef struct {
    d32u hi, lo;
} d32_sizes;

D32_FN d32u d32u_min(d32u a, d32u b) { return a < b ? a : b; }

D32_FN d32_sizes d32_sizes_of(d32 x)
{
    d32_sizes sizes;
    sizes.hi = d32w_doubled_size(x.hi);
    sizes.lo = d32w_doubled_size(x.lo);
    return sizes;
}

D32_FN d32_sizes d32_least_sizes(d32_sizes a, d32_sizes b)
{
    d32_sizes least;
    least.hi = d32u_min(a.hi, b.hi);
    least.lo = d32u_min(a.lo, b.lo);
    return least;
}

/* Whether d32u_is_small holds for some word that is not zero. */
D32_FN bool d32_has_small_word(d32_sizes x) { return d32u_min(x.hi, x.lo) < 0x18000000u - 2u; }

/* d32i_multiply_to_under, for doubled sizes. */
D32_FN bool d32u_multiply_to_under(d32u a, d32u b, d32i limit)
{
    return d32i_multiply_to_under(D32_AS(d32i, a >> 1), D32_AS(d32i, b >> 1), limit);
}

/* Whether a cross term of some x and some y may be under 2^-limit without being zero. */
D32_FN bool d32_has_cross_term_under(d32_sizes x, d32_sizes y, d32i limit)
{
    return d32u_multiply_to_under(x.lo, y.hi, limit) || d32u_multiply_to_under(x.hi, y.lo, limit);
}

/* Call this after d32_start_run or d32_continue_run on products of some x with some y, none of them
 * admitted. `before` is what d32_in_doubt was before those calls. `has_small_cross_terms` says
 * whether the left or the right of any run may have been flushed.
 *
 * It tests the least of the products where the primitives test each, so it raises the doubt
 * wherever they would. Their tests are then dead code, if fma is fused. The caller must test its
 * totals for infinities and NaN. */
D32_FN void d32_doubt_runs(bool before, d32_sizes x, d32_sizes y, bool has_small_cross_terms)
{
    bool of_words = d32_has_small_word(x) || d32_has_small_word(y);
    bool of_leading = d32u_multiply_to_under(x.hi, y.hi, 79);
    bool doubt = D32_TRUSTS_FMA ? before : d32_doubt;
    if (d32_doubts_small_words())
        d32_doubt = doubt || of_words || of_leading || has_small_cross_terms;
}

#endif
