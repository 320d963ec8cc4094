#include "objects.h"

struct bound bound;
struct names names;
PyObject *numpys_state;

#define AS_LOCATION(type, slot) {.type_name = #type, .name = #slot},
struct slot_location slot_locations[SLOT_COUNT] = {EACH_SLOT(AS_LOCATION)};

PyObject *missing_slot(PyObject *object, enum slot slot)
{
    if (object && !PyErr_Occurred())
        PyErr_Format(PyExc_TypeError, "expected a %s with its %s, but got a %s",
                     slot_locations[slot].type_name, slot_locations[slot].name,
                     Py_TYPE(object)->tp_name);
    return NULL;
}

PyObject *new_record(PyObject *type, Py_ssize_t count, PyObject *const *fields)
{
    for (Py_ssize_t i = 0; i < count; i++)
        if (!fields[i])
            return NULL;
    PyObject *record = PyType_GenericAlloc((PyTypeObject *)type, count);
#if PY_VERSION_HEX >= 0x030E0000
    if (record)
        ((PyTupleObject *)record)->ob_hash = -1; /* not yet known */
#endif
    for (Py_ssize_t i = 0; record && i < count; i++)
        PyTuple_SET_ITEM(record, i, Py_NewRef(fields[i]));
    return record;
}

int load_constants(void)
{
#define INTERN(name) names.name = PyUnicode_InternFromString(#name);
    EACH_NAME(INTERN)
    numpys_state = PyErr_Occurred() ? NULL : import_from("numpy._core.umath", "_extobj_contextvar");
    return numpys_state ? 0 : -1;
}

static bool locate(struct slot_location *slot, PyObject *type)
{
    OWNED descriptor = PyObject_GetAttrString(type, slot->name);
    if (!descriptor || !Py_IS_TYPE(descriptor, &PyMemberDescr_Type)) {
        PyErr_Format(PyExc_TypeError, "%s needs the slot %s", slot->type_name, slot->name);
        return false;
    }
    slot->member = ((PyMemberDescrObject *)descriptor)->d_member;
    slot->type = type;
    return true;
}

PyObject *bind_definition(UNUSED PyObject *module, PyObject *definition)
{
    OWNED name_object = PyObject_GetAttrString(definition, "__name__");
    const char *name = name_object ? PyUnicode_AsUTF8(name_object) : NULL;
    if (!name)
        return NULL;
    PyObject **field = NULL;
#define FIND_FIELD(listed) field = strcmp(name, #listed) ? field : &bound.listed;
    EACH_BOUND(FIND_FIELD)
    if (!field)
        return PyErr_Format(PyExc_ValueError, "the recorder does not use %s", name);
    *field = Py_NewRef(definition);
    for (struct slot_location *slot = slot_locations; slot < slot_locations + SLOT_COUNT; slot++)
        if (!strcmp(name, slot->type_name) && !locate(slot, definition))
            return NULL;
    return Py_NewRef(definition);
}
