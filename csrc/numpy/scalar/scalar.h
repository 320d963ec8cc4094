/* The scalar type, double32. */
#ifndef NUMPY_LAYER_SCALAR_SCALAR_H
#define NUMPY_LAYER_SCALAR_SCALAR_H

#include "../api.h"

int ready_scalar_type(void);
PyObject *new_scalar(d32 x);

/* The words, made canonical if they came through a view or a file. */
d32 scalar_value(PyObject *scalar);

/* operators.c */
extern PyNumberMethods scalar_number_methods;
PyObject *scalar_compare(PyObject *self, PyObject *other, int comparison);

/* rational.c: the value as Python's exact numbers see it */
PyObject *scalar_int(PyObject *self);
PyObject *scalar_trunc(PyObject *self, PyObject *no_arguments);
PyObject *scalar_floor(PyObject *self, PyObject *no_arguments);
PyObject *scalar_ceil(PyObject *self, PyObject *no_arguments);
PyObject *scalar_round(PyObject *self, PyObject *arguments, PyObject *keywords);
PyObject *scalar_is_integer(PyObject *self, PyObject *no_arguments);
PyObject *scalar_as_integer_ratio(PyObject *self, PyObject *no_arguments);
PyObject *scalar_as_fraction(PyObject *self);
PyObject *scalar_mpf_parts(PyObject *self, void *closure);
Py_hash_t scalar_hash(PyObject *self);

/* format.c */
PyObject *scalar_str(PyObject *self);
PyObject *scalar_repr(PyObject *self);
PyObject *scalar_format(PyObject *self, PyObject *spec);

/* hex.c */
PyObject *scalar_hex(PyObject *self, PyObject *no_arguments);
PyObject *scalar_fromhex(PyObject *type, PyObject *text);

/* words.c: the canonical pair for the sum of two numbers, each rounded once to float32 */
int pair_from_two_objects(PyObject *first, PyObject *second, d32 *x);

#endif
