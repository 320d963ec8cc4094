/* A row of a sum or product, held in registers whatever the width of a vector. */
#ifndef PATHS_ROWS_H
#define PATHS_ROWS_H

#include "block_loops.h"

#define ROW_VECTORS (ROW / D32_LANES)

#if D32_LANES == 1
#define load_first_pairs(from, count) ((count) ? load_pairs(from) : d32_of(0.0f))
#define store_first_pair store_pairs
#define exchange_lanes(words, distance) (words) /* no distance is so short */
#endif

/* The vector at element `start` of `count` adjacent pairs, which zeros follow. */
D32_FN d32 load_padded(const char *pairs, ptrdiff_t start, ptrdiff_t count)
{
    return load_first_pairs(pairs + start * PAIR,
                            start < count ? least(D32_LANES, count - start) : 0);
}

/* Brings element i + distance to the lane of element i, for the elements i of row[vector] that
 * lack the bit `distance`. */
D32_FN d32 partners(const d32 row[ROW_VECTORS], int vector, int distance)
{
    if (distance >= D32_LANES)
        return row[vector + distance / D32_LANES];
    return d32_pair(exchange_lanes(row[vector].hi, distance),
                    exchange_lanes(row[vector].lo, distance));
}

#endif
