#ifndef MATMUL_MATMUL_H
#define MATMUL_MATMUL_H

#include "matrix.h"

/* A stack of products, in which a, b and c move on by their steps. False if there was no memory.
 * Only a large product asks for allowed_threads. Call it between begin_quiet and end_quiet. */
bool multiply_matrices(struct product product, const ptrdiff_t steps[3], ptrdiff_t count,
                       int (*allowed_threads)(void));

#endif
