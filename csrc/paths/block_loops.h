/* A block loop for each row of the table, from the loads and stores of its operands. */
#ifndef PATHS_BLOCK_LOOPS_H
#define PATHS_BLOCK_LOOPS_H

#include <double32.h>

#include "../base/compiler.h"
#include "define_block.h"
#include "path.h"

/* A compiler would read out of order, which defeats the CPU's prefetching: 3 times slower. */
D32_FN d32 load_in_order(const char *from)
{
    d32 pairs = load_pairs(from);
    KEEP_ORDER();
    return pairs;
}

/* Beyond the clamp, every result is zero or infinite. */
D32_FN d32i load_exponents(const char *from)
{
    int32_t clamped[D32_LANES];
    for (int lane = 0; lane < D32_LANES; lane++) {
        int64_t n;
        memcpy(&n, from + lane * sizeof n, sizeof n);
        clamped[lane] = n < -1000 ? -1000 : n > 1000 ? 1000 : (int32_t)n;
    }
    return d32w_bits(load_words((const char *)clamped));
}

D32_FN void store_ints(char *to, d32i ints) { store_words(to, d32w_from_bits(ints)); }

/* As d32_from_double. */
D32_FN d32 load_doubles(const char *from)
{
    d32 words = load_rounded_words(from, 1);
    d32m tiny = d32w_below(words.hi, 0x1p-126f);
    if (d32m_any(tiny))
        D32_SIGNAL(UNDERFLOW,
                   d32m_and(tiny, d32w_isnonzero(load_rounded_words(from, 0x1p1000).lo)));
    return d32_from_rounded_words(words.hi, words.lo);
}

/* A pair that compares with zero as x does with the float64. */
D32_FN d32 load_difference(d32 x, const char *from)
{
    d32w excess = load_excess(x, from);
    if (!d32m_any(d32w_isnan(excess)))
        return d32_word(excess);
    d32m same_infinity =
        d32m_and(d32w_isnan(excess), d32w_eq(x.hi, load_rounded_words(from, 1).hi));
    return d32_word(d32w_select(same_infinity, d32w_zero(), excess));
}

D32_FN void store_both_words(char *hi, char *lo, d32 x)
{
    store_words(hi, x.hi);
    store_words(lo, x.lo);
}

D32_FN void store_couple(char *first, char *second, d32_couple results)
{
    store_pairs(first, results.first);
    store_pairs(second, results.second);
}

D32_FN void store_fraction_and_exponent(char *fraction, char *exponent,
                                        d32_fraction_and_exponent parts)
{
    store_pairs(fraction, parts.fraction);
    store_ints(exponent, parts.exponent);
}

OPERATIONS(DEFINE_BLOCK)

#endif
