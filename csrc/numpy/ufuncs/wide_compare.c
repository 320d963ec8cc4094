/* Exact comparisons with float64 and long double, which promotion would round. */
#include "wide_compare.h"

#include "ufuncs.h"

#define BUFFER_ELEMENTS 256

/* As load_excess does for a float64. `op` then compares zero with the sign of v - x. */
static void compare_long_doubles(enum operation op, char *const *data, const npy_intp *strides,
                                 npy_intp count)
{
    int flags = begin_quiet(), wide_flags = begin_long_double();
    for (npy_intp start = 0; start < count; start += BUFFER_ELEMENTS) {
        const npy_intp size = least(BUFFER_ELEMENTS, count - start);
        double signs[BUFFER_ELEMENTS];
        for (npy_intp i = start; i < start + size; i++) {
            d32 x = load_pairs(data[0] + i * strides[0]);
            npy_longdouble v = *(const npy_longdouble *)(data[1] + i * strides[1]);
            npy_longdouble lack = (x.hi == v ? 0 : v - x.hi) - x.lo;
            signs[i - start] = isnan(lack) ? NAN : (float)((lack > 0) - (lack < 0));
        }
        run_quietly(op, (char *[]){(char *)&(d32){0}, (char *)signs, data[2] + start * strides[2]},
                    (ptrdiff_t[]){0, 8, strides[2]}, size);
    }
    end_long_double(wide_flags);
    end_quiet(flags);
}

/* The rows take the pair first, so `mirror` is for operands that come the other way round. */
static int compare(enum operation op, enum operation mirror, PyArray_Descr *const *descriptors,
                   char *const *data, const npy_intp *strides, npy_intp count)
{
    const int pair = NPY_DTYPE(descriptors[1]) == &Double32DType;
    char *operands[] = {data[pair], data[!pair], data[2]};
    const npy_intp steps[] = {strides[pair], strides[!pair], strides[2]};
    if (descriptors[!pair]->type_num == NPY_DOUBLE)
        run_operation(pair ? mirror : op, operands, steps, count);
    else
        compare_long_doubles(pair ? mirror : op, operands, steps, count);
    return 0;
}

/* X(a ufunc, its row, its mirror) */
#define COMPARISONS(X)   \
    X(equal, eq, eq)     \
    X(not_equal, ne, ne) \
    X(less, lt, gt) X(less_equal, le, ge) X(greater, gt, lt) X(greater_equal, ge, le)

#define DEFINE_LOOP(name, row, mirror)                                                        \
    static int name##_loop(LOOP_PARAMETERS)                                                   \
    {                                                                                         \
        return compare(OP_##row##_float64, OP_##mirror##_float64, context->descriptors, data, \
                       strides, dimensions[0]);                                               \
    }
COMPARISONS(DEFINE_LOOP)

#define ROW_OF(name, row, mirror) {#name, name##_loop},
static const struct {
    const char *name;
    PyArrayMethod_StridedLoop *loop;
} rows[] = {COMPARISONS(ROW_OF)};

int register_wide_comparisons(void)
{
    PyArray_DTypeMeta *dtypes[4][3] = {
        {&Double32DType, &PyArray_DoubleDType, &PyArray_BoolDType},
        {&PyArray_DoubleDType, &Double32DType, &PyArray_BoolDType},
        {&Double32DType, &PyArray_LongDoubleDType, &PyArray_BoolDType},
        {&PyArray_LongDoubleDType, &Double32DType, &PyArray_BoolDType},
    };
    for (size_t i = 0; i < Py_ARRAY_LENGTH(rows); i++) {
        PyObject *ufunc = numpy_ufunc(rows[i].name);
        int status = ufunc ? 0 : -1;
        for (int k = 0; k < 4 && status == 0; k++)
            status = register_loop(ufunc, dtypes[k], rows[i].loop);
        Py_XDECREF(ufunc);
        if (status < 0)
            return -1;
    }
    return 0;
}
