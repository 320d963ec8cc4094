#include "promotion.h"

PyArray_DTypeMeta *dtype_of_letter(char letter)
{
    switch (letter) {
    case 'W':
        return &PyArray_FloatDType;
    case 'D':
        return &PyArray_DoubleDType;
    case 'I':
        return &PyArray_IntDType;
    case 'L':
        return &PyArray_Int64DType;
    case 'B':
        return &PyArray_BoolDType;
    default:
        return &Double32DType;
    }
}

/* A promoter is told only its ufunc. */
static struct {
    PyObject *ufunc;
    const struct signature *signature;
} shapes[2 * OPERATION_COUNT];
static int shape_count;

static const struct signature *signature_of(PyObject *ufunc)
{
    int i = 0;
    while (shapes[i].ufunc != ufunc)
        i++;
    return shapes[i].signature;
}

/* Runs the pairs of the shape as `common`. The outputs are filled in too: left open, they would
 * tie with the real loop, and NumPy would fall back to float64. */
static void fill_operands(const struct signature *signature, PyArray_DTypeMeta *const fixed[],
                          PyArray_DTypeMeta *common, PyArray_DTypeMeta *chosen[])
{
    for (int i = 0; i < signature->operands; i++) {
        char letter = signature->types[i];
        chosen[i] = fixed[i] ? fixed[i] : letter == 'P' ? common : dtype_of_letter(letter);
        Py_INCREF(chosen[i]);
    }
}

/* The cast to int64 would wrap a uint64 around. */
static int check_exponent(const struct signature *signature, PyArray_DTypeMeta *const given[])
{
    if (signature->types[1] != 'L' || given[1] == &PyArray_PyLongDType ||
        (given[1]->singleton &&
         PyArray_CanCastTo(given[1]->singleton, PyArray_Int64DType.singleton)))
        return 0;
    PyErr_Format(PyExc_TypeError, "the exponent of %s must fit in int64, but its type is %R",
                 signature->name, given[1]);
    return -1;
}

static int promote_to_own_loop(PyObject *ufunc, PyArray_DTypeMeta *const given[],
                               PyArray_DTypeMeta *const fixed[], PyArray_DTypeMeta *chosen[])
{
    if (check_exponent(signature_of(ufunc), given) < 0)
        return -1;
    fill_operands(signature_of(ufunc), fixed, &Double32DType, chosen);
    return 0;
}

static PyArray_DTypeMeta *common_operand_dtype(const struct signature *signature,
                                               PyArray_DTypeMeta *const given[],
                                               PyArray_DTypeMeta *const fixed[])
{
    int first_output = signature->inputs, count = 0;
    if (fixed[first_output] && signature->types[first_output] == 'P')
        return (PyArray_DTypeMeta *)Py_NewRef(fixed[first_output]);
    PyArray_DTypeMeta *inputs[MAX_OPERANDS];
    for (int i = 0; i < signature->inputs; i++)
        if (given[i] && signature->types[i] == 'P') /* a reduction gives no first input */
            inputs[count++] = given[i];
    return PyArray_PromoteDTypeSequence(count, inputs);
}

static int promote_to_common(PyObject *ufunc, PyArray_DTypeMeta *const given[],
                             PyArray_DTypeMeta *const fixed[], PyArray_DTypeMeta *chosen[])
{
    const struct signature *signature = signature_of(ufunc);
    if (check_exponent(signature, given) < 0)
        return -1;
    PyArray_DTypeMeta *common = common_operand_dtype(signature, given, fixed);
    if (!common)
        return -1;
    fill_operands(signature, fixed, common, chosen);
    Py_DECREF(common);
    return 0;
}

/* NumPy consults this for calls that ask for no dtype too. Those get the loop of their first input.
 * If there is none, NumPy goes on to its own rules. */
