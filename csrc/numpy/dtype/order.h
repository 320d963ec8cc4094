/* Ordering by exact value, with NaN last. NumPy passes these aligned, native, adjacent pairs. */
#ifndef NUMPY_LAYER_DTYPE_ORDER_H
#define NUMPY_LAYER_DTYPE_ORDER_H

#include "../api.h"

int compare_elements(const void *x, const void *y, void *array);

int argmax_elements(void *pairs, npy_intp count, npy_intp *place, void *array);
int argmin_elements(void *pairs, npy_intp count, npy_intp *place, void *array);

/* Fills in the sorts. NumPy's own, for uint64, do the work. */
void add_sorts(PyArray_ArrFuncs *functions);

/* Adds the sorts again as methods, which can also descend. */
int register_sorts(void);

#endif
