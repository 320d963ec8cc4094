#include "record.h"

#include "host.h"

/* Returns a tuple of the operands' memory, or None unless the host has them all. It is None too if
 * the step overwrites values that a device may still need. */
static PyObject *flats_of(const struct use *use)
{
    PyObject *overwrites = peek(use->step, Step_overwrites);
    Py_ssize_t target = overwrites == Py_None ? -1 : as_number(overwrites);
    OWNED flats = PyTuple_New(PyTuple_GET_SIZE(use->cells));
    for (Py_ssize_t i = 0; flats && i < PyTuple_GET_SIZE(flats); i++) {
        OWNED node = get(PyTuple_GET_ITEM(use->cells, i), Cell_node);
        if (!fill(flats, i, get(node, Node_host)))
            return NULL;
        if (PyTuple_GET_ITEM(flats, i) == Py_None ||
            (i == target && get_number(node, Node_tape) >= 0))
            Py_RETURN_NONE;
    }
    return Py_XNewRef(flats);
}

/* Returns the cell of the result, or None if `flats_of` does. */
static PyObject *run_if_on_host(const struct use *use)
{
    OWNED flats = flats_of(use);
    if (!flats || flats == Py_None)
        return Py_XNewRef(flats);
    OWNED state = PyObject_GetAttr(use->errors, names.for_numpy);
    OWNED context = state ? PyContext_CopyCurrent() : NULL;
    if (!context || PyContext_Enter(context) < 0)
        return NULL;
    OWNED token = PyContextVar_Set(numpys_state, state); /* as ErrorState.run does */
    OWNED values = token ? run_on_host(use->step, flats, use->offsets) : NULL;
    OWNED node = PyContext_Exit(context) == 0 && values ? new_node(use, values) : NULL;
    OWNED cell = node ? cell_for_result(use) : NULL;
    return set(cell, Cell_node, node) ? Py_NewRef(cell) : NULL;
}

static bool submit_if_due(PyObject *queue)
{
    OWNED tape = get(queue, Queue_tape);
    OWNED entries = get(tape, Tape_entries);
    if (!entries)
        return false;
    if (PyList_Size(entries) >= get_number(tape, Tape_enough) ||
        get_number(tape, Tape_bytes_left) < 0)
        Py_XDECREF(PyObject_CallMethodNoArgs(queue, names.submit_if_due));
    return !PyErr_Occurred();
}

/* Under np.errstate(...="raise"), the call itself must raise. So it waits, by reading nothing. */
static bool wait_if_errors_raise(const struct use *use, PyObject *cell)
{
    OWNED raises = PyObject_GetAttr(use->errors, names.raises);
    if (raises == Py_True) {
        OWNED zero = PyLong_FromLong(0);
        Py_XDECREF(PyObject_CallMethodObjArgs(use->queue, names.read, cell, zero, zero, NULL));
    }
    return !PyErr_Occurred();
}

static PyObject *record_while_locked(const struct use *use, bool is_small)
{
    OWNED small_uses = NULL;
    if (is_small) {
        OWNED cell = run_if_on_host(use);
        if (cell != Py_None)
            return Py_XNewRef(cell);
        /* This may bring the operands to the host. */
        small_uses = PyObject_CallMethodObjArgs(use->queue, names.count_small_use, use->step,
                                                use->cells, NULL);
        Py_SETREF(cell, small_uses ? run_if_on_host(use) : NULL);
        if (cell != Py_None)
            return Py_XNewRef(cell);
    }
    OWNED cell = submit_if_due(use->queue) ? append(use) : NULL;
    OWNED node = get(cell, Cell_node);
    bool is_done = node && (!is_small || set(node, Node_small_uses, small_uses)) &&
                   wait_if_errors_raise(use, cell);
    return is_done ? Py_NewRef(cell) : NULL;
}

PyObject *record(const struct use *use)
{
    OWNED small = get(use->queue, Queue_small);
    PyObject *work = peek(use->step, Step_work);
    int is_small = small && work ? PyObject_RichCompareBool(work, small, Py_LE) : -1;
    if (is_small < 0)
        return NULL;
    is_small |= !*address_of(use->queue, Queue_tape); /* the host has no tape, and runs any step */
    /* Work on the host that only reads takes no lock, so that threads can do it side by side. */
    if (is_small && use->into == Py_None) {
        OWNED cell = run_if_on_host(use);
        if (cell != Py_None)
            return Py_XNewRef(cell);
    }

    OWNED lock = get(use->queue, Queue_lock);
    OWNED acquired = lock ? PyObject_CallMethodNoArgs(lock, names.acquire) : NULL;
    if (!acquired)
        return NULL;
    PyObject *cell = record_while_locked(use, is_small), *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Py_XDECREF(PyObject_CallMethodNoArgs(lock, names.release)); /* which cannot fail */
    PyErr_Restore(type, error, traceback);
    return cell;
}
