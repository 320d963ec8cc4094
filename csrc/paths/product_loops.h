/* The inner loops of dot and matrix products, compiled for each instruction set.
 *
 * Both kinds follow the one order of docs/order.md. A dot spreads the runs of one element over
 * the lanes of a vector; a tile gives each lane an element, and takes the runs in turn. */
#ifndef PATHS_PRODUCT_LOOPS_H
#define PATHS_PRODUCT_LOOPS_H

#include <stdalign.h>
#include <string.h>

#include "block_loops.h"

static void dot_runs(const char *x, const char *y, ptrdiff_t count, char *sums)
{
    const ptrdiff_t whole_bytes = count / ROW * ROW_BYTES, left_bytes = count % ROW * PAIR;
    alignas(64) char last[2][ROW_BYTES];
    if (left_bytes) {
        for (int lane = 0; lane < 2 * ROW_BYTES; lane += VECTOR_BYTES)
            store_pairs((char *)last + lane, d32_of(0.0f));
        memcpy(last[0], x + whole_bytes, (size_t)left_bytes);
        memcpy(last[1], y + whole_bytes, (size_t)left_bytes);
    }
    for (int lane = 0; lane < ROW_BYTES; lane += VECTOR_BYTES) {
        d32_run run = d32_start_run(load_in_order((whole_bytes ? x : last[0]) + lane),
                                    load_in_order((whole_bytes ? y : last[1]) + lane));
        for (ptrdiff_t at = ROW_BYTES + lane; at < whole_bytes; at += ROW_BYTES)
            run = d32_continue_run(run, load_in_order(x + at), load_in_order(y + at));
        if (whole_bytes && lane < left_bytes)
            run = d32_continue_run(run, load_pairs(last[0] + lane), load_pairs(last[1] + lane));
        store_pairs(sums + lane, d32_finish_run(run));
    }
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

/* Separating the words is a sixth of a step, so a panel that is read many times holds them apart.
 */
static void separate_words(char *pairs, ptrdiff_t vectors)
{
    for (; vectors > 0; vectors--, pairs += VECTOR_BYTES) {
        d32 words = load_pairs(pairs);
        memcpy(pairs, &words, sizeof words);
    }
}

enum storage { ONE_PAIR, PAIRS, DISTANT_PAIRS, SEPARATE_WORDS };

D32_FN d32 load_factor(enum storage storage, const char *from, ptrdiff_t next_run)
{
    d32 factor;
    if (storage == DISTANT_PAIRS)
        for (int line = 0; line < VECTOR_BYTES; line += 64)
            PREFETCH(from + next_run + line);
    if (storage == ONE_PAIR)
        factor = d32_pair(d32w_of(((const float *)from)[0]), d32w_of(((const float *)from)[1]));
    else if (storage == SEPARATE_WORDS)
        factor = *(const d32 *)from;
    else
        factor = load_pairs(from);
    return factor;
}

/* The sums wait in a stack that counts in binary: a run is joined as soon as its neighbour is
 * there. Each run goes through every vector of the tile while its factors are in the cache. */
D32_FN void multiply_tile(enum storage of_x, enum storage of_y, struct factors x, struct factors y,
                          ptrdiff_t count, ptrdiff_t vectors, char *tile)
{
    d32 waiting[TILE_VECTORS][ROW_LEVELS];
    for (ptrdiff_t run = 0, last = least(ROW, count) - 1; run <= last; run++) {
        for (ptrdiff_t i = 0; i < vectors; i++) {
            const char *xs = x.first + run * x.next_run + i * x.next_vector;
            const char *ys = y.first + run * y.next_run + i * y.next_vector;
            d32_run sums =
                d32_start_run(load_factor(of_x, xs, x.next_run), load_factor(of_y, ys, y.next_run));
            for (ptrdiff_t left = (count - 1 - run) / ROW; left > 0; left--)
                sums = d32_continue_run(sums, load_factor(of_x, xs += x.next_term, x.next_run),
                                        load_factor(of_y, ys += y.next_term, y.next_run));

            d32 sum = d32_finish_run(sums);
            int level = 0;
            for (; run >> level & 1 || (run == last && run >> level); level++)
                if (run >> level & 1)
                    sum = d32_join_runs(waiting[i][level], sum);
            if (run == last)
                store_pairs(tile + i * VECTOR_BYTES, d32_finish_leaf(sum));
            else
                waiting[i][level] = sum;
        }
    }
}

#define DEFINE_TILE(name, of_x, of_y)                                                   \
    static void name(const struct factors *x, const struct factors *y, ptrdiff_t count, \
                     ptrdiff_t vectors, char *tile)                                     \
    {                                                                                   \
        multiply_tile(of_x, of_y, *x, *y, count, vectors, tile);                        \
    }
DEFINE_TILE(tall_tile, ONE_PAIR, SEPARATE_WORDS)
DEFINE_TILE(flat_tile, ONE_PAIR, DISTANT_PAIRS)
DEFINE_TILE(tile_of_dots, PAIRS, PAIRS)

#endif
