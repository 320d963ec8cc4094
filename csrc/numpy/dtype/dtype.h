#ifndef NUMPY_LAYER_DTYPE_DTYPE_H
#define NUMPY_LAYER_DTYPE_DTYPE_H

#include "../api.h"

int register_dtype(void);

/* restore_dtype(byteorder, metadata). Stored pickles name it, so it must stay. */
PyObject *restore_dtype(PyObject *module, PyObject *arguments);

#endif
