/* The DType class. It has slots of the NumPy 2 kind and also a legacy type number, because
 * neither alone is enough: np.save, np.dot and `dtype=double32` in a ufunc need the number,
 * promotion and np.finfo the slots. */
#include "dtype.h"

#include "casts.h"
#include "elements.h"
#include "order.h"
#include "promotion.h"
#include "scalar.h"

/* Slot and constant numbers that older headers lack. */
enum { SLOT_GET_CONSTANT = 12, SLOT_LEGACY_PROTOTYPE = 2047, FLAG_LEGACY = 1 };
enum { CONSTANT_INTEGERS = 1 << 16 };

static PyArray_Descr *default_descr(UNUSED PyArray_DTypeMeta *cls)
{
    return (PyArray_Descr *)Py_NewRef(Double32DType.singleton);
}

static PyArray_Descr *discover_descr(PyArray_DTypeMeta *cls, UNUSED PyObject *object)
{
    return default_descr(cls);
}

static PyArray_Descr *ensure_native(PyArray_Descr *descr)
{
    if (PyDataType_ISNOTSWAPPED(descr))
        return (PyArray_Descr *)Py_NewRef(descr);
    return PyArray_DescrNewByteorder(descr, NPY_NATIVE);
}

/* What np.finfo reads from NumPy 2.4 on, in the order of NumPy's NPY_CONSTANT_ numbers. */
static int get_constant(UNUSED PyArray_Descr *descr, int constant, void *value)
{
    static const npy_intp integers[] = {47, -126, 128, 14}; /* nmant, minexp, maxexp, precision */
    const d32 pairs[] = {
        [1] = d32_of(0),
        [2] = d32_of(1),
        [4] = d32_largest(),
        [5] = d32_neg(d32_largest()),
        [6] = d32_of(INFINITY),
        [7] = d32_of(-INFINITY),
        [8] = d32_word(d32w_nan()),
        [9] = d32_of(2),
        [10] = d32_of(0x1p-47f),
        [11] = d32_of(0x1p-126f),
        [12] = d32_of(0x1p-149f),
    };
    if (constant >= CONSTANT_INTEGERS && constant < CONSTANT_INTEGERS + 4)
        memcpy(value, &integers[constant - CONSTANT_INTEGERS], sizeof(npy_intp));
    else if (constant >= 1 && constant <= 12 && constant != 3)
        store_pairs(value, pairs[constant]);
    else
        return 0;
    return 1;
}

static char byte_order(PyObject *descr)
{
    bool little = PyDataType_ISNOTSWAPPED((PyArray_Descr *)descr) == (NPY_NATBYTE == NPY_LITTLE);
    return little ? NPY_LITTLE : NPY_BIG;
}

/* What .npy headers store. Unlike "<W8", it tells a reader which package is missing. */
static PyObject *dtype_str_attribute(PyObject *self, UNUSED void *closure)
{
    return PyUnicode_FromFormat("%cdouble32", byte_order(self));
}

static PyObject *dtype_str(PyObject *self)
{
    if (PyDataType_ISNOTSWAPPED((PyArray_Descr *)self))
        return PyUnicode_FromString("double32");
    return dtype_str_attribute(self, NULL);
}

static PyObject *dtype_repr(PyObject *self) { return PyUnicode_FromFormat("dtype('%S')", self); }

/* The inherited __reduce__ sets its state on the shared descriptor, so that loading one
 * byte-swapped array would garble every double32 array in the process. */
static PyObject *dtype_reduce(PyObject *self, UNUSED PyObject *no_arguments)
{
    PyObject *metadata = PyDataType_METADATA((PyArray_Descr *)self);
    return Py_BuildValue("N(CO)", import_from("double32_dtype._core", "restore_dtype"),
                         byte_order(self), metadata ? metadata : Py_None);
}

PyObject *restore_dtype(UNUSED PyObject *module, PyObject *arguments)
{
    int order;
    PyObject *metadata;
    if (!PyArg_ParseTuple(arguments, "CO", &order, &metadata))
        return NULL;
    if (order == NPY_NATBYTE && metadata == Py_None)
        return Py_NewRef(Double32DType.singleton);
    PyArray_Descr *descr = PyArray_DescrNewByteorder(Double32DType.singleton,
                                                     order == NPY_NATBYTE ? NPY_NATIVE : NPY_SWAP);
    if (descr && metadata != Py_None &&
        !(((_PyArray_LegacyDescr *)descr)->metadata = PyDict_Copy(metadata)))
        Py_CLEAR(descr);
    return (PyObject *)descr;
}

