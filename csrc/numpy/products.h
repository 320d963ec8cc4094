/* matmul and its kin, and the dot function behind np.dot, np.inner and np.convolve. */
#ifndef NUMPY_LAYER_PRODUCTS_H
#define NUMPY_LAYER_PRODUCTS_H

#include "api.h"

int register_products(void);

void dot_elements(void *x, npy_intp x_stride, void *y, npy_intp y_stride, void *out,
                  npy_intp length, void *array);

#endif
