/* A pair leaves as the float64 of the 12-digit decimal that rounds to it, if there is one, so that
 * 0.1 comes back as 0.1. Otherwise it leaves as the nearest float64. Below about 1e-33 several such
 * decimals round to one pair, and one next to the pair is taken.
 *
 * The loops have no branch, so that a compiler vectorizes them for each instruction set. */
#ifndef PATHS_DECIMAL_LOOP_H
#define PATHS_DECIMAL_LOOP_H

#include "powers_of_ten.h"
#include "remainder_loop.h"

/* The row of the power of ten that divides v to between 1e11 and 2e12. Zero, infinity and NaN get
 * the first or the last row. */
D32_FN int row_of_unit(double v)
{
    uint64_t bits;
    memcpy(&bits, &v, sizeof bits);
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    int row = (exponent * 1233 >> 12) - 11 - LEAST_POWER_OF_TEN; /* 1233 / 2^12 is log10(2) */
    return row < 0 ? 0 : row < POWERS_OF_TEN - 1 ? row : POWERS_OF_TEN - 1;
}

/* Requires: 0 <= v < 2^52. */
D32_FN double nearest_integer(double v) { return (v + 0x1p52) - 0x1p52; }

/* `size` rounded to 12 digits, and then to float64. The last product is off by under 2^-104 before
 * it is rounded, and no such decimal is that close to a tie without being one: a test searches for
 * the closest. */
D32_FN double round_to_12_digits(double size, double unit, double rest_of_unit)
{
    double units = size / unit;
    bool has_13_digits = units >= 1e12;
    double n = only_if(has_13_digits, 10 * nearest_integer(units * 0.1)) +
               only_if(!has_13_digits, nearest_integer(units));
    if (D32_LANES > 1) /* every vector path has the instruction, and both ways round correctly */
        return fma(n, unit, n * rest_of_unit);
    double product = n * unit;
    return product + (n * rest_of_unit - take_multiple(product, n, unit));
}

static void to_decimal(const float *restrict words, ptrdiff_t count, double *restrict results)
{
    int rows[DECIMAL_BLOCK];
    double units[DECIMAL_BLOCK][2];
    for (ptrdiff_t i = 0; i < count; i++) {
        results[i] = words[2 * i] - (0.0 - words[2 * i + 1]); /* which keeps a negative zero */
        rows[i] = row_of_unit(results[i]);
    }
    UNROLL(4)
    for (ptrdiff_t i = 0; i < count; i++) /* a look-up would keep the other loops from vectors */
        memcpy(units[i], powers_of_ten[rows[i]], sizeof units[i]);
    for (ptrdiff_t i = 0; i < count; i++) {
        double size = fabs(results[i]);
        double decimal = round_to_12_digits(size, units[i][0], units[i][1]);
        float hi = (float)decimal, lo = (float)(decimal - hi);
        bool rounds_to_pair = (double)hi + lo == size; /* the sum is exact */
        results[i] = copysign(size - only_if(rounds_to_pair, size - decimal), results[i]);
    }
}

#endif