static PyObject *dtype_new(UNUSED PyTypeObject *cls, PyObject *arguments, PyObject *keywords)
{
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, ":Double32DType", (char *[]){NULL}))
        return NULL;
    return Py_NewRef(Double32DType.singleton);
}

static PyMethodDef dtype_methods[] = {{"__reduce__", dtype_reduce, METH_NOARGS, NULL}, {0}};
static PyGetSetDef dtype_attributes[] = {{.name = "str", .get = dtype_str_attribute}, {0}};

PyArray_DTypeMeta Double32DType = {
    .super.ht_type =
        {
            .ob_base = {.ob_base = {.ob_refcnt = 1}},
            .tp_name = "double32_dtype._core.Double32DType",
            .tp_doc = "The class of np.dtype(double32).",
            .tp_basicsize = sizeof(_PyArray_LegacyDescr),
            .tp_new = dtype_new,
            .tp_methods = dtype_methods,
            .tp_getset = dtype_attributes,
        },
};

/* Kind 'f' would make other libraries read the bytes as float64. */
static PyArray_DescrProto prototype = {
    .ob_base = {.ob_refcnt = 1},
    .kind = 'W',
    .type = 'w',
    .byteorder = NPY_NATIVE,
    .elsize = sizeof(d32),
    .alignment = _Alignof(d32),
    .f = &element_functions,
};

/* Before 2.5 there is no slot for a type number: register a stand-in for `object` to get one,
 * and make its descriptor ours. */
static int register_with_borrowed_number(PyArrayDTypeMeta_Spec *spec)
{
    prototype.typeobj = &PyBaseObject_Type;
    int type_number = PyArray_RegisterDataType(&prototype);
    if (type_number < 0 || PyArrayInitDTypeMeta_FromSpec(&Double32DType, spec) < 0)
        return -1;
    PyArray_Descr *descr = PyArray_DescrFromType(type_number);
    Py_SET_TYPE(descr, (PyTypeObject *)Py_NewRef(&Double32DType));
    Py_SETREF(descr->typeobj, (PyTypeObject *)Py_NewRef(&Double32Scalar));
    Double32DType.singleton = descr;
    Double32DType.type_num = type_number;
    Double32DType.flags |= FLAG_LEGACY;
    *PyDataType_GetArrFuncs(descr) = element_functions;
    return 0;
}

int register_dtype(void)
{
    PyTypeObject *cls = (PyTypeObject *)&Double32DType;
    Py_SET_TYPE(cls, &PyArrayDTypeMeta_Type);
    cls->tp_base = &PyArrayDescr_Type;
    if (PyType_Ready(cls) < 0)
        return -1;
    /* Only now, or NumPy 2.0 prints arrays with dtype=dtype('double32'). */
    cls->tp_repr = dtype_repr;
    cls->tp_str = dtype_str;

    prepare_sorting();
    PyType_Slot slots[] = {
        {SLOT_LEGACY_PROTOTYPE, &prototype},
        {NPY_DT_default_descr, default_descr},
        {NPY_DT_discover_descr_from_pyobject, discover_descr},
        {NPY_DT_ensure_canonical, ensure_native},
        {NPY_DT_common_dtype, common_dtype},
        {NPY_DT_getitem, get_element},
        {NPY_DT_setitem, set_element},
        {SLOT_GET_CONSTANT, get_constant},
        {0, NULL},
    };
    if (PyArray_RUNTIME_VERSION < NUMPY_2_4)
        slots[7] = slots[8];
    PyArrayDTypeMeta_Spec spec = {
        .typeobj = &Double32Scalar, .flags = NPY_DT_NUMERIC, .casts = cast_specs(), .slots = slots};
    Py_SET_TYPE(&prototype, &PyArrayDescr_Type);
    if (PyArray_RUNTIME_VERSION < NUMPY_2_5) {
        spec.slots++;
        return register_with_borrowed_number(&spec);
    }
    prototype.typeobj = &Double32Scalar;
    return PyArrayInitDTypeMeta_FromSpec(&Double32DType, &spec);
}
