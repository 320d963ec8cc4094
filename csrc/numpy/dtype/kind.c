/* The kind is the str "W", and is also equal to "f". Python code asks `kind == "f"` to tell floats
 * from integers: without this, matplotlib takes every value for an index into its colormap. Code
 * that chooses a file format looks the kind up or prints it, finds "W", and so never labels the
 * bytes as float64. */
#include "kind.h"

static PyObject *compare_kind(PyObject *self, PyObject *other, int comparison)
{
    bool asks_equality = comparison == Py_EQ || comparison == Py_NE;
    if (asks_equality && PyUnicode_Check(other) && !PyUnicode_CompareWithASCIIString(other, "f"))
        return PyBool_FromLong(comparison == Py_EQ);
    return PyUnicode_Type.tp_richcompare(self, other, comparison);
}

/* Copies and pickles are the plain str. */
static PyObject *reduce_kind(PyObject *self, UNUSED PyObject *no_arguments)
{
    return Py_BuildValue("O(N)", &PyUnicode_Type, PyObject_Str(self));
}

static PyMethodDef kind_methods[] = {{"__reduce__", reduce_kind, METH_NOARGS, NULL}, {0}};

static PyTypeObject KindType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "double32_dtype._core.Kind",
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_richcompare = compare_kind,
    .tp_methods = kind_methods,
};

static PyObject *kind;

int ready_kind_type(void)
{
    KindType.tp_base = &PyUnicode_Type;
    KindType.tp_hash = PyUnicode_Type.tp_hash;
    if (PyType_Ready(&KindType) == 0)
        kind = PyObject_CallFunction((PyObject *)&KindType, "s", "W");
    return kind ? 0 : -1;
}

PyObject *get_kind(UNUSED PyObject *descr, UNUSED void *closure) { return Py_NewRef(kind); }
