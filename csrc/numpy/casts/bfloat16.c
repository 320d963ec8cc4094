#include "bfloat16.h"

#include "../internals.h"
#include "numbers.h"

PyArray_DTypeMeta *bfloat16_dtype;

/* These are legacy casts, the only kind that can be added to a DType that exists. */
static void widen(void *from, void *to, npy_intp count, UNUSED void *source, UNUSED void *target)
{
    int flags = begin_quiet();
    for (npy_intp i = 0; i < count; i++)
        ((d32 *)to)[i] = pair_from_bfloat16(((uint16_t *)from)[i]);
    end_quiet_and_raise(flags);
}

static void narrow(void *from, void *to, npy_intp count, UNUSED void *source, UNUSED void *target)
{
    int flags = begin_quiet();
    for (npy_intp i = 0; i < count; i++)
        ((uint16_t *)to)[i] = pair_to_bfloat16(((d32 *)from)[i]);
    end_quiet_and_raise(flags);
}

static int add_casts(PyArray_Descr *ours, PyArray_Descr *theirs)
{
    if (PyArray_RegisterCastFunc(theirs, ours->type_num, widen) < 0 ||
        PyArray_RegisterCanCast(theirs, ours->type_num, NPY_NOSCALAR) < 0 ||
        PyArray_RegisterCastFunc(ours, theirs->type_num, narrow) < 0)
        return -1;
    make_cast_same_kind(ours, theirs);
    bfloat16_dtype = (PyArray_DTypeMeta *)Py_NewRef(NPY_DTYPE(theirs));
    return 0;
}

PyObject *add_bfloat16_casts(UNUSED PyObject *module, PyObject *type)
{
    PyArray_Descr *descr;
    if (!PyArray_DescrConverter(type, &descr))
        return NULL;
    if (!PyDataType_ISUSERDEF(descr) || descr->elsize != sizeof(uint16_t))
        PyErr_Format(PyExc_TypeError, "%R is not the bfloat16 of ml_dtypes", type);
    else
        add_casts(Double32DType.singleton, descr);
    Py_DECREF(descr);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}
