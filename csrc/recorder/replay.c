#include "replay.h"

#include "host.h"
#include "record.h"
#include "views.h"

/* Each operand has two registers, for its cell and its imaginary cell. */
static PyObject *cell_in(const struct operands *operands, Py_ssize_t number)
{
    return get(operands->arrays[number / 2], number % 2 ? Strided_imag_cell : Strided_cell);
}

bool applies(PyObject *recipe, const struct operands *operands)
{
    Py_ssize_t written = get_number(recipe, Recipe_written);
    if (written < 0 || written >= 2 * operands->count)
        return true;
    OWNED target = cell_in(operands, written);
    for (Py_ssize_t number = 0; number < 2 * operands->count; number++) {
        OWNED cell = cell_in(operands, number);
        if (cell == target && number != written)
            return false;
    }
    OWNED copies = get(target, Cell_copies);
    return copies && !PyObject_IsTrue(copies) && holds(target, Cell_loan, Py_None);
}

struct machine {
    PyObject *queue, *registers; /* a list of cells */
    const struct operands *operands;
};

/* A recipe was traced with every start at 0, so this is added to each address in that register. */
static Py_ssize_t start_of(const struct machine *machine, Py_ssize_t number)
{
    bool is_operand = number >= 0 && number < 2 * machine->operands->count;
    return is_operand ? get_number(machine->operands->arrays[number / 2], Strided_start) : 0;
}

static PyObject *load(const struct machine *machine, PyObject *number)
{
    return number ? Py_XNewRef(PyList_GetItem(machine->registers, as_number(number))) : NULL;
}

static bool store(const struct machine *machine, Py_ssize_t number, PyObject *cell)
{
    return PyList_SetItem(machine->registers, number, Py_NewRef(cell)) == 0;
}

static PyObject *cells_of(const struct machine *machine, PyObject *numbers)
{
    OWNED cells = numbers ? PyTuple_New(PyTuple_Size(numbers)) : NULL;
    for (Py_ssize_t i = 0; cells && i < PyTuple_GET_SIZE(cells); i++)
        if (!fill(cells, i, load(machine, PyTuple_GET_ITEM(numbers, i))))
            return NULL;
    return Py_XNewRef(cells);
}

static PyObject *offsets_of(const struct machine *machine, PyObject *line)
{
    PyObject *numbers = peek(line, Line_operands), *traced = peek(line, Line_offsets);
    bool has_moved = false;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(numbers); i++)
        has_moved |= start_of(machine, as_number(PyTuple_GET_ITEM(numbers, i))) != 0;
    if (!has_moved)
        return Py_NewRef(traced);
    OWNED offsets = PyTuple_New(PyTuple_GET_SIZE(numbers));
    for (Py_ssize_t i = 0; offsets && i < PyTuple_GET_SIZE(numbers); i++) {
        Py_ssize_t start = start_of(machine, as_number(PyTuple_GET_ITEM(numbers, i)));
        if (!fill(offsets, i, PyLong_FromSsize_t(start + offset_at(traced, i))))
            return NULL;
    }
    return Py_XNewRef(offsets);
}

/* Stores the line's result of that number, and gives it its estimate. */
static bool keep_result(const struct machine *machine, PyObject *line, Py_ssize_t i, PyObject *cell)
{
    OWNED node = get(cell, Cell_node);
    return node && set(node, Node_scale, PyTuple_GetItem(peek(line, Line_scales), i)) &&
           store(machine, get_number(line, Line_target) + i, cell);
}

static bool run_line(const struct machine *machine, PyObject *line)
{
    OWNED cells = cells_of(machine, peek(line, Line_operands));
    OWNED offsets = cells ? offsets_of(machine, line) : NULL;
    OWNED into = offsets ? load(machine, peek(line, Line_target)) : NULL;
    if (!into)
        return false;
    PyObject *step = peek(line, Line_step), *errors = peek(line, Line_errors);
    if (is_instance(step, bound.Step)) {
        OWNED cell = record(&(struct use){machine->queue, step, cells, offsets, errors, into});
        if (!keep_result(machine, line, 0, cell))
            return false;
    } else {
        OWNED parts = PyObject_CallFunctionObjArgs(step, cells, offsets, errors, NULL);
        for (Py_ssize_t i = 0; parts && i < PyList_Size(parts); i++)
            if (!keep_result(machine, line, i, PyList_GET_ITEM(parts, i)))
                return false;
    }
    PyObject *dead = peek(line, Line_dead);
    for (Py_ssize_t i = 0; !PyErr_Occurred() && i < PyTuple_Size(dead); i++)
        store(machine, as_number(PyTuple_GET_ITEM(dead, i)), Py_None);
    return !PyErr_Occurred();
}

static PyObject *operand_at(const struct machine *machine, PyObject *number)
{
    Py_ssize_t place = as_number(number);
    if (place < 0 || place >= machine->operands->count)
        return PyErr_Format(PyExc_IndexError, "a recipe names an operand that its call lacks");
    return machine->operands->arrays[place];
}

static PyObject *new_array(const struct machine *machine, PyObject *made)
{
    PyObject *model = peek(made, Made_model), *numbers = peek(made, Made_registers);
    OWNED result = model && numbers ? copy_as(model, (PyObject *)Py_TYPE(model)) : NULL;
    for (Py_ssize_t i = 0; result && i < PyTuple_Size(numbers); i++) {
        OWNED cell = load(machine, PyTuple_GET_ITEM(numbers, i));
        set(result, i ? Strided_imag_cell : Strided_cell, cell);
    }
    if (PyErr_Occurred())
        return NULL;
    Py_ssize_t start = start_of(machine, as_number(PyTuple_GetItem(numbers, 0)));
    if (start)
        set_number(result, Strided_start, start + get_number(model, Strided_start));
    return Py_NewRef(result);
}

/* `outcome` is as Recipe.result. */
static PyObject *result_of(const struct machine *machine, PyObject *outcome)
{
    if (outcome == Py_None || PyLong_Check(outcome))
        return Py_XNewRef(outcome == Py_None ? outcome : operand_at(machine, outcome));
    if (PyTuple_Check(outcome)) {
        OWNED results = PyTuple_New(PyTuple_GET_SIZE(outcome));
        for (Py_ssize_t i = 0; results && i < PyTuple_GET_SIZE(outcome); i++)
            if (!fill(results, i, result_of(machine, PyTuple_GET_ITEM(outcome, i))))
                return NULL;
        return Py_XNewRef(results);
    }
    OWNED result = new_array(machine, outcome);
    PyObject *owner = result ? peek(outcome, Made_owner) : Py_None;
    if (owner != Py_None) {
        OWNED whole = result_of(machine, owner);
        set_owner(result, whole);
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(result);
}

PyObject *replay(PyObject *recipe, PyObject *queue, const struct operands *operands)
{
    PyObject *lines = peek(recipe, Recipe_lines);
    OWNED registers = lines ? PySequence_List(peek(recipe, Recipe_registers)) : NULL;
    struct machine machine = {queue, registers, operands};
    if (!registers)
        return NULL;
    for (Py_ssize_t number = 0; number < 2 * operands->count; number++) {
        OWNED cell = cell_in(operands, number);
        if (!cell || !store(&machine, number, cell))
            return NULL;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(lines); i++)
        if (!run_line(&machine, PyTuple_GET_ITEM(lines, i)))
            return NULL;
    return result_of(&machine, peek(recipe, Recipe_result));
}
