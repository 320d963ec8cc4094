#include "../api.h" /* Python.h must come before the C library's headers */

#include "minmax.h"

#include "../internals.h"
#include "promotion.h"
#include "ufuncs.h"

static const enum operation extremes[] = {OP_minimum, OP_maximum};

static int elementwise_loop(LOOP_PARAMETERS)
{
    static const npy_intp unit[] = {sizeof(d32), sizeof(d32), sizeof(d32)};
    for (npy_intp i = 0; i < dimensions[0]; i++) {
        d32 x, y; /* copies, since the first result may overwrite either */
        memcpy(&x, data[0] + i * strides[0], sizeof x);
        memcpy(&y, data[1] + i * strides[1], sizeof y);
        for (int k = 0; k < 2; k++) {
            char *operands[] = {(char *)&x, (char *)&y, data[2 + k] + i * strides[2 + k]};
            if (run_row(extremes[k], operands, unit, 1) < 0)
                return -1;
        }
    }
    return 0;
}

/* The operands are the two extremes so far, the terms, and the two new extremes. */
static int reduction_loop(LOOP_PARAMETERS)
{
    for (int k = 0; k < 2; k++) {
        char *operands[] = {data[k], data[2], data[3 + k]};
        npy_intp steps[] = {strides[k], strides[2], strides[3 + k]};
        if (run_row(extremes[k], operands, steps, dimensions[0]) < 0)
            return -1;
    }
    return 0;
}

static int get_reduction_loop(UNUSED PyArrayMethod_Context *context, UNUSED int aligned,
                              UNUSED int move_references, UNUSED const npy_intp *strides,
                              PyArrayMethod_StridedLoop **loop, NpyAuxData **auxdata,
                              NPY_ARRAYMETHOD_FLAGS *flags)
{
    *loop = reduction_loop;
    *auxdata = NULL;
    *flags = 0;
    return 0;
}

int register_minmax(void)
{
    if (PyArray_RUNTIME_VERSION < NUMPY_2_6)
        return 0;
    static const struct signature signature = {"minimummaximum", "PPPP", 2, 4, IN_NUMPY};
    PyArray_DTypeMeta *dtypes[] = {&Double32DType, &Double32DType, &Double32DType, &Double32DType};
    PyType_Slot slots[] = {{NPY_METH_strided_loop, elementwise_loop},
                           {SLOT_GET_REDUCTION_LOOP, get_reduction_loop},
                           {0, NULL}};
    PyObject *ufunc = numpy_ufunc(signature.name);
    bool failed =
        !ufunc || register_method(ufunc, dtypes, slots) < 0 || add_promoters(ufunc, &signature) < 0;
    Py_XDECREF(ufunc);
    return -failed;
}
