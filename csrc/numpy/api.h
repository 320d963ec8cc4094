/* The one door to Python's and NumPy's C APIs. */
#ifndef NUMPY_LAYER_API_H
#define NUMPY_LAYER_API_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_2_3_API_VERSION
#define NPY_TARGET_VERSION NPY_2_3_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL double32_array_api
#define PY_UFUNC_UNIQUE_SYMBOL double32_ufunc_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#define NO_IMPORT_UFUNC
#endif
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>
#include <numpy/ufuncobject.h>

#include "../base/number.h"
#include "../elementwise/driver.h"

/* Our two types. Every part names them; dtype/ and scalar/ define them. */
extern PyArray_DTypeMeta Double32DType;
extern PyTypeObject Double32Scalar;

/* NumPy copies the words from directly after the head. */
typedef struct {
    PyObject_HEAD
    d32 words;
} Double32Object;

static inline bool is_scalar(PyObject *object)
{
    return PyObject_TypeCheck(object, &Double32Scalar);
}
static inline d32 scalar_words(PyObject *scalar) { return ((Double32Object *)scalar)->words; }

/* The parameters of a strided loop, for ufuncs and casts alike. */
#define LOOP_PARAMETERS                                                                   \
    UNUSED PyArrayMethod_Context *context, char *const *data, const npy_intp *dimensions, \
        const npy_intp *strides, UNUSED NpyAuxData *auxdata

/* Warns or raises for FE_ bits, as np.errstate says. */
static inline int report_exceptions(const char *where, int raised)
{
    int flags = (raised & FE_DIVBYZERO ? NPY_FPE_DIVIDEBYZERO : 0) |
                (raised & FE_OVERFLOW ? NPY_FPE_OVERFLOW : 0) |
                (raised & FE_UNDERFLOW ? NPY_FPE_UNDERFLOW : 0) |
                (raised & FE_INVALID ? NPY_FPE_INVALID : 0);
    return flags ? PyUFunc_GiveFloatingpointErrors(where, flags) : 0;
}

/* Raises MemoryError, with or without the GIL. */
static inline int no_memory_for(const char *work)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyErr_Format(PyExc_MemoryError, "no memory for the scratch space of a double32 %s", work);
    PyGILState_Release(state);
    return -1;
}

static inline PyObject *import_from(const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

/* A borrowed reference: builtin DTypes live for ever. */
static inline PyArray_DTypeMeta *builtin_dtype(int type_number)
{
    PyArray_Descr *descr = PyArray_DescrFromType(type_number);
    PyArray_DTypeMeta *dtype = NPY_DTYPE(descr);
    Py_DECREF(descr);
    return dtype;
}

#endif
