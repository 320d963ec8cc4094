/* The scalar's operators. With a double32 or a Python number they run the kernel directly, and with
 * what NumPy knows they are NumPy's, which call the ufunc. Any other object gets its own turn:
 * NumPy would hand it a float, without the low word. */
#include "../api.h" /* Python.h must come before the C library's headers */

#include "../../elementwise/remainders.h"
#include "../casts/from_python.h"
#include "scalar.h"

#define GENERIC (*PyGenericArrType_Type.tp_as_number)

/* Not np.float64, which is a Python float but wins the promotion. */
static bool is_direct(PyObject *operand)
{
    return is_scalar(operand) || PyFloat_CheckExact(operand) || PyLong_CheckExact(operand) ||
           PyBool_Check(operand);
}

static bool overrides_ufuncs(PyObject *operand)
{
    return PyObject_HasAttrString((PyObject *)Py_TYPE(operand), "__array_ufunc__");
}

/* Whether NumPy can only hold it as an object. An error is left for NumPy to meet again. */
static bool is_foreign(PyObject *operand)
{
    if (PyArray_Check(operand) || PyArray_IsAnyScalar(operand) || PyList_Check(operand) ||
        PyTuple_Check(operand) || overrides_ufuncs(operand))
        return false;
    PyArrayObject *array = (PyArrayObject *)PyArray_FROM_O(operand);
    bool foreign = array && PyArray_NDIM(array) == 0 && PyArray_ISOBJECT(array);
    Py_XDECREF(array);
    PyErr_Clear();
    return foreign;
}

static int is_rational(PyObject *operand)
{
    PyObject *rational = import_from("numbers", "Rational");
    int answer = rational ? PyObject_IsInstance(operand, rational) : -1;
    Py_XDECREF(rational);
    return answer;
}

enum route { FAILED, DIRECT, THROUGH_NUMPY, DECLINED };

/* A Fraction is rounded to a pair, as it would be to a float beside a float. */
static enum route route_of(PyObject *left, PyObject *right)
{
    if (is_direct(left) && is_direct(right))
        return DIRECT;
    PyObject *other = is_scalar(left) ? right : left;
    if (!is_foreign(other))
        return THROUGH_NUMPY;
    int rational = is_rational(other);
    return rational < 0 ? FAILED : rational ? DIRECT : DECLINED;
}

static PyObject *refuse(enum route route)
{
    return route == FAILED ? NULL : Py_NewRef(Py_NotImplemented);
}

static int read_operand(PyObject *operand, d32 *x)
{
    if (Py_IS_TYPE(operand, &Double32Scalar))
        return *x = scalar_words(operand), 0;
    return pair_from_object(operand, x);
}

static PyObject *apply(enum operation op, const char *where, PyObject *left, PyObject *right)
{
    d32 x, y, result;
    if (read_operand(left, &x) < 0 || read_operand(right, &y) < 0)
        return NULL;
    if (report_exceptions(where,
                          run_once(op, (char *[]){(char *)&x, (char *)&y, (char *)&result})) < 0)
        return NULL;
    return new_scalar(result);
}

