#include "elements.h"

#include "../../base/moderate.h"
#include "../../matmul/dot.h"
#include "../casts/copy.h"
#include "../casts/from_python.h"
#include "../casts/numbers.h"
#include "../internals.h"
#include "field_float.h"
#include "order.h"
#include "text_readers.h"

static d32 read_element(PyArray_Descr *descr, const char *element)
{
    return swapped_if(descr && PyDataType_ISBYTESWAPPED(descr), load_pairs(element));
}

/* A Python float, which json and the like accept. Indexing gives a double32 all the same. */
PyObject *get_element(PyArray_Descr *descr, char *element)
{
    return PyFloat_FromDouble(d32_to_double(read_element(descr, element)));
}

int set_element(PyArray_Descr *descr, PyObject *object, char *element)
{
    d32 x;
    if (pair_from_object(object, &x) < 0)
        return -1;
    store_pairs(element, swapped_if(descr && PyDataType_ISBYTESWAPPED(descr), x));
    return 0;
}

/* The table's functions get an array, which may be NULL, in place of a descriptor. */
static PyArray_Descr *descr_of(void *array) { return array ? PyArray_DESCR(array) : NULL; }

static PyObject *getitem(void *element, void *array)
{
    if (is_field_beside_objects(array))
        return new_field_float(read_element(descr_of(array), element));
    return get_element(descr_of(array), element);
}

static int setitem(PyObject *object, void *element, void *array)
{
    return set_element(descr_of(array), object, element);
}

/* Without a source, it swaps in place. */
static void copyswapn(void *to, npy_intp to_stride, void *from, npy_intp from_stride,
                      npy_intp count, int swap, UNUSED void *array)
{
    copy_elements(to, to_stride, from ? from : to, from ? from_stride : to_stride, count, swap);
}

static void copyswap(void *to, void *from, int swap, void *array)
{
    copyswapn(to, 0, from, 0, 1, swap, array);
}

static npy_bool nonzero(void *element, void *array)
{
    const uint32_t size = array && PyArray_ISBYTESWAPPED(array) ? swap_bytes(INT32_MAX) : INT32_MAX;
    return ((uint32_t)d32w_bits(load_words(element)) & size) != 0;
}

/* Continues the progression that np.arange has started with two elements. */
static int fill(void *elements, npy_intp count, UNUSED void *array)
{
    d32 *pairs = elements;
    int flags = begin_quiet();
    d32 step = d32_sub(pairs[1], pairs[0]);
    const bool only_counts = d32_iszero(pairs[0]) && d32_equals(step, 1);
    int32_t buffer[1024];
    for (npy_intp start = 2, size; start < count; start += size) {
        char *out = (char *)(pairs + start);
        size = least(Py_ARRAY_LENGTH(buffer), count - start);
        if (start + size <= INT32_MAX) {
            for (int32_t i = 0; i < size; i++)
                buffer[i] = (int32_t)start + i;
            run_quietly(OP_from_int32, (char *[]){(char *)buffer, out}, (ptrdiff_t[]){4, PAIR},
                        size);
        } else {
            for (npy_intp i = start; i < start + size; i++)
                pairs[i] = pair_from_int64(i);
        }
        if (!only_counts)
            run_quietly(OP_fma, (char *[]){out, (char *)&step, (char *)pairs, out},
                        (ptrdiff_t[]){PAIR, 0, 0, PAIR}, size);
    }
    end_quiet(flags);
    return 0;
}

/* Behind np.dot, np.inner and np.convolve. */
static void dot(void *x, npy_intp x_stride, void *y, npy_intp y_stride, void *out, npy_intp length,
                UNUSED void *array)
{
    const struct series xs = {x, x_stride}, ys = {y, y_stride};
    if (are_few_and_moderate(xs, ys, length)) {
        dot_product(xs, ys, length, out);
        return;
    }
    int flags = begin_quiet();
    dot_product(xs, ys, length, out);
    end_quiet_and_raise(flags);
}

/* The bytes, cut short or padded with zeros. */
static void cast_to_void(void *from, void *to, npy_intp count, UNUSED void *source, void *target)
{
    size_t size = (size_t)PyArray_ITEMSIZE(target);
    memset(to, 0, (size_t)count * size);
    for (npy_intp i = 0; i < count; i++)
        memcpy((char *)to + i * size, (d32 *)from + i, Py_MIN(size, sizeof(d32)));
}

PyArray_ArrFuncs element_functions(void)
{
    PyArray_ArrFuncs functions = {
        .cast = {[NPY_VOID] = cast_to_void},
        .getitem = getitem,
        .setitem = setitem,
        .copyswapn = copyswapn,
        .copyswap = copyswap,
        .nonzero = nonzero,
        .compare = compare_elements,
        .argmax = argmax_elements,
        .argmin = argmin_elements,
        .dotfunc = dot,
        .fill = fill,
        .fromstr = element_from_string,
        .scanfunc = element_from_file,
    };
    add_sorts(&functions);
    return functions;
}
