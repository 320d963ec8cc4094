/* The View of ops/view.py: its elements on the host, and basic indexing. */
#ifndef RECORDER_VIEWS_H
#define RECORDER_VIEWS_H

#include "objects.h"

/* In elements. */
struct view {
    int ndim;
    npy_intp shape[NPY_MAXDIMS], strides[NPY_MAXDIMS], offset;
};

/* Reads a tuple of lengths or strides. Returns how many there are, or -1. */
int read_numbers(PyObject *tuple, npy_intp *numbers);
bool read_view(PyObject *object, struct view *view);

/* NumPy's view of a flat array. It fails if an element would be out of bounds. */
PyObject *elements_of(PyObject *flat, const struct view *view);

/* The View that a basic index gives, or None for too many items, or any that is not basic. */
PyObject *sliced(PyObject *view, PyObject *key);

/* The same for a Strided, as an instance of `kind`. */
PyObject *view_for(PyObject *x, PyObject *key, PyObject *kind);

/* A new instance of `kind` with the slots of a Strided. */
PyObject *copy_as(PyObject *x, PyObject *kind);

/* Notes that one Strided is a view of another. */
bool set_owner(PyObject *view, PyObject *x);

#endif
