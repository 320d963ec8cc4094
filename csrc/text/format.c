/* Lays digits out as text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../bigint/fixed.h"
#include "text.h"

static char digit_at(const struct decimal *decimal, ptrdiff_t i)
{
    return i >= 0 && i < decimal->count ? decimal->digits[i] : '0';
}

char *write_decimal(char *text, const struct decimal *decimal, struct notation notation)
{
    int point = notation.scientific ? 1 : decimal->point;
    for (int i = point > 0 ? 0 : point - 1; i < point; i++)
        *text++ = digit_at(decimal, i);
    if (notation.decimals > 0 || notation.keep_point)
        *text++ = '.';
    for (ptrdiff_t i = 0; i < notation.decimals; i++)
        *text++ = digit_at(decimal, point + i);
    if (notation.scientific) {
        int exponent = decimal->point - 1;
        *text++ = 'e';
        *text++ = exponent < 0 ? '-' : '+';
        *text++ = (char)('0' + abs(exponent) / 10);
        *text++ = (char)('0' + abs(exponent) % 10);
    }
    *text = '\0';
    return text;
}

struct notation general_notation(const struct decimal *decimal, ptrdiff_t widest,
                                 int fewest_decimals)
{
    if (decimal->point < -3 || decimal->point > widest)
        return (struct notation){.scientific = true, .decimals = decimal->count - 1};
    int decimals = decimal->count - decimal->point;
    return (struct notation){.decimals = decimals > fewest_decimals ? decimals : fewest_decimals};
}

size_t format_pair(d32 words, char text[TEXT_WIDTH + 1])
{
    d32 x = d32_canonicalize(words);
    if (!d32_isfinite(x))
        return strlen(strcpy(text, d32_isnan(x) ? "nan" : d32_signbit(x) ? "-inf" : "inf"));
    struct decimal decimal;
    shortest_digits(x, &decimal);
    text[0] = '-';
    char *end = write_decimal(text + d32_signbit(x), &decimal, general_notation(&decimal, 16, 1));
    return (size_t)(end - text);
}

void format_hex_pair(d32 x, char text[TEXT_WIDTH + 1])
{
    enum { PLACES = 72, FEWEST_PLACES = 13 }; /* the most fill whole limbs */
    const char *sign = d32_signbit(x) ? "-" : "";
    if (d32_iszero(x)) {
        snprintf(text, TEXT_WIDTH, "%s0x0.0p+0", sign);
        return;
    }
    struct natural units;
    fixed_from_pair(&units, x);
    int leading_bit = natural_bit_length(&units) - 1, count = PLACES;
    natural_shift_left(&units, 4 * PLACES - leading_bit);
    char places[PLACES];
    for (int i = 0; i < PLACES; i++)
        places[PLACES - 1 - i] = "0123456789abcdef"[units.limbs[i / 8] >> i % 8 * 4 & 15];
    while (count > FEWEST_PLACES && places[count - 1] == '0')
        count--;
    snprintf(text, TEXT_WIDTH, "%s0x1.%.*sp%+d", sign, count, places, leading_bit - FIXED_POINT);
}
