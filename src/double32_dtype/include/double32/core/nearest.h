/* Rounding a triple to a pair. */
#ifndef D32_CORE_NEAREST_H
#define D32_CORE_NEAREST_H

#include "error_free.h"
#include "pair.h"
#include "triple.h"

/* The sum as two words, with one rounding. They are the nearest pair unless d32_near_tie. */
D32_FN d32 d32_two_words(d32_triple sum)
{
    d32 head = d32t_head(sum); /* exact */
    return d32_pair(head.hi, d32w_add(head.lo, sum.third));
}

/* x.hi, or its neighbour if x.lo reaches about half way there. */
D32_FN d32w d32_rival_hi(d32 x) { return d32w_fma(x.lo, d32w_of(0x1.000002p0f), x.hi); }

/* Also true if x.lo is not finite. */
D32_FN d32m d32_near_tie(d32 x) { return d32w_ne(d32_rival_hi(x), x.hi); }

/* The pair nearest to the sum. A low word past half an ulp of the high one is rounded twice as
 * coarsely as it need be, which would cost 1 / (1 - 2^-24) half an ulp48; so this also tries the
 * next high word, and keeps the one that leaves less. */
D32_FN d32 d32_nearest(d32_triple sum)
{
    d32 head = d32t_head(sum);                       /* exact */
    d32 tail = d32_fast_two_sum(head.lo, sum.third); /* exact where it matters */
    d32 words = d32_pair(head.hi, tail.hi);
    d32w rival = d32_rival_hi(words);
    d32w left = d32w_add(d32w_sub(tail.hi, d32w_sub(rival, head.hi)), tail.lo);
    d32m better = d32w_lt(d32w_abs(left), d32w_abs(words.lo));
    return d32_renormalize(d32_select(better, d32_pair(rival, left), words));
}

#endif
