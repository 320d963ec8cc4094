/* Access to array elements, which may be unaligned or byte-swapped. */
#ifndef NUMPY_LAYER_DTYPE_ELEMENTS_H
#define NUMPY_LAYER_DTYPE_ELEMENTS_H

#include "../api.h"

PyObject *get_element(PyArray_Descr *descr, char *element);
int set_element(PyArray_Descr *descr, PyObject *object, char *element);

/* NumPy's table of per-type functions. */
PyArray_ArrFuncs element_functions(void);

#endif
