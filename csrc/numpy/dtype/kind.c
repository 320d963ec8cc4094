/* Python code asks `kind == "f"` or `kind in "fc"` to tell floats from integers, so the kind's
 * character is "f". Code that chooses a file format looks the kind up, prints it or joins it to the
 * size. All of those find "W", and so never label the bytes as float64. */
#include "kind.h"

static PyTypeObject KindType;
static PyObject *kind, *label;

static PyObject *compare_kind(PyObject *self, PyObject *other, int comparison)
{
    bool is_label = PyUnicode_Check(other) && !PyUnicode_Compare(other, label);
    return PyUnicode_Type.tp_richcompare(is_label ? label : self, other, comparison);
}

static Py_hash_t hash_kind(UNUSED PyObject *self) { return PyObject_Hash(label); }
static PyObject *kind_str(UNUSED PyObject *self) { return Py_NewRef(label); }
static PyObject *kind_repr(UNUSED PyObject *self) { return PyObject_Repr(label); }

static PyObject *join_kind(PyObject *left, PyObject *right)
{
    return PyNumber_Add(Py_IS_TYPE(left, &KindType) ? label : left,
                        Py_IS_TYPE(right, &KindType) ? label : right);
}

/* The methods of str, such as lower and encode, are the label's. */
static PyObject *kind_attribute(PyObject *self, PyObject *name)
{
    bool is_special = PyUnicode_GET_LENGTH(name) && PyUnicode_READ_CHAR(name, 0) == '_';
    return PyObject_GenericGetAttr(is_special ? self : label, name);
}

static PyObject *format_kind(UNUSED PyObject *self, PyObject *spec)
{
    return PyObject_Format(label, spec);
}

static PyObject *reduce_kind(UNUSED PyObject *self, UNUSED PyObject *no_arguments)
{
    return Py_BuildValue("O(O)", &PyUnicode_Type, label);
}

static PyMethodDef kind_methods[] = {
    {"__format__", format_kind, METH_O, NULL},
    {"__reduce__", reduce_kind, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject KindType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "double32_dtype._core.Kind",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_richcompare = compare_kind,
    .tp_hash = hash_kind,
    .tp_str = kind_str,
    .tp_repr = kind_repr,
    .tp_getattro = kind_attribute,
    .tp_as_number = &(PyNumberMethods){.nb_add = join_kind},
    .tp_methods = kind_methods,
};

int ready_kind_type(void)
{
    KindType.tp_base = &PyUnicode_Type;
    label = PyUnicode_FromString("W");
    if (label && PyType_Ready(&KindType) == 0)
        kind = PyObject_CallFunction((PyObject *)&KindType, "s", "f");
    return kind ? 0 : -1;
}

PyObject *get_kind(UNUSED PyObject *descr, UNUSED void *closure) { return Py_NewRef(kind); }
