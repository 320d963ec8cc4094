/* The scalar as an exact number: integers, ratios and the hash. */
#include "../api.h" /* Python.h must come before the C library's headers */

#include <math.h>

#include "../casts/from_python.h"
#include "scalar.h"

/* x * 2^shift, which must be whole. Infinity and NaN raise what they do for a float. */
static PyObject *scaled_integer(d32 x, int shift)
{
    PyObject *hi = PyLong_FromDouble(ldexp(x.hi, shift));
    PyObject *lo = hi ? PyLong_FromDouble(ldexp(x.lo, shift)) : NULL;
    PyObject *sum = lo ? PyNumber_Add(hi, lo) : NULL;
    Py_XDECREF(hi), Py_XDECREF(lo);
    return sum;
}

PyObject *scalar_int(PyObject *self) { return scaled_integer(d32_trunc(scalar_value(self)), 0); }
PyObject *scalar_trunc(PyObject *self, UNUSED PyObject *no_arguments) { return scalar_int(self); }

PyObject *scalar_floor(PyObject *self, UNUSED PyObject *no_arguments)
{
    return scaled_integer(d32_floor(scalar_value(self)), 0);
}

PyObject *scalar_ceil(PyObject *self, UNUSED PyObject *no_arguments)
{
    return scaled_integer(d32_ceil(scalar_value(self)), 0);
}

PyObject *scalar_is_integer(PyObject *self, UNUSED PyObject *no_arguments)
{
    d32 x = scalar_value(self);
    return PyBool_FromLong(isfinite(x.hi) && d32_eq(x, d32_trunc(x)));
}

/* The odd integer, or zero, that gives |word| when multiplied by 2^*exponent. */
static uint32_t odd_digits(float word, int *exponent)
{
    uint32_t digits = (uint32_t)(frexp(fabs(word), exponent) * 0x1p24);
    int zeros = digits ? trailing_zeros(digits) : 24;
    *exponent += zeros - 24;
    return digits >> zeros;
}

PyObject *scalar_as_integer_ratio(PyObject *self, UNUSED PyObject *no_arguments)
{
    d32 x = scalar_value(self);
    int last_bit = 0;
    if (isfinite(x.hi))
        odd_digits(x.lo != 0 ? x.lo : x.hi, &last_bit);
    int shift = last_bit < 0 ? -last_bit : 0;
    PyObject *numerator = scaled_integer(x, shift);
    return numerator ? Py_BuildValue("NN", numerator, PyLong_FromDouble(ldexp(1, shift))) : NULL;
}

PyObject *scalar_as_fraction(PyObject *self)
{
    PyObject *ratio = scalar_as_integer_ratio(self, NULL);
    PyObject *fraction_type = ratio ? import_from("fractions", "Fraction") : NULL;
    PyObject *fraction = fraction_type ? PyObject_Call(fraction_type, ratio, NULL) : NULL;
    Py_XDECREF(ratio), Py_XDECREF(fraction_type);
    return fraction;
}

/* What mpmath reads a number by, so that it converts and compares exactly. */
PyObject *scalar_mpf_parts(PyObject *self, UNUSED void *closure)
{
    d32 x = scalar_words(self);
    PyObject *library = PyImport_ImportModule("mpmath.libmp");
    PyObject *hi = library ? PyObject_CallMethod(library, "from_float", "d", x.hi) : NULL;
    PyObject *lo = hi ? PyObject_CallMethod(library, "from_float", "d", x.lo) : NULL;
    PyObject *sum = lo ? PyObject_CallMethod(library, "mpf_add", "OO", hi, lo) : NULL;
    Py_XDECREF(library), Py_XDECREF(hi), Py_XDECREF(lo);
    return sum;
}

/* With digits, the pair nearest to the exactly rounded decimal, as for a Python float. */
PyObject *scalar_round(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *digits = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O:__round__",
                                     (char *[]){"ndigits", NULL}, &digits))
        return NULL;
    d32 x = scalar_value(self), rounded;
    if (digits == Py_None)
        return scaled_integer(d32_rint(x), 0);
    Py_ssize_t places = PyNumber_AsSsize_t(digits, NULL);
    if (places == -1 && PyErr_Occurred())
        return NULL;
    if (!isfinite(x.hi))
        return new_scalar(x);
    PyObject *fraction = scalar_as_fraction(self);
    PyObject *decimal =
        fraction ? PyObject_CallMethod(fraction, "__round__", "n", Py_MAX(-40, Py_MIN(places, 150)))
                 : NULL;
    int status = decimal ? pair_from_object(decimal, &rounded) : -1;
    Py_XDECREF(fraction), Py_XDECREF(decimal);
    return status < 0 ? NULL : new_scalar(d32_copysign(rounded, x));
}

/* Python hashes a rational by its residue modulo the prime 2^_PyHASH_BITS - 1, where a power of
 * two is a rotation. */
static Py_uhash_t residue(float word)
{
    int exponent;
    Py_uhash_t digits = odd_digits(word, &exponent);
    int turn = (exponent % _PyHASH_BITS + _PyHASH_BITS) % _PyHASH_BITS;
    return (digits << turn & _PyHASH_MODULUS) | digits >> (_PyHASH_BITS - turn);
}

Py_hash_t scalar_hash(PyObject *self)
{
    d32 x = scalar_value(self);
    if (!isfinite(x.hi))
        return isnan(x.hi) ? PyBaseObject_Type.tp_hash(self)
               : x.hi > 0  ? _PyHASH_INF
                           : -_PyHASH_INF;
    Py_uhash_t low = d32_abs(x).lo < 0 ? _PyHASH_MODULUS - residue(x.lo) : residue(x.lo);
    Py_hash_t magnitude = (Py_hash_t)((residue(x.hi) + low) % _PyHASH_MODULUS);
    return x.hi >= 0 ? magnitude : magnitude == 1 ? -2 : -magnitude;
}
