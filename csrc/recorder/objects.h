/* Access to the device layer's objects, which Python defines.
 *
 * Python passes each class and function in these lists to `bind`, as it defines them. A slot is
 * then read at its offset, with no lookup by name. So that a run of reads needs only one check,
 * each of them takes NULL for its object, and then fails too. */
#ifndef RECORDER_OBJECTS_H
#define RECORDER_OBJECTS_H

#include "../numpy/api.h"

#include <structmember.h>

/* clang-format off */
#define EACH_BOUND(X) \
    X(Batch) X(Cell) X(Dispatch) X(Input) X(Instruction) X(KernelCall) X(Line) X(Made) X(Node) \
    X(Queue) X(Recipe) X(Step) X(Strided) X(Tape) X(View) \
    X(current_queue) X(number_beside) X(state_for) X(trace) X(with_offsets)

/* `copy_as` needs this list to have every slot of Strided. */
#define EACH_SLOT(X) \
    X(Batch, fragments) X(Batch, handles) \
    X(Cell, copies) X(Cell, loan) X(Cell, node) X(Cell, queue) \
    X(Dispatch, bindings) X(Dispatch, first_thread) X(Dispatch, fragments) X(Dispatch, threads) \
    X(Line, dead) X(Line, errors) X(Line, offsets) X(Line, operands) X(Line, scales) X(Line, step) \
    X(Line, target) \
    X(Made, model) X(Made, owner) X(Made, registers) \
    X(Node, derived) X(Node, dtype) X(Node, failure) X(Node, host) X(Node, memory) X(Node, place) \
    X(Node, scale) X(Node, size) X(Node, small_uses) X(Node, tape) \
    X(Queue, changes) X(Queue, is_held) X(Queue, lock) X(Queue, recent_entries) \
    X(Queue, recipes) X(Queue, small) X(Queue, tape) \
    X(Recipe, lines) X(Recipe, registers) X(Recipe, result) X(Recipe, written) \
    X(Step, dtype) X(Step, elementwise) X(Step, is_fusible) X(Step, loop) X(Step, op) \
    X(Step, overwrites) X(Step, shape) X(Step, size) X(Step, views) X(Step, work) \
    X(Strided, cell) X(Strided, element_type) X(Strided, frame) X(Strided, imag_cell) \
    X(Strided, is_part) X(Strided, owner) X(Strided, start) X(Strided, writeable) \
    X(Tape, bytes_left) X(Tape, enough) X(Tape, entries) X(Tape, failures) X(Tape, inputs) \
    X(Tape, nodes) X(Tape, number) X(Tape, origins) X(Tape, starts)

/* The attributes and methods that are looked up by name. */
#define EACH_NAME(X) \
    X(acquire) X(count_small_use) X(for_numpy) X(frame) X(node) X(on_host) X(out) X(raises) \
    X(read) X(release) X(run_on_host) X(submit_if_due)

#define AS_FIELD(name) PyObject *name;
#define AS_ENUMERATOR(type, name) type##_##name,
extern struct bound { EACH_BOUND(AS_FIELD) } bound;
extern struct names { EACH_NAME(AS_FIELD) } names;
enum slot { EACH_SLOT(AS_ENUMERATOR) SLOT_COUNT };
/* clang-format on */

extern struct slot_location {
    const char *type_name, *name;
    PyObject *type;
    PyMemberDef *member;
} slot_locations[SLOT_COUNT];

/* The type of a variable that owns a reference, or is NULL. The end of its scope drops that. */
static inline void drop_reference(PyObject **variable) { Py_XDECREF(*variable); }
#define OWNED __attribute__((cleanup(drop_reference))) PyObject *

static inline bool is_instance(PyObject *object, PyObject *type)
{
    /* An Array is a Strided at one remove, and is common enough to be spared a call. */
    PyTypeObject *own = Py_TYPE(object), *wanted = (PyTypeObject *)type;
    return own == wanted || own->tp_base == wanted || PyType_IsSubtype(own, wanted);
}

PyObject *missing_slot(PyObject *object, enum slot slot);

static inline PyObject **address_of(PyObject *object, enum slot slot)
{
    if (object && is_instance(object, slot_locations[slot].type))
        return (PyObject **)((char *)object + slot_locations[slot].member->offset);
    missing_slot(object, slot);
    return NULL;
}

/* A borrowed reference, for a slot that never changes. */
static inline PyObject *peek(PyObject *object, enum slot slot)
{
    PyObject **address = address_of(object, slot);
    return address && *address ? *address : missing_slot(object, slot);
}

/* A new reference. */
static inline PyObject *get(PyObject *object, enum slot slot)
{
#ifdef Py_GIL_DISABLED
    PyMemberDef *member = slot_locations[slot].member;
    return address_of(object, slot) ? PyMember_GetOne((char *)object, member) : NULL;
#else
    return Py_XNewRef(peek(object, slot));
#endif
}

/* Returns whether it succeeded, as does every function of this folder that returns a bool. */
static inline bool set(PyObject *object, enum slot slot, PyObject *value)
{
    PyObject **address = value ? address_of(object, slot) : NULL;
#ifdef Py_GIL_DISABLED
    return address && PyMember_SetOne((char *)object, slot_locations[slot].member, value) == 0;
#else
    if (address)
        Py_XSETREF(*address, Py_NewRef(value));
    return address;
#endif
}

/* After a failure, these three return -1 or false, with the exception set. */
static inline Py_ssize_t as_number(PyObject *number)
{
    return number ? PyLong_AsSsize_t(number) : -1;
}

static inline Py_ssize_t get_number(PyObject *object, enum slot slot)
{
    OWNED number = get(object, slot);
    return as_number(number);
}

static inline bool holds(PyObject *object, enum slot slot, PyObject *expected)
{
    OWNED value = get(object, slot);
    return value == expected;
}

static inline bool set_number(PyObject *object, enum slot slot, Py_ssize_t value)
{
    OWNED number = PyLong_FromSsize_t(value);
    return set(object, slot, number);
}

/* Puts a new reference into a new tuple. */
static inline bool fill(PyObject *tuple, Py_ssize_t place, PyObject *item)
{
    PyTuple_SET_ITEM(tuple, place, item);
    return item;
}

/* An instance of a named tuple. */
PyObject *new_record(PyObject *type, Py_ssize_t count, PyObject *const *fields);

/* The context variable in which NumPy keeps np.errstate. */
extern PyObject *numpys_state;

int load_constants(void);
PyObject *bind_definition(PyObject *module, PyObject *definition);

#endif
