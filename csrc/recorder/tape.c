#include "tape.h"

#include "host.h"

enum { NEVER_RECORDED = -1, NO_TAPE = 0 }; /* as in Node.tape */

PyObject *new_node(const struct use *use, PyObject *host)
{
    OWNED node = PyType_GenericAlloc((PyTypeObject *)bound.Node, 0);
    OWNED nothing = PyTuple_New(0);
    bool is_done = set(node, Node_dtype, peek(use->step, Step_dtype)) &&
                   set(node, Node_size, peek(use->step, Step_size)) && set(node, Node_host, host) &&
                   set(node, Node_memory, Py_None) && set(node, Node_failure, Py_None) &&
                   set(node, Node_scale, Py_None) && set(node, Node_derived, nothing) &&
                   set_number(node, Node_tape, NEVER_RECORDED) &&
                   set_number(node, Node_place, NEVER_RECORDED) &&
                   set_number(node, Node_small_uses, 0);
    return is_done ? Py_NewRef(node) : NULL;
}

PyObject *cell_for_result(const struct use *use)
{
    if (use->into != Py_None)
        return Py_NewRef(use->into);
    OWNED cell = PyType_GenericAlloc((PyTypeObject *)bound.Cell, 0);
    bool is_done = set(cell, Cell_queue, use->queue) && set(cell, Cell_loan, Py_None) &&
                   set(cell, Cell_copies, Py_None);
    return is_done ? Py_NewRef(cell) : NULL;
}

/* For an object that can be in no cycle. A long tape would slow the garbage collector down. */
static PyObject *untracked(PyObject *object)
{
    if (object)
        PyObject_GC_UnTrack(object);
    return object;
}

/* Returns an entry with those fields, of which the first and the last are known by identity.
 *
 * The queue has a table of recent entries, by their hashes. A loop finds its entries there, so its
 * batches are made of the very same objects, which are quick to compare, and need not be freed. */
static PyObject *entry_for(PyObject *queue, PyObject *type, PyObject *first, PyObject *second,
                           PyObject *third)
{
    PyObject *table = peek(queue, Queue_recent_entries);
    if (!table || !first || !second || !third)
        return NULL;
    uint64_t hash = ((uintptr_t)first ^ (uint64_t)PyObject_Hash(second)) * 0x9E3779B97F4A7C15;
    Py_ssize_t place = (Py_ssize_t)((hash >> 32) * (uint64_t)PyList_GET_SIZE(table) >> 32);
    PyObject *old = PyList_GET_ITEM(table, place);
    if (Py_IS_TYPE(old, (PyTypeObject *)type) && PyTuple_GET_ITEM(old, 0) == first &&
        PyTuple_GET_ITEM(old, 2) == third &&
        PyObject_RichCompareBool(PyTuple_GET_ITEM(old, 1), second, Py_EQ) == 1)
        return Py_NewRef(old);
    OWNED entry = untracked(new_record(type, 3, (PyObject *[]){first, second, third}));
    return entry && PyList_SetItem(table, place, Py_NewRef(entry)) == 0 ? Py_NewRef(entry) : NULL;
}

/* The open tape, and the queue's count of changes when that was read. */
struct attempt {
    PyObject *queue, *tape;
    Py_ssize_t changes;
};

static bool is_outdated(const struct attempt *attempt)
{
    return get_number(attempt->queue, Queue_changes) != attempt->changes;
}

/* Gives the node the next place, and returns that. This runs no Python code. */
static PyObject *add_entry(PyObject *tape, PyObject *entry, PyObject *node, PyObject *reference)
{
    OWNED entries = get(tape, Tape_entries);
    OWNED references = get(tape, Tape_nodes);
    OWNED place = entries && references ? PyLong_FromSsize_t(PyList_Size(entries)) : NULL;
    bool is_done = place && PyList_Append(entries, entry) == 0 &&
                   PyList_Append(references, reference) == 0 &&
                   set(node, Node_tape, peek(tape, Tape_number)) && set(node, Node_place, place);
    return is_done ? Py_NewRef(place) : NULL;
}

/* Keeps an input alive until its tape is scheduled, and counts the bytes that it has to upload. */
static bool keep_input(PyObject *tape, PyObject *node)
{
    PyObject *dtype = peek(node, Node_dtype), *inputs = peek(tape, Tape_inputs);
    if (!dtype || !inputs || PyList_Append(inputs, node) < 0)
        return false;
    if (!holds(node, Node_memory, Py_None) || !PyArray_DescrCheck(dtype))
        return true;
    Py_ssize_t bytes = get_number(node, Node_size) * PyDataType_ELSIZE((PyArray_Descr *)dtype);
    return set_number(tape, Tape_bytes_left, get_number(tape, Tape_bytes_left) - bytes);
}

static bool note(PyObject *tape, enum slot table, PyObject *place, PyObject *value)
{
    OWNED by_place = get(tape, table);
    return by_place && PyDict_SetItem(by_place, place, value) == 0;
}

