#include "batch.h"

enum { MOST_PARAMETER_BYTES = 4096 }; /* more than any target allows */

PyObject *survivors(PyObject *references)
{
    OWNED objects = PySequence_List(references);
    Py_ssize_t count = objects ? PyList_GET_SIZE(objects) : 0;
    OWNED flags = objects ? PyBytes_FromStringAndSize(NULL, count) : NULL;
    for (Py_ssize_t i = 0; flags && i < count; i++) {
        PyObject *object = PyObject_CallNoArgs(PyList_GET_ITEM(objects, i));
        if (!object || PyList_SetItem(objects, i, object) < 0)
            return NULL;
        PyBytes_AS_STRING(flags)[i] = object != Py_None;
    }
    return flags ? PyTuple_Pack(2, objects, flags) : NULL;
}

PyObject *bytes_at(PyObject *nodes, PyObject *places)
{
    OWNED found = PySequence_List(places);
    for (Py_ssize_t i = 0; found && i < PyList_GET_SIZE(found); i++) {
        OWNED host = get(PyList_GetItem(nodes, as_number(PyList_GET_ITEM(found, i))), Node_host);
        PyArrayObject *values = (PyArrayObject *)host;
        if (!host || !PyArray_Check(host) || PyArray_SIZE(values) != 1)
            return PyErr_Format(PyExc_ValueError, "a scalar of a batch is not on the host");
        PyObject *bytes = PyBytes_FromStringAndSize(PyArray_DATA(values), PyArray_ITEMSIZE(values));
        if (!bytes || PyList_SetItem(found, i, bytes) < 0)
            return NULL;
    }
    return Py_XNewRef(found);
}

/* Returns the header, followed by the batch's fragments at those places. */
static PyObject *parameters_of(struct header header, PyObject *fragments, PyObject *places)
{
    char joined[MOST_PARAMETER_BYTES];
    Py_ssize_t length = sizeof header;
    memcpy(joined, &header, sizeof header);
    for (Py_ssize_t i = 0; i < PyTuple_Size(places); i++) {
        PyObject *fragment = PyList_GetItem(fragments, as_number(PyTuple_GET_ITEM(places, i)));
        Py_ssize_t size = fragment ? PyBytes_Size(fragment) : -1;
        if (size < 0 || length + size > MOST_PARAMETER_BYTES)
            return PyErr_Format(PyExc_ValueError, "a launch's parameters cannot be joined");
        memcpy(joined + length, PyBytes_AS_STRING(fragment), size);
        length += size;
    }
    return PyErr_Occurred() ? NULL : PyBytes_FromStringAndSize(joined, length);
}

static PyObject *buffers_of(PyObject *handles, PyObject *keys)
{
    OWNED buffers = PyTuple_New(PyTuple_Size(keys));
    for (Py_ssize_t i = 0; buffers && i < PyTuple_GET_SIZE(buffers); i++)
        if (!fill(buffers, i, PyObject_GetItem(handles, PyTuple_GET_ITEM(keys, i))))
            return NULL;
    return Py_XNewRef(buffers);
}

PyObject *kernel_call(PyObject *batch, PyObject *dispatch, PyObject *program, struct header header,
                      PyObject *seconds)
{
    OWNED fragments = get(batch, Batch_fragments);
    PyObject *handles = peek(batch, Batch_handles), *threads = peek(dispatch, Dispatch_threads);
    PyObject *keys = peek(dispatch, Dispatch_bindings),
             *places = peek(dispatch, Dispatch_fragments);
    header.first_thread = (int32_t)get_number(dispatch, Dispatch_first_thread);
    header.threads = (int32_t)as_number(threads);
    OWNED buffers = PyErr_Occurred() ? NULL : buffers_of(handles, keys);
    OWNED parameters = buffers ? parameters_of(header, fragments, places) : NULL;
    return new_record(bound.KernelCall, 5,
                      (PyObject *[]){program, buffers, parameters, threads, seconds});
}
