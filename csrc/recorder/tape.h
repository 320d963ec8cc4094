/* Adding a step to a queue's tape, which is atomic against other threads and signal handlers.
 *
 * The caller holds the queue's lock, which keeps other threads out. A signal handler runs in this
 * thread, and may read or record, whenever Python code runs: even an allocation may start the
 * garbage collector, and so a finalizer. So an entry is first built aside. If the queue's count of
 * changes is then still the same, the entry is added, by steps that can run no Python code. */
#ifndef RECORDER_TAPE_H
#define RECORDER_TAPE_H

#include "objects.h"

/* One use of a step. */
struct use {
    PyObject *queue, *step;
    PyObject *cells;   /* a tuple of the operands */
    PyObject *offsets; /* as host.h says */
    PyObject *errors;  /* the ErrorState */
    PyObject *into;    /* the cell that takes the result, or None for a new one */
};

/* The node for the step's result. `host` has its values, or is None. */
PyObject *new_node(const struct use *use, PyObject *host);

/* `into`, or else a new cell that has no node yet. */
PyObject *cell_for_result(const struct use *use);

/* Returns the cell of the result. */
PyObject *append(const struct use *use);

/* Returns the node's place on the open tape. If it has none, it is added as an input. */
PyObject *place_of(PyObject *queue, PyObject *node);

#endif
