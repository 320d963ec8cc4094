/* The number type in one lane, with its loads and stores. None needs alignment. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdint.h>
#include <string.h>

#include "compiler.h"
#include "exceptions.h"
#include <double32.h>

typedef float ANYWHERE stored_word;

D32_FN d32w load_words(const char *from) { return *(const stored_word *)from; }
D32_FN void store_words(char *to, d32w word) { *(stored_word *)to = word; }
D32_FN void store_bools(char *to, d32m truth) { *to = truth; }

/* Word by word, so that a loop that reads its own output finds it without a stall. */
D32_FN d32 load_pairs(const char *from) { return d32_pair(load_words(from), load_words(from + 4)); }

D32_FN void store_pairs(char *to, d32 x)
{
    store_words(to, x.hi);
    store_words(to + 4, x.lo);
}

/* A float64 as a float32, and what that leaves, times `scale`, as another. */
D32_FN d32 load_rounded_words(const char *from, double scale)
{
    double v;
    memcpy(&v, from, sizeof v);
    float hi = (float)v;
    return d32_pair(hi, (float)((v - hi) * scale));
}

/* A word with the sign of x - v, for a float64 v. x.hi - v is exact wherever the two are close
 * enough for x.lo to matter, and a sum rounds to zero only if it is zero. */
D32_FN d32w load_excess(d32 x, const char *from)
{
    double v;
    memcpy(&v, from, sizeof v);
    return (float)(((x.hi - v) + x.lo) * 0x1p1000);
}

D32_FN void store_doubles(char *to, d32 x)
{
    double v = d32_to_double(x);
    memcpy(to, &v, sizeof v);
}

#endif
