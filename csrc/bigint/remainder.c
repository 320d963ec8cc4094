#include "remainder.h"

#include <math.h>

#include "fixed.h"

/* How to divide magnitudes, and which part to return. */
struct division {
    bool round_up, want_quotient;
};

static d32 divide_in_integers(d32 x, d32 y, struct division how)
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
    if (how.round_up && rest.size) {
        natural_multiply_add(&quotient, 1, 1);
        natural_subtract(&divisor, &rest);
        rest = divisor;
    }
    natural_shift_left(&quotient, FIXED_POINT);
    return pair_from_fixed(how.want_quotient ? &quotient : &rest, false);
}

/* Veltkamp's split: this and what it leaves of v have 26 bits each. */
static double upper_half(double v)
{
    double scaled = v * (0x1p27 + 1);
    return scaled - (scaled - v);
}

/* a - n * b exactly, for n = trunc(a / b). It uses Dekker's product, because not every C library
 * has a true fma. */
static double take_multiple(double a, double n, double b)
{
    double n_hi = upper_half(n), n_lo = n - n_hi, b_hi = upper_half(b), b_lo = b - b_hi;
    double product = n * b;
    double error = n_hi * b_hi - product + n_hi * b_lo + n_lo * b_hi + n_lo * b_lo; /* exact */
    return a - product - error;
}

/* Most pairs are float64 values too, and then a small quotient leaves an exact float64 rest. */
static d32 divide_magnitudes(d32 x, d32 y, struct division how)
{
    double a = d32_to_double(x), b = d32_to_double(y), quotient = trunc(a / b);
    if (a - x.hi != x.lo || b - y.hi != y.lo || quotient > 0x1p48)
        return divide_in_integers(x, y, how);
    double rest = take_multiple(a, quotient, b);
    if (rest < 0) /* a / b was rounded up to an integer */
        quotient--, rest += b;
    if (how.round_up && rest != 0) {
        double complement = b - rest;
        if (b - complement != rest)
            return divide_in_integers(x, y, how);
        quotient++, rest = complement;
    }
    return d32_from_double(how.want_quotient ? quotient : rest);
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

/* Words from a view or a file are mended first: the integer code relies on it. */
static d32 divide(d32 x_words, d32 y_words, bool floored, bool want_quotient)
{
    d32 x = d32_canonicalize(x_words), y = d32_canonicalize(y_words);
    if (is_undefined(x, y))
        return want_quotient && d32_iszero(y) ? d32_div(x, y) : undefined(x, y);
    bool opposite = d32_signbit(x) != d32_signbit(y);
    struct division how = {floored && opposite && !d32_iszero(x), want_quotient};
    d32 magnitude;
    if (d32_isinf(y))
        magnitude = want_quotient ? d32_of(how.round_up) : how.round_up ? y : x;
    else
        magnitude = divide_magnitudes(d32_abs(x), d32_abs(y), how);
    return d32_copysign(magnitude, want_quotient ? d32_of(opposite ? -1 : 1) : floored ? y : x);
}

d32 pair_fmod(d32 x, d32 y) { return divide(x, y, false, false); }
d32 pair_remainder(d32 x, d32 y) { return divide(x, y, true, false); }
d32 pair_floor_divide(d32 x, d32 y) { return divide(x, y, true, true); }
