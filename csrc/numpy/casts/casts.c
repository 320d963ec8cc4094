/* Casts between double32 and NumPy's types. NumPy makes the object casts from getitem and
 * setitem. */
#include "casts.h"

#include "../internals.h"
#include "copy.h"
#include "numbers.h"
#include "same_value.h"
#include "text.h"

/* A cast that sets `out` to an expression of `in`. */
#define CAST_LOOP(name, from_type, to_type, expression)                  \
    static int name(LOOP_PARAMETERS)                                     \
    {                                                                    \
        const char *from = data[0];                                      \
        char *to = data[1];                                              \
        const npy_intp from_stride = strides[0], to_stride = strides[1]; \
        int flags = begin_quiet();                                       \
        for (npy_intp left = dimensions[0]; left > 0;                    \
             left--, from += from_stride, to += to_stride) {             \
            from_type in;                                                \
            memcpy(&in, from, sizeof in);                                \
            to_type out = expression;                                    \
            memcpy(to, &out, sizeof out);                                \
        }                                                                \
        end_quiet_and_raise(flags);                                      \
        return 0;                                                        \
    }

#define CAST_LOOPS(name, type, widen, narrow) \
    CAST_LOOP(from_##name, type, d32, widen)  \
    CAST_LOOP(to_##name, d32, type, narrow)

/* Like float64's casts, these wrap quietly from the range of a 32-bit or 64-bit register. */
#define REGISTER_LIMIT(type) (sizeof(type) == 8 || (type) - 1 > INT32_MAX ? 0x1p63f : 0x1p31f)
#define TO_INTEGER(name, type)                                 \
    CAST_LOOP(to_##name, d32, type,                            \
              (type)pair_to_integer(in, -REGISTER_LIMIT(type), \
                                    (type) - 1 > INT64_MAX ? 0x1p64f : REGISTER_LIMIT(type)))

/* The high half must repeat the low one's sign. Halves, unlike the whole, any vector can compare.
 */
static inline bool fits_int32(uint64_t bits, bool is_signed)
{
    const int32_t high = (int32_t)(bits >> 32), sign = (int32_t)bits >> 31;
    return (high == sign) & (is_signed | (sign == 0));
}

/* Adjacent integers go through a stage of int32, and from there through a vector loop. A stage
 * that some of them do not fit goes one by one. */
#define STAGE_WORDS 256
#define INTEGER_LOOPS(name, type, widen)                                                   \
    TO_INTEGER(name, type)                                                                 \
    CAST_LOOP(slowly_from_##name, type, d32, widen(in))                                    \
    static int from_##name(LOOP_PARAMETERS)                                                \
    {                                                                                      \
        if (strides[0] != sizeof(type))                                                    \
            return slowly_from_##name(context, data, dimensions, strides, NULL);           \
        for (npy_intp done = 0; done < dimensions[0]; done += STAGE_WORDS) {               \
            const npy_intp count = least(STAGE_WORDS, dimensions[0] - done);               \
            char *at[] = {data[0] + done * strides[0], data[1] + done * strides[1]};       \
            int32_t stage[STAGE_WORDS], all_fit = 1;                                       \
            for (npy_intp i = 0; i < count; i++) {                                         \
                const type n = ((const type *)at[0])[i];                                   \
                stage[i] = (int32_t)n, all_fit &= fits_int32((uint64_t)n, (type) - 1 < 1); \
            }                                                                              \
            if (all_fit)                                                                   \
                run_operation(OP_from_int32, (char *[]){(char *)stage, at[1]},             \
                              (ptrdiff_t[]){4, strides[1]}, count);                        \
            else                                                                           \
                slowly_from_##name(context, at, &count, strides, NULL);                    \
        }                                                                                  \
        return 0;                                                                          \
    }

/* The complex types have the layout of two reals, and the first is the real part. */
#define COMPLEX_LOOPS(name, real_type, widen, narrow) \
    typedef struct {                                  \
        real_type real, imaginary;                    \
    } name##_parts;                                   \
    CAST_LOOP(from_##name, real_type, d32, widen(in)) \
    CAST_LOOP(to_##name, d32, name##_parts, {.real = narrow(in)})

#define VECTOR_LOOP(name)                                       \
    static int name(LOOP_PARAMETERS)                            \
    {                                                           \
        run_operation(OP_##name, data, strides, dimensions[0]); \
        return 0;                                               \
    }

CAST_LOOPS(boolean, npy_bool, d32_word(in != 0), !d32_iszero(in))
INTEGER_LOOPS(byte, npy_byte, d32_word)
INTEGER_LOOPS(ubyte, npy_ubyte, d32_word)
INTEGER_LOOPS(short, npy_short, d32_word)
INTEGER_LOOPS(ushort, npy_ushort, d32_word)
INTEGER_LOOPS(int, npy_int, pair_from_int64)
INTEGER_LOOPS(uint, npy_uint, pair_from_int64)
INTEGER_LOOPS(long, npy_long, pair_from_int64)
INTEGER_LOOPS(ulong, npy_ulong, pair_from_uint64)
INTEGER_LOOPS(longlong, npy_longlong, pair_from_int64)
INTEGER_LOOPS(ulonglong, npy_ulonglong, pair_from_uint64)
CAST_LOOPS(float16, npy_half, pair_from_half(in), pair_to_half(in))
VECTOR_LOOP(from_float32)
VECTOR_LOOP(to_float32)
VECTOR_LOOP(from_float64)
VECTOR_LOOP(to_float64)
CAST_LOOPS(longdouble, npy_longdouble, pair_from_long_double(in), pair_to_long_double(in))
COMPLEX_LOOPS(complex64, float, d32_widen, d32_to_float)
COMPLEX_LOOPS(complex128, double, pair_from_double, d32_to_double)
COMPLEX_LOOPS(clongdouble, npy_longdouble, pair_from_long_double, pair_to_long_double)

#define NUMBER(type_number, name, inward, outward) \
    [type_number] = {from_##name, to_##name, NPY_##inward##_CASTING, NPY_##outward##_CASTING}

/* A cast is safe where promotion goes the same way, as int64 to float64 is. */
static const struct number_cast {
    PyArrayMethod_StridedLoop *from, *to;
    NPY_CASTING inward, outward;
} number_casts[] = {
    NUMBER(NPY_BOOL, boolean, SAFE, UNSAFE),
    NUMBER(NPY_BYTE, byte, SAFE, UNSAFE),
    NUMBER(NPY_UBYTE, ubyte, SAFE, UNSAFE),
    NUMBER(NPY_SHORT, short, SAFE, UNSAFE),
    NUMBER(NPY_USHORT, ushort, SAFE, UNSAFE),
    NUMBER(NPY_INT, int, SAFE, UNSAFE),
    NUMBER(NPY_UINT, uint, SAFE, UNSAFE),
    NUMBER(NPY_LONG, long, SAFE, UNSAFE),
    NUMBER(NPY_ULONG, ulong, SAFE, UNSAFE),
    NUMBER(NPY_LONGLONG, longlong, SAFE, UNSAFE),
    NUMBER(NPY_ULONGLONG, ulonglong, SAFE, UNSAFE),
    NUMBER(NPY_HALF, float16, SAFE, SAME_KIND),
    NUMBER(NPY_FLOAT, float32, SAFE, SAME_KIND),
    NUMBER(NPY_DOUBLE, float64, SAME_KIND, SAFE),
    NUMBER(NPY_LONGDOUBLE, longdouble, SAME_KIND, SAFE),
    NUMBER(NPY_CFLOAT, complex64, UNSAFE, SAME_KIND),
    NUMBER(NPY_CDOUBLE, complex128, UNSAFE, SAFE),
    NUMBER(NPY_CLONGDOUBLE, clongdouble, UNSAFE, SAFE),
};

static int cast_inward(LOOP_PARAMETERS)
{
    const struct number_cast *cast = &number_casts[context->descriptors[0]->type_num];
    cast->from(context, data, dimensions, strides, NULL);
    if (!wants_same_value(context))
        return 0;
    return check_same_values(cast->to, context, data, dimensions[0], strides);
}

/* As for float64, every number counts as the same value as its truth. */
static int cast_outward(LOOP_PARAMETERS)
{
    const struct number_cast *cast = &number_casts[context->descriptors[1]->type_num];
    cast->to(context, data, dimensions, strides, NULL);
    if (!wants_same_value(context) || cast == &number_casts[NPY_BOOL])
        return 0;
    return check_same_values(cast->from, context, data, dimensions[0], strides);
}

/* NumPy casts byte-swapped data in steps, and does not tell the steps to check their values. So
 * only a cast of native data offers "same_value". */
static NPY_CASTING resolve_numbers(UNUSED struct PyArrayMethodObject_tag *method,
                                   PyArray_DTypeMeta *const *dtypes, PyArray_Descr *const *given,
                                   PyArray_Descr **resolved, UNUSED npy_intp *view_offset)
{
    bool native = true;
    for (int i = 0; i < 2; i++) {
        bool usable = given[i] && PyDataType_ISNOTSWAPPED(given[i]);
        resolved[i] = (PyArray_Descr *)Py_NewRef(usable ? given[i] : dtypes[i]->singleton);
        native &= usable || !given[i];
    }
    NPY_CASTING casting = dtypes[0] == &Double32DType ? number_casts[dtypes[1]->type_num].outward
                                                      : number_casts[dtypes[0]->type_num].inward;
    return native ? casting | same_value_flag() : casting;
}

/* Warns once for the whole cast, which a loop that runs in chunks could not. */
static int get_loop_from_complex(UNUSED PyArrayMethod_Context *context, UNUSED int aligned,
                                 UNUSED int move_references, UNUSED const npy_intp *strides,
                                 PyArrayMethod_StridedLoop **loop, NpyAuxData **auxdata,
                                 NPY_ARRAYMETHOD_FLAGS *flags)
{
    *loop = cast_inward;
    *auxdata = NULL;
    *flags = 0;
    PyObject *category = import_from("numpy.exceptions", "ComplexWarning");
    int status = category
                     ? PyErr_WarnEx(category,
                                    "Casting complex values to real discards the imaginary part", 1)
                     : -1;
    Py_XDECREF(category);
    return status;
}

static int copy(LOOP_PARAMETERS)
{
    bool swap = PyDataType_ISBYTESWAPPED(context->descriptors[0]) !=
                PyDataType_ISBYTESWAPPED(context->descriptors[1]);
    copy_elements(data[1], strides[1], data[0], strides[0], dimensions[0], swap);
    return 0;
}

static NPY_CASTING resolve_copy(UNUSED struct PyArrayMethodObject_tag *method,
                                UNUSED PyArray_DTypeMeta *const *dtypes,
                                PyArray_Descr *const *given, PyArray_Descr **resolved,
                                npy_intp *view_offset)
{
    resolved[0] = (PyArray_Descr *)Py_NewRef(given[0]);
    resolved[1] = (PyArray_Descr *)Py_NewRef(given[1] ? given[1] : dtypes[1]->singleton);
    if (PyDataType_ISBYTESWAPPED(resolved[0]) != PyDataType_ISBYTESWAPPED(resolved[1]))
        return NPY_EQUIV_CASTING | same_value_flag();
    *view_offset = 0;
    return NPY_NO_CASTING | same_value_flag();
}

#define MOST_CASTS 48

static PyArrayMethod_Spec *specs[MOST_CASTS + 1];

/* NULL stands for double32, and a slot numbered 0 for none. */
static void add_cast(PyArray_DTypeMeta *from, PyArray_DTypeMeta *to, NPY_CASTING casting, int flags,
                     const PyType_Slot slots[3])
{
    static struct {
        PyArrayMethod_Spec spec;
        PyArray_DTypeMeta *dtypes[2];
        PyType_Slot slots[4];
    } casts[MOST_CASTS];
    static int count;
    casts[count].dtypes[0] = from;
    casts[count].dtypes[1] = to;
    memcpy(casts[count].slots, slots, 3 * sizeof *slots);
    casts[count].spec = (PyArrayMethod_Spec){
        "double32_cast", 1, 1, casting, flags, casts[count].dtypes, casts[count].slots};
    specs[count] = &casts[count].spec;
    count++;
}

#define SLOTS(...) ((PyType_Slot[3]){__VA_ARGS__})

PyArrayMethod_Spec **cast_specs(void)
{
    add_cast(NULL, NULL, NPY_EQUIV_CASTING,
             NPY_METH_SUPPORTS_UNALIGNED | NPY_METH_NO_FLOATINGPOINT_ERRORS,
             SLOTS({NPY_METH_resolve_descriptors, resolve_copy}, {NPY_METH_strided_loop, copy},
                   {NPY_METH_unaligned_strided_loop, copy}));

    for (int type = 0; type < (int)Py_ARRAY_LENGTH(number_casts); type++) {
        if (!number_casts[type].from)
            continue;
        PyType_Slot resolve = {NPY_METH_resolve_descriptors, resolve_numbers};
        PyType_Slot inward = PyTypeNum_ISCOMPLEX(type)
                                 ? (PyType_Slot){NPY_METH_get_loop, get_loop_from_complex}
                                 : (PyType_Slot){NPY_METH_strided_loop, cast_inward};
        add_cast(builtin_dtype(type), NULL, number_casts[type].inward, NPY_METH_SUPPORTS_UNALIGNED,
                 SLOTS(resolve, inward, {NPY_METH_unaligned_strided_loop, cast_inward}));
        add_cast(NULL, builtin_dtype(type), number_casts[type].outward, NPY_METH_SUPPORTS_UNALIGNED,
                 SLOTS(resolve, {NPY_METH_strided_loop, cast_outward},
                       {NPY_METH_unaligned_strided_loop, cast_outward}));
    }

    PyArray_DTypeMeta *texts[] = {&PyArray_BytesDType, &PyArray_UnicodeDType, &PyArray_StringDType};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(texts); i++) {
        add_cast(texts[i], NULL, NPY_UNSAFE_CASTING, NPY_METH_REQUIRES_PYAPI,
                 SLOTS({NPY_METH_strided_loop, cast_from_text}));
        add_cast(NULL, texts[i], (NPY_CASTING)-1, NPY_METH_REQUIRES_PYAPI,
                 SLOTS({NPY_METH_resolve_descriptors, resolve_cast_to_text},
                       {NPY_METH_strided_loop, cast_to_text}));
    }
    return specs;
}
