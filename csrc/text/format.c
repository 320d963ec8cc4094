/* Lays decimal digits out as text. */
#include <stdlib.h>
#include <string.h>

#include "text.h"

static char digit_at(const struct decimal *decimal, long i)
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
    for (long i = 0; i < notation.decimals; i++)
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

struct notation general_notation(const struct decimal *decimal, long widest, int fewest_decimals)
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
