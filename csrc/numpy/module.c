#define IMPORTS_NUMPY
#include "casts/bfloat16.h"
#include "dtype/dtype.h"
#include "fft.h"
#include "ufuncs/decimal.h"
#include "ufuncs/durations.h"
#include "ufuncs/minmax.h"
#include "ufuncs/products.h"
#include "ufuncs/remainders.h"
#include "scalar/scalar.h"
#include "ufuncs/ufuncs.h"
#include "ufuncs/wide_compare.h"

static PyObject *simd_level(UNUSED PyObject *module, UNUSED PyObject *no_arguments)
{
    return PyUnicode_FromString(active_path->name);
}

static PyObject *simd_levels(UNUSED PyObject *module, UNUSED PyObject *no_arguments)
{
    PyObject *names = PyList_New(0);
    for (const struct path *const *path = available_paths(); names && *path; path++) {
        PyObject *name = PyUnicode_FromString((*path)->name);
        if (!name || PyList_Append(names, name) < 0)
            Py_CLEAR(names);
        Py_XDECREF(name);
    }
    return names;
}

/* Runs the vector loops and the one-lane ones, which were compiled apart. */
static PyObject *arithmetic_faults(UNUSED PyObject *module, UNUSED PyObject *no_arguments)
{
    float one = 1;
    int32_t faults[17];
    const ptrdiff_t strides[] = {0, sizeof *faults};
    run_operation(OP_self_check, (char *[]){(char *)&one, (char *)faults}, strides, 16);
    run_once(OP_self_check, (char *[]){(char *)&one, (char *)&faults[16]});
    return PyLong_FromLong(faults[0] | faults[16]);
}

static int choose_requested_path(void)
{
    const char *requested = getenv("DOUBLE32_SIMD");
    if (choose_path(requested && *requested ? requested : NULL))
        return 0;
    PyObject *names = simd_levels(NULL, NULL);
    if (names)
        PyErr_Format(PyExc_ImportError,
                     "DOUBLE32_SIMD=%s is not a path that this CPU can run; it has %R", requested,
                     names);
    Py_XDECREF(names);
    return -1;
}

static PyMethodDef functions[] = {
    {"simd_level", simd_level, METH_NOARGS,
     "simd_level()\n--\n\nThe instruction set in use: 'scalar', 'avx2', 'avx512' or 'neon'."},
    {"simd_levels", simd_levels, METH_NOARGS,
     "simd_levels()\n--\n\nThe paths that this CPU can run, fastest first."},
    {"arithmetic_faults", arithmetic_faults, METH_NOARGS,
     "arithmetic_faults()\n--\n\nThe result of d32_self_check in this thread."},
    {"restore_dtype", restore_dtype, METH_VARARGS,
     "restore_dtype(byteorder, metadata, /)\n--\n\nUnpickles a dtype."},
    {"add_bfloat16_casts", add_bfloat16_casts, METH_O,
     "add_bfloat16_casts(bfloat16, /)\n--\n\nAdds the casts to and from ml_dtypes' type."},
    {"add_row_to_ufunc", add_row_to_ufunc, METH_VARARGS,
     "add_row_to_ufunc(name, ufunc, /)\n--\n\nGives the ufunc the loop of that operation."},
    {"fft_stage", fft_stage, METH_VARARGS,
     "fft_stage(kind, twiddles, real, imag, out_real, out_imag, scale, /)\n--\n\n"
     "One stage of the FFT along the middle one of three axes. The last stage has a scale."},
    {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "double32_dtype._core",
                                        .m_size = -1, .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void)
{
    if (PyArray_ImportNumPyAPI() < 0 || PyUFunc_ImportUFuncAPI() < 0 || choose_requested_path() < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (ready_scalar_type() < 0 || register_dtype() < 0 || register_ufuncs(module) < 0 ||
         register_wide_comparisons() < 0 || register_products() < 0 || register_remainders() < 0 ||
         register_minmax() < 0 || register_durations() < 0 || register_to_decimal(module) < 0 ||
         PyModule_AddType(module, &Double32Scalar) < 0 ||
         PyModule_AddType(module, (PyTypeObject *)&Double32DType) < 0))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    /* Every static variable is thread-local, or is written only by an import. Keep it so. */
    if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0)
        Py_CLEAR(module);
#endif
    return module;
}
