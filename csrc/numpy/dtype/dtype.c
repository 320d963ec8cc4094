/* The DType class. It has slots of the NumPy 2 kind and also a legacy type number, because
 * neither alone is enough: np.save, np.dot and `dtype=double32` in a ufunc need the number,
 * promotion and np.finfo the slots. */
#include "dtype.h"

#include "../casts/bfloat16.h"
#include "../casts/casts.h"
#include "../internals.h"
#include "elements.h"
#include "field_float.h"
#include "kind.h"
#include "order.h"

static PyArray_DTypeMeta *common_dtype(PyArray_DTypeMeta *cls, PyArray_DTypeMeta *other)
{
    int type = other->type_num;
    void *common = Py_NotImplemented;
    if (other == &PyArray_PyLongDType || other == &PyArray_PyFloatDType || type == NPY_BOOL ||
        PyTypeNum_ISINTEGER(type) || type == NPY_HALF || type == NPY_FLOAT ||
        other == bfloat16_dtype)
        common = cls;
    else if (other == &PyArray_PyComplexDType || type == NPY_CFLOAT)
        common = &PyArray_CDoubleDType;
    else if (PyTypeNum_ISFLOAT(type) || PyTypeNum_ISCOMPLEX(type))
        common = other;
    return (PyArray_DTypeMeta *)Py_NewRef(common);
}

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

static int give_pair(void *value, d32 x) { return store_pairs(value, x), 1; }
static int give_integer(void *value, npy_intp n) { return memcpy(value, &n, sizeof n), 1; }

/* What np.finfo reads, from NumPy 2.4 on. */
static int get_constant(UNUSED PyArray_Descr *descr, int constant, void *value)
{
    /* clang-format off */
    switch (constant) {
    case CONSTANT_ZERO:               return give_pair(value, d32_of(0));
    case CONSTANT_ONE:                return give_pair(value, d32_of(1));
    case CONSTANT_LARGEST:            return give_pair(value, d32_largest());
    case CONSTANT_MINUS_LARGEST:      return give_pair(value, d32_neg(d32_largest()));
    case CONSTANT_INFINITY:           return give_pair(value, d32_of(INFINITY));
    case CONSTANT_MINUS_INFINITY:     return give_pair(value, d32_of(-INFINITY));
    case CONSTANT_NAN:                return give_pair(value, d32_word(d32w_nan()));
    case CONSTANT_RADIX:              return give_pair(value, d32_of(2));
    case CONSTANT_EPS:                return give_pair(value, d32_of(0x1p-47f));
    case CONSTANT_SMALLEST_NORMAL:    return give_pair(value, d32_of(0x1p-126f));
    case CONSTANT_SMALLEST_SUBNORMAL: return give_pair(value, d32_of(0x1p-149f));
    case CONSTANT_NMANT:              return give_integer(value, 47);
    case CONSTANT_MINEXP:             return give_integer(value, -126);
    case CONSTANT_MAXEXP:             return give_integer(value, 128);
    case CONSTANT_DECIMAL_DIGITS:     return give_integer(value, 14);
    default:                          return 0;
    }
    /* clang-format on */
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
    if (descr && metadata != Py_None && set_metadata(descr, metadata) < 0)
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
static PyGetSetDef dtype_attributes[] = {
    {.name = "str", .get = dtype_str_attribute},
    {.name = "kind", .get = get_kind},
    {0},
};

PyArray_DTypeMeta Double32DType = {
    .super.ht_type =
        {
            .ob_base = {PyObject_HEAD_INIT(NULL) 0},
            .tp_name = "double32_dtype._core.Double32DType",
            .tp_doc = "The class of np.dtype(double32).",
            .tp_basicsize = LEGACY_DESCRIPTOR_BYTES,
            .tp_new = dtype_new,
            .tp_methods = dtype_methods,
            .tp_getset = dtype_attributes,
        },
};

/* Kind 'f' would make other libraries read the bytes as float64. */
static PyArray_DescrProto prototype = {
    .kind = 'W',
    .type = 'w',
    .byteorder = NPY_NATIVE,
    .elsize = sizeof(d32),
    .alignment = _Alignof(d32),
    .ob_base = PyObject_HEAD_INIT(NULL) /* which ends in a comma */
};

int register_dtype(void)
{
    PyTypeObject *cls = (PyTypeObject *)&Double32DType;
    Py_SET_TYPE(cls, &PyArrayDTypeMeta_Type);
    cls->tp_base = &PyArrayDescr_Type;
    if (ready_kind_type() < 0 || ready_field_float_type() < 0 || PyType_Ready(cls) < 0)
        return -1;
    /* Only now, or NumPy before 2.5 prints arrays with dtype=dtype('double32'). */
    cls->tp_repr = dtype_repr;
    cls->tp_str = dtype_str;

    static PyArray_ArrFuncs functions;
    functions = element_functions();
    prototype.f = &functions;
    PyType_Slot slots[] = {
        {NPY_DT_default_descr, default_descr},
        {NPY_DT_discover_descr_from_pyobject, discover_descr},
        {NPY_DT_ensure_canonical, ensure_native},
        {NPY_DT_common_dtype, common_dtype},
        {NPY_DT_getitem, get_element},
        {NPY_DT_setitem, set_element},
        {SLOT_GET_CONSTANT, get_constant},
        {0, NULL},
    };
    PyArrayDTypeMeta_Spec spec = {
        .typeobj = &Double32Scalar, .flags = NPY_DT_NUMERIC, .casts = cast_specs(), .slots = slots};
    if (register_with_type_number(&Double32DType, spec, &prototype) < 0)
        return -1;
    return register_sorts();
}
