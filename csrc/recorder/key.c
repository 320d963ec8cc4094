#include "key.h"

#include "views.h"

static bool add_word(struct key *key, int64_t word)
{
    if (key->word_count == LONGEST_KEY)
        return false;
    key->words[key->word_count++] = word;
    return true;
}

/* A float is known by its bits, since -0.0 is equal to 0.0, and NaN to nothing. */
static bool add_float(struct key *key, double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return add_word(key, bits);
}

static bool add_identity(struct key *key, PyObject *object)
{
    if (!object || !add_word(key, (intptr_t)object))
        return false;
    key->objects[key->object_count++] = Py_NewRef(object);
    return true;
}

static bool is_on(struct key *key, PyObject *queue)
{
    key->queue = key->queue ? key->queue : queue;
    return queue && queue == key->queue;
}

static bool add_scale(struct key *key, PyObject *scale)
{
    Py_ssize_t fields = scale && PyTuple_Check(scale) ? PyTuple_GET_SIZE(scale) : 0;
    for (Py_ssize_t i = 0; i < fields; i++)
        add_float(key, PyFloat_AsDouble(PyTuple_GET_ITEM(scale, i)));
    return scale && add_word(key, fields);
}

static bool add_cell(struct key *key, PyObject *cell)
{
    /* A LentCell's node is a property. A LazyCell gets no key, since its node would take a wait. */
    bool is_plain = cell && Py_IS_TYPE(cell, (PyTypeObject *)bound.Cell);
    if (!is_plain && (!cell || holds(cell, Cell_loan, Py_None)))
        return false;
    OWNED node = is_plain ? get(cell, Cell_node) : PyObject_GetAttr(cell, names.node);
    OWNED scale = get(node, Node_scale);
    /* A result that is wide has a failure. */
    return is_on(key, peek(cell, Cell_queue)) && holds(node, Node_failure, Py_None) &&
           add_word(key, 2 * get_number(node, Node_size) + holds(node, Node_host, Py_None)) &&
           add_word(key, scale == Py_None) && (scale == Py_None || add_scale(key, scale));
}

static bool add_frame(struct key *key, PyObject *x)
{
    struct view view;
    OWNED frame = get(x, Strided_frame);
    bool is_added = read_view(frame, &view) && add_word(key, view.ndim);
    for (int axis = 0; is_added && axis < view.ndim; axis++)
        is_added = add_word(key, view.shape[axis]) && add_word(key, view.strides[axis]);
    return is_added && add_word(key, view.offset);
}

static bool add_array(struct key *key, PyObject *x)
{
    struct operands *operands = &key->operands;
    for (int i = 0; i < operands->count; i++)
        if (operands->arrays[i] == x)
            return add_word(key, -1 - i);
    if (operands->count == MOST_OPERANDS)
        return false;
    operands->arrays[operands->count++] = Py_NewRef(x);

    OWNED cell = get(x, Strided_cell);
    OWNED imag_cell = get(x, Strided_imag_cell);
    OWNED dtype = get(x, Strided_element_type);
    int flags = holds(x, Strided_writeable, Py_True) + 2 * holds(x, Strided_is_part, Py_True) +
                4 * (imag_cell == Py_None);
    return add_word(key, flags) && add_identity(key, dtype) && add_cell(key, cell) &&
           (imag_cell == Py_None || add_cell(key, imag_cell)) && add_frame(key, x);
}

static bool add_integer(struct key *key, PyObject *x)
{
    int overflow;
    return add_word(key, PyLong_AsLongLongAndOverflow(x, &overflow)) && !overflow;
}

static bool add_numpy_number(struct key *key, PyObject *x)
{
    int64_t words[2] = {0, 0};
    OWNED dtype = (PyObject *)PyArray_DescrFromScalar(x);
    bool fits = dtype && PyDataType_ELSIZE((PyArray_Descr *)dtype) <= (npy_intp)sizeof words;
    return fits && PyArray_Pack((PyArray_Descr *)dtype, words, x) == 0 && add_word(key, words[0]) &&
           add_word(key, words[1]);
}

