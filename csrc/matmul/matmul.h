#ifndef MATMUL_MATMUL_H
#define MATMUL_MATMUL_H

#include <stdbool.h>
#include <stddef.h>

/* Element (i, j) is at first + i * down + j * across. */
struct matrix {
    char *first;
    ptrdiff_t down, across;
};

/* c = a b, where a is rows by inner and b is inner by columns. c overlaps neither. */
struct product {
    struct matrix a, b, c;
    ptrdiff_t rows, inner, columns;
};

/* A stack of products, in which a, b and c move on by their steps. False if there was no memory.
 * Call it between begin_quiet and end_quiet. */
bool multiply_matrices(struct product product, const ptrdiff_t steps[3], ptrdiff_t count);

#endif
