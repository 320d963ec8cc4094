/* The steps of a product have no guards, and turn one infinity into NaN. This repairs that. */
#ifndef MATMUL_NONFINITE_H
#define MATMUL_NONFINITE_H

#include "matrix.h"

/* Replaces each element of c that is not finite, and signals the exceptions. */
void recompute_nonfinite(struct product p);

#endif