/* Of a slice. */
static bool add_end(struct key *key, PyObject *end)
{
    return add_word(key, end == Py_None) &&
           (end == Py_None || (PyLong_CheckExact(end) && add_integer(key, end)));
}

/* An option, and not data that the key would keep alive. */
static bool is_short_text(PyObject *x)
{
    return PyUnicode_CheckExact(x) && PyUnicode_GET_LENGTH(x) <= 64;
}

static bool never_changes(PyObject *x)
{
    return x == Py_None || x == Py_Ellipsis || PyBool_Check(x) || is_short_text(x) ||
           Py_IS_TYPE(x, &PyUFunc_Type) || PyType_Check(x) || PyArray_DescrCheck(x);
}

/* Each argument begins with its type, which says how many words follow. */
static bool add_argument(struct key *key, PyObject *x)
{
    if (!add_identity(key, (PyObject *)Py_TYPE(x)))
        return false;
    if (Py_IS_TYPE(x, &PyUFunc_Type)) /* the commonest, which the next test is slow to refuse */
        return add_identity(key, x);
    if (is_instance(x, bound.Strided))
        return add_array(key, x);
    if (PyLong_CheckExact(x))
        return add_integer(key, x);
    if (PyFloat_CheckExact(x))
        return add_float(key, PyFloat_AS_DOUBLE(x));
    if (PyComplex_CheckExact(x))
        return add_float(key, PyComplex_RealAsDouble(x)) &&
               add_float(key, PyComplex_ImagAsDouble(x));
    if (never_changes(x))
        return add_identity(key, x);
    if (PySlice_Check(x)) {
        PySliceObject *slice = (PySliceObject *)x;
        return add_end(key, slice->start) && add_end(key, slice->stop) && add_end(key, slice->step);
    }
    if ((PyTuple_Check(x) && !Py_TYPE(x)->tp_dictoffset) || PyList_CheckExact(x)) {
        OWNED items = Py_SIZE(x) <= MOST_OPERANDS ? PySequence_Tuple(x) : NULL;
        bool is_added = items && add_word(key, PyTuple_GET_SIZE(items));
        for (Py_ssize_t i = 0; is_added && i < PyTuple_GET_SIZE(items); i++)
            is_added = add_argument(key, PyTuple_GET_ITEM(items, i));
        return is_added;
    }
    return PyArray_IsScalar(x, Number) && !PyArray_IsScalar(x, Timedelta) &&
           add_numpy_number(key, x);
}

/* A call with no array makes its result on the current device. */
static bool find_queue(struct key *key)
{
    if (key->queue)
        return true;
    OWNED queue = PyObject_CallNoArgs(bound.current_queue);
    return is_on(key, queue) && add_identity(key, queue);
}

static bool add_settings(struct key *key)
{
    OWNED state = NULL;
    PyContextVar_Get(numpys_state, NULL, &state);
    OWNED errors = state ? PyObject_CallOneArg(bound.state_for, state) : NULL;
    OWNED small = errors ? get(key->queue, Queue_small) : NULL;
    return small && add_identity(key, errors) && add_identity(key, small);
}

bool make_key(const struct call *call, struct key *key)
{
    key->queue = NULL;
    key->word_count = key->object_count = key->operands.count = 0;
    bool has_key = add_identity(key, call->function) && add_word(key, call->positional);
    for (Py_ssize_t i = 0; has_key && i < count_arguments(call); i++) {
        Py_ssize_t keyword = i - call->positional;
        has_key = add_argument(key, call->arguments[i]) &&
                  (keyword < 0 || add_identity(key, PyTuple_GET_ITEM(call->keywords, keyword)));
    }
    return has_key && !PyErr_Occurred() && find_queue(key) && add_settings(key);
}

void clear_key(struct key *key)
{
    for (int i = 0; i < key->object_count; i++)
        Py_DECREF(key->objects[i]);
    for (int i = 0; i < key->operands.count; i++)
        Py_DECREF(key->operands.arrays[i]);
}
