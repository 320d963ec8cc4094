/* The inner loops of reductions and matrix products, compiled for each instruction set.
 *
 * Their results depend on ROW and on the block sizes in path.h, never on the width of a vector. */
#ifndef PATHS_FOLD_LOOPS_H
#define PATHS_FOLD_LOOPS_H

#include "../base/compiler.h"
#include "block_loops.h"
#include "path.h"

#define ROW_BYTES (ROW * 8)
#define VECTOR_BYTES (D32_LANES * 8)

/* A compiler would read out of order, which defeats the CPU's prefetching: 3 times slower. */
D32_FN d32 load_in_order(const char *from)
{
    d32 pairs = load_pairs(from);
    KEEP_ORDER();
    return pairs;
}

#define ELEMENT(i) load_in_order(x + lane + (i) * ROW_BYTES)
#define PRODUCT(i) d32_loose_mul(ELEMENT(i), load_in_order(y + lane + (i) * ROW_BYTES))

/* Combines term(0) to term(15) as a balanced tree, whose inner nodes have the given type. */
#define DEFINE_FOLD(name, term, type, start, combine, finish)                                  \
    static void name##_fold(const char *x, UNUSED const char *y, char *row)                    \
    {                                                                                          \
        for (int lane = 0; lane < ROW_BYTES; lane += VECTOR_BYTES) {                           \
            type quarters[4];                                                                  \
            UNROLL(4)                                                                          \
            for (int i = 0; i < 4; i++) {                                                      \
                d32 first = term(4 * i), second = term(4 * i + 1);                             \
                type half = start(first, second);                                              \
                d32 third = term(4 * i + 2), fourth = term(4 * i + 3);                         \
                quarters[i] = combine(half, start(third, fourth));                             \
            }                                                                                  \
            type whole =                                                                       \
                combine(combine(quarters[0], quarters[1]), combine(quarters[2], quarters[3])); \
            store_pairs(row + lane, finish(whole));                                            \
        }                                                                                      \
    }

/* The rows that reduce as a tree of their own kernel. */
#define FOLDS(X)                    \
    X(add_dd_fast, d32_add_dd_fast) \
    X(maximum, d32_maximum) X(minimum, d32_minimum) X(fmax, d32_fmax) X(fmin, d32_fmin)

#define FOLD_OF_ROW(name, kernel) DEFINE_FOLD(name, ELEMENT, d32, kernel, kernel, d32_positive)
FOLDS(FOLD_OF_ROW)
DEFINE_FOLD(add_dd, ELEMENT, d32_triple, d32_start_sum, d32_continue_sum, d32_finish_sum)
DEFINE_FOLD(dot, PRODUCT, d32, d32_add_dd_fast, d32_add_dd_fast, d32_positive)

static void dot_rows(const char *x, const char *y, ptrdiff_t rows, const char *last, char *row)
{
    for (int lane = 0; lane < ROW_BYTES; lane += VECTOR_BYTES) {
        d32 sum = d32_loose_mul(load_pairs(last + lane), load_pairs(last + ROW_BYTES + lane));
        for (ptrdiff_t i = 0, at = lane; i < rows; i++, at += ROW_BYTES)
            sum = d32_accumulate(sum, load_pairs(x + at), load_pairs(y + at));
        store_pairs(row + lane, d32_two_sum(sum.hi, sum.lo));
    }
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

/* As many rows of sums as the registers hold. */
#define TILE_ROWS (D32_LANES == 16 ? 2 : MOST_TILE_ROWS)

D32_FN d32 broadcast_pair(const char *from)
{
    const float *words = (const float *)from;
    return d32_pair(d32w_of(words[0]), d32w_of(words[1]));
}

/* totals += a b over one run, where a has `rows` adjacent pairs for each step and b has one vector.
 */
D32_FN void multiply_run(int rows, const char *a, const char *b, ptrdiff_t b_step, ptrdiff_t steps,
                         d32 *totals)
{
    d32 sums[MOST_TILE_ROWS];
    UNROLL(4)
    for (int i = 0; i < rows; i++)
        sums[i] = d32_of(0.0f);
    for (; steps > 0; steps--, a += 8 * rows, b += b_step) {
        d32 y = load_pairs(b);
        UNROLL(4)
        for (int i = 0; i < rows; i++) {
            sums[i] = d32_accumulate(sums[i], broadcast_pair(a + 8 * i), y);
            KEEP_ORDER(); /* one row at a time, or the compiler spills */
        }
    }
    UNROLL(4)
    for (int i = 0; i < rows; i++)
        totals[i] = d32_add_dd_fast(totals[i], sums[i]);
}

D32_FN void multiply_tile(int rows, const char *a, const char *b, ptrdiff_t b_step, ptrdiff_t steps,
                          char *tile)
{
    d32 totals[MOST_TILE_ROWS];
    for (int i = 0; i < rows; i++)
        totals[i] = d32_of(0.0f);
    for (ptrdiff_t k = 0; k < steps; k += RUN_STEPS) {
        __asm__ volatile("" : : "r"(totals) : "memory"); /* leaves the registers to the sums */
        multiply_run(rows, a + 8 * rows * k, b + k * b_step, b_step, least(RUN_STEPS, steps - k),
                     totals);
    }
    for (int i = 0; i < rows; i++, tile += VECTOR_BYTES)
        store_pairs(tile, d32_add_dd(load_pairs(tile), totals[i]));
}

static void multiply_tall_tile(const char *a, const char *b, ptrdiff_t b_step, ptrdiff_t steps,
                               char *tile)
{
    multiply_tile(TILE_ROWS, a, b, b_step, steps, tile);
}

static void multiply_flat_tile(const char *a, const char *b, ptrdiff_t b_step, ptrdiff_t steps,
                               char *tile)
{
    multiply_tile(1, a, b, b_step, steps, tile);
}

#endif
