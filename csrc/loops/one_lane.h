/* Loads and stores for one lane. None needs alignment. */
#ifndef LOOPS_ONE_LANE_H
#define LOOPS_ONE_LANE_H

#include <stdint.h>
#include <string.h>

#include "exceptions.h"
#include <double32.h>

D32_FN d32 load_pairs(const char *from)
{
    d32 x;
    memcpy(&x, from, sizeof x);
    return x;
}

D32_FN void store_pairs(char *to, d32 x)
{
    /* Word by word, so that a loop that reads its own output finds it without a stall. */
    memcpy(to, &x.hi, sizeof x.hi);
    memcpy(to + sizeof x.hi, &x.lo, sizeof x.lo);
}

D32_FN void store_bools(char *to, d32m truth) { *to = truth; }

D32_FN d32w load_words(const char *from)
{
    d32w word;
    memcpy(&word, from, sizeof word);
    return word;
}

D32_FN void store_words(char *to, d32w word) { memcpy(to, &word, sizeof word); }

/* A float64 as a float32, and what that leaves, times `scale`, as another. */
D32_FN d32 load_rounded_words(const char *from, double scale)
{
    double v;
    memcpy(&v, from, sizeof v);
    float hi = (float)v;
    return d32_pair(hi, (float)((v - hi) * scale));
}

D32_FN void store_doubles(char *to, d32 x)
{
    double v = d32_to_double(x);
    memcpy(to, &v, sizeof v);
}

#endif
