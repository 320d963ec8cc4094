#include "wide_compare.h"

#include "ufuncs.h"

/* x.hi - v is exact wherever the two are close enough for x.lo to matter, and a sum rounds to
 * zero only if it is zero. So (x.hi - v) + x.lo has the sign of x - v. */
#define COMPARISON_LOOP(name, type, operator, pair_operand)                                       \
    static int name(LOOP_PARAMETERS)                                                              \
    {                                                                                             \
        const char *pairs = data[pair_operand], *wides = data[!pair_operand];                     \
        const npy_intp pair_stride = strides[pair_operand], wide_stride = strides[!pair_operand]; \
        const npy_intp out_stride = strides[2], count = dimensions[0];                            \
        char *out = data[2];                                                                      \
        int flags = begin_quiet();                                                                \
        for (npy_intp i = 0; i < count; i++) {                                                    \
            d32 x = load_pairs(pairs + i * pair_stride);                                          \
            type v = *(const type *)(wides + i * wide_stride);                                    \
            type excess = (x.hi == v ? 0 : x.hi - v) + x.lo;                                      \
            out[i * out_stride] = pair_operand ? 0 operator excess : excess operator 0;           \
        }                                                                                         \
        end_quiet(flags);                                                                         \
        return 0;                                                                                 \
    }

#define COMPARISONS(X) \
    X(equal, ==) X(not_equal, !=) X(less, <) X(less_equal, <=) X(greater, >) X(greater_equal, >=)

#define DEFINE_LOOPS(name, operator)                                       \
    COMPARISON_LOOP(pair_##name##_double, double, operator, 0)             \
    COMPARISON_LOOP(double_##name##_pair, double, operator, 1)             \
    COMPARISON_LOOP(pair_##name##_longdouble, npy_longdouble, operator, 0) \
    COMPARISON_LOOP(longdouble_##name##_pair, npy_longdouble, operator, 1)
COMPARISONS(DEFINE_LOOPS)

#define LOOPS_OF(name, operator)                                            \
    {#name,                                                                 \
     {pair_##name##_double, double_##name##_pair, pair_##name##_longdouble, \
      longdouble_##name##_pair}},

static const struct {
    const char *name;
    PyArrayMethod_StridedLoop *loops[4];
} rows[] = {COMPARISONS(LOOPS_OF)};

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
            status = register_loop(ufunc, dtypes[k], rows[i].loops[k]);
        Py_XDECREF(ufunc);
        if (status < 0)
            return -1;
    }
    return 0;
}
