#ifndef NUMPY_LAYER_UFUNCS_WIDE_COMPARE_H
#define NUMPY_LAYER_UFUNCS_WIDE_COMPARE_H

#include "../api.h"

/* Adds exact comparisons with float64 and longdouble. Promotion would round the pair first. */
int register_wide_comparisons(void);

#endif
