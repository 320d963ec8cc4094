#include "remainder.h"

#include "fixed.h"

/* Requires: neither is negative. */
static d32 divide_in_integers(d32 x, d32 y, bool round_up, bool want_quotient)
{
    struct natural rest, divisor, quotient = {0};
    fixed_from_pair(&rest, x);
    fixed_from_pair(&divisor, y);
    for (int bit = natural_bit_length(&rest) - natural_bit_length(&divisor); bit >= 0; bit--) {
        struct natural step = divisor;
        natural_shift_left(&step, bit);
        bool fits = !natural_less(&rest, &step);
        if (fits)
            natural_subtract(&rest, &step);
        natural_multiply_add(&quotient, 2, fits);
    }
    if (round_up && rest.size) {
        natural_multiply_add(&quotient, 1, 1);
        natural_subtract(&divisor, &rest);
        rest = divisor;
    }
    natural_shift_left(&quotient, FIXED_POINT);
    return pair_from_fixed(want_quotient ? &quotient : &rest, false);
}

static bool is_undefined(d32 x, d32 y)
{
    return d32_isnonfinite(x) || d32_iszero(y) || d32_isnan(y);
}

static d32 undefined(d32 x, d32 y)
{
    D32_SIGNAL(INVALID, !d32_either_nan(x, y));
    return d32_word(d32w_nan());
}

/* Words from a view or a file are made canonical first: the integer code relies on it. */
d32 divide_exactly(d32 x_words, d32 y_words, bool floored, bool want_quotient)
{
    d32 x = d32_canonicalize(x_words), y = d32_canonicalize(y_words);
    if (is_undefined(x, y))
        return want_quotient && d32_iszero(y) ? d32_div(x, y) : undefined(x, y);
    bool opposite = d32_signbit(x) != d32_signbit(y);
    bool round_up = floored && opposite && !d32_iszero(x);
    d32 magnitude;
    if (d32_isinf(y))
        magnitude = want_quotient ? d32_of(round_up) : round_up ? y : x;
    else
        magnitude = divide_in_integers(d32_abs(x), d32_abs(y), round_up, want_quotient);
    return d32_copysign(magnitude, want_quotient ? d32_of(opposite ? -1 : 1) : floored ? y : x);
}
