/* The scalar type: its construction, its attributes and its table of slots. */
#include "scalar.h"

#include "../casts/from_python.h"

PyObject *new_scalar(d32 x)
{
    Double32Object *scalar = PyObject_New(Double32Object, &Double32Scalar);
    if (scalar)
        scalar->words = x;
    return (PyObject *)scalar;
}

d32 scalar_value(PyObject *scalar)
{
    d32 words = scalar_words(scalar), x;
    run_once(OP_canonicalize, (char *[]){(char *)&words, (char *)&x});
    return x;
}

static bool is_array_like(PyObject *object)
{
    if (PyFloat_Check(object) || PyLong_Check(object) || PyUnicode_Check(object) ||
        PyBytes_Check(object) || PyArray_IsScalar(object, Generic))
        return false;
    return PySequence_Check(object) || PyObject_HasAttrString(object, "__array__");
}

static PyObject *scalar_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    PyObject *first = NULL, *second = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|OO:double32", (char *[]){"", "", NULL},
                                     &first, &second))
        return NULL;
    if (first && !second && is_array_like(first)) {
        PyArray_Descr *descr = (PyArray_Descr *)Py_NewRef(Double32DType.singleton);
        return PyArray_Return(
            (PyArrayObject *)PyArray_FromAny(first, descr, 0, 0, NPY_ARRAY_FORCECAST, NULL));
    }
    d32 x = d32_of(0);
    if ((second  ? pair_from_two_objects(first, second, &x)
         : first ? pair_from_object(first, &x)
                 : 0) < 0)
        return NULL;
    Double32Object *scalar = (Double32Object *)type->tp_alloc(type, 0);
    if (scalar)
        scalar->words = x;
    return (PyObject *)scalar;
}

static PyObject *new_float32(float word)
{
    PyObject *scalar = PyArrayScalar_New(Float);
    if (scalar)
        PyArrayScalar_ASSIGN(scalar, Float, word);
    return scalar;
}

static PyObject *get_hi(PyObject *self, UNUSED void *closure)
{
    return new_float32(scalar_words(self).hi);
}
static PyObject *get_lo(PyObject *self, UNUSED void *closure)
{
    return new_float32(scalar_words(self).lo);
}

/* PEP 246. Without it sqlite3 would store the words as a blob. */
static PyObject *scalar_conform(PyObject *self, PyObject *protocol)
{
    bool is_sqlite = PyType_Check(protocol) &&
                     !strcmp(((PyTypeObject *)protocol)->tp_name, "sqlite3.PrepareProtocol");
    return is_sqlite ? PyNumber_Float(self) : Py_NewRef(Py_None);
}

static PyGetSetDef scalar_attributes[] = {
    {.name = "hi", .get = get_hi, .doc = "The high word: the float32 nearest to the value."},
    {.name = "lo", .get = get_lo, .doc = "The low word: the value minus hi, exactly."},
    {.name = "_mpf_", .get = scalar_mpf_parts, .doc = "The exact value, for mpmath."},
    {0},
};

static PyMethodDef scalar_methods[] = {
    {"as_integer_ratio", scalar_as_integer_ratio, METH_NOARGS,
     "as_integer_ratio($self, /)\n--\n\nThe exact value, in lowest terms."},
    {"is_integer", scalar_is_integer, METH_NOARGS,
     "is_integer($self, /)\n--\n\nWhether the exact value is an integer."},
    {"hex", scalar_hex, METH_NOARGS, "hex($self, /)\n--\n\nThe exact value, in hexadecimal."},
    {"fromhex", scalar_fromhex, METH_O | METH_CLASS,
     "fromhex($type, string, /)\n--\n\nThe pair nearest to hexadecimal text."},
    {"__trunc__", scalar_trunc, METH_NOARGS, NULL},
    {"__floor__", scalar_floor, METH_NOARGS, NULL},
    {"__ceil__", scalar_ceil, METH_NOARGS, NULL},
    {"__round__", (PyCFunction)(void (*)(void))scalar_round, METH_VARARGS | METH_KEYWORDS, NULL},
    {"__format__", scalar_format, METH_O, NULL},
    {"__conform__", scalar_conform, METH_O, NULL},
    {0},
};

PyTypeObject Double32Scalar = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "double32_dtype.double32",
    .tp_doc =
        "double32(value=0, lo=..., /)\n--\n\n"
        "A float-float number: the exact sum of two float32 words, hi + lo.\n\n"
        "double32(x) is the pair nearest to a number or its text; a sequence gives an array.\n"
        "double32(hi, lo) is the canonical pair for the sum of two float32 words.",
    .tp_basicsize = sizeof(Double32Object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = scalar_new,
    .tp_repr = scalar_repr,
    .tp_str = scalar_str,
    .tp_hash = scalar_hash,
    .tp_richcompare = scalar_compare,
    .tp_as_number = &scalar_number_methods,
    .tp_methods = scalar_methods,
    .tp_getset = scalar_attributes,
};

int ready_scalar_type(void)
{
    /* Under plain np.generic, the nan-functions would take the type for one without NaN. */
    Double32Scalar.tp_base = &PyFloatingArrType_Type;
    return PyType_Ready(&Double32Scalar);
}
