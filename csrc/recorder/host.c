#include "host.h"

#include "views.h"

/* Whether the flat arrays have the first types of a loop, which is a ufunc and then its types. */
static bool need_no_cast(PyObject *loop, PyObject *flats, Py_ssize_t first)
{
    Py_ssize_t count = PyTuple_GET_SIZE(flats) - first;
    if (!PyTuple_Check(loop) || PyTuple_GET_SIZE(loop) != count + 2)
        return false;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *flat = PyTuple_GET_ITEM(flats, first + i);
        if (!PyArray_Check(flat) ||
            (PyObject *)PyArray_DESCR((PyArrayObject *)flat) != PyTuple_GET_ITEM(loop, i + 1))
            return false;
    }
    return true;
}

static bool repeats_one_element(const struct view *view)
{
    for (int axis = 0; axis < view->ndim; axis++)
        if (view->strides[axis])
            return false;
    return true;
}

static PyObject *operand_at(PyObject *step, PyObject *flats, PyObject *offsets, Py_ssize_t place,
                            bool may_be_scalar)
{
    struct view view;
    if (!read_view(PyTuple_GetItem(peek(step, Step_views), place), &view))
        return NULL;
    view.offset += offset_at(offsets, place);
    if (may_be_scalar && repeats_one_element(&view))
        view.ndim = 0; /* which spares a ufunc its general iterator */
    return PyErr_Occurred() ? NULL : elements_of(PyTuple_GET_ITEM(flats, place), &view);
}

static PyObject *new_flat(PyObject *step)
{
    npy_intp size = get_number(step, Step_size);
    PyObject *dtype = peek(step, Step_dtype);
    if (!dtype || !PyArray_DescrCheck(dtype))
        return missing_slot(step, Step_dtype);
    return PyArray_SimpleNewFromDescr(1, &size, (PyArray_Descr *)Py_NewRef(dtype));
}

static PyObject *in_shape_of(PyObject *step, PyObject *flat)
{
    struct view view;
    view.offset = 0;
    if ((view.ndim = read_numbers(peek(step, Step_shape), view.shape)) < 0)
        return NULL;
    for (npy_intp axis = view.ndim - 1, stride = 1; axis >= 0; stride *= view.shape[axis--])
        view.strides[axis] = stride;
    return view.ndim == 1 ? Py_NewRef(flat) : elements_of(flat, &view);
}

/* For a pointwise operation, or a write of one through the view of the first operand. */
static PyObject *run_elementwise(PyObject *step, PyObject *op, PyObject *flats, PyObject *offsets)
{
    bool writes = peek(step, Step_overwrites) != Py_None;
    PyObject *loop = peek(step, Step_loop);
    bool is_bare = need_no_cast(loop, flats, writes);
    OWNED result = writes ? Py_XNewRef(PyTuple_GetItem(flats, 0)) : new_flat(step);
    if (!result)
        return NULL;

    /* The operation, its operands, and then `out`. */
    Py_ssize_t count = PyTuple_GET_SIZE(flats) - writes;
    OWNED call = PyTuple_New(count + 2);
    if (!call || !fill(call, 0, Py_NewRef(op)))
        return NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        if (!fill(call, i + 1, operand_at(step, flats, offsets, writes + i, is_bare)))
            return NULL;
    PyObject *out = writes ? operand_at(step, flats, offsets, 0, false) : in_shape_of(step, result);
    if (!fill(call, count + 1, out))
        return NULL;

    PyObject **items = &PyTuple_GET_ITEM(call, 0);
    OWNED keywords = PyTuple_Pack(1, names.out);
    if (!keywords)
        return NULL;
    OWNED filled = is_bare
                       ? PyObject_Vectorcall(PyTuple_GET_ITEM(loop, 0), items + 1, count, keywords)
                       : PyObject_VectorcallMethod(names.on_host, items, count + 1, keywords);
    return filled ? Py_NewRef(result) : NULL;
}

PyObject *run_on_host(PyObject *step, PyObject *flats, PyObject *offsets)
{
    PyObject *elementwise = peek(step, Step_elementwise);
    if (elementwise != Py_None)
        return elementwise ? run_elementwise(step, elementwise, flats, offsets) : NULL;

    OWNED operands = PyTuple_New(PyTuple_GET_SIZE(flats));
    for (Py_ssize_t i = 0; operands && i < PyTuple_GET_SIZE(flats); i++) {
        PyObject *flat = PyTuple_GET_ITEM(flats, i);
        Py_ssize_t offset = offset_at(offsets, i);
        if (!fill(operands, i,
                  offset ? PySequence_GetSlice(flat, offset, PY_SSIZE_T_MAX) : Py_NewRef(flat)))
            return NULL;
    }
    if (PyErr_Occurred())
        return NULL;
    PyObject *call[] = {peek(step, Step_op), step, operands};
    OWNED result = PyObject_VectorcallMethod(names.run_on_host, call, 3, NULL);
    PyObject *target = peek(step, Step_overwrites);
    if (result && target != Py_None && result == PyTuple_GetItem(operands, as_number(target)))
        return Py_NewRef(PyTuple_GET_ITEM(flats, as_number(target))); /* without its offset */
    return Py_XNewRef(result);
}
