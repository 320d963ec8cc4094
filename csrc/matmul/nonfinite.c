#include "nonfinite.h"

#include "dot.h"

/* Adds each term whose factor in a is not finite to the high word of its element, and the size of
 * that factor to the low word, which so tells whether some factor was NaN. */
static void add_nonfinite_terms(struct product p)
{
    for (ptrdiff_t i = 0; i < p.rows; i++) {
        for (ptrdiff_t k = 0; k < p.inner; k++) {
            float factor = load_words(element(p.a, i, k));
            if (d32w_isfinite(factor))
                continue;
            for (ptrdiff_t j = 0; j < p.columns; j++) {
                d32 sum = load_pairs(element(p.c, i, j));
                store_pairs(element(p.c, i, j),
                            d32_pair(sum.hi + factor * load_words(element(p.b, k, j)),
                                     sum.lo + d32w_abs(factor)));
            }
            if (d32w_isnan(factor))
                break;
        }
    }
}

static d32 recomputed(struct product p, ptrdiff_t i, ptrdiff_t j, d32 sum)
{
    if (d32_isfinite(sum)) { /* so are all its factors: some step overflowed */
        struct series x = {element(p.a, i, 0), p.a.across}, y = {element(p.b, 0, j), p.b.down};
        return dot_without_overflow(x, y, p.inner);
    }
    D32_SIGNAL(INVALID, d32_isnan(sum) && !d32w_isnan(sum.lo));
    return d32_from_float(sum.hi);
}

void recompute_nonfinite(struct product p)
{
    const d32 to_be_recomputed = d32_pair(0, d32w_infinity());
    for (ptrdiff_t i = 0; i < p.rows; i++)
        for (ptrdiff_t j = 0; j < p.columns; j++)
            if (d32_isnonfinite(load_pairs(element(p.c, i, j))))
                store_pairs(element(p.c, i, j), to_be_recomputed);
    add_nonfinite_terms(p);
    add_nonfinite_terms(transposed_product(p));
    for (ptrdiff_t i = 0; i < p.rows; i++) {
        for (ptrdiff_t j = 0; j < p.columns; j++) {
            d32 sum = load_pairs(element(p.c, i, j));
            if (d32w_isnonfinite(sum.lo))
                store_pairs(element(p.c, i, j), recomputed(p, i, j, sum));
        }
    }
}
