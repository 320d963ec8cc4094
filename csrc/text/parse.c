/* Decimal or hexadecimal text to the nearest pair, in time linear in its length. */
#include <float.h>

#include "../bigint/fixed.h"
#include "text.h"

/* No pair reaches 10^39, and no boundary between two has more than FIXED_POINT decimals. */
#define INTEGER_DIGITS 39
#define KEPT_DIGITS (INTEGER_DIGITS + FIXED_POINT)

struct scanner {
    const char *at, *end;
};

/* The number read so far is (digits + a fraction, if inexact) * 10^exponent. */
struct number {
    struct natural digits;
    int count;
    int64_t exponent;
    bool inexact;
};

static bool at_digit(struct scanner text)
{
    return text.at < text.end && *text.at >= '0' && *text.at <= '9';
}

/* Takes `word`, which is in lower case, in either case. */
static bool take(struct scanner *text, const char *word)
{
    const char *at = text->at;
    for (; *word; word++, at++)
        if (at == text->end || (*at != *word && (*word < 'a' || *at != *word - 'a' + 'A')))
            return false;
    text->at = at;
    return true;
}

static bool take_minus(struct scanner *text) { return !take(text, "+") && take(text, "-"); }

/* One underscore may stand between two digits. */
static int take_digit(struct scanner *text)
{
    int digit = *text->at++ - '0';
    struct scanner ahead = *text;
    if (take(&ahead, "_") && at_digit(ahead))
        *text = ahead;
    return digit;
}

static bool take_digits(struct scanner *text, struct number *number, bool fraction)
{
    const char *start = text->at;
    uint32_t batch = 0, scale = 1;
    while (at_digit(*text)) {
        int digit = take_digit(text);
        if (number->count == KEPT_DIGITS) {
            number->inexact |= digit != 0;
            number->exponent += !fraction;
            continue;
        }
        number->count += number->count || digit;
        number->exponent -= fraction;
        batch = batch * 10 + digit;
        scale *= 10;
        if (scale == BILLION) {
            natural_multiply_add(&number->digits, scale, batch);
            batch = 0, scale = 1;
        }
    }
    natural_multiply_add(&number->digits, scale, batch);
    return text->at != start;
}

/* Saturates far beyond what the digits of any text in memory could make up for. */
static int64_t take_exponent(struct scanner *text, const char *letter)
{
    struct scanner ahead = *text;
    if (!take(&ahead, letter))
        return 0;
    bool negative = take_minus(&ahead);
    int64_t exponent = 0;
    for (; at_digit(ahead); *text = ahead) {
        int digit = take_digit(&ahead);
        if (exponent < INT64_MAX / 100)
            exponent = exponent * 10 + digit;
    }
    return negative ? -exponent : exponent;
}

static d32 nearest_pair(struct number *number)
{
    int64_t point = number->count + number->exponent;
    if (number->count == 0 || point < -FIXED_POINT)
        return d32_of(0.0f);
    if (point > INTEGER_DIGITS) {
        /* As for float32, text that float64 too reads as infinity does so quietly. */
        D32_SIGNAL(OVERFLOW, point <= DBL_MAX_10_EXP + 1);
        return d32_word(d32w_infinity());
    }
    natural_shift_left(&number->digits, FIXED_POINT);
    number->inexact |= natural_scale10(&number->digits, (int)number->exponent);
    return pair_from_fixed(&number->digits, number->inexact);
}

const char *parse_pair(const char *start, const char *end, d32 *value)
{
    struct scanner text = {start, end};
    bool negative = take_minus(&text);
    if (take(&text, "nan")) {
        *value = d32_word(d32w_nan());
    } else if (take(&text, "infinity") || take(&text, "inf")) {
        *value = d32_word(d32w_infinity());
    } else {
        struct number number = {0};
        bool whole = take_digits(&text, &number, false);
        bool fraction = take(&text, ".") && take_digits(&text, &number, true);
        if (!whole && !fraction)
            return start;
        number.exponent += take_exponent(&text, "e");
        *value = nearest_pair(&number);
    }
    if (negative)
        *value = d32_neg(*value);
    return text.at;
}

/* Returns the value of a hexadecimal digit, or -1. */
static int take_hex_digit(struct scanner *text)
{
    for (int digit = 0; digit < 16; digit++)
        if (take(text, (char[]){"0123456789abcdef"[digit], '\0'}))
            return digit;
    return -1;
}

/* Here the number's exponent is one of two. */
static void take_hex_digits(struct scanner *text, struct number *number, bool fraction)
{
    for (int digit; (digit = take_hex_digit(text)) >= 0;) {
        if (natural_bit_length(&number->digits) > FLT_MAX_EXP + FIXED_POINT) {
            number->inexact |= digit != 0;
            number->exponent += 4 * !fraction;
        } else {
            natural_multiply_add(&number->digits, 16, (uint32_t)digit);
            number->exponent -= 4 * fraction;
        }
    }
}

static d32 nearest_hex_pair(struct number *number)
{
    int64_t point = natural_bit_length(&number->digits) + number->exponent;
    if (number->digits.size == 0 || point < -FIXED_POINT)
        return d32_of(0.0f);
    if (point > FLT_MAX_EXP)
        return d32_word(d32w_infinity());
    int shift = (int)number->exponent + FIXED_POINT;
    if (shift > 0)
        natural_shift_left(&number->digits, shift);
    else
        number->inexact |= natural_shift_right(&number->digits, -shift);
    return pair_from_fixed(&number->digits, number->inexact);
}

d32 parse_hex_pair(const char *start, const char *end)
{
    struct scanner text = {start, end};
    struct number number = {0};
    bool negative = take_minus(&text);
    take(&text, "0x");
    take_hex_digits(&text, &number, false);
    if (take(&text, "."))
        take_hex_digits(&text, &number, true);
    number.exponent += take_exponent(&text, "p");
    d32 magnitude = nearest_hex_pair(&number);
    return negative ? d32_neg(magnitude) : magnitude;
}
