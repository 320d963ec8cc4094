/* The inner loops of dot and matrix products, compiled for each instruction set.
 *
 * Both kinds follow the one order of docs/order.md. A dot spreads the runs of one element over
 * the lanes of a vector; a tile gives each lane an element, and takes the runs in turn. */
#ifndef PATHS_PRODUCT_LOOPS_H
#define PATHS_PRODUCT_LOOPS_H

#include <stdalign.h>
#include <string.h>

#include "block_loops.h"
#include "rows.h"

/* The runs of a leaf, from the given lane on. */
D32_FN d32 vector_of_runs(const char *x, const char *y, ptrdiff_t lane, ptrdiff_t count)
{
    if (lane + D32_LANES > count)
        return d32_finish_run(
            d32_start_run(load_padded(x, lane, count), load_padded(y, lane, count)));
    d32_run run = d32_start_run(load_in_order(x + lane * PAIR), load_in_order(y + lane * PAIR));
    ptrdiff_t i = lane + ROW;
    for (; i + D32_LANES <= count; i += ROW)
        run = d32_continue_run(run, load_in_order(x + i * PAIR), load_in_order(y + i * PAIR));
    if (i < count)
        run = d32_continue_run(run, load_padded(x, i, count), load_padded(y, i, count));
    return d32_finish_run(run);
}

static void dot_runs(const char *x, const char *y, ptrdiff_t count, char *sums)
{
    for (int lane = 0; lane < ROW; lane += D32_LANES)
        store_pairs(sums + lane * PAIR, vector_of_runs(x, y, lane, count));
}

static void dot_leaf(const char *x, const char *y, ptrdiff_t count, char *sum)
{
    d32 row[ROW_VECTORS];
    for (int i = 0; i < ROW_VECTORS; i++)
        row[i] = vector_of_runs(x, y, i * D32_LANES, count);
    UNROLL(5)
    for (int distance = 1; distance < ROW; distance *= 2)
        if (distance < count)
            for (int i = 0; i < ROW_VECTORS; i += (int)parts(2 * distance, D32_LANES))
                row[i] = d32_join_runs(row[i], partners(row, i, distance));
    store_first_pair(sum, d32_finish_leaf(row[0]));
}

static void join_neighbours(char *sums, ptrdiff_t joins)
{
    for (ptrdiff_t at = 0; at < joins * PAIR; at += VECTOR_BYTES) {
        alignas(64) char evens[VECTOR_BYTES], odds[VECTOR_BYTES];
        for (int i = 0; i < VECTOR_BYTES; i += PAIR) {
            memcpy(evens + i, sums + 2 * (at + i), PAIR);
            memcpy(odds + i, sums + 2 * (at + i) + PAIR, PAIR);
        }
        store_pairs(sums + at, d32_join_runs(load_pairs(evens), load_pairs(odds)));
    }
}

/* Separating the words is a sixth of a step, so a panel, being read often, holds them apart. */
static void separate_words(char *pairs, ptrdiff_t vectors)
{
    for (; vectors > 0; vectors--, pairs += VECTOR_BYTES) {
        d32 words = load_pairs(pairs);
        memcpy(pairs, &words, sizeof words);
    }
}

static bool has_nonfinite(const char *pairs, ptrdiff_t vectors)
{
    d32m found = d32_isnonfinite(load_pairs(pairs));
    while (--vectors > 0)
        found = d32m_or(found, d32_isnonfinite(load_pairs(pairs += VECTOR_BYTES)));
    return d32m_any(found);
}

enum storage { ONE_PAIR, PAIRS, DISTANT_PAIRS, SEPARATE_WORDS };

/* One side of a tile. The storage is a constant in each loop, which the compiler folds in. */
struct side {
    enum storage storage;
    struct factors at;
};

D32_FN d32 load_factor(struct side side, ptrdiff_t run, ptrdiff_t term)
{
    const char *from = side.at.first + run * side.at.next_run + term * side.at.next_term;
    if (side.storage == ONE_PAIR)
        return d32_pair(d32w_of(((const float *)from)[0]), d32w_of(((const float *)from)[1]));
    if (side.storage == SEPARATE_WORDS)
        return *(const d32 *)from;
    for (int line = 0; side.storage == DISTANT_PAIRS && line < VECTOR_BYTES; line += 64)
        PREFETCH(from + 4 * side.at.next_run + line);
    return load_pairs(from);
}

