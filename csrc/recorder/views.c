#include "views.h"

static npy_intp as_index(PyObject *x)
{
    return PyLong_CheckExact(x) ? as_number(x) : PyNumber_AsSsize_t(x, PyExc_OverflowError);
}

int read_numbers(PyObject *tuple, npy_intp *numbers)
{
    if (!tuple || !PyTuple_Check(tuple) || PyTuple_GET_SIZE(tuple) > NPY_MAXDIMS) {
        PyErr_Format(PyExc_ValueError, "a shape must be a tuple of at most %d", NPY_MAXDIMS);
        return -1;
    }
    for (int i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
        numbers[i] = as_index(PyTuple_GET_ITEM(tuple, i));
        if (numbers[i] == -1 && PyErr_Occurred())
            return -1;
    }
    return (int)PyTuple_GET_SIZE(tuple);
}

bool read_view(PyObject *object, struct view *view)
{
    if (object && is_instance(object, bound.View)) {
        view->offset = as_index(PyTuple_GET_ITEM(object, 2));
        view->ndim = read_numbers(PyTuple_GET_ITEM(object, 0), view->shape);
        if (view->ndim == read_numbers(PyTuple_GET_ITEM(object, 1), view->strides))
            return !PyErr_Occurred();
    }
    if (!PyErr_Occurred())
        PyErr_SetString(PyExc_TypeError, "expected a View, with a stride for each axis");
    return false;
}

static PyObject *as_tuple(const npy_intp *numbers, int count)
{
    OWNED tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++)
        if (!fill(tuple, i, PyLong_FromSsize_t(numbers[i])))
            return NULL;
    return Py_XNewRef(tuple);
}

static PyObject *as_object(const struct view *view)
{
    OWNED shape = as_tuple(view->shape, view->ndim);
    OWNED strides = as_tuple(view->strides, view->ndim);
    OWNED offset = PyLong_FromSsize_t(view->offset);
    return new_record(bound.View, 3, (PyObject *[]){shape, strides, offset});
}

/* The lowest address, and the one after the highest. Both are 0 for an empty view. */
struct bounds {
    npy_intp start, stop;
};

static struct bounds bounds_of(const struct view *view)
{
    struct bounds bounds = {view->offset, view->offset + 1};
    for (int axis = 0; axis < view->ndim; axis++) {
        if (!view->shape[axis])
            return (struct bounds){0, 0};
        npy_intp span = (view->shape[axis] - 1) * view->strides[axis];
        *(span < 0 ? &bounds.start : &bounds.stop) += span;
    }
    return bounds;
}

PyObject *elements_of(PyObject *flat, const struct view *view)
{
    PyArrayObject *memory = (PyArrayObject *)flat;
    if (!PyArray_Check(flat) || !PyArray_ISONESEGMENT(memory))
        return PyErr_Format(PyExc_ValueError, "a view needs a contiguous array");
    struct bounds bounds = bounds_of(view);
    if (bounds.start < 0 || bounds.stop > PyArray_SIZE(memory))
        return PyErr_Format(PyExc_ValueError, "a view reaches outside its array");

    npy_intp width = PyArray_ITEMSIZE(memory), strides[NPY_MAXDIMS];
    for (int axis = 0; axis < view->ndim; axis++)
        strides[axis] = view->strides[axis] * width;
    char *first = PyArray_BYTES(memory) + (bounds.stop ? view->offset * width : 0);
    PyArray_Descr *dtype = (PyArray_Descr *)Py_NewRef(PyArray_DESCR(memory));
    int flags = PyArray_FLAGS(memory) & NPY_ARRAY_WRITEABLE;
    OWNED result = PyArray_NewFromDescr(&PyArray_Type, dtype, view->ndim, view->shape, strides,
                                        first, flags, NULL);
    if (!result || PyArray_SetBaseObject((PyArrayObject *)result, Py_NewRef(flat)) < 0)
        return NULL;
    return Py_NewRef(result);
}

/* A basic index. A key that is no tuple is its only item. */
struct index {
    PyObject *const *items;
    Py_ssize_t count;
    int axes_taken, axes_made; /* by the items other than an ellipsis */
};

static bool is_integer(PyObject *item)
{
    return PyLong_CheckExact(item) ||
           (PyArray_IsScalar(item, Integer) && !PyArray_IsScalar(item, Timedelta));
}

