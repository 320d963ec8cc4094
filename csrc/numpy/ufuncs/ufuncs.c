/* Registers the table of operations with NumPy. */
#include "ufuncs.h"

#include "../../base/moderate.h"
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
    bool is_quiet = signatures[op].properties & QUIET_IF_MODERATE &&
                    are_few_and_moderate((struct series){data[0], strides[0]},
                                         (struct series){data[1], strides[1]}, count);
    int flags = is_quiet ? 0 : begin_quiet();
    bool done = true;
    if (is_reduction && has_tree(op, count))
        done = reduce(op, data[0], (struct series){data[1], strides[1]}, count,
                      state ? &state->carry : NULL);
    else
        run_quietly(op, data, strides, count);
    if (!is_quiet)
        end_quiet_and_raise(flags);
    return done ? 0 : no_memory_for("reduction");
}

int run_row(enum operation op, char *const *data, const npy_intp *strides, npy_intp count)
{
    return run_loop(op, data, strides, count, NULL);
}

static int run_at(enum operation op, char *const *data, const npy_intp *strides, npy_intp count)
{
    int flags = begin_quiet();
    active_path->one_lane->in_turn[op].indexed(data, strides, count);
    end_quiet_and_raise(flags);
    return 0;
}

#define DEFINE_LOOP(name, ...)                                                                 \
    static int name##_loop(LOOP_PARAMETERS)                                                    \
    {                                                                                          \
        return run_loop(OP_##name, data, strides, dimensions[0], (struct sum_state *)auxdata); \
    }                                                                                          \
    static int name##_at(LOOP_PARAMETERS)                                                      \
    {                                                                                          \
        return run_at(OP_##name, data, strides, dimensions[0]);                                \
    }
OPERATIONS(DEFINE_LOOP)

/* What NumPy and Python need of a row, besides its signature. */
#define ROW_OF(name, in, out, function, properties, doc) \
    {name##_loop, name##_at, #function, #properties, doc},
static const struct {
    PyArrayMethod_StridedLoop *loop, *at;
    const char *function, *properties, *doc;
} rows[] = {OPERATIONS(ROW_OF)};

#define ALIAS_OF(alias, name) {#alias, OP_##name},
static const struct {
    const char *name;
    enum operation op;
} aliases[] = {ALIASES(ALIAS_OF)};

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

int register_method(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyType_Slot *slots)
{
    const PyUFuncObject *target = (PyUFuncObject *)ufunc;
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

static int register_slot(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyType_Slot loop,
                         PyArrayMethod_StridedLoop *at)
{
    PyType_Slot slots[] = {loop,
                           {NPY_METH_get_reduction_initial, get_identity},
                           {at ? NPY_METH_contiguous_indexed_loop : 0, at},
                           {0, NULL}};
    return register_method(ufunc, dtypes, slots);
}

int register_loop(PyObject *ufunc, PyArray_DTypeMeta **dtypes, PyArrayMethod_StridedLoop *loop)
{
    return register_slot(ufunc, dtypes, (PyType_Slot){NPY_METH_strided_loop, loop}, NULL);
}

PyObject *numpy_ufunc(const char *name)
{
    return import_from("numpy._core._multiarray_umath", name);
}

static PyObject *new_ufunc(PyObject *module, enum operation op)
{
    const struct signature *signature = &signatures[op];
    int identity = signature->properties & STARTS_AT_ZERO  ? PyUFunc_Zero
                   : signature->properties & STARTS_AT_ONE ? PyUFunc_One
                                                           : PyUFunc_None;
    PyObject *ufunc = PyUFunc_FromFuncAndData(NULL, NULL, NULL, 0, signature->inputs,
                                              signature->operands - signature->inputs, identity,
                                              signature->name, rows[op].doc, 0);
    if (ufunc && PyModule_AddObjectRef(module, signature->name, ufunc) < 0)
        Py_CLEAR(ufunc);
    /* Or pickle would name the first module that has imported it. */
    PyObject *module_name = ufunc ? PyModule_GetNameObject(module) : NULL;
    if (!module_name || PyObject_SetAttrString(ufunc, "__module__", module_name) < 0)
        Py_CLEAR(ufunc);
    Py_XDECREF(module_name);
    return ufunc;
}

static int add_loop_and_promoters(PyObject *ufunc, const struct signature *signature,
                                  PyArrayMethod_StridedLoop *loop, PyArrayMethod_StridedLoop *at)
{
    PyArray_DTypeMeta *dtypes[MAX_OPERANDS];
    for (int i = 0; i < signature->operands; i++)
        dtypes[i] = dtype_of_letter(signature->types[i]);
    PyType_Slot slot = signature->properties & CARRIES
                           ? (PyType_Slot){NPY_METH_get_loop, get_add_loop}
                           : (PyType_Slot){NPY_METH_strided_loop, loop};
    if (register_slot(ufunc, dtypes, slot, at) < 0)
        return -1;
    return signature->properties & NO_PROMOTERS ? 0 : add_promoters(ufunc, signature);
}

int extend_numpy_ufunc(const char *name, const struct signature *signature,
                       PyArrayMethod_StridedLoop *loop)
{
    PyObject *ufunc = numpy_ufunc(name);
    int status = ufunc ? add_loop_and_promoters(ufunc, signature, loop, NULL) : -1;
    Py_XDECREF(ufunc);
    return status;
}

/* Gives the ufunc the row's loop, and lists both for Python. Takes over the reference to `ufunc`,
 * which may be NULL after an error. */
static int register_row(PyObject *list, PyObject *ufunc, enum operation op)
{
    const struct signature *signature = &signatures[op];
    PyObject *entry = Py_BuildValue("Nssss", ufunc, signature->types, rows[op].function,
                                    rows[op].properties, signature->name);
    bool is_indexed = active_path->one_lane->in_turn[op].indexed;
    bool failed = !entry ||
                  add_loop_and_promoters(ufunc, signature, rows[op].loop,
                                         is_indexed ? rows[op].at : NULL) < 0 ||
                  PyList_Append(list, entry) < 0;
    Py_XDECREF(entry);
    return -failed;
}

PyObject *add_row_to_ufunc(UNUSED PyObject *module, PyObject *arguments)
{
    const char *name;
    PyUFuncObject *ufunc;
    if (!PyArg_ParseTuple(arguments, "sO!", &name, &PyUFunc_Type, &ufunc))
        return NULL;
    int op = 0;
    while (op < OPERATION_COUNT && strcmp(signatures[op].name, name) != 0)
        op++;
    if (op == OPERATION_COUNT || ufunc->nin != signatures[op].inputs ||
        ufunc->nargs != signatures[op].operands)
        return PyErr_Format(PyExc_ValueError, "no operation named %s has the operands of %R", name,
                            ufunc);
    PyArray_DTypeMeta *dtypes[MAX_OPERANDS];
    for (int i = 0; i < ufunc->nargs; i++)
        dtypes[i] = dtype_of_letter(signatures[op].types[i]);
    return register_loop((PyObject *)ufunc, dtypes, rows[op].loop) < 0 ? NULL : Py_NewRef(Py_None);
}

/* Where long has 32 bits, np.int32 is that, and not the int of the table. */
static int register_ldexp_for_long(void)
{
    PyArray_DTypeMeta *dtypes[] = {&Double32DType, &PyArray_Int32DType, &Double32DType};
    if (dtypes[1] == dtype_of_letter('I'))
        return 0;
    PyObject *ufunc = numpy_ufunc("ldexp");
    int status = ufunc ? register_loop(ufunc, dtypes, ldexp_int32_loop) : -1;
    Py_XDECREF(ufunc);
    return status;
}

int register_ufuncs(PyObject *module)
{
    PyObject *list = PyList_New(0);
    int status = PyModule_AddObjectRef(module, "operations", list);
    for (int op = 0; op < OPERATION_COUNT && status == 0; op++) {
        if (signatures[op].properties & IN_NUMPY)
            status = register_row(list, numpy_ufunc(signatures[op].name), op);
        else if (signatures[op].properties & (IN_PACKAGE | IN_FAST | IN_KERNELS))
            status = register_row(list, new_ufunc(module, op), op);
    }
    for (size_t i = 0; i < Py_ARRAY_LENGTH(aliases) && status == 0; i++)
        status = register_row(list, numpy_ufunc(aliases[i].name), aliases[i].op);
    Py_XDECREF(list);
    return status < 0 ? -1 : register_ldexp_for_long();
}
