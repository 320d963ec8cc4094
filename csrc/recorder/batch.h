/* The work that is done for each entry of a batch, and for each of its launches. */
#ifndef RECORDER_BATCH_H
#define RECORDER_BATCH_H

#include "objects.h"

/* Follows a list of weak references. Returns a tuple of two items: the list of their objects, with
 * None for each that is gone, and bytes that have 1 for each that is not. */
PyObject *survivors(PyObject *references);

/* Returns a list with the bytes of the nodes at those places, each of which is on the host. */
PyObject *bytes_at(PyObject *nodes, PyObject *places);

/* The header of a launch's parameters, as kernel/status.py describes it. */
struct header {
    int32_t rank, first_thread, threads, first_fault_word;
};

/* Returns the KernelCall of a dispatch, with its buffers and parameters from the batch. */
PyObject *kernel_call(PyObject *batch, PyObject *dispatch, PyObject *program, struct header header,
                      PyObject *seconds);

#endif
