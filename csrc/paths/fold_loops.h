/* The inner loops of sums, extremes and `prod`, compiled for each instruction set.
 *
 * Their results depend on ROW and FOLD_ROWS, never on the width of a vector. */
#ifndef PATHS_FOLD_LOOPS_H
#define PATHS_FOLD_LOOPS_H

#include "../base/compiler.h"
#include "block_loops.h"
#include "path.h"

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
#define FOLDS(X)                    \
    X(add_dd_fast, d32_add_dd_fast) \
    X(maximum, d32_maximum) X(minimum, d32_minimum) X(fmax, d32_fmax) X(fmin, d32_fmin)

#define FOLD_OF_ROW(name, kernel) DEFINE_FOLD(name, d32, kernel, kernel, d32_positive)
FOLDS(FOLD_OF_ROW)
DEFINE_FOLD(add_dd, d32_triple, d32_start_sum, d32_continue_sum, d32_finish_sum)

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
