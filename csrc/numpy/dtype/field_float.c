#include "field_float.h"

typedef struct {
    PyFloatObject rounded;
    d32 words;
} FieldFloat;

static PyObject *reduce_field_float(PyObject *self, UNUSED PyObject *no_arguments)
{
    d32 words = ((FieldFloat *)self)->words;
    return Py_BuildValue("O(dd)", &Double32Scalar, (double)words.hi, (double)words.lo);
}

static PyMethodDef methods[] = {{"__reduce__", reduce_field_float, METH_NOARGS, NULL}, {0}};

static PyTypeObject FieldFloatType = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "double32_dtype._core.FieldFloat",
    .tp_basicsize = sizeof(FieldFloat),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_methods = methods,
};

int ready_field_float_type(void)
{
    FieldFloatType.tp_base = &PyFloat_Type;
    return PyType_Ready(&FieldFloatType);
}

PyObject *new_field_float(d32 x)
{
    const double rounded = d32_to_double(x);
    if (!isfinite(rounded) || rounded - x.hi == x.lo)
        return PyFloat_FromDouble(rounded);
    FieldFloat *field = PyObject_New(FieldFloat, &FieldFloatType);
    if (field) {
        field->rounded.ob_fval = rounded;
        field->words = x;
    }
    return (PyObject *)field;
}
