/* The inner loops of sums, extremes and `prod`, compiled for each instruction set.
 *
 * Their results depend on ROW and FOLD_ROWS, never on the width of a vector. */
#ifndef PATHS_FOLD_LOOPS_H
#define PATHS_FOLD_LOOPS_H

#include "../base/compiler.h"
#include "block_loops.h"
#include "extreme_loops.h"
#include "path.h"
#include "rows.h"

#define TERM(i) load_in_order(x + lane + (i) * ROW_BYTES)

/* Combines 16 rows as a balanced tree, whose inner nodes have the given type. */
#define DEFINE_FOLD(name, type, start, combine, finish)                                        \
    static void name##_fold(const char *x, char *row)                                          \
    {                                                                                          \
        for (int lane = 0; lane < ROW_BYTES; lane += VECTOR_BYTES) {                           \
            type quarters[4];                                                                  \
            UNROLL(4)                                                                          \
            for (int i = 0; i < 4; i++) {                                                      \
                d32 first = TERM(4 * i), second = TERM(4 * i + 1);                             \
                type half = start(first, second);                                              \
                d32 third = TERM(4 * i + 2), fourth = TERM(4 * i + 3);                         \
                quarters[i] = combine(half, start(third, fourth));                             \
            }                                                                                  \
            type whole =                                                                       \
                combine(combine(quarters[0], quarters[1]), combine(quarters[2], quarters[3])); \
            store_pairs(row + lane, finish(whole));                                            \
        }                                                                                      \
    }

/* The rows that reduce as a tree of their own kernel. */
#define FOLDS(X) X(add_dd_fast, d32_add_dd_fast) EXTREMES(X)

#define FOLD_OF_ROW(name, kernel) DEFINE_FOLD(name, d32, kernel, kernel, d32_positive)
FOLDS(FOLD_OF_ROW)
DEFINE_FOLD(add_dd, d32_triple, d32_start_sum, d32_continue_sum, d32_finish_sum)

/* Four rows of the fold of a sum, from element `start` on. Rows that are all padding change
 * nothing, so they are left out. */
D32_FN d32_triple sum_four_rows(const char *x, ptrdiff_t start, ptrdiff_t count)
{
    if (start + 3 * ROW + D32_LANES <= count) {
        const char *at = x + start * PAIR;
        return d32_continue_sum(
            d32_start_sum(load_pairs(at), load_pairs(at + ROW_BYTES)),
            d32_start_sum(load_pairs(at + 2 * ROW_BYTES), load_pairs(at + 3 * ROW_BYTES)));
    }
    d32_triple half =
        d32_start_sum(load_padded(x, start, count), load_padded(x, start + ROW, count));
    if (start + 2 * ROW >= count)
        return half;
    return d32_continue_sum(half, d32_start_sum(load_padded(x, start + 2 * ROW, count),
                                                load_padded(x, start + 3 * ROW, count)));
}

D32_FN d32 vector_of_leaf(const char *x, ptrdiff_t lane, ptrdiff_t count)
{
    if (count <= 2 * ROW)
        return d32_add_dd(load_padded(x, lane, count), load_padded(x, lane + ROW, count));
    d32_triple whole = d32t_of(d32_of(0.0f));
    for (ptrdiff_t start = lane; start < count; start += 8 * ROW) {
        d32_triple half = sum_four_rows(x, start, count);
        if (start + 4 * ROW < count)
            half = d32_continue_sum(half, sum_four_rows(x, start + 4 * ROW, count));
        whole = start == lane ? half : d32_continue_sum(whole, half);
    }
    return d32_finish_sum(whole);
}

static void sum_leaf(const char *x, ptrdiff_t count, char *sum)
{
    d32 row[ROW_VECTORS];
    for (int i = 0; i < ROW_VECTORS; i++)
        row[i] = vector_of_leaf(x, i * D32_LANES, count);
    UNROLL(5)
    for (int distance = ROW / 2; distance > 0; distance /= 2)
        for (int i = 0; i < parts(distance, D32_LANES); i++)
            row[i] = d32_add_dd(row[i], partners(row, i, distance));
    store_first_pair(sum, row[0]);
}

/* x over a power of two that brings it next to 1; the power's exponent joins *exponent. */
D32_FN d32 take_exponent(d32 x, d32i *exponent)
{
    d32i own = d32w_normal_exponent(d32w_abs(x.hi));
    *exponent = d32i_add(*exponent, own);
    return d32_times_pow2(x, d32w_pow2(d32i_neg(own)));
}

static void multiply_rows(const char *x, ptrdiff_t rows, char *significands, int *exponents)
{
    for (int lane = 0; lane < ROW; lane += D32_LANES) {
        d32 product = load_pairs(significands + 8 * lane);
        d32i exponent = d32i_of(0);
        for (ptrdiff_t i = 0; i < rows; i++) {
            d32 factor = take_exponent(load_pairs(x + 8 * lane + i * ROW_BYTES), &exponent);
            product = take_exponent(d32_mul(product, factor), &exponent);
        }
        store_pairs(significands + 8 * lane, product);
        store_ints((char *)(exponents + lane), exponent);
    }
}

#endif
