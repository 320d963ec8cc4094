/* The part of the device layer that every call passes through. _recorder.pyi has the signatures. */
#define IMPORTS_NUMPY
#include "batch.h"
#include "host.h"
#include "memo.h"
#include "record.h"
#include "views.h"

#define FAST_PARAMETERS UNUSED PyObject *module, PyObject *const *arguments, Py_ssize_t count

static bool has_count(Py_ssize_t count, Py_ssize_t least, Py_ssize_t most)
{
    if (count < least || count > most)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, but got %zd", least, count);
    return count >= least && count <= most;
}

static PyObject *call_elements_of(FAST_PARAMETERS)
{
    struct view view;
    if (!has_count(count, 2, 3) || !read_view(arguments[0], &view))
        return NULL;
    view.offset += count == 3 ? PyArray_PyIntAsIntp(arguments[2]) : 0;
    return PyErr_Occurred() ? NULL : elements_of(arguments[1], &view);
}

static PyObject *call_sliced(FAST_PARAMETERS)
{
    return has_count(count, 2, 2) ? sliced(arguments[0], arguments[1]) : NULL;
}

static PyObject *call_view_for(FAST_PARAMETERS)
{
    return has_count(count, 3, 3) ? view_for(arguments[0], arguments[1], arguments[2]) : NULL;
}

static PyObject *call_run_on_host(FAST_PARAMETERS)
{
    OWNED flats = has_count(count, 3, 3) ? PySequence_Tuple(arguments[1]) : NULL;
    OWNED offsets = flats ? PySequence_Tuple(arguments[2]) : NULL;
    return offsets ? run_on_host(arguments[0], flats, offsets) : NULL;
}

static PyObject *with_use(PyObject *(*function)(const struct use *), FAST_PARAMETERS)
{
    OWNED cells = has_count(count, 6, 6) ? PySequence_Tuple(arguments[2]) : NULL;
    OWNED offsets = cells ? PySequence_Tuple(arguments[3]) : NULL;
    if (!offsets)
        return NULL;
    return function(
        &(struct use){arguments[0], arguments[1], cells, offsets, arguments[4], arguments[5]});
}

static PyObject *call_record(FAST_PARAMETERS) { return with_use(record, module, arguments, count); }
static PyObject *call_append(FAST_PARAMETERS) { return with_use(append, module, arguments, count); }

static PyObject *call_place_of(FAST_PARAMETERS)
{
    return has_count(count, 2, 2) ? place_of(arguments[0], arguments[1]) : NULL;
}

static PyObject *call_recall(FAST_PARAMETERS, PyObject *keywords)
{
    if (!has_count(count, 1, PY_SSIZE_T_MAX))
        return NULL;
    return recall(&(struct call){arguments[0], arguments + 1, count - 1, keywords});
}

static PyObject *call_recall_with_number(FAST_PARAMETERS, PyObject *keywords)
{
    if (!has_count(count, 1, PY_SSIZE_T_MAX))
        return NULL;
    return recall_with_number(&(struct call){arguments[0], arguments + 1, count - 1, keywords});
}

static PyObject *call_survivors(FAST_PARAMETERS)
{
    return has_count(count, 1, 1) ? survivors(arguments[0]) : NULL;
}

static PyObject *call_bytes_at(FAST_PARAMETERS)
{
    return has_count(count, 2, 2) ? bytes_at(arguments[0], arguments[1]) : NULL;
}

static PyObject *call_kernel_call(FAST_PARAMETERS)
{
    if (!has_count(count, 6, 6))
        return NULL;
    struct header header = {.rank = (int32_t)as_number(arguments[3]),
                            .first_fault_word = (int32_t)as_number(arguments[4])};
    return kernel_call(arguments[0], arguments[1], arguments[2], header, arguments[5]);
}

#define FUNCTION(name, flags) {#name, (PyCFunction)(void (*)(void))call_##name, flags, NULL}

static PyMethodDef functions[] = {
    {"bind", bind_definition, METH_O, NULL},
    FUNCTION(elements_of, METH_FASTCALL),
    FUNCTION(sliced, METH_FASTCALL),
    FUNCTION(view_for, METH_FASTCALL),
    FUNCTION(run_on_host, METH_FASTCALL),
    FUNCTION(record, METH_FASTCALL),
    FUNCTION(append, METH_FASTCALL),
    FUNCTION(place_of, METH_FASTCALL),
    FUNCTION(survivors, METH_FASTCALL),
    FUNCTION(bytes_at, METH_FASTCALL),
    FUNCTION(kernel_call, METH_FASTCALL),
    FUNCTION(recall, METH_FASTCALL | METH_KEYWORDS),
    FUNCTION(recall_with_number, METH_FASTCALL | METH_KEYWORDS),
    {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT,
                                        .m_name = "double32_dtype.device._recorder", .m_size = -1,
                                        .m_methods = functions};

PyMODINIT_FUNC PyInit__recorder(void)
{
    if (PyArray_ImportNumPyAPI() < 0 || PyUFunc_ImportUFuncAPI() < 0 || load_constants() < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
#ifdef Py_GIL_DISABLED
    /* Every static variable is written only by an import. Keep it so. */
    if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0)
        Py_CLEAR(module);
#endif
    return module;
}
