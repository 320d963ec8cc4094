/* double32(hi, lo). The high word of a number's pair is its nearest float32, except where the pair
 * is a tie and the number is only close to one. */
#include "../casts/from_python.h"
#include "scalar.h"

/* The number as an object that a double32 compares with exactly. */
static PyObject *comparable(PyObject *number)
{
    if (PyArray_Check(number))
        return PyObject_CallMethod(number, "__getitem__", "(())");
    if (PyUnicode_Check(number) || PyBytes_Check(number)) {
        PyObject *text = PyBytes_Check(number) ? PyUnicode_FromEncodedObject(number, NULL, NULL)
                                               : Py_NewRef(number);
        PyObject *decimal = text ? import_from("decimal", "Decimal") : NULL;
        PyObject *value = decimal ? PyObject_CallOneArg(decimal, text) : NULL;
        Py_XDECREF(text), Py_XDECREF(decimal);
        return value;
    }
    if (PyIndex_Check(number))
        return PyNumber_Index(number);
    if (!PyFloat_Check(number) && (PyObject_HasAttrString(number, "as_integer_ratio") ||
                                   PyObject_HasAttrString(number, "_mpf_")))
        return Py_NewRef(number);
    return PyObject_CallOneArg((PyObject *)&PyDoubleArrType_Type, number);
}

/* Whether the number lies past the tie, as seen from its high word. Returns -1 after an error. */
static int is_past(d32 tie, PyObject *number)
{
    PyObject *value = comparable(number);
    if (value && PyArray_Check(number))
        Py_SETREF(value, comparable(value));
    PyObject *scalar = value ? new_scalar(tie) : NULL;
    int past = scalar ? PyObject_RichCompareBool(scalar, value, tie.lo > 0 ? Py_LT : Py_GT) : -1;
    Py_XDECREF(value), Py_XDECREF(scalar);
    return past;
}

static int word_from_object(PyObject *number, float *word)
{
    d32 x;
    if (pair_from_object(number, &x) < 0)
        return -1;
    double neighbour = x.hi + 2.0 * x.lo;
    bool is_tie = x.lo != 0 && neighbour - x.hi == 2.0 * x.lo && (float)neighbour == neighbour;
    int past = is_tie ? is_past(x, number) : 0;
    *word = past ? (float)neighbour : x.hi;
    return past < 0 ? -1 : 0;
}

int pair_from_two_objects(PyObject *first, PyObject *second, d32 *x)
{
    float hi, lo;
    if (word_from_object(first, &hi) < 0 || word_from_object(second, &lo) < 0)
        return -1;
    return report_exceptions(
        "from_words", run_once(OP_from_words, (char *[]){(char *)&hi, (char *)&lo, (char *)x}));
}