/* Returns whether the key is basic. */
static bool read_index(PyObject *const *key, struct index *index)
{
    *index = (struct index){.items = key, .count = 1};
    if (PyTuple_Check(*key))
        *index = (struct index){.items = &PyTuple_GET_ITEM(*key, 0), .count = Py_SIZE(*key)};
    int ellipses = 0;
    for (Py_ssize_t i = 0; i < index->count; i++) {
        PyObject *item = index->items[i];
        bool takes_axis = PySlice_Check(item) || is_integer(item);
        if (!takes_axis && item != Py_None && item != Py_Ellipsis)
            return false;
        ellipses += item == Py_Ellipsis;
        index->axes_taken += takes_axis;
        index->axes_made += PySlice_Check(item) || item == Py_None;
    }
    return ellipses <= 1;
}

static bool suits(const struct index *index, const struct view *view)
{
    int axes_left = view->ndim - index->axes_taken;
    return axes_left >= 0 && axes_left + index->axes_made <= NPY_MAXDIMS;
}

static void add_axis(struct view *view, npy_intp length, npy_intp stride)
{
    view->shape[view->ndim] = length;
    view->strides[view->ndim++] = stride;
}

/* Applies a slice or an integer to one axis of the source. */
static bool apply_item(PyObject *item, const struct view *source, int axis, struct view *result)
{
    npy_intp length = source->shape[axis], stride = source->strides[axis];
    if (PySlice_Check(item)) {
        Py_ssize_t start, stop, step;
        if (PySlice_Unpack(item, &start, &stop, &step) < 0)
            return false;
        length = PySlice_AdjustIndices(length, &start, &stop, step);
        add_axis(result, length, length > 1 ? stride * step : 0);
        result->offset += length ? start * stride : 0;
        return true;
    }
    Py_ssize_t place = PyNumber_AsSsize_t(item, NULL); /* which clips a huge one */
    if (place < -length || place >= length) {
        PyErr_Format(PyExc_IndexError, "index %S is out of bounds for axis %d with size %zd", item,
                     axis, (Py_ssize_t)length);
        return false;
    }
    result->offset += (place < 0 ? place + length : place) * stride;
    return true;
}

/* Requires: the index suits the source. */
static bool apply_index(const struct index *index, const struct view *source, struct view *result)
{
    int axis = 0;
    result->ndim = 0;
    result->offset = source->offset;
    for (Py_ssize_t i = 0; i < index->count; i++) {
        PyObject *item = index->items[i];
        if (item == Py_None)
            add_axis(result, 1, 0);
        else if (item == Py_Ellipsis)
            for (int left = source->ndim - index->axes_taken; left; left--, axis++)
                add_axis(result, source->shape[axis], source->strides[axis]);
        else if (!apply_item(item, source, axis++, result))
            return false;
    }
    for (; axis < source->ndim; axis++)
        add_axis(result, source->shape[axis], source->strides[axis]);
    return true;
}

PyObject *sliced(PyObject *view, PyObject *key)
{
    struct index index;
    struct view source, result;
    if (!read_view(view, &source))
        return NULL;
    if (!read_index(&key, &index) || !suits(&index, &source))
        Py_RETURN_NONE;
    return apply_index(&index, &source, &result) ? as_object(&result) : NULL;
}

PyObject *copy_as(PyObject *x, PyObject *kind)
{
    if (!PyType_Check(kind))
        return PyErr_Format(PyExc_TypeError, "expected a class");
    OWNED copy = PyType_GenericAlloc((PyTypeObject *)kind, 0);
    for (enum slot slot = Strided_cell; slot <= Strided_writeable; slot++) {
        OWNED value = get(x, slot);
        if (!set(copy, slot, value))
            return NULL;
    }
    return Py_NewRef(copy);
}

bool set_owner(PyObject *view, PyObject *x)
{
    OWNED owner = get(x, Strided_owner);
    return set(view, Strided_owner, owner == Py_None ? x : owner);
}

PyObject *view_for(PyObject *x, PyObject *key, PyObject *kind)
{
    struct index index;
    struct view source, view;
    if (!read_index(&key, &index))
        Py_RETURN_NONE;
    OWNED source_frame = PyObject_GetAttr(x, names.frame); /* which counts a lazy selection */
    if (!read_view(source_frame, &source))
        return NULL;
    if (!suits(&index, &source))
        Py_RETURN_NONE;
    if (!apply_index(&index, &source, &view))
        return NULL;

    /* The lowest address becomes the start, so that a slice that moves keeps its frame. */
    npy_intp start = bounds_of(&view).start;
    view.offset -= start;
    OWNED frame = as_object(&view);
    OWNED result = frame ? copy_as(x, kind) : NULL;
    bool is_done = set(result, Strided_frame, frame) && set_owner(result, x) &&
                   set_number(result, Strided_start, get_number(x, Strided_start) + start);
    return is_done && !PyErr_Occurred() ? Py_NewRef(result) : NULL;
}
