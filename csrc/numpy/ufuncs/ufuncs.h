#ifndef NUMPY_LAYER_UFUNCS_UFUNCS_H
#define NUMPY_LAYER_UFUNCS_UFUNCS_H

#include "../api.h"

/* Adds the table's loops to NumPy's ufuncs, and makes our own as attributes of the module. Its
 * attribute `operations` lists them all. */
int register_ufuncs(PyObject *module);

/* A function of the module: gives another library's ufunc the loop of the row with a given name. */
PyObject *add_row_to_ufunc(PyObject *module, PyObject *arguments);

/* The loop of a row, for one that is made of several. */
int run_row(enum operation op, char *const *data, const npy_intp *strides, npy_intp count);

/* NumPy's ufunc of that name, as a new reference. */
PyObject *numpy_ufunc(const char *name);

/* Adds a loop of this shape to NumPy's ufunc, and the promoters that lead to it. */
int extend_numpy_ufunc(const char *name, const struct signature *signature,
                       PyArrayMethod_StridedLoop *loop);

/* Adds only a loop. */
int register_loop(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyArrayMethod_StridedLoop *loop);

/* The same, with these slots and no others. */
int register_method(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyType_Slot *slots);

#endif
