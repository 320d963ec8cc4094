/* Casts between double32 and NumPy's types. NumPy makes the object casts from getitem and
 * setitem. */
#include "casts.h"

#include "../internals.h"
#include "copy.h"
#include "number_casts.h"
#include "same_value.h"
#include "text.h"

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

    for (int type = 0; type < NPY_NTYPES_LEGACY; type++) {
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
