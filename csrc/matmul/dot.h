/* Dot products. Call these between begin_quiet and end_quiet. */
#ifndef MATMUL_DOT_H
#define MATMUL_DOT_H

#include "../reduce/tree.h"

/* `count` dot products of the given length, each a step on from the last. */
struct dots {
    struct series x, y;
    char *out;
    ptrdiff_t x_step, y_step, out_step, length, count;
};

void dot_products(struct dots dots);

/* One dot product with every step guarded, for when the bare kernels gave no finite result. */
d32 guarded_dot(struct series x, struct series y, ptrdiff_t length);

#endif
