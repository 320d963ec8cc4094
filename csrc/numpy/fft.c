#include "fft.h"

#include "../fft/stage.h"

static bool holds_pairs(PyArrayObject *array)
{
    return NPY_DTYPE(PyArray_DESCR(array)) == &Double32DType && PyArray_ISNOTSWAPPED(array);
}

/* Returns false unless both parts are pairs on three axes, and lie alike. */
static bool read_signals(PyArrayObject *const parts[2], struct signals *signals)
{
    for (int part = 0; part < 2; part++) {
        if (!holds_pairs(parts[part]) || PyArray_NDIM(parts[part]) != 3)
            return false;
        signals->parts[part] = PyArray_BYTES(parts[part]);
    }
    for (int axis = 0; axis < 3; axis++) {
        signals->shape[axis] = PyArray_DIM(parts[0], axis);
        signals->strides[axis] = PyArray_STRIDE(parts[0], axis);
        if (PyArray_DIM(parts[1], axis) != signals->shape[axis] ||
            PyArray_STRIDE(parts[1], axis) != signals->strides[axis])
            return false;
    }
    return true;
}

/* Also sets the period, from the number of pairs among the twiddles, and notes whether the stage
 * is halved, which only an odd radix with a shorter target is. */
static bool has_matching_lengths(struct stage *stage, ptrdiff_t twiddles)
{
    const ptrdiff_t *from = stage->source.shape, *to = stage->target.shape;
    const int kind = stage->kind;
    if (from[0] != to[0] || from[2] != to[2] || !from[1] || !to[1])
        return false;
    stage->period = twiddles / 2 / (kind > 1 ? kind - 1 : 1);
    stage->is_halved = kind > 1 && kind % 2 && to[1] < from[1];
    if (kind == UNTANGLE)
        return to[1] == stage->period && from[1] == to[1] - 1;
    if (kind == TANGLE)
        return from[1] == stage->period && to[1] == from[1] - 1;
    const bool is_radix = (2 <= kind && kind <= 5) || kind == 7;
    const ptrdiff_t points = kind * stage->period;
    return is_radix && points && from[1] % points == 0 &&
           to[1] == from[1] / points * results_in_a_period(stage);
}

PyObject *fft_stage(UNUSED PyObject *module, PyObject *arguments)
{
    struct stage stage;
    PyArrayObject *twiddles, *source[2], *target[2];
    PyObject *scale;
    if (!PyArg_ParseTuple(arguments, "iO!O!O!O!O!O:fft_stage", &stage.kind, &PyArray_Type,
                          &twiddles, &PyArray_Type, &source[0], &PyArray_Type, &source[1],
                          &PyArray_Type, &target[0], &PyArray_Type, &target[1], &scale))
        return NULL;
    if (!holds_pairs(twiddles) || !PyArray_IS_C_CONTIGUOUS(twiddles) ||
        !read_signals(source, &stage.source) || !read_signals(target, &stage.target) ||
        !PyArray_ISWRITEABLE(target[0]) || !PyArray_ISWRITEABLE(target[1]) ||
        !has_matching_lengths(&stage, PyArray_SIZE(twiddles)) ||
        !(scale == Py_None || is_scalar(scale)))
        return PyErr_Format(PyExc_ValueError, "the arguments do not fit that stage of an FFT");

    const d32 factor = scale == Py_None ? d32_of(1.0f) : scalar_words(scale);
    const float words[] = {factor.hi, factor.lo};
    stage.twiddles = PyArray_BYTES(twiddles);
    stage.scale = scale == Py_None ? NULL : words;

    NPY_BEGIN_THREADS_DEF;
    NPY_BEGIN_THREADS_THRESHOLDED(PyArray_SIZE(target[0]));
    int flags = begin_quiet();
    bool done = run_stage(&stage);
    int raised = end_quiet(flags);
    NPY_END_THREADS;
    if (!done)
        return PyErr_NoMemory();
    return report_exceptions("fft", raised) < 0 ? NULL : Py_NewRef(Py_None);
}
