/* The last step of a function: rounding a triple to a pair, and the special values.
 *
 * Rounding costs a quarter of an ulp48, or up to half next to a tie. The rest of each
 * function's error is that of its triple. The "Worst" line above a function is measured, by
 * tools/accuracy.py. */
#ifndef D32_MATH_RESULTS_H
#define D32_MATH_RESULTS_H

#include "../core/error_free.h"
#include "../core/guards.h"
#include "../core/kernels.h"
#include "../core/nearest.h"
#include "../core/pair.h"
#include "../core/triple.h"
#include "../core/word.h"

D32_FN d32 d32t_round(d32_triple a) { return d32_renormalize(d32_two_words(a)); }

/* Two words, with the low one on a grid of half an ulp48. A low word can be as small as it
 * likes, so this is what makes log10(1000) 3, and not 3 and a trace of error. */
D32_FN d32 d32t_snap(d32_triple a)
{
    d32 words = d32_two_words(a);
    d32w scaled = d32w_mul(words.hi, d32w_of(0x1.fffffep-26f)); /* lo may pull hi down a binade */
    d32w limit = d32w_from_bits(d32i_and(d32w_bits(scaled), d32i_of(0x7f800000)));
    d32w shift = d32w_orsign(limit, words.lo);
    d32w snapped = d32w_sub(d32w_add(words.lo, shift), shift);
    return d32_pair(words.hi, d32w_select(d32w_lt(d32w_abs(words.lo), limit), snapped, words.lo));
}

/* The canonical pair for words * power, for a power of two and a finite result. */
D32_FN d32 d32_round_scaled(d32 words, d32w power)
{
    return d32_renormalize(d32_times_pow2(words, power));
}

/* f(x) for an odd f = x + cubic * x^3 + ..., given f(|x|) for |x| >= 2^-14. */
D32_FN d32 d32_round_odd(d32 x, float cubic, d32_triple magnitude)
{
    d32w cube = d32w_mul(d32w_mul(x.hi, x.hi), d32w_mul(x.hi, d32w_of(cubic)));
    d32_triple series = d32_terms(x.hi, x.lo, cube);
    d32m small = d32w_below(x.hi, 0x1p-14f);
    return d32_keep_sign(d32t_round(d32t_select(small, series, d32t_flipsign(magnitude, x.hi))),
                         x.hi);
}

/* NaN in the lanes that lie outside the domain, or whose operand x is NaN. */
D32_FN d32 d32_undefined(d32m lanes, d32 x, d32 others)
{
    if (D32_UNLIKELY(d32m_any(lanes)))
        return d32_special(lanes, d32w_nan(), d32_isnan(x), others);
    return others;
}

/* An exact infinity, from finite operands. */
D32_FN d32 d32_pole(d32m lanes, d32w sign, d32 others)
{
    D32_SIGNAL(DIVBYZERO, lanes);
    return d32_select(lanes, d32_word(d32w_orsign(d32w_infinity(), sign)), others);
}

#endif
