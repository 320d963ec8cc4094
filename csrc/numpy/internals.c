#include "internals.h"

enum { SLOT_LEGACY_PROTOTYPE = 2047 }; /* NPY_DT_legacy_descriptor_proto, from 2.5 */
enum { FLAG_LEGACY = 1 };              /* the private NPY_DT_LEGACY */
enum { MOST_SLOTS = 16 };

enum { SAME_VALUE_CASTING = 64, SAME_VALUE_CONTEXT = 1 };
enum { API_ADD_LOOPS_FROM_SPECS = 47 };

/* PyArrayMethod_Context, as it is from 2.4. */
struct longer_context {
    void *caller, *method, *descriptors, *reserved;
    uint64_t flags;
    const int *sort_flags;
};

static struct longer_context longer(const PyArrayMethod_Context *context)
{
    struct longer_context copy = {0};
    if (PyArray_RUNTIME_VERSION >= NUMPY_2_4)
        memcpy(&copy, context, sizeof copy);
    return copy;
}

NPY_CASTING same_value_flag(void)
{
    return PyArray_RUNTIME_VERSION >= NUMPY_2_4 ? (NPY_CASTING)SAME_VALUE_CASTING : 0;
}

bool wants_same_value(const PyArrayMethod_Context *context)
{
    return longer(context).flags & SAME_VALUE_CONTEXT;
}

int sort_flags(const PyArrayMethod_Context *context) { return *longer(context).sort_flags; }

int add_sort_methods(PyArrayMethod_Spec *sort, PyArrayMethod_Spec *argsort)
{
    if (PyArray_RUNTIME_VERSION < NUMPY_2_4)
        return 0;
    struct loop_slot {
        const char *name;
        PyArrayMethod_Spec *spec;
    } slots[] = {{"sort", sort}, {"argsort", argsort}, {0}};
    int (*add_loops)(struct loop_slot *) = PyUFunc_API[API_ADD_LOOPS_FROM_SPECS];
    return add_loops(slots);
}

/* NumPy rates a legacy cast once, when it is first asked, and by the letters of the two kinds. */
void make_cast_same_kind(PyArray_Descr *ours, PyArray_Descr *other)
{
    char kind = ours->kind;
    ours->kind = 'f';
    PyArray_CanCastTypeTo(ours, other, NPY_SAME_KIND_CASTING);
    ours->kind = kind;
}

/* NumPy reads a field through a stand-in that has no Python type, and whose base is the records. */
bool is_field_beside_objects(PyArrayObject *array)
{
    while (array && !Py_TYPE(array))
        array = (PyArrayObject *)PyArray_BASE(array);
    return array && PyDataType_FLAGCHK(PyArray_DESCR(array), NPY_LIST_PICKLE);
}

int set_metadata(PyArray_Descr *descr, PyObject *metadata)
{
    return (((_PyArray_LegacyDescr *)descr)->metadata = PyDict_Copy(metadata)) ? 0 : -1;
}

/* SciPy's convolve2d keeps five bits of a type number, and indexes a table of the builtin types
 * with them. At 0 it finds no function and raises; elsewhere it reads garbage or crashes. */
static int skip_to_harmless_number(const PyArray_DescrProto *prototype)
{
    enum { SCIPY_TYPE_NUMBERS = 32 };
    static PyArray_DescrProto spares[SCIPY_TYPE_NUMBERS]; /* NumPy keeps pointers to them */
    for (PyArray_DescrProto *spare = spares; NPY_NUMUSERTYPES % SCIPY_TYPE_NUMBERS; spare++) {
        *spare = *prototype;
        spare->typeobj = &PyBaseObject_Type;
        if (PyArray_RegisterDataType(spare) < 0)
            return -1;
    }
    return 0;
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
    if (skip_to_harmless_number(prototype) < 0)
        return -1;
    if (PyArray_RUNTIME_VERSION < NUMPY_2_5)
        return register_with_borrowed_number(cls, &spec, prototype);
    prototype->typeobj = spec.typeobj;
    return PyArrayInitDTypeMeta_FromSpec(cls, &spec);
}
