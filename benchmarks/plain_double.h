/* The same operations in plain double, as the compiler vectorizes them for this CPU. */
#ifndef BENCHMARKS_PLAIN_DOUBLE_H
#define BENCHMARKS_PLAIN_DOUBLE_H

#include "../csrc/paths/path.h"

typedef void plain_loop(const double *restrict x, const double *restrict y, double *restrict out,
                        int count);

/* NULL where double has no such operation. */
extern plain_loop *const plain_loops[OPERATION_COUNT];

#endif