D32_FN d32 one_run(struct side x, struct side y, ptrdiff_t run, ptrdiff_t count)
{
    d32_run sums = d32_start_run(load_factor(x, run, 0), load_factor(y, run, 0));
    const ptrdiff_t terms = count > ROW ? (ptrdiff_t)((size_t)(count - run + ROW - 1) / ROW) : 1;
    UNROLL(3)
    for (ptrdiff_t term = 1; term < terms; term++)
        sums = d32_continue_run(sums, load_factor(x, run, term), load_factor(y, run, term));
    return d32_finish_run(sums);
}

D32_FN d32 two_runs(struct side x, struct side y, ptrdiff_t run, ptrdiff_t count)
{
    d32 sum = one_run(x, y, run, count);
    return run + 1 < count ? d32_join_runs(sum, one_run(x, y, run + 1, count)) : sum;
}

D32_FN d32 four_runs(struct side x, struct side y, ptrdiff_t run, ptrdiff_t count)
{
    d32 sum = two_runs(x, y, run, count);
    return run + 2 < count ? d32_join_runs(sum, two_runs(x, y, run + 2, count)) : sum;
}

D32_FN d32 eight_runs(struct side x, struct side y, ptrdiff_t run, ptrdiff_t count)
{
    d32 sum = four_runs(x, y, run, count);
    return run + 4 < count ? d32_join_runs(sum, four_runs(x, y, run + 4, count)) : sum;
}

static void short_dot(struct series xs, struct series ys, ptrdiff_t length, char *out)
{
    const struct side x = {PAIRS, {.first = xs.first, .next_run = xs.stride}},
                      y = {PAIRS, {.first = ys.first, .next_run = ys.stride}};
    const ptrdiff_t count = least(FEW_TERMS, length);
    d32 sum = eight_runs(x, y, 0, count);
    if (count > 8)
        sum = d32_join_runs(sum, eight_runs(x, y, 8, count));
    store_pairs(out, d32_finish_leaf(sum));
}

D32_FN struct side for_vector(struct side side, ptrdiff_t vector)
{
    side.at.first += vector * side.at.next_vector;
    return side;
}

/* Four runs go through every vector of the tile while their factors are in the cache. Their sums
 * wait in a stack that counts in binary: each is joined as soon as its neighbour is there. */
D32_FN void multiply_tile(struct side x, struct side y, ptrdiff_t count, ptrdiff_t vectors,
                          char *tile, d32 (*restrict waiting)[TILE_VECTORS])
{
    for (ptrdiff_t four = 0, last = (least(ROW, count) - 1) / 4; four <= last; four++) {
        for (ptrdiff_t i = 0; i < vectors; i++) {
            d32 sum = four_runs(for_vector(x, i), for_vector(y, i), 4 * four, count);
            int level = 0;
            for (ptrdiff_t before = four; before & 1 || (before && four == last);
                 before >>= 1, level++)
                if (before & 1)
                    sum = d32_join_runs(waiting[level][i], sum);
            if (four == last)
                store_pairs(tile + i * VECTOR_BYTES, d32_finish_leaf(sum));
            else
                waiting[level][i] = sum;
        }
    }
}

/* The first call is compiled for runs of one term, which need no loop. */
#define DEFINE_TILE(name, of_x, of_y)                                                   \
    static void name(const struct factors *x, const struct factors *y, ptrdiff_t count, \
                     ptrdiff_t vectors, char *tile, void *scratch)                      \
    {                                                                                   \
        const struct side left = {of_x, *x}, right = {of_y, *y};                        \
        if (count <= ROW)                                                               \
            multiply_tile(left, right, count, vectors, tile, scratch);                  \
        else                                                                            \
            multiply_tile(left, right, count, vectors, tile, scratch);                  \
    }
DEFINE_TILE(tall_tile, ONE_PAIR, SEPARATE_WORDS)
DEFINE_TILE(flat_tile, ONE_PAIR, DISTANT_PAIRS)
DEFINE_TILE(tile_of_dots, PAIRS, PAIRS)

#endif
