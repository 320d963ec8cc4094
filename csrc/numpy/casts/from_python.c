/* Python objects to the nearest pair. Only floats pass through float64. */
#include "from_python.h"

#include "../../bigint/fixed.h"
#include "../../text/text.h"
#include "numbers.h"

/* More than this many bits before or after the point is infinity or zero. */
#define FAR_OUT 160

static int from_double(double v, d32 *x)
{
    /* Here no step raises a flag, which saves looking at them. */
    if (v == 0 || (isgreater(fabs(v), 0x1p-70) && isless(fabs(v), 0x1p127))) {
        *x = d32_from_double(v);
        return 0;
    }
    return report_exceptions("cast", run_once(OP_from_float64, (char *[]){(char *)&v, (char *)x}));
}

static Py_ssize_t bits_in(PyObject *integer)
{
    PyObject *length = PyObject_CallMethod(integer, "bit_length", NULL);
    Py_ssize_t bits = length ? PyLong_AsSsize_t(length) : -1;
    Py_XDECREF(length);
    return bits;
}

static PyObject *shifted_left(PyObject *integer, Py_ssize_t bits)
{
    PyObject *count = PyLong_FromSsize_t(bits > 0 ? bits : 0);
    PyObject *shifted = count ? PyNumber_Lshift(integer, count) : NULL;
    Py_XDECREF(count);
    return shifted;
}

/* units = floor(|numerator| * 2^shift / denominator). Returns whether that is inexact, or -1. */
static int divide_to_units(PyObject *numerator, PyObject *denominator, Py_ssize_t shift,
                           struct natural *units)
{
    enum { LIMBS = (FAR_OUT + FIXED_POINT) / 32 + 2 };
    PyObject *magnitude = PyNumber_Absolute(numerator);
    PyObject *dividend = magnitude ? shifted_left(magnitude, shift) : NULL;
    PyObject *divisor = dividend ? shifted_left(denominator, -shift) : NULL;
    PyObject *parts = divisor ? PyNumber_Divmod(dividend, divisor) : NULL;
    PyObject *bytes =
        parts ? PyObject_CallMethod(PyTuple_GET_ITEM(parts, 0), "to_bytes", "is", 4 * LIMBS, "big")
              : NULL;
    int inexact = bytes ? PyObject_IsTrue(PyTuple_GET_ITEM(parts, 1)) : -1;
    units->size = 0;
    for (int i = 0; bytes && i < 4 * LIMBS; i++)
        natural_multiply_add(units, 256, (unsigned char)PyBytes_AS_STRING(bytes)[i]);
    Py_XDECREF(magnitude), Py_XDECREF(dividend), Py_XDECREF(divisor), Py_XDECREF(parts),
        Py_XDECREF(bytes);
    return inexact;
}

/* numerator / denominator * 2^exponent, for Python ints and a positive denominator. */
static int from_scaled_ratio(PyObject *numerator, PyObject *denominator, Py_ssize_t exponent,
                             d32 *x)
{
    Py_ssize_t above = bits_in(numerator), below = above < 0 ? -1 : bits_in(denominator);
    if (below < 0)
        return -1;
    /* Clamping the exponent keeps the integers small and the answer the same. */
    exponent = Py_MAX(below - above - FAR_OUT, Py_MIN(exponent, below - above + FAR_OUT));
    struct natural units;
    int inexact = divide_to_units(numerator, denominator, exponent + FIXED_POINT, &units);
    if (inexact < 0)
        return -1;
    int overflow;
    long small = PyLong_AsLongAndOverflow(numerator, &overflow);
    int flags = begin_quiet();
    d32 magnitude = pair_from_fixed(&units, inexact);
    *x = (overflow ? overflow : small) < 0 ? d32_neg(magnitude) : magnitude;
    return report_exceptions("cast", end_quiet(flags));
}

/* Takes any objects with __index__, such as gmpy2's integers. */
static int from_ratio(PyObject *numerator, PyObject *denominator, Py_ssize_t exponent, d32 *x)
{
    PyObject *top = PyNumber_Index(numerator);
    PyObject *bottom = !top ? NULL : denominator ? PyNumber_Index(denominator) : PyLong_FromLong(1);
    int status = bottom ? from_scaled_ratio(top, bottom, exponent, x) : -1;
    Py_XDECREF(top), Py_XDECREF(bottom);
    return status;
}

