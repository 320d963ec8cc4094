/* Which type a mixed operation runs in. */
#ifndef NUMPY_LAYER_UFUNCS_PROMOTION_H
#define NUMPY_LAYER_UFUNCS_PROMOTION_H

#include "../api.h"

/* The DType that a letter of a shape stands for. */
PyArray_DTypeMeta *dtype_of_letter(char letter);

/* Sends mixed calls of a ufunc with this shape to the right loop. A ufunc of our own has only the
 * one, so there every operand is cast to it. */
int add_promoters(PyObject *ufunc, const struct signature *signature);

#endif
