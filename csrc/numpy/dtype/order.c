/* Pairs order word by word, so they map to integers that NumPy's vectorized sorts can order. */
#include "order.h"

#include "../../reduce/reduce.h"
#include "../internals.h"

static PyArray_ArrFuncs *integer_functions;

/* The keys start at -inf, so those of negative NaNs wrap around to follow the positive ones. */
#define FIRST_KEY ((uint64_t)0x007fffff << 32)

static uint32_t word_key(uint32_t bits) { return bits ^ (-(bits >> 31) | 0x80000000); }
static uint32_t word_of_key(uint32_t key) { return key ^ (((key >> 31) - 1) | 0x80000000); }

/* One to one: -0 comes just before +0. */
static uint64_t key_of(d32 x)
{
    return ((uint64_t)word_key((uint32_t)d32w_bits(x.hi)) << 32 |
            word_key((uint32_t)d32w_bits(x.lo))) -
           FIRST_KEY;
}

static d32 pair_of(uint64_t key)
{
    key += FIRST_KEY;
    return d32_pair(d32w_from_bits((d32i)word_of_key((uint32_t)(key >> 32))),
                    d32w_from_bits((d32i)word_of_key((uint32_t)key)));
}

static float unsigned_zero(float word)
{
    return d32w_from_bits(d32w_bits(word) == INT32_MIN ? 0 : d32w_bits(word));
}
static bool is_nan(d32 x) { return (d32w_bits(x.hi) & INT32_MAX) > 0x7f800000; }

/* The same for all values that compare equal, and for all NaNs. */
static uint64_t rank_of(d32 x)
{
    return is_nan(x) ? UINT64_MAX : key_of(d32_pair(unsigned_zero(x.hi), unsigned_zero(x.lo)));
}

int compare_elements(const void *x, const void *y, UNUSED void *array)
{
    d32 first = load_pairs(x), second = load_pairs(y);
    if (islessgreater(first.hi, second.hi)) /* as it nearly always is */
        return (first.hi > second.hi) - (first.hi < second.hi);
    uint64_t a = rank_of(first), b = rank_of(second);
    return (a > b) - (a < b);
}

static int find(enum operation op, const char *pairs, npy_intp count, npy_intp *place)
{
    int flags = begin_quiet();
    *place = find_extreme(op, pairs, count);
    end_quiet(flags);
    return 0;
}

int argmax_elements(void *pairs, npy_intp count, npy_intp *place, UNUSED void *array)
{
    return find(OP_maximum, pairs, count, place);
}
int argmin_elements(void *pairs, npy_intp count, npy_intp *place, UNUSED void *array)
{
    return find(OP_minimum, pairs, count, place);
}

static bool is_zero(d32 x) { return (d32w_bits(x.hi) & INT32_MAX) == 0; }

/* Zeros and NaNs are the only equal values that a program can tell apart, by their signs. This puts
 * their sorted keys in the order that the pairs have. Another thread may have changed those. */
static void restore_order(uint64_t *keys, const d32 *pairs, npy_intp numbers, npy_intp count)
{
    npy_intp zero = 0, nan = numbers;
    while (zero < numbers && !is_zero(pair_of(keys[zero])))
        zero++;
    for (npy_intp i = 0; i < count; i++) {
        d32 x = pairs[i];
        if (is_nan(x) && nan < count)
            keys[nan++] = key_of(x);
        else if (is_zero(x) && zero < numbers)
            keys[zero++] = key_of(x);
    }
}

/* Of pairs or of keys. Each store is of a whole element. */
static void exchange(void *elements, npy_intp i, npy_intp j)
{
    char *first = (char *)elements + 8 * i, *second = (char *)elements + 8 * j, held[8];
    memcpy(held, first, 8);
    memmove(first, second, 8);
    memcpy(second, held, 8);
}

static void reverse(void *elements, npy_intp count)
{
    for (npy_intp i = 0; i < count / 2; i++)
        exchange(elements, i, count - 1 - i);
}

static int sort_by_keys(int flags, d32 *pairs, uint64_t *keys, npy_intp count)
{
    for (npy_intp i = 0; i < count; i++)
        keys[i] = key_of(pairs[i]);
    int status = integer_functions->sort[NPY_QUICKSORT](keys, count, NULL);
    npy_intp numbers = count;
    while (flags && numbers > 0 && is_nan(pair_of(keys[numbers - 1])))
        numbers--;
    if (flags & SORT_DESCENDING)
        reverse(keys, numbers);
    if (flags & SORT_STABLE)
        restore_order(keys, pairs, numbers, count);
    for (npy_intp i = 0; i < count; i++) {
        d32 x = pair_of(keys[i]);
        memcpy(&pairs[i], &x, sizeof x); /* both words at once */
    }
    return status;
}

/* Hoare's partition. Returns the size of the lower part; neither part is empty. */
static npy_intp partition(d32 *pairs, npy_intp count)
{
    uint64_t pivot = key_of(pairs[(count - 1) / 2]);
    for (npy_intp low = 0, high = count - 1;; exchange(pairs, low++, high--)) {
        while (low < count - 1 && key_of(pairs[low]) < pivot)
            low++;
        while (high > 0 && key_of(pairs[high]) > pivot)
            high--;
        if (low >= high)
            return Py_MIN(high + 1, count - 1);
    }
}

static int sort(int flags, d32 *pairs, npy_intp count);

/* For an array whose keys do not fit in memory. It is not stable. */
static int sort_in_parts(int flags, d32 *pairs, npy_intp count)
{
    npy_intp start = 0, left = count;
    while (left > count / 2) {
        npy_intp lower = partition(pairs + start, left), smaller = Py_MIN(lower, left - lower);
        if (sort(0, pairs + start + (smaller == lower ? 0 : lower), smaller) < 0)
            return -1;
        start += smaller == lower ? lower : 0;
        left -= smaller;
    }
    int status = sort(0, pairs + start, left);
    while (count > 0 && is_nan(pairs[count - 1]))
        count--;
    if (flags & SORT_DESCENDING)
        reverse(pairs, count);
    return status;
}

