/* Strided matrices of pairs, and products of them. */
#ifndef MATMUL_MATRIX_H
#define MATMUL_MATRIX_H

#include "../paths/path.h"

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

static inline char *element(struct matrix m, ptrdiff_t i, ptrdiff_t j)
{
    return m.first + i * m.down + j * m.across;
}

static inline struct matrix corner(struct matrix m, ptrdiff_t i, ptrdiff_t j)
{
    return (struct matrix){element(m, i, j), m.down, m.across};
}

static inline struct matrix transposed(struct matrix m)
{
    return (struct matrix){m.first, m.across, m.down};
}

static inline struct product transposed_product(struct product p)
{
    return (struct product){transposed(p.b), transposed(p.a), transposed(p.c),
                            p.columns,       p.inner,         p.rows};
}

/* The rows that pack makes of `count` terms. */
static inline ptrdiff_t packed_rows(ptrdiff_t count)
{
    return least(ROW, count) * parts(count, ROW);
}

/* Copies a leaf of m, which has a row for each term, to rows of `width` adjacent pairs: run by
 * run, and padded with zeros. */
void pack(char *to, struct matrix m, ptrdiff_t count, ptrdiff_t columns, ptrdiff_t width);

/* Where a tile finds what pack made. */
static inline struct factors packed_factors(const char *first, ptrdiff_t count, ptrdiff_t width)
{
    return (struct factors){first, width * PAIR, parts(count, ROW) * width * PAIR, 0};
}

#endif
