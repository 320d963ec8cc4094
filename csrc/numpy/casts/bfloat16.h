/* Casts to and from ml_dtypes.bfloat16. */
#ifndef NUMPY_LAYER_CASTS_BFLOAT16_H
#define NUMPY_LAYER_CASTS_BFLOAT16_H

#include "../api.h"

/* Its DType, or NULL until that package is imported. */
extern PyArray_DTypeMeta *bfloat16_dtype;

/* Call it as soon as both types exist: NumPy accepts no cast between two types after their first
 * meeting. */
PyObject *add_bfloat16_casts(PyObject *module, PyObject *type);

#endif
