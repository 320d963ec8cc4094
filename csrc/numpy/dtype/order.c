/* Pairs order word by word, so they map to integers that NumPy's vectorized sorts can order. */
#include "order.h"

#include "../../reduce/reduce.h"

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

/* A negative result makes NumPy raise MemoryError. */
static int sort_elements(void *elements, npy_intp count, UNUSED void *array)
{
    char *pairs = elements;
    bool in_place = (uintptr_t)pairs % _Alignof(uint64_t) == 0;
    char *keys = in_place ? pairs : PyMem_RawMalloc((size_t)count * sizeof(uint64_t));
    if (!keys)
        return -1;
    for (npy_intp i = 0; i < count; i++) {
        uint64_t key = key_of(load_pairs(pairs + 8 * i));
        memcpy(keys + 8 * i, &key, sizeof key);
    }
    int status = integer_functions->sort[NPY_QUICKSORT](keys, count, NULL);
    for (npy_intp i = 0; i < count; i++) {
        uint64_t key;
        memcpy(&key, keys + 8 * i, sizeof key);
        store_pairs(pairs + 8 * i, pair_of(key));
    }
    if (!in_place)
        PyMem_RawFree(keys);
    return status;
}

/* Zeros and NaNs are the only equal values that a program can tell apart, by their signs. */
static bool is_zero_or_nan(d32 x) { return is_nan(x) || (d32w_bits(x.hi) & INT32_MAX) == 0; }

static int sort_elements_stably(void *elements, npy_intp count, void *array)
{
    d32 *pairs = elements;
    npy_intp ambiguous = 0, nans = 0;
    for (npy_intp i = 0; i < count; i++)
        ambiguous += is_zero_or_nan(pairs[i]), nans += is_nan(pairs[i]);
    d32 *in_order = PyMem_RawMalloc((size_t)ambiguous * sizeof(d32));
    if (!in_order)
        return -1;
    for (npy_intp i = 0, zero = 0, nan = ambiguous - nans; i < count; i++)
        if (is_zero_or_nan(pairs[i]))
            in_order[is_nan(pairs[i]) ? nan++ : zero++] = pairs[i];
    int status = sort_elements(pairs, count, array);
    for (npy_intp i = 0, next = 0; next < ambiguous && status == 0; i++)
        if (is_zero_or_nan(pairs[i]))
            pairs[i] = in_order[next++];
    PyMem_RawFree(in_order);
    return status;
}

static int argsort(NPY_SORTKIND kind, const d32 *pairs, npy_intp *order, npy_intp count)
{
    uint64_t *ranks = PyMem_RawMalloc((size_t)count * sizeof *ranks);
    if (!ranks)
        return -1;
    for (npy_intp i = 0; i < count; i++)
        ranks[i] = rank_of(pairs[i]);
    int status = integer_functions->argsort[kind](ranks, order, count, NULL);
    PyMem_RawFree(ranks);
    return status;
}

static int argsort_elements(void *pairs, npy_intp *order, npy_intp count, UNUSED void *array)
{
    return argsort(NPY_QUICKSORT, pairs, order, count);
}
static int argsort_elements_stably(void *pairs, npy_intp *order, npy_intp count, UNUSED void *array)
{
    return argsort(NPY_STABLESORT, pairs, order, count);
}

void add_sorts(PyArray_ArrFuncs *functions)
{
    integer_functions = PyDataType_GetArrFuncs(builtin_dtype(NPY_UINT64)->singleton);
    if (!integer_functions->sort[NPY_QUICKSORT] || !integer_functions->argsort[NPY_QUICKSORT] ||
        !integer_functions->argsort[NPY_STABLESORT])
        return; /* NumPy then sorts by compare_elements */
    for (int kind = 0; kind < NPY_NSORTS; kind++) {
        functions->sort[kind] = kind == NPY_STABLESORT ? sort_elements_stably : sort_elements;
        functions->argsort[kind] =
            kind == NPY_STABLESORT ? argsort_elements_stably : argsort_elements;
    }
}
