#ifndef NUMPY_LAYER_UFUNCS_DECIMAL_H
#define NUMPY_LAYER_UFUNCS_DECIMAL_H

#include "../api.h"

int register_to_decimal(PyObject *module);

#endif
