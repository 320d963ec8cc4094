/* Access to array elements, which may be unaligned or byte-swapped. */
#ifndef NUMPY_LAYER_ELEMENTS_H
#define NUMPY_LAYER_ELEMENTS_H

#include "api.h"

PyObject *get_element(PyArray_Descr *descr, char *element);
int set_element(PyArray_Descr *descr, PyObject *object, char *element);

/* Swaps the bytes of each word in place, as for complex64, if asked. */
void copy_elements(char *to, npy_intp to_stride, const char *from, npy_intp from_stride,
                   npy_intp count, bool swap);

/* NumPy's table of per-type functions. */
extern PyArray_ArrFuncs element_functions;

#endif
