#include "durations.h"

#include "ufuncs.h"

/* As for float64, the product is rounded to float64 and then truncated. */
static int scale(char *const *data, const npy_intp *strides, npy_intp count, int duration,
                 bool divide)
{
    for (npy_intp i = 0; i < count; i++) {
        npy_timedelta ticks = *(npy_timedelta *)(data[duration] + i * strides[duration]);
        double factor = d32_to_double(load_pairs(data[!duration] + i * strides[!duration]));
        double scaled = ticks == NPY_DATETIME_NAT ? NAN
                        : divide                  ? (double)ticks / factor
                                                  : (double)ticks * factor;
        *(npy_timedelta *)(data[2] + i * strides[2]) =
            isless(fabs(scaled), 0x1p63) ? (npy_timedelta)scaled : NPY_DATETIME_NAT;
    }
    return 0;
}

static int duration_times(LOOP_PARAMETERS) { return scale(data, strides, dimensions[0], 0, false); }
static int times_duration(LOOP_PARAMETERS) { return scale(data, strides, dimensions[0], 1, false); }
static int duration_over(LOOP_PARAMETERS) { return scale(data, strides, dimensions[0], 0, true); }

/* The result has the unit of the duration. */
static NPY_CASTING resolve(UNUSED struct PyArrayMethodObject_tag *method,
                           PyArray_DTypeMeta *const *dtypes, PyArray_Descr *const *given,
                           PyArray_Descr **resolved, UNUSED npy_intp *view_offset)
{
    int duration = dtypes[0] == &Double32DType;
    resolved[duration] = PyArray_DescrNewByteorder(given[duration], NPY_NATIVE);
    if (!resolved[duration])
        return (NPY_CASTING)-1;
    resolved[!duration] = (PyArray_Descr *)Py_NewRef(Double32DType.singleton);
    resolved[2] = (PyArray_Descr *)Py_NewRef(resolved[duration]);
    return NPY_NO_CASTING;
}

static int add_loop(const char *name, int duration, PyArrayMethod_StridedLoop *loop)
{
    PyArray_DTypeMeta *dtypes[] = {&Double32DType, &Double32DType, &PyArray_TimedeltaDType};
    dtypes[duration] = &PyArray_TimedeltaDType;
    PyType_Slot slots[] = {
        {NPY_METH_resolve_descriptors, resolve}, {NPY_METH_strided_loop, loop}, {0, NULL}};
    PyArrayMethod_Spec spec = {.name = name, .nin = 2, .nout = 1, .dtypes = dtypes, .slots = slots};
    PyObject *ufunc = numpy_ufunc(name);
    int status = ufunc ? PyUFunc_AddLoopFromSpec(ufunc, &spec) : -1;
    Py_XDECREF(ufunc);
    return status;
}

int register_durations(void)
{
    return -(add_loop("multiply", 0, duration_times) < 0 ||
             add_loop("multiply", 1, times_duration) < 0 ||
             add_loop("divide", 0, duration_over) < 0 ||
             add_loop("floor_divide", 0, duration_over) < 0);
}
