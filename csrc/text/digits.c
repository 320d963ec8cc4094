/* The decimal digits of a pair. */
#include <math.h>
#include <string.h>

#include "../bigint/fixed.h"
#include "text.h"

/* Writes n as exactly `width` digits, a multiple of nine. Uses up n. */
static void write_digits(struct natural *n, char *digits, int width)
{
    for (int end = width; end > 0; end -= 9) {
        uint32_t group = natural_divide_by_billion(n);
        for (int i = end - 1; i >= end - 9; i--, group /= 10)
            digits[i] = (char)('0' + group % 10);
    }
}

/* n < 2^(29k) < 10^(9k). */
static int width_of(const struct natural *n) { return 9 * (natural_bit_length(n) / 29 + 1); }

/* From units to a count of 10^-decimals, rounded down. Returns whether that dropped anything. */
static bool to_decimal_units(struct natural *n, int decimals)
{
    bool inexact = natural_scale10(n, decimals);
    return natural_shift_right(n, FIXED_POINT) || inexact;
}

static void strip_zeros(struct decimal *decimal)
{
    int leading = 0;
    while (decimal->count > 0 && decimal->digits[decimal->count - 1] == '0')
        decimal->count--;
    while (leading < decimal->count && decimal->digits[leading] == '0')
        leading++;
    decimal->count -= leading;
    decimal->point = decimal->count ? decimal->point - leading : 1;
    memmove(decimal->digits, decimal->digits + leading, (size_t)decimal->count);
}

void exact_digits(d32 x, struct decimal *decimal)
{
    struct natural value;
    fixed_from_pair(&value, x);
    to_decimal_units(&value, FIXED_POINT);
    decimal->count = width_of(&value);
    decimal->point = decimal->count - FIXED_POINT;
    write_digits(&value, decimal->digits, decimal->count);
    strip_zeros(decimal);
}

/* Whether dropping the digits from `count` on, and an inexact tail after them, rounds up. */
static bool rounds_up(const struct decimal *decimal, int count, bool inexact)
{
    bool odd = count > 0 && decimal->digits[count - 1] & 1;
    for (int i = count + 1; i < decimal->count; i++)
        inexact |= decimal->digits[i] != '0';
    return decimal->digits[count] + (inexact || odd) > '5';
}

void round_digits(struct decimal *decimal, ptrdiff_t count)
{
    if (count >= decimal->count)
        return;
    bool up = count >= 0 && rounds_up(decimal, (int)count, false);
    decimal->count = count > 0 ? (int)count : 0;
    while (up && decimal->count > 0 && decimal->digits[decimal->count - 1] == '9')
        decimal->count--;
    if (up && decimal->count > 0)
        decimal->digits[decimal->count - 1]++;
    else if (up)
        *decimal = (struct decimal){.count = 1, .point = decimal->point + 1, .digits = "1"};
    strip_zeros(decimal);
}

/* log2, in units, of half the gap from a positive x to the next pair above or below. */
static int half_gap(d32 x, bool above)
{
    int exponent = d32w_exponent(x.lo);
    bool power_of_two = (d32w_bits(x.lo) & 0x7fffff) == 0;
    bool lo_shrinks = above == (x.lo < 0);
    /* Past a tie the next pair has the next hi, and a low word smaller than this one. */
    bool tie = x.hi + x.lo * 0x1.000002p0f != x.hi;
    if (power_of_two && (lo_shrinks || tie))
        exponent--;
    /* All the way up to the edge of overflow rounds to the largest value. */
    if (above && d32_eq(x, d32_largest()))
        exponent++;
    return (exponent < -126 ? -126 : exponent) - 24 + FIXED_POINT;
}

void shortest_digits(d32 signed_x, struct decimal *decimal)
{
    d32 x = d32_abs(signed_x);
    if (d32_iszero(x)) {
        *decimal = (struct decimal){.point = 1};
        return;
    }
    struct natural value, low, high, gap;
    int below = half_gap(x, false), above = half_gap(x, true);
    fixed_from_pair(&value, x);
    natural_set(&high, 1, above);
    natural_add(&high, &value);
    natural_set(&gap, 1, below);
    low = value;
    natural_subtract(&low, &gap);

    /* Count in a decimal unit so small that the last digit is never needed. The texts that parse
     * to x are then the integers in (low, high]; an even lo wins the ties at both ends. */
    int decimals = (int)ceil((FIXED_POINT - below) * 0.30103) + 2;
    bool wins_ties = !d32w_isodd(x.lo);
    natural_set(&gap, 1, 0);
    if (!to_decimal_units(&low, decimals) && wins_ties)
        natural_subtract(&low, &gap);
    if (!to_decimal_units(&high, decimals) && !wins_ties)
        natural_subtract(&high, &gap);
    bool inexact = to_decimal_units(&value, decimals);

    char low_digits[sizeof decimal->digits], high_digits[sizeof decimal->digits];
    decimal->count = width_of(&high);
    decimal->point = decimal->count - decimals;
    write_digits(&low, low_digits, decimal->count);
    write_digits(&high, high_digits, decimal->count);
    write_digits(&value, decimal->digits, decimal->count);

    int last = 0;
    while (low_digits[last] == high_digits[last])
        last++;
    char digit = (char)(decimal->digits[last] + rounds_up(decimal, last + 1, inexact));
    digit = digit > high_digits[last] ? high_digits[last] : digit;
    decimal->digits[last] = digit <= low_digits[last] ? (char)(low_digits[last] + 1) : digit;
    decimal->count = last + 1;
    strip_zeros(decimal);
}
