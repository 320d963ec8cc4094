#include "same_value.h"

enum { BATCH = 64 };

/* Room for an element of any number type, aligned. */
typedef npy_clongdouble any_number;

static int changed(PyArray_Descr *const *descriptors)
{
    PyGILState_STATE state = PyGILState_Ensure();
    PyErr_Format(PyExc_ValueError, "could not cast 'same_value' %S to %S", descriptors[0],
                 descriptors[1]);
    PyGILState_Release(state);
    return -1;
}

int check_same_values(PyArrayMethod_StridedLoop *cast_back, PyArrayMethod_Context *context,
                      char *const *data, npy_intp count, const npy_intp *strides)
{
    PyArray_Descr *source = context->descriptors[0];
    /* The order of a sort, in which NaNs are equal. */
    PyArray_CompareFunc *compare = PyDataType_GetArrFuncs(source)->compare;
    int flags = begin_quiet(), wide_flags = begin_long_double(); /* comparing NaNs can raise one */
    bool same = true;
    for (npy_intp start = 0; start < count && same; start += BATCH) {
        any_number before, after[BATCH];
        npy_intp size = Py_MIN(BATCH, count - start);
        cast_back(context, (char *[]){data[1] + start * strides[1], (char *)after}, &size,
                  (npy_intp[]){strides[1], sizeof *after}, NULL);
        for (npy_intp i = 0; i < size && same; i++) {
            memcpy(&before, data[0] + (start + i) * strides[0], (size_t)source->elsize);
            same = compare(&before, &after[i], NULL) == 0;
        }
    }
    end_long_double(wide_flags);
    end_quiet(flags);
    return same ? 0 : changed(context->descriptors);
}
