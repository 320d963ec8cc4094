/* Casts to and from ml_dtypes.bfloat16. */
#ifndef NUMPY_LAYER_CASTS_BFLOAT16_H
#define NUMPY_LAYER_CASTS_BFLOAT16_H

#include "../api.h"

/* Its DType, or NULL if that package is not installed or does not work. */
extern PyArray_DTypeMeta *bfloat16_dtype;

/* Imports ml_dtypes if it can: NumPy accepts no cast between two types after their first meeting.
 * Call it once double32 has its type number. Some of SciPy indexes short tables with that number,
 * and survives the first that NumPy gives out, but not the one after those of ml_dtypes. */
int add_bfloat16_casts(void);

#endif
