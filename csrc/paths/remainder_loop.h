/* Most pairs are float64 values too, and then a small quotient leaves an exact float64 remainder.
 * The loop has no branch, so that a compiler vectorizes it for each instruction set. */
#ifndef PATHS_REMAINDER_LOOP_H
#define PATHS_REMAINDER_LOOP_H

#include "path.h"

/* Unlike `?:`, a mask cannot become a branch. */
D32_FN double only_if(bool condition, double v)
{
    uint64_t bits;
    memcpy(&bits, &v, sizeof bits);
    bits &= -(uint64_t)condition;
    memcpy(&v, &bits, sizeof v);
    return v;
}

/* NaN unless the sum of the words is exact, and in the range of a pair. */
D32_FN double load_exactly(const char *pair)
{
    float hi, lo;
    memcpy(&hi, pair, 4), memcpy(&lo, pair + 4, 4);
    double v = hi - (0.0 - lo); /* which keeps a negative zero */
    return v - only_if((v - hi != lo) | (v - lo != hi) | (fabs(v) > FLT_MAX), NAN);
}

/* Veltkamp's split: this and what it leaves of v have 26 bits each. */
D32_FN double upper_half(double v)
{
    double scaled = v * (0x1p27 + 1);
    return scaled - (scaled - v);
}

/* a - n * b exactly, for the integer n nearest to a / b. Dekker's product needs no fma. */
D32_FN double take_multiple(double a, double n, double b)
{
    double n_hi = upper_half(n), n_lo = n - n_hi, b_hi = upper_half(b), b_lo = b - b_hi;
    double product = n * b;
    double error = n_hi * b_hi - product + n_hi * b_lo + n_lo * b_hi + n_lo * b_lo; /* exact */
    return a - product - error;
}

static void divide_in_float64(const char *xs, const char *ys, ptrdiff_t count, bool floored,
                              double *restrict quotients, double *restrict remainders)
{
    const double down = floored; /* gcc would not vectorize a bool */
    for (ptrdiff_t i = 0; i < count; i++) {
        double x = load_exactly(xs + i * PAIR), y = load_exactly(ys + i * PAIR);
        double a = fabs(x), b = fabs(y), sign = copysign(1, x) * copysign(1, y);
        double nearest = (a / b + 0x1p52) - 0x1p52, excess = take_multiple(a, nearest, b);
        double whole = nearest - only_if(excess < 0, 1), rest = excess + only_if(excess < 0, b);

        bool has_sign_of_y = down * sign < 0, rounds_up = has_sign_of_y & (rest != 0);
        double complement = b - rest;
        bool is_small = nearest <= 0x1p48, is_inexact = rounds_up & (b - complement != rest);
        double magnitude = only_if(rounds_up, complement) + only_if(!rounds_up, rest);
        quotients[i] = copysign(whole + only_if(rounds_up, 1) + only_if(!is_small, NAN), sign);
        remainders[i] = copysign(magnitude + only_if(!is_small | is_inexact, NAN), x) *
                        (1 - only_if(has_sign_of_y, 2));
    }
}

#endif
