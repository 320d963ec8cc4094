/* The ufunc by which a float64 array's pairs leave a device. paths/decimal_loop.h has the rule. */
#include "decimal.h"

#include "ufuncs.h"

static int to_decimal_loop(LOOP_PARAMETERS)
{
    float words[2 * DECIMAL_BLOCK];
    double results[DECIMAL_BLOCK];
    int flags = begin_quiet();
    for (npy_intp start = 0; start < dimensions[0]; start += DECIMAL_BLOCK) {
        const ptrdiff_t count = least(DECIMAL_BLOCK, dimensions[0] - start);
        gather(words, data[0] + start * strides[0], strides[0], count, PAIR);
        active_path->to_decimal(words, count, results);
        scatter(data[1] + start * strides[1], strides[1], results, count, sizeof *results);
    }
    end_quiet(flags);
    return 0;
}

int register_to_decimal(PyObject *module)
{
    PyObject *ufunc = PyUFunc_FromFuncAndData(
        NULL, NULL, NULL, 0, 1, 1, PyUFunc_None, "to_decimal",
        "The float64 of the 12-digit decimal that rounds to each pair, or else the nearest.", 0);
    PyArray_DTypeMeta *dtypes[] = {&Double32DType, &PyArray_DoubleDType};
    bool failed = PyModule_AddObjectRef(module, "to_decimal", ufunc) < 0 ||
                  register_loop(ufunc, dtypes, to_decimal_loop) < 0;
    Py_XDECREF(ufunc);
    return -failed;
}
