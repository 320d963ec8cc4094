/* The maximum or minimum of at most a leaf of adjacent values, with no branch on any of them.
 * The order is that of reduce/tree.c, and decides only which zero or which NaN comes out. */
#ifndef PATHS_EXTREME_LOOPS_H
#define PATHS_EXTREME_LOOPS_H

#include "block_loops.h"
#include "rows.h"

#define EXTREMES(X) \
    X(maximum, d32_maximum) X(minimum, d32_minimum) X(fmax, d32_fmax) X(fmin, d32_fmin)

typedef d32 extreme_kernel(d32 x, d32 y);

/* The lanes of a vector that hold its first `count` elements. */
D32_FN d32m first_lanes(ptrdiff_t count)
{
    int32_t places[D32_LANES];
    for (int i = 0; i < D32_LANES; i++)
        places[i] = i;
    return d32i_lt(d32w_bits(load_words((const char *)places)), d32i_of((int)count));
}

D32_FN d32 first_in_every_lane(const char *x)
{
    int32_t bits[2];
    memcpy(bits, x, sizeof bits);
    return d32_pair(d32w_from_bits(d32i_of(bits[0])), d32w_from_bits(d32i_of(bits[1])));
}

/* The vector at element `start` of a leaf that is filled up with its first value. */
D32_FN d32 load_filled(const char *x, ptrdiff_t start, ptrdiff_t count)
{
    if (start + D32_LANES <= count)
        return load_pairs(x + start * PAIR);
    return d32_select(first_lanes(count - start), load_padded(x, start, count),
                      first_in_every_lane(x));
}

/* Either the first or the last of equals wins, however they are grouped. So the rows of a fold can
 * be taken in turn, and one row of filling stands for all. */
D32_FN d32 fold_in_turn(extreme_kernel *kernel, const char *x, ptrdiff_t lane, ptrdiff_t count)
{
    d32 best = load_pairs(x + lane * PAIR);
    for (ptrdiff_t start = lane + ROW; start < least(LEAF, count + ROW); start += ROW)
        best = kernel(best, load_filled(x, start, count));
    return best;
}

/* One step by halves: the first `pairs` elements of x meet those of y. */
D32_FN d32 meet(extreme_kernel *kernel, d32 x, d32 y, ptrdiff_t pairs)
{
    return d32_select(first_lanes(pairs), kernel(x, y), x);
}

D32_FN void extreme_of_leaf(extreme_kernel *kernel, const char *x, ptrdiff_t count, char *result)
{
    d32 row[ROW_VECTORS];
    for (int i = 0, lane = 0; i < ROW_VECTORS; i++, lane += D32_LANES) {
        if (count > 2 * ROW)
            row[i] = fold_in_turn(kernel, x, lane, count);
        else if (count > ROW)
            row[i] = meet(kernel, load_pairs(x + lane * PAIR), load_padded(x, lane + ROW, count),
                          count - ROW - lane);
        else
            row[i] = load_padded(x, lane, count);
    }
    UNROLL(5)
    for (int distance = ROW / 2; distance > 0; distance /= 2)
        for (int i = 0; i < parts(distance, D32_LANES) && count > distance; i++)
            row[i] =
                meet(kernel, row[i], partners(row, i, distance), count - distance - i * D32_LANES);
    store_first_pair(result, row[0]);
}

#define DEFINE_EXTREME(name, kernel)                                      \
    static void name##_leaf(const char *x, ptrdiff_t count, char *result) \
    {                                                                     \
        extreme_of_leaf(kernel, x, count, result);                        \
    }
EXTREMES(DEFINE_EXTREME)

#endif