/* The keys are sorted apart, since a file or another thread may see the array at any moment. A
 * negative result makes NumPy raise MemoryError. */
static int sort(int flags, d32 *pairs, npy_intp count)
{
    enum { FEW_KEYS = 128, MOST_KEYS = 1 << 27 };
    uint64_t few[FEW_KEYS];
    if (count <= FEW_KEYS)
        return sort_by_keys(flags, pairs, few, count);
    bool stable = flags & SORT_STABLE;
    uint64_t *keys = stable || count <= MOST_KEYS ? PyMem_RawMalloc((size_t)count * 8) : NULL;
    if (!keys)
        return stable ? -1 : sort_in_parts(flags, pairs, count);
    int status = sort_by_keys(flags, pairs, keys, count);
    PyMem_RawFree(keys);
    return status;
}

/* np.lexsort swaps all eight bytes of a byte-swapped element, which exchanges its words. */
static d32 larger_word_first(d32 x)
{
    bool exchanged = (d32w_bits(x.hi) & INT32_MAX) < (d32w_bits(x.lo) & INT32_MAX);
    return exchanged ? d32_pair(x.lo, x.hi) : x;
}

static int argsort(int flags, const d32 *pairs, npy_intp *order, npy_intp count, void *array)
{
    uint64_t *ranks = PyMem_RawMalloc((size_t)count * sizeof *ranks);
    if (!ranks)
        return -1;
    bool swapped = array && PyArray_ISBYTESWAPPED(array);
    for (npy_intp i = 0; i < count; i++)
        ranks[i] = rank_of(swapped ? larger_word_first(pairs[i]) : pairs[i]);
    if (flags & SORT_DESCENDING)
        for (npy_intp i = 0; i < count; i++)
            ranks[i] = is_nan(pairs[i]) ? ranks[i] : ~ranks[i];
    NPY_SORTKIND kind = flags & SORT_STABLE ? NPY_STABLESORT : NPY_QUICKSORT;
    int status = integer_functions->argsort[kind](ranks, order, count, NULL);
    PyMem_RawFree(ranks);
    return status;
}

static int sort_elements(void *pairs, npy_intp count, UNUSED void *array)
{
    return sort(0, pairs, count);
}
static int sort_elements_stably(void *pairs, npy_intp count, UNUSED void *array)
{
    return sort(SORT_STABLE, pairs, count);
}
static int argsort_elements(void *pairs, npy_intp *order, npy_intp count, void *array)
{
    return argsort(0, pairs, order, count, array);
}
static int argsort_elements_stably(void *pairs, npy_intp *order, npy_intp count, void *array)
{
    return argsort(SORT_STABLE, pairs, order, count, array);
}

static bool has_integer_sorts(void)
{
    return integer_functions->sort[NPY_QUICKSORT] && integer_functions->argsort[NPY_QUICKSORT] &&
           integer_functions->argsort[NPY_STABLESORT];
}

void add_sorts(PyArray_ArrFuncs *functions)
{
    integer_functions = PyDataType_GetArrFuncs(builtin_dtype(NPY_UINT64)->singleton);
    if (!has_integer_sorts())
        return; /* NumPy then sorts by compare_elements */
    for (int kind = 0; kind < NPY_NSORTS; kind++) {
        functions->sort[kind] = kind == NPY_STABLESORT ? sort_elements_stably : sort_elements;
        functions->argsort[kind] =
            kind == NPY_STABLESORT ? argsort_elements_stably : argsort_elements;
    }
}

static int sort_loop(PyArrayMethod_Context *context, char *const *data, const npy_intp *dimensions,
                     UNUSED const npy_intp *strides, UNUSED NpyAuxData *auxdata)
{
    return sort(sort_flags(context), (d32 *)data[0], dimensions[0]);
}

static int argsort_loop(PyArrayMethod_Context *context, char *const *data,
                        const npy_intp *dimensions, UNUSED const npy_intp *strides,
                        UNUSED NpyAuxData *auxdata)
{
    return argsort(sort_flags(context), (d32 *)data[0], (npy_intp *)data[1], dimensions[0], NULL);
}

/* NumPy 2.4 cannot find the loop of a sort method by itself. */
static int get_sort_loop(PyArrayMethod_Context *context, UNUSED int aligned,
                         UNUSED int move_references, UNUSED const npy_intp *strides,
                         PyArrayMethod_StridedLoop **loop, NpyAuxData **auxdata,
                         NPY_ARRAYMETHOD_FLAGS *flags)
{
    *loop = context->descriptors[1]->type_num == NPY_INTP ? argsort_loop : sort_loop;
    *auxdata = NULL;
    *flags = NPY_METH_NO_FLOATINGPOINT_ERRORS;
    return 0;
}

int register_sorts(void)
{
    PyArrayMethod_Spec sorting = {
        .name = "double32_sort",
        .nin = 1,
        .nout = 1,
        .flags = NPY_METH_NO_FLOATINGPOINT_ERRORS,
        .dtypes = (PyArray_DTypeMeta *[]){&Double32DType, &Double32DType},
        .slots = (PyType_Slot[]){{NPY_METH_get_loop, get_sort_loop}, {0, NULL}},
    };
    PyArrayMethod_Spec ordering = sorting;
    ordering.dtypes = (PyArray_DTypeMeta *[]){&Double32DType, &PyArray_IntpDType};
    return has_integer_sorts() ? add_sort_methods(&sorting, &ordering) : 0;
}
