/* A path is the set of inner loops for one instruction set. */
#ifndef PATHS_PATH_H
#define PATHS_PATH_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "../base/strided.h"
#include "signatures.h"

/* Runs over whole vectors of adjacent elements; each operand moves on by its step, in bytes. */
typedef void block_loop(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors);

/* Less than a vector of adjacent pairs. */
typedef void partial_loop(const char *x, const char *y, ptrdiff_t count, char *out);

/* A block for unusual operands, with the bits of the row's own. */
struct special_case {
    bool (*applies)(char *const *data); /* judges by the first vector */
    block_loop *block;
};

/* For a row of two pairs, in one lane. */
struct turn_loops {
    block_loop *running; /* each result is the first operand of the next */
    block_loop *indexed; /* x[place] = op(x[place], y), for x, places and y; steps[3] is len(x) */
};

/* These sizes fix the order of every sum and product, and so its bits. docs/order.md has both. */
#define ROW_LEVELS 5
#define ROW (1 << ROW_LEVELS) /* the logical lanes of a reduction */
#define FOLD_ROWS 16          /* the rows of a leaf */
#define LEAF (ROW * FOLD_ROWS)
#define ROW_BYTES (ROW * PAIR)

/* Combines FOLD_ROWS adjacent rows into one. */
typedef void fold_loop(const char *x, char *row);

/* Multiplies `rows` rows into a row of significands, and gives the exponents that it set aside. */
typedef void product_loop(const char *x, ptrdiff_t rows, char *significands, int *exponents);

/* The sum of each run in a leaf of `count` adjacent products, as a row. */
typedef void runs_loop(const char *x, const char *y, ptrdiff_t count, char *sums);

/* The extreme of at most a leaf of adjacent values; or their sum, without guards, if they are more
 * than a row. */
typedef void leaf_loop(const char *x, ptrdiff_t count, char *result);

/* The whole sum of at most a leaf of adjacent products, without guards. */
typedef void dot_loop(const char *x, const char *y, ptrdiff_t count, char *sum);

/* The same for 1 to FEW_TERMS products, one by one where they lie. For a path of one lane. */
#define FEW_TERMS 16
typedef void short_dot_loop(struct series x, struct series y, ptrdiff_t count, char *sum);

/* sums[i] = sums[2 i] joined with sums[2 i + 1], for i up to `joins` and on to a whole vector. */
typedef void join_loop(char *sums, ptrdiff_t joins);

/* Where one side of a tile has its factors, in bytes. */
struct factors {
    const char *first;
    ptrdiff_t next_term, next_run, next_vector;
};

/* Sums a leaf of `count` products for each element of a tile, which is a few vectors. Its scratch
 * starts at a cache line, and is not on the stack, of which NumPy may leave a product 5 KiB. */
#define TILE_VECTORS 4
#define TILE_BYTES (TILE_VECTORS * ROW_BYTES)
#define TILE_SCRATCH_BYTES ((ROW_LEVELS - 2) * TILE_BYTES)
typedef void tile_loop(const struct factors *x, const struct factors *y, ptrdiff_t count,
                       ptrdiff_t vectors, char *tile, void *scratch);

/* The exact quotients and remainders of adjacent pairs, with the quotients floored or truncated.
 * Each is NaN where float64 cannot give it. */
typedef void division_loop(const char *x, const char *y, ptrdiff_t count, bool floored,
                           double *quotients, double *remainders);

/* At most a block of adjacent pairs as float64, by the rule of decimal_loop.h. */
#define DECIMAL_BLOCK 64
typedef void decimal_loop(const float *words, ptrdiff_t count, double *results);

/* A stage of the FFT is named by its radix, or else it is one of these, for a real transform. */
enum { UNTANGLE = -1, TANGLE = -2, MOST_POINTS = 7 };

/* Some butterflies of one stage. Each row has adjacent pairs, one for each butterfly, and the last
 * index chooses between real and imaginary parts. */
struct butterflies {
    char *points[MOST_POINTS][2], *twiddles[MOST_POINTS - 1][2], *results[MOST_POINTS][2];
};
typedef void butterfly_loop(int kind, const struct butterflies *rows, ptrdiff_t vectors);

/* The loops of one instruction set. */
struct path {
    const char *name;
    int lanes;
    const struct path *one_lane; /* for work that has to go element by element */
    block_loop *blocks[OPERATION_COUNT];
    block_loop *tuned_blocks[OPERATION_COUNT]; /* for a few rows, if there are many lanes */
    const struct special_case *near_underflow; /* by row, where subnormals are slow; or NULL */
    struct special_case power_as_root;
    partial_loop *partial_vectors[OPERATION_COUNT]; /* for sums and extremes */
    fold_loop *folds[OPERATION_COUNT];
    leaf_loop *whole_leaves[OPERATION_COUNT];
    struct turn_loops in_turn[OPERATION_COUNT]; /* for a few rows, on the paths of one lane */
    dot_loop *dot_leaf;
    short_dot_loop *short_dot;
    division_loop *divide_in_float64;
    decimal_loop *to_decimal;
    butterfly_loop *run_butterflies;
    void (*finish_terms)(char *pairs, ptrdiff_t vectors, const float *scale);
    product_loop *multiply_rows;
    runs_loop *dot_runs;
    join_loop *join_neighbours;
    void (*separate_words)(char *pairs, ptrdiff_t vectors);
    bool (*has_nonfinite)(const char *pairs, ptrdiff_t vectors);
    tile_loop *tall_tile;    /* x has one pair for each vector; y has been through separate_words */
    tile_loop *flat_tile;    /* x has one pair for all vectors; y is a matrix where it lies */
    tile_loop *tile_of_dots; /* both have a pair for each lane */
};

extern const struct path *active_path;
extern bool has_slow_subnormals; /* set with it */

/* The paths that this CPU can run, fastest first, and then NULL. */
const struct path *const *available_paths(void);

/* Makes the named path active, or the fastest if name is NULL. False if the CPU lacks it. */
bool choose_path(const char *name);

#endif
