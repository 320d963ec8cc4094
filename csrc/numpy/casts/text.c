#include "text.h"

#include "../../text/text.h"
#include "from_python.h"

/* A missing string converts as the dtype's na_object does. */
static PyObject *read_variable_string(PyArray_StringDTypeObject *descr, const char *element)
{
    npy_string_allocator *allocator = NpyString_acquire_allocator(descr);
    npy_static_string text = descr->default_string;
    int status = NpyString_load(allocator, (const npy_packed_static_string *)element, &text);
    PyObject *object = status < 0 ? PyErr_NoMemory()
                       : status == 1 && descr->na_object
                           ? Py_NewRef(descr->na_object)
                           : PyUnicode_FromStringAndSize(text.buf, (Py_ssize_t)text.size);
    NpyString_release_allocator(allocator);
    return object;
}

static PyObject *read_text(PyArray_Descr *descr, const char *element)
{
    if (descr->type_num == NPY_VSTRING)
        return read_variable_string((PyArray_StringDTypeObject *)descr, element);
    npy_intp size = descr->elsize;
    while (size > 0 && element[size - 1] == 0)
        size--;
    if (descr->type_num == NPY_STRING)
        return PyBytes_FromStringAndSize(element, size);
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, element, (size + 3) / 4);
}

int cast_from_text(LOOP_PARAMETERS)
{
    for (npy_intp i = 0; i < dimensions[0]; i++) {
        d32 x;
        PyObject *text = read_text(context->descriptors[0], data[0] + i * strides[0]);
        int status = text ? pair_from_object(text, &x) : -1;
        Py_XDECREF(text);
        if (status < 0)
            return -1;
        store_pairs(data[1] + i * strides[1], x);
    }
    return 0;
}

static int write_variable_string(PyArray_StringDTypeObject *descr, char *element, const char *text,
                                 size_t length)
{
    npy_packed_static_string *packed = (npy_packed_static_string *)element;
    npy_string_allocator *allocator = NpyString_acquire_allocator(descr);
    int status = descr->has_nan_na && strcmp(text, "nan") == 0
                     ? NpyString_pack_null(allocator, packed)
                     : NpyString_pack(allocator, packed, text, length);
    NpyString_release_allocator(allocator);
    if (status < 0)
        PyErr_NoMemory();
    return status;
}

/* A fixed width cuts the text short, as it does for float64. */
static int write_text(PyArray_Descr *descr, char *element, const char *text, size_t length)
{
    if (descr->type_num == NPY_VSTRING)
        return write_variable_string((PyArray_StringDTypeObject *)descr, element, text, length);
    size_t size = (size_t)descr->elsize;
    memset(element, 0, size);
    if (descr->type_num == NPY_STRING)
        memcpy(element, text, Py_MIN(length, size));
    else
        for (size_t i = 0; i < Py_MIN(length, size / 4); i++)
            ((Py_UCS4 *)element)[i] = (Py_UCS4)text[i];
    return 0;
}

int cast_to_text(LOOP_PARAMETERS)
{
    int flags = begin_quiet(), status = 0;
    for (npy_intp i = 0; i < dimensions[0] && status == 0; i++) {
        char text[TEXT_WIDTH + 1];
        size_t length = format_pair(load_pairs(data[0] + i * strides[0]), text);
        status = write_text(context->descriptors[1], data[1] + i * strides[1], text, length);
    }
    end_quiet(flags);
    return status;
}

NPY_CASTING resolve_cast_to_text(UNUSED struct PyArrayMethodObject_tag *method,
                                 PyArray_DTypeMeta *const *dtypes, PyArray_Descr *const *given,
                                 PyArray_Descr **resolved, UNUSED npy_intp *view_offset)
{
    int type_number = dtypes[1]->type_num;
    npy_intp full_size = type_number == NPY_UNICODE ? 4 * TEXT_WIDTH : TEXT_WIDTH;
    if (given[1] && PyDataType_ISBYTESWAPPED(given[1]))
        resolved[1] = PyArray_DescrNewByteorder(given[1], NPY_NATIVE);
    else if (given[1])
        resolved[1] = (PyArray_Descr *)Py_NewRef(given[1]);
    else if (type_number == NPY_VSTRING)
        resolved[1] = (PyArray_Descr *)PyObject_CallNoArgs((PyObject *)dtypes[1]);
    else if ((resolved[1] = PyArray_DescrNewFromType(type_number)))
        resolved[1]->elsize = full_size;
    if (!resolved[1])
        return (NPY_CASTING)-1;
    resolved[0] = (PyArray_Descr *)Py_NewRef(dtypes[0]->singleton);
    bool fits = type_number == NPY_VSTRING || resolved[1]->elsize >= full_size;
    return fits ? NPY_SAFE_CASTING : NPY_SAME_KIND_CASTING;
}