/* Like `place_of`, but it returns None if the attempt has become outdated. */
static PyObject *try_to_place(const struct attempt *attempt, PyObject *node)
{
    PyObject *tape = attempt->tape;
    OWNED old_tape = get(node, Node_tape);
    OWNED old_place = get(node, Node_place);
    if (!old_tape || !old_place || as_number(old_tape) == get_number(tape, Tape_number))
        return Py_XNewRef(old_place);

    bool is_parameter = get_number(node, Node_size) == 1 && !holds(node, Node_host, Py_None);
    OWNED entry = entry_for(attempt->queue, bound.Input, peek(node, Node_dtype),
                            peek(node, Node_size), is_parameter ? Py_True : Py_False);
    OWNED reference = entry ? untracked(PyWeakref_NewRef(node, NULL)) : NULL;
    OWNED origin = reference && !is_parameter ? PyTuple_Pack(2, old_tape, old_place) : NULL;
    if (PyErr_Occurred() || is_outdated(attempt))
        return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);

    OWNED place = keep_input(tape, node) ? add_entry(tape, entry, node, reference) : NULL;
    OWNED failure = place ? get(node, Node_failure) : NULL;
    if (!failure || (failure != Py_None && !note(tape, Tape_failures, place, failure)))
        return NULL;
    /* Each use of a scalar is a new input, so that no plan depends on which scalars are equal. */
    bool is_done = is_parameter ? set_number(node, Node_tape, NO_TAPE)
                                : note(tape, Tape_origins, place, origin);
    return is_done ? Py_NewRef(place) : NULL;
}

PyObject *place_of(PyObject *queue, PyObject *node)
{
    for (;;) {
        OWNED tape = get(queue, Queue_tape);
        struct attempt attempt = {queue, tape, get_number(queue, Queue_changes)};
        OWNED place = PyErr_Occurred() ? NULL : try_to_place(&attempt, node);
        if (place != Py_None)
            return Py_XNewRef(place);
    }
}

/* Whether the entry at that place is a step that a later kernel may compute for itself. */
static bool is_fusible(PyObject *tape, PyObject *place)
{
    OWNED entries = get(tape, Tape_entries);
    PyObject *entry = entries ? PyList_GetItem(entries, as_number(place)) : NULL;
    return entry && is_instance(entry, bound.Instruction) &&
           peek(PyTuple_GET_ITEM(entry, 0), Step_is_fusible) == Py_True;
}

/* Returns the step with its offsets applied.
 *
 * An offset into a stored array is kept in the tape's `starts`. The step has only its number there,
 * so a loop whose slices move repeats its batches. Any other offset goes into the step's view, as
 * they all do while the tape is held for reading. */
static PyObject *step_at_offsets(const struct use *use, PyObject *tape, PyObject *places)
{
    Py_ssize_t count = PyTuple_GET_SIZE(use->offsets);
    if (!count)
        return Py_NewRef(use->step);
    OWNED zero = PyLong_FromLong(0);
    OWNED starts = get(tape, Tape_starts);
    OWNED in_views = PyTuple_New(count);
    OWNED numbers = PyTuple_New(count);
    bool is_held = holds(use->queue, Queue_is_held, Py_True);
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++) {
        PyObject *offset = PyTuple_GET_ITEM(use->offsets, i);
        bool is_in_view = is_held || is_fusible(tape, PyTuple_GetItem(places, i));
        OWNED next = PyLong_FromSsize_t(PyDict_Size(starts));
        PyObject *number = is_in_view || !next ? zero : PyDict_SetDefault(starts, offset, next);
        fill(in_views, i, Py_NewRef(is_in_view ? offset : zero));
        fill(numbers, i, Py_XNewRef(number));
    }
    PyObject *call[] = {use->step, in_views, numbers};
    return PyErr_Occurred() ? NULL : PyObject_Vectorcall(bound.with_offsets, call, 3, NULL);
}

/* Returns the tape's entry for this use, or None if the attempt has become outdated. */
static PyObject *try_to_build_entry(const struct attempt *attempt, const struct use *use)
{
    OWNED places = PyTuple_New(PyTuple_GET_SIZE(use->cells));
    for (Py_ssize_t i = 0; places && i < PyTuple_GET_SIZE(places); i++) {
        OWNED node = get(PyTuple_GET_ITEM(use->cells, i), Cell_node);
        if (!node || !fill(places, i, try_to_place(attempt, node)))
            return NULL;
    }
    if (!places || is_outdated(attempt))
        return places ? Py_NewRef(Py_None) : NULL;
    OWNED step = step_at_offsets(use, attempt->tape, places);
    return entry_for(use->queue, bound.Instruction, step, untracked(places), use->errors);
}

PyObject *append(const struct use *use)
{
    OWNED node = new_node(use, Py_None);
    OWNED cell = node ? cell_for_result(use) : NULL;
    OWNED reference = cell ? untracked(PyWeakref_NewRef(node, NULL)) : NULL;
    while (reference) {
        OWNED tape = get(use->queue, Queue_tape);
        struct attempt attempt = {use->queue, tape, get_number(use->queue, Queue_changes)};
        OWNED entry = PyErr_Occurred() ? NULL : try_to_build_entry(&attempt, use);
        if (entry && is_outdated(&attempt))
            continue;
        OWNED place = entry ? add_entry(tape, entry, node, reference) : NULL;
        /* The cell comes last, since dropping its old node may run Python code. */
        bool is_done = place && set_number(use->queue, Queue_changes, attempt.changes + 1) &&
                       set(cell, Cell_node, node);
        return is_done ? Py_NewRef(cell) : NULL;
    }
    return NULL;
}