#define BINARY_OPERATOR(slot, name, run, operation)                                \
    static PyObject *scalar_##name(PyObject *left, PyObject *right)                \
    {                                                                              \
        enum route route = route_of(left, right);                                  \
        if (route == DIRECT)                                                       \
            return run(operation, "scalar " #name, left, right);                   \
        return route == THROUGH_NUMPY ? GENERIC.slot(left, right) : refuse(route); \
    }

BINARY_OPERATOR(nb_add, add, apply, OP_add)
BINARY_OPERATOR(nb_subtract, subtract, apply, OP_subtract)
BINARY_OPERATOR(nb_multiply, multiply, apply, OP_multiply)
BINARY_OPERATOR(nb_true_divide, divide, apply, OP_divide)

static PyObject *scalar_power(PyObject *left, PyObject *right, PyObject *modulus)
{
    enum route route = modulus == Py_None ? route_of(left, right) : DECLINED;
    if (route == DIRECT)
        return apply(OP_power, "scalar power", left, right);
    return route == THROUGH_NUMPY ? GENERIC.nb_power(left, right, modulus) : refuse(route);
}

static PyObject *divide(enum division kind, const char *where, PyObject *left, PyObject *right)
{
    d32 x, y, first, second;
    if (read_operand(left, &x) < 0 || read_operand(right, &y) < 0)
        return NULL;
    int flags = begin_quiet();
    run_division(kind, (char *[]){(char *)&x, (char *)&y, (char *)&first, (char *)&second},
                 (ptrdiff_t[4]){0}, 1);
    if (report_exceptions(where, end_quiet(flags)) < 0)
        return NULL;
    return kind == DIVMOD ? Py_BuildValue("NN", new_scalar(first), new_scalar(second))
                          : new_scalar(first);
}

BINARY_OPERATOR(nb_floor_divide, floor_divide, divide, FLOOR_DIVIDE)
BINARY_OPERATOR(nb_remainder, remainder, divide, REMAINDER)
BINARY_OPERATOR(nb_divmod, divmod, divide, DIVMOD)

static PyObject *scalar_negative(PyObject *self) { return new_scalar(d32_neg(scalar_words(self))); }
static PyObject *scalar_positive(PyObject *self) { return new_scalar(scalar_words(self)); }
static PyObject *scalar_absolute(PyObject *self) { return new_scalar(d32_abs(scalar_words(self))); }
static int scalar_bool(PyObject *self) { return !d32_iszero(scalar_words(self)); }
static PyObject *scalar_float(PyObject *self)
{
    return PyFloat_FromDouble(d32_to_double(scalar_words(self)));
}

PyNumberMethods scalar_number_methods = {
    .nb_add = scalar_add,
    .nb_subtract = scalar_subtract,
    .nb_multiply = scalar_multiply,
    .nb_true_divide = scalar_divide,
    .nb_floor_divide = scalar_floor_divide,
    .nb_remainder = scalar_remainder,
    .nb_divmod = scalar_divmod,
    .nb_power = scalar_power,
    .nb_negative = scalar_negative,
    .nb_positive = scalar_positive,
    .nb_absolute = scalar_absolute,
    .nb_bool = scalar_bool,
    .nb_int = scalar_int,
    .nb_float = scalar_float,
};

static PyObject *compare_pairs(PyObject *self, PyObject *other, int comparison)
{
    d32 x = scalar_words(self), y;
    if (read_operand(other, &y) < 0)
        return NULL;
    bool less = isless(x.hi, y.hi) || (x.hi == y.hi && isless(x.lo, y.lo));
    bool greater = isgreater(x.hi, y.hi) || (x.hi == y.hi && isgreater(x.lo, y.lo));
    bool equal = d32_eq(x, y);
    const bool answers[] = {[Py_LT] = less,   [Py_LE] = less || equal, [Py_EQ] = equal,
                            [Py_NE] = !equal, [Py_GT] = greater,       [Py_GE] = greater || equal};
    return Py_NewRef(PyArrayScalar_FromLong(answers[comparison]));
}

static PyObject *compare_exactly(PyObject *self, PyObject *other, int comparison)
{
    PyObject *value =
        d32_isfinite(scalar_value(self)) ? scalar_as_fraction(self) : scalar_float(self);
    int answer = value ? PyObject_RichCompareBool(value, other, comparison) : -1;
    Py_XDECREF(value);
    return answer < 0 ? NULL : Py_NewRef(PyArrayScalar_FromLong(answer));
}

static bool fits_in_a_pair(PyObject *integer)
{
    int overflow;
    long long n = PyLong_AsLongLongAndOverflow(integer, &overflow);
    return !overflow && -(1LL << 48) < n && n < 1LL << 48;
}

/* A Python float is rounded to a pair, as it is for np.float32, so double32(0.1) == 0.1. Exact
 * numbers (int, Fraction, Decimal) are compared exactly. */
PyObject *scalar_compare(PyObject *self, PyObject *other, int comparison)
{
    if (PyLong_CheckExact(other) ? fits_in_a_pair(other) : is_direct(other))
        return compare_pairs(self, other, comparison);
    if (!PyArray_IsScalar(other, Generic) && !PyArray_Check(other) && !overrides_ufuncs(other)) {
        bool is_mpmath = PyObject_HasAttrString(other, "mpf_convert_rhs"); /* it reads our _mpf_ */
        if (!is_mpmath && PyObject_HasAttrString(other, "as_integer_ratio"))
            return compare_exactly(self, other, comparison);
        if (is_foreign(other))
            Py_RETURN_NOTIMPLEMENTED;
    }
    return PyGenericArrType_Type.tp_richcompare(self, other, comparison);
}
