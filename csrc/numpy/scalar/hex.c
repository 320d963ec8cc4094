/* The scalar as hexadecimal text. A float checks the text, and knows infinity and NaN. */
#include "scalar.h" /* Python.h must come before the C library's headers */

#include "../../text/text.h"

PyObject *scalar_hex(PyObject *self, UNUSED PyObject *no_arguments)
{
    d32 x = scalar_value(self);
    if (!isfinite(x.hi))
        return scalar_str(self);
    char text[TEXT_WIDTH + 1];
    int flags = begin_quiet();
    format_hex_pair(x, text);
    end_quiet(flags);
    return PyUnicode_FromString(text);
}

static PyObject *read_finite(PyObject *text)
{
    Py_ssize_t length;
    const char *start = PyUnicode_AsUTF8AndSize(text, &length);
    if (!start)
        return NULL;
    const char *end = start + length;
    while (Py_ISSPACE(*start))
        start++;
    int flags = begin_quiet();
    d32 x = parse_hex_pair(start, end);
    end_quiet(flags);
    if (isfinite(x.hi))
        return new_scalar(x);
    return PyErr_Format(PyExc_OverflowError, "%.200R is too large for a double32", text);
}

PyObject *scalar_fromhex(PyObject *type, PyObject *text)
{
    PyObject *nearest = PyObject_CallMethod((PyObject *)&PyFloat_Type, "fromhex", "(O)", text);
    if (nearest && isfinite(PyFloat_AS_DOUBLE(nearest)))
        Py_SETREF(nearest, read_finite(text));
    PyObject *scalar = nearest ? PyObject_CallOneArg(type, nearest) : NULL;
    Py_XDECREF(nearest);
    return scalar;
}
