/* The steps of a product have no guards, and turn one infinity into NaN. This mends that. */
#ifndef MATMUL_NONFINITE_H
#define MATMUL_NONFINITE_H

#include "matrix.h"

/* Replaces each element of c that is not finite, and signals the exceptions. */
void mend_nonfinite(struct product p);

#endif
