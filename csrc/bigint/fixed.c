#include "fixed.h"

#include <math.h>

/* Rounds `units` to a word, and leaves the magnitude of the remainder in it. */
static float take_nearest_word(struct natural *units, bool *overshot)
{
    int excess = natural_bit_length(units) - 24, shift = excess > 2 ? excess : 2;
    struct natural part = *units;
    bool past_half = natural_shift_right(&part, shift - 1);
    uint32_t halves = part.size ? part.limbs[0] : 0;
    *overshot = (halves & 1) && (past_half || (halves & 2));
    uint32_t digits = (halves >> 1) + *overshot;

    natural_set(&part, digits, shift);
    if (*overshot) {
        natural_subtract(&part, units);
        *units = part;
    } else {
        natural_subtract(units, &part);
    }
    return (float)ldexp(digits, shift - FIXED_POINT);
}

d32 pair_from_fixed(struct natural *units, bool inexact)
{
    if (inexact && !(units->size && units->limbs[0] & 1))
        natural_multiply_add(units, 1, 1);
    bool hi_overshot, lo_overshot;
    float hi = take_nearest_word(units, &hi_overshot);
    D32_SIGNAL(OVERFLOW, isinf(hi));
    D32_SIGNAL(UNDERFLOW, hi < 0x1p-126f && units->size);
    float lo = take_nearest_word(units, &lo_overshot);
    return d32_from_rounded_words(hi, hi_overshot ? -lo : lo);
}

static void fixed_from_word(struct natural *units, float word)
{
    int32_t bits = d32w_bits(d32w_abs(word)), biased = bits >> 23;
    uint32_t digits = (bits & 0x7fffff) | (biased ? 0x800000 : 0);
    natural_set(units, digits, (biased ? biased : 1) - 150 + FIXED_POINT);
}

void fixed_from_pair(struct natural *units, d32 x)
{
    struct natural low;
    fixed_from_word(units, x.hi);
    fixed_from_word(&low, x.lo);
    if (d32w_signbit(x.hi) == d32w_signbit(x.lo))
        natural_add(units, &low);
    else
        natural_subtract(units, &low);
}
