/* Registers the table of operations with NumPy. */
#include "ufuncs.h"

#include "promotion.h"

#define DEFINE_LOOP(name, ...)                                  \
    static int name##_loop(LOOP_PARAMETERS)                     \
    {                                                           \
        run_operation(OP_##name, data, strides, dimensions[0]); \
        return 0;                                               \
    }
NUMPY_OPERATIONS(DEFINE_LOOP)
OWN_OPERATIONS(DEFINE_LOOP)

#define NUMPY_ROW(name, shape, kernel) {#name, OP_##name, name##_loop, NULL},
#define ALIAS_ROW(alias, name) {#alias, OP_##name, name##_loop, NULL},
#define OWN_ROW(name, shape, kernel, doc) {#name, OP_##name, name##_loop, doc},

static const struct row {
    const char *name;
    enum operation op;
    PyArrayMethod_StridedLoop *loop;
    const char *doc; /* NULL if the ufunc is NumPy's */
} rows[] = {NUMPY_OPERATIONS(NUMPY_ROW) NUMPY_ALIASES(ALIAS_ROW) OWN_OPERATIONS(OWN_ROW)};

/* A reduction starts from the ufunc's identity, if it has one. */
static int get_identity(PyArrayMethod_Context *context, UNUSED npy_bool empty, void *initial)
{
    PyObject *identity =
        context->caller ? PyObject_GetAttrString(context->caller, "identity") : Py_NewRef(Py_None);
    if (!identity)
        return -1;
    int status = identity == Py_None                                            ? 0
                 : PyArray_Pack(context->descriptors[0], initial, identity) < 0 ? -1
                                                                                : 1;
    Py_DECREF(identity);
    return status;
}

int register_loop(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyArrayMethod_StridedLoop *loop)
{
    const PyUFuncObject *target = (PyUFuncObject *)ufunc;
    PyType_Slot slots[] = {
        {NPY_METH_strided_loop, loop}, {NPY_METH_get_reduction_initial, get_identity}, {0, NULL}};
    PyArrayMethod_Spec spec = {
        .name = target->name,
        .nin = target->nin,
        .nout = target->nout,
        .casting = NPY_NO_CASTING,
        .flags = target->identity == PyUFunc_None ? 0 : NPY_METH_IS_REORDERABLE,
        .dtypes = dtypes,
        .slots = slots,
    };
    return PyUFunc_AddLoopFromSpec(ufunc, &spec);
}

PyObject *numpy_ufunc(const char *name) { return import_from("numpy._core.umath", name); }

static PyObject *new_ufunc(PyObject *module, const struct row *row)
{
    const struct signature *signature = &signatures[row->op];
    int identity = row->op == OP_fast_add        ? PyUFunc_Zero
                   : row->op == OP_fast_multiply ? PyUFunc_One
                                                 : PyUFunc_None;
    PyObject *ufunc = PyUFunc_FromFuncAndData(NULL, NULL, NULL, 0, signature->inputs,
                                              signature->operands - signature->inputs, identity,
                                              signature->name, row->doc, 0);
    if (ufunc && PyModule_AddObjectRef(module, signature->name, ufunc) < 0)
        Py_CLEAR(ufunc);
    return ufunc;
}

static int register_row(PyObject *module, const struct row *row)
{
    const struct signature *signature = &signatures[row->op];
    PyArray_DTypeMeta *dtypes[MAX_OPERANDS];
    for (int i = 0; i < signature->operands; i++)
        dtypes[i] = dtype_of_letter(operand_type(signature, i));
    PyObject *ufunc = row->doc ? new_ufunc(module, row) : numpy_ufunc(row->name);
    bool failed = !ufunc || register_loop(ufunc, dtypes, row->loop) < 0 ||
                  add_promoters(ufunc, signature, row->doc) < 0;
    Py_XDECREF(ufunc);
    return -failed;
}

int register_ufuncs(PyObject *module)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(rows); i++)
        if (register_row(module, &rows[i]) < 0)
            return -1;
    return 0;
}
