#include "internals.h"

enum { SLOT_LEGACY_PROTOTYPE = 2047 }; /* NPY_DT_legacy_descriptor_proto, from 2.5 */
enum { FLAG_LEGACY = 1 };              /* the private NPY_DT_LEGACY */
enum { MOST_SLOTS = 16 };

int set_metadata(PyArray_Descr *descr, PyObject *metadata)
{
    return (((_PyArray_LegacyDescr *)descr)->metadata = PyDict_Copy(metadata)) ? 0 : -1;
}

/* Before 2.5, only the legacy call gives out type numbers, and it makes a class of its own. */
static int register_with_borrowed_number(PyArray_DTypeMeta *cls, PyArrayDTypeMeta_Spec *spec,
                                         PyArray_DescrProto *prototype)
{
    /* 1. Get a number and a descriptor for a stand-in. Its scalar type is `object`, so that NumPy
     *    does not tie our scalar to the stand-in's class. */
    prototype->typeobj = &PyBaseObject_Type;
    int type_number = PyArray_RegisterDataType(prototype);

    /* 2. Register our class in the new way, which gives it no number. */
    if (type_number < 0 || PyArrayInitDTypeMeta_FromSpec(cls, spec) < 0)
        return -1;

    /* 3. Make the stand-in's descriptor an instance of our class, with our scalar. */
    PyArray_Descr *descr = PyArray_DescrFromType(type_number);
    Py_SET_TYPE(descr, (PyTypeObject *)Py_NewRef(cls));
    Py_SETREF(descr->typeobj, (PyTypeObject *)Py_NewRef(spec->typeobj));

    /* 4. Give our class what the legacy call gave the stand-in's. */
    cls->singleton = descr;
    cls->type_num = type_number;
    cls->flags |= FLAG_LEGACY;
    *PyDataType_GetArrFuncs(descr) = *prototype->f;
    return 0;
}

int register_with_type_number(PyArray_DTypeMeta *cls, PyArrayDTypeMeta_Spec spec,
                              PyArray_DescrProto *prototype)
{
    PyType_Slot known[MOST_SLOTS] = {0}, *next = known;
    if (PyArray_RUNTIME_VERSION >= NUMPY_2_5) /* it must come first */
        *next++ = (PyType_Slot){SLOT_LEGACY_PROTOTYPE, prototype};
    for (const PyType_Slot *slot = spec.slots; slot->slot; slot++)
        if (slot->slot != SLOT_GET_CONSTANT || PyArray_RUNTIME_VERSION >= NUMPY_2_4)
            *next++ = *slot;
    spec.slots = known;

    Py_SET_TYPE(prototype, &PyArrayDescr_Type);
    if (PyArray_RUNTIME_VERSION < NUMPY_2_5)
        return register_with_borrowed_number(cls, &spec, prototype);
    prototype->typeobj = spec.typeobj;
    return PyArrayInitDTypeMeta_FromSpec(cls, &spec);
}
