/* Registers the table of operations with NumPy. */
#include "ufuncs.h"

#include "../../reduce/reduce.h"
#include "promotion.h"

/* What add keeps between the chunks of one call. */
struct sum_state {
    NpyAuxData base;
    struct carry carry;
};

/* NumPy reduces by passing the same element as the first input and as the output. */
static int run_loop(enum operation op, char *const *data, const npy_intp *strides, npy_intp count,
                    struct sum_state *state)
{
    bool is_reduction = count > 0 && signatures[op].operands == 3 && data[0] == data[2] &&
                        strides[0] == 0 && strides[2] == 0 && (count > 1 || strides[1] != 0);
    int flags = begin_quiet();
    if (!is_reduction || !reduce(op, data[0], (struct series){data[1], strides[1]}, count,
                                 state ? &state->carry : NULL))
        run_quietly(op, data, strides, count);
    end_quiet_and_raise(flags);
    return 0;
}

#define DEFINE_LOOP(name, ...)                                                                 \
    static int name##_loop(LOOP_PARAMETERS)                                                    \
    {                                                                                          \
        return run_loop(OP_##name, data, strides, dimensions[0], (struct sum_state *)auxdata); \
    }
NUMPY_OPERATIONS(DEFINE_LOOP)
OWN_OPERATIONS(DEFINE_LOOP)
DEFINE_LOOP(ldexp_int32, )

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

static void free_sum_state(NpyAuxData *state) { PyMem_RawFree(state); }

static NpyAuxData *new_sum_state(UNUSED NpyAuxData *original)
{
    struct sum_state *state = PyMem_RawMalloc(sizeof *state);
    if (state)
        *state = (struct sum_state){.base = {.free = free_sum_state, .clone = new_sum_state}};
    return (NpyAuxData *)state;
}

static int get_add_loop(UNUSED PyArrayMethod_Context *context, UNUSED int aligned,
                        UNUSED int move_references, UNUSED const npy_intp *strides,
                        PyArrayMethod_StridedLoop **loop, NpyAuxData **auxdata,
                        NPY_ARRAYMETHOD_FLAGS *flags)
{
    *loop = add_loop;
    *flags = 0;
    *auxdata = new_sum_state(NULL);
    return *auxdata ? 0 : (PyErr_NoMemory(), -1);
}

int register_loop(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyArrayMethod_StridedLoop *loop)
{
    const PyUFuncObject *target = (PyUFuncObject *)ufunc;
    PyType_Slot slots[] = {
        {NPY_METH_strided_loop, loop}, {NPY_METH_get_reduction_initial, get_identity}, {0, NULL}};
    if (loop == add_loop)
        slots[0] = (PyType_Slot){NPY_METH_get_loop, get_add_loop};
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

PyObject *numpy_ufunc(const char *name)
{
    return import_from("numpy._core._multiarray_umath", name);
}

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
    /* Or pickle would name the first module that has imported it. NumPy allows this from 2.2. */
    PyObject *module_name = ufunc ? PyModule_GetNameObject(module) : NULL;
    if (module_name && PyObject_SetAttrString(ufunc, "__module__", module_name) < 0)
        PyErr_Clear();
    Py_XDECREF(module_name);
    return ufunc;
}

/* Takes over the reference to `ufunc`, which may be NULL after an error. */
static int add_loop_and_promoters(PyObject *ufunc, const struct signature *signature,
                                  PyArrayMethod_StridedLoop *loop, bool own)
{
    PyArray_DTypeMeta *dtypes[MAX_OPERANDS];
    for (int i = 0; i < signature->operands; i++)
        dtypes[i] = dtype_of_letter(operand_type(signature, i));
    /* These promote anything to bool by themselves, even strings. */
    bool is_logical = signature->inputs == 2 && strncmp(signature->name, "logical_", 8) == 0;
    bool failed = !ufunc || register_loop(ufunc, dtypes, loop) < 0 ||
                  (!is_logical && add_promoters(ufunc, signature, own) < 0);
    Py_XDECREF(ufunc);
    return -failed;
}

int extend_numpy_ufunc(const char *name, const struct signature *signature,
                       PyArrayMethod_StridedLoop *loop)
{
    return add_loop_and_promoters(numpy_ufunc(name), signature, loop, false);
}

static int register_row(PyObject *module, const struct row *row)
{
    if (row->doc)
        return add_loop_and_promoters(new_ufunc(module, row), &signatures[row->op], row->loop,
                                      true);
    return extend_numpy_ufunc(row->name, &signatures[row->op], row->loop);
}

int register_ufuncs(PyObject *module)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(rows); i++)
        if (register_row(module, &rows[i]) < 0)
            return -1;
    PyArray_DTypeMeta *with_int32[] = {dtype_of_letter('P'), dtype_of_letter('I'),
                                       dtype_of_letter('P')};
    PyObject *ldexp = numpy_ufunc("ldexp");
    int status = ldexp ? register_loop(ldexp, with_int32, ldexp_int32_loop) : -1;
    Py_XDECREF(ldexp);
    return status;
}
