/* For a device whose small words are in doubt. */
#ifndef D32_ARRAYS_LIFTED_H
#define D32_ARRAYS_LIFTED_H

#include "../../include/double32/core/guards.h"

/* d32_div, with the same bits. Its residuals lie 2^48 and more below the quotient, so those of a
 * converged Newton step would be in doubt. Every step is linear in x, and a lifted word that is
 * not in doubt, from 2^-103 up, stands for one that is normal. */
D32_FN d32 d32_div_lifted(d32 x, d32 y)
{
    bool has_room = d32w_below(x.hi, 0x1p30f) && !d32w_below(y.hi, 0x1p-60f);
    bool lifts = has_room && d32_doubts_small_words();
    d32w up = d32w_select(lifts, d32w_of(0x1p23f), d32w_one());
    d32w down = d32w_select(lifts, d32w_of(0x1p-23f), d32w_one());
    return d32_times_pow2(d32_div(d32_times_pow2(x, up), y), down);
}

#endif
