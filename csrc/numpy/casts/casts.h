#ifndef NUMPY_LAYER_CASTS_CASTS_H
#define NUMPY_LAYER_CASTS_CASTS_H

#include "../api.h"

/* The DType of ml_dtypes.bfloat16, or NULL if that package is not installed. */
extern PyArray_DTypeMeta *bfloat16_dtype;

/* Imports ml_dtypes if it can: NumPy accepts no cast between two types after their first meeting.
 */
int find_bfloat16(void);

/* Every cast to and from double32, and then NULL. Call it once. */
PyArrayMethod_Spec **cast_specs(void);

#endif
