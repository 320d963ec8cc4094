/* Running a step in NumPy. */
#ifndef RECORDER_HOST_H
#define RECORDER_HOST_H

#include "objects.h"

/* Returns the step's flat result. `flats` is a tuple of the operands' memory, and `offsets` is
 * empty, or a tuple of where each operand's view starts from. */
PyObject *run_on_host(PyObject *step, PyObject *flats, PyObject *offsets);

/* The item of `offsets` for that operand. */
static inline Py_ssize_t offset_at(PyObject *offsets, Py_ssize_t operand)
{
    return operand < PyTuple_GET_SIZE(offsets) ? as_number(PyTuple_GET_ITEM(offsets, operand)) : 0;
}

#endif
