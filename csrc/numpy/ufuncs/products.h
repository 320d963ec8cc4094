/* matmul and its kin. */
#ifndef NUMPY_LAYER_UFUNCS_PRODUCTS_H
#define NUMPY_LAYER_UFUNCS_PRODUCTS_H

#include "../api.h"

int register_products(void);

#endif