static int from_integer(PyObject *integer, d32 *x)
{
    int overflow;
    long long small = PyLong_AsLongLongAndOverflow(integer, &overflow);
    if (overflow)
        return from_ratio(integer, NULL, 0, x);
    *x = pair_from_int64(small);
    return small == -1 && PyErr_Occurred() ? -1 : 0;
}

static int from_ascii(PyObject *text, const char *start, Py_ssize_t length, d32 *x)
{
    const char *end = start + length;
    while (start < end && Py_ISSPACE(*start))
        start++;
    while (start < end && Py_ISSPACE(end[-1]))
        end--;
    int flags = begin_quiet();
    bool whole = start < end && parse_pair(start, end, x) == end;
    int raised = end_quiet(flags);
    if (whole)
        return report_exceptions("cast", raised);
    PyErr_Format(PyExc_ValueError, "could not convert string to double32: %.200R", text);
    return -1;
}

/* Like float(), this takes the digits and spaces of every script. */
static int from_str(PyObject *text, d32 *x)
{
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    if (PyUnicode_IS_ASCII(text))
        return from_ascii(text, PyUnicode_DATA(text), length, x);
    char *ascii = PyMem_Malloc((size_t)length);
    if (!ascii)
        return PyErr_NoMemory(), -1;
    for (Py_ssize_t i = 0; i < length; i++) {
        Py_UCS4 character = PyUnicode_READ_CHAR(text, i);
        int digit = Py_UNICODE_TODECIMAL(character);
        ascii[i] = character < 128                 ? (char)character
                   : digit >= 0                    ? (char)('0' + digit)
                   : Py_UNICODE_ISSPACE(character) ? ' '
                                                   : '?';
    }
    int status = from_ascii(text, ascii, length, x);
    PyMem_Free(ascii);
    return status;
}

static int from_float_method(PyObject *object, d32 *x)
{
    double v = PyFloat_AsDouble(object);
    if (v != -1 || !PyErr_Occurred())
        return from_double(v, x);
    if (PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        if (PySequence_Check(object))
            PyErr_Format(PyExc_ValueError, "setting an array element with a sequence: %.200R",
                         object);
        else
            PyErr_Format(PyExc_TypeError, "cannot convert %.200R, of type %s, to double32", object,
                         Py_TYPE(object)->tp_name);
    }
    return -1;
}

/* An mpf is (sign, mantissa, exponent, bit count); zero, infinity and NaN have no mantissa. */
static int from_mpf(PyObject *object, PyObject *parts, d32 *x)
{
    int negative;
    PyObject *mantissa, *exponent, *bit_count;
    if (!PyArg_Parse(parts, "(pOOO)", &negative, &mantissa, &exponent, &bit_count))
        return -1;
    if (PyObject_Not(mantissa)) {
        int status = from_float_method(object, x);
        if (status == 0)
            *x = d32_from_float(x->hi); /* its NaN has no sign, whatever float() says */
        return status;
    }
    Py_ssize_t clamped = PyNumber_AsSsize_t(exponent, NULL);
    if ((clamped == -1 && PyErr_Occurred()) || from_ratio(mantissa, NULL, clamped, x) < 0)
        return -1;
    *x = negative ? d32_neg(*x) : *x;
    return 0;
}

/* A ratio has no infinity, NaN or negative zero; float() has. */
static int from_ratio_method(PyObject *object, d32 *x)
{
    PyObject *numerator, *denominator,
        *ratio = PyObject_CallMethod(object, "as_integer_ratio", NULL);
    if (!ratio) {
        if (!PyErr_ExceptionMatches(PyExc_OverflowError) &&
            !PyErr_ExceptionMatches(PyExc_ValueError))
            return -1;
        PyErr_Clear();
        return from_float_method(object, x);
    }
    int status = !PyArg_Parse(ratio, "(OO)", &numerator, &denominator) ? -1
                 : PyObject_Not(numerator) ? from_float_method(object, x)
                                           : from_ratio(numerator, denominator, 0, x);
    Py_DECREF(ratio);
    return status;
}

