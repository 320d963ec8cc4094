/* Dot products. Call these between begin_quiet and end_quiet. */
#ifndef MATMUL_DOT_H
#define MATMUL_DOT_H

#include "../base/number.h"
#include "../base/strided.h"

void dot_product(struct series x, struct series y, ptrdiff_t length, char *out);

/* `count` dot products of the given length, each a step on from the last. */
struct dots {
    struct series x, y;
    char *out;
    ptrdiff_t x_step, y_step, out_step, length, count;
};

void dot_products(const struct dots *dots);

/* The same order on factors that are scaled down, for finite ones on which a step overflowed. */
d32 dot_without_overflow(struct series x, struct series y, ptrdiff_t length);

#endif
