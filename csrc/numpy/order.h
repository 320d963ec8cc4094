/* Ordering by exact value, with NaN last. NumPy passes these aligned, native, adjacent pairs. */
#ifndef NUMPY_LAYER_ORDER_H
#define NUMPY_LAYER_ORDER_H

#include "api.h"

int compare_elements(const void *x, const void *y, void *array);

int argmax_elements(void *pairs, npy_intp count, npy_intp *place, void *array);
int argmin_elements(void *pairs, npy_intp count, npy_intp *place, void *array);

int sort_elements(void *pairs, npy_intp count, void *array);
int sort_elements_stably(void *pairs, npy_intp count, void *array);
int argsort_elements(void *pairs, npy_intp *order, npy_intp count, void *array);
int argsort_elements_stably(void *pairs, npy_intp *order, npy_intp count, void *array);

/* Finds NumPy's sorts for uint64, which do the work. */
void prepare_sorting(void);

#endif
