/* A path is the set of inner loops for one instruction set. */
#ifndef PATHS_PATH_H
#define PATHS_PATH_H

#include <stdbool.h>
#include <stddef.h>

#include "../base/strided.h"
#include "signatures.h"

/* Runs over whole vectors of adjacent elements; each operand moves on by its step, in bytes. */
typedef void block_loop(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors);

/* These sizes fix the order of every sum, and so its bits. */
#define ROW 32          /* the logical lanes of a reduction */
#define FOLD_ROWS 16    /* the rows that one fold combines */
#define RUN_STEPS 16    /* the terms that a matrix product adds before it renormalizes */
#define PANEL_STEPS 256 /* and before it adds them to the result */

/* Combines FOLD_ROWS adjacent rows of x, or of x times y, into one. */
typedef void fold_loop(const char *x, const char *y, char *row);

/* Sums the products of fewer rows, and of a last one that holds a row of x and then one of y. */
typedef void rows_loop(const char *x, const char *y, ptrdiff_t rows, const char *last, char *row);

/* Multiplies `rows` rows into a row of significands, and gives the exponents that it set aside. */
typedef void product_loop(const char *x, ptrdiff_t rows, char *significands, int *exponents);

/* Adds a times b to a tile of a matrix, one vector wide. */
#define MOST_TILE_ROWS 4
typedef void tile_loop(const char *a, const char *b, ptrdiff_t b_step, ptrdiff_t steps, char *tile);

/* The loops of one instruction set. */
struct path {
    const char *name;
    int lanes;
    const struct path *one_lane; /* for work that has to go element by element */
    block_loop *blocks[OPERATION_COUNT];
    fold_loop *folds[OPERATION_COUNT], *dot_fold;
    rows_loop *dot_rows;
    product_loop *multiply_rows;
    int tile_rows;
    tile_loop *tall_tile, *flat_tile; /* of tile_rows rows, and of one */
};

extern const struct path *active_path;

/* The paths that this CPU can run, fastest first, and then NULL. */
const struct path *const *available_paths(void);

/* Makes the named path active, or the fastest if name is NULL. False if the CPU lacks it. */
bool choose_path(const char *name);

#endif
