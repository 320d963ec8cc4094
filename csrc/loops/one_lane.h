/* How single pairs and bools lie in memory. */
#ifndef LOOPS_ONE_LANE_H
#define LOOPS_ONE_LANE_H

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

#endif