static int promote_if_asked(PyObject *ufunc, PyArray_DTypeMeta *const given[],
                            PyArray_DTypeMeta *const fixed[], PyArray_DTypeMeta *chosen[])
{
    const struct signature *signature = signature_of(ufunc);
    int output = signature->inputs;
    if (given[output] == &Double32DType)
        fill_operands(signature, fixed, &Double32DType, chosen);
    else
        for (int i = 0; i <= output; i++)
            chosen[i] = (PyArray_DTypeMeta *)Py_NewRef(given[i == output ? 0 : i]);
    return 0;
}

/* Takes over the reference to `pattern`, which may be NULL after an error. */
static int add_pattern(PyObject *ufunc, PyObject *pattern, PyArrayMethod_PromoterFunction *promoter)
{
    PyObject *capsule = pattern ? PyCapsule_New(promoter, "numpy._ufunc_promoter", NULL) : NULL;
    int status = capsule ? PyUFunc_AddPromoter(ufunc, pattern, capsule) : -1;
    Py_XDECREF(capsule), Py_XDECREF(pattern);
    return status;
}

/* `ours` has a bit for each input that must be double32. `any` stands for the other inputs. */
static int add_promoter(PyObject *ufunc, const struct signature *signature, unsigned ours,
                        void *any, PyArrayMethod_PromoterFunction *promoter)
{
    PyObject *pattern = PyTuple_New(signature->operands);
    for (int i = 0; pattern && i < signature->operands; i++) {
        void *item = i >= signature->inputs ? Py_None
                     : ours >> i & 1        ? (void *)&Double32DType
                                            : any;
        PyTuple_SET_ITEM(pattern, i, Py_NewRef(item));
    }
    return add_pattern(ufunc, pattern, promoter);
}

/* For np.sqrt(singles, dtype=double32), on which np.fft and np.linalg.norm rely. Each pattern names
 * its inputs, since an open one would tie with the promoters of other packages. */
static int add_promoters_for_dtype_argument(PyObject *ufunc, const struct signature *signature)
{
    int status = 0;
    if (strcmp(signature->types, "PP") == 0) {
        for (int type = 0; type <= NPY_HALF && status == 0; type++)
            if (type <= NPY_LONGDOUBLE || type == NPY_HALF)
                status = add_pattern(ufunc, PyTuple_Pack(2, builtin_dtype(type), &Double32DType),
                                     promote_if_asked);
    } else if (strcmp(signature->types, "PPP") == 0 && signature->inputs == 2) {
        void *single = &PyArray_FloatDType, *whole = &PyArray_PyLongDType,
             *real = &PyArray_PyFloatDType;
        void *inputs[][2] = {
            {single, single}, {single, whole}, {whole, single}, {single, real}, {real, single}};
        for (size_t i = 0; i < Py_ARRAY_LENGTH(inputs) && status == 0; i++)
            status = add_pattern(ufunc, PyTuple_Pack(3, inputs[i][0], inputs[i][1], &Double32DType),
                                 promote_if_asked);
    }
    return status;
}

int add_promoters(PyObject *ufunc, const struct signature *signature)
{
    shapes[shape_count].ufunc = ufunc;
    shapes[shape_count++].signature = signature;
    if (!(signature->properties & IN_NUMPY))
        return add_promoter(ufunc, signature, 0, Py_None, promote_to_own_loop);

    if (add_promoters_for_dtype_argument(ufunc, signature) < 0)
        return -1;

    /* Most specific first, or NumPy finds two of them tied. Each names double32 as an input, so
     * that no call on builtin types alone can match. The rest are np.dtype: None would tie with the
     * promoter for all dtypes that numpy-quaddtype adds. */
    unsigned pairs = 0;
    for (int i = 0; i < signature->inputs; i++)
        pairs |= (unsigned)(signature->types[i] == 'P') << i;
    for (int named = signature->inputs; named > 0; named--)
        for (unsigned ours = 1; ours <= pairs; ours++)
            if (count_ones(ours) == named && (ours & pairs) == ours &&
                add_promoter(ufunc, signature, ours, &PyArrayDescr_Type, promote_to_common) < 0)
                return -1;

    /* A reduction has no first input, and only None matches that. */
    return pairs == 3 ? add_promoter(ufunc, signature, 2, Py_None, promote_to_common) : 0;
}
