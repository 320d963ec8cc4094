/* Exact text, whatever the locale. Call these between begin_quiet and end_quiet. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include <stddef.h>

#include "../base/number.h"

/* Room for the longest shortest text: a sign, 85 digits, a point and an exponent. */
#define TEXT_WIDTH 96

/* Reads the longest prefix of [text, end) that Python's float() accepts, spaces aside, as the
 * nearest pair. Returns where it stopped, which is `text` if no number starts there. */
const char *parse_pair(const char *text, const char *end, d32 *value);

/* The same for Python's float.fromhex(). Requires: it accepts all of [text, end), and the number
 * is finite. */
d32 parse_hex_pair(const char *text, const char *end);

/* The value 0.d1 d2 d3... * 10^point, without trailing zeros. Zero has no digits. */
struct decimal {
    int count, point;
    char digits[216];
};

/* These take the magnitude of a finite canonical pair. The shortest digits are the fewest that
 * parse back to it and, of those, the nearest. */
void exact_digits(d32 x, struct decimal *decimal);
void shortest_digits(d32 x, struct decimal *decimal);

/* Keeps `count` digits, rounding ties to even. */
void round_digits(struct decimal *decimal, ptrdiff_t count);

struct notation {
    bool scientific;
    ptrdiff_t decimals; /* digits after the point */
    bool keep_point;    /* even if there are none */
};

/* Shows every digit: positional from 1e-4 up to `widest` whole digits, scientific outside. */
struct notation general_notation(const struct decimal *decimal, ptrdiff_t widest,
                                 int fewest_decimals);

/* Writes the digits, without a sign, and returns the terminator's place. */
char *write_decimal(char *text, const struct decimal *decimal, struct notation notation);

/* The shortest digits, laid out as Python's repr lays out a float. Returns the length. */
size_t format_pair(d32 x, char text[TEXT_WIDTH + 1]);

/* A finite canonical pair as float.hex() lays it out, with more than 13 places if it has them. */
void format_hex_pair(d32 x, char text[TEXT_WIDTH + 1]);

#endif