/* Takes over the reference to `equivalent`, which may be NULL after an error. */
static int from_equivalent(PyObject *equivalent, d32 *x)
{
    int status = -1;
    if (equivalent && Py_EnterRecursiveCall(" while converting to double32") == 0) {
        status = pair_from_object(equivalent, x);
        Py_LeaveRecursiveCall();
    }
    Py_XDECREF(equivalent);
    return status;
}

/* The element of a masked array, a DataArray or the like. Their float() knows of masks and units,
 * so the element counts only where the two agree. */
static int from_array_like(PyObject *object, d32 *x)
{
    double v = PyFloat_AsDouble(object);
    if (v == -1 && PyErr_Occurred())
        return PyErr_Clear(), from_float_method(object, x);
    PyArrayObject *array = (PyArrayObject *)PyArray_FROM_O(object);
    if (!array)
        return -1;
    PyObject *element = PyArray_SIZE(array) == 1 ? PyArray_ToScalar(PyArray_DATA(array), array)
                                                 : PyFloat_FromDouble(v);
    Py_DECREF(array);
    if (element && PyFloat_AsDouble(element) == v && !PyErr_Occurred())
        return from_equivalent(element, x);
    Py_XDECREF(element);
    PyErr_Clear();
    return from_double(v, x);
}

/* A Decimal goes by its text: the ratio of 1e999999999 would fill the memory. The text is the base
 * class's, since a subclass may round its own. That of a NaN can end in a payload. */
static PyObject *equivalent_of_decimal(PyObject *decimal, PyObject *object)
{
    PyObject *is_nan = PyObject_CallMethod(decimal, "is_nan", "(O)", object);
    const char *method = is_nan == Py_True ? "__float__" : "__str__";
    PyObject *equivalent = is_nan ? PyObject_CallMethod(decimal, method, "(O)", object) : NULL;
    Py_XDECREF(is_nan);
    return equivalent;
}

static int from_other_number(PyObject *object, d32 *x)
{
    PyObject *decimal = import_from("decimal", "Decimal");
    int is_decimal = decimal ? PyObject_IsInstance(object, decimal) : -1;
    PyObject *equivalent = is_decimal > 0 ? equivalent_of_decimal(decimal, object) : NULL;
    Py_XDECREF(decimal);
    if (is_decimal)
        return from_equivalent(equivalent, x);

    if (PyObject_HasAttrString(object, "_mpf_")) {
        PyObject *parts = PyObject_GetAttrString(object, "_mpf_");
        int status = parts ? from_mpf(object, parts, x) : -1;
        Py_XDECREF(parts);
        return status;
    }
    if (PyObject_HasAttrString(object, "as_integer_ratio"))
        return from_ratio_method(object, x);
    if (!PyArray_IsScalar(object, Generic) &&
        (PyObject_HasAttrString(object, "__array__") ||
         PyObject_HasAttrString(object, "__array_interface__")))
        return from_array_like(object, x);
    if (PyIndex_Check(object) && !PySequence_Check(object))
        return from_ratio(object, NULL, 0, x);
    return from_float_method(object, x);
}

int pair_from_object(PyObject *object, d32 *x)
{
    if (PyFloat_Check(object))
        return from_double(PyFloat_AS_DOUBLE(object), x);
    if (PyLong_Check(object))
        return from_integer(object, x);
    if (is_scalar(object))
        return *x = scalar_words(object), 0;
    if (PyUnicode_Check(object))
        return from_str(object, x);
    if (PyBytes_Check(object))
        return from_ascii(object, PyBytes_AS_STRING(object), PyBytes_GET_SIZE(object), x);
    if (object == Py_None) /* as for float64 */
        return *x = d32_word(d32w_nan()), 0;
    if (PyArray_IsScalar(object, Number) || PyArray_IsScalar(object, Bool))
        return PyArray_Pack(Double32DType.singleton, x, object);
    if (PyArray_CheckExact(object) && PyArray_NDIM((PyArrayObject *)object) == 0)
        return from_equivalent(
            PyArray_ToScalar(PyArray_DATA((PyArrayObject *)object), (PyArrayObject *)object), x);
    return from_other_number(object, x);
}
