#include "number_casts.h"

#include "numbers.h"

/* A cast that sets `out` to an expression of `in`. */
#define CAST_LOOP(name, from_type, to_type, expression)                  \
    static int name(LOOP_PARAMETERS)                                     \
    {                                                                    \
        const char *from = data[0];                                      \
        char *to = data[1];                                              \
        const npy_intp from_stride = strides[0], to_stride = strides[1]; \
        int flags = begin_quiet(), wide_flags = begin_long_double();     \
        for (npy_intp left = dimensions[0]; left > 0;                    \
             left--, from += from_stride, to += to_stride) {             \
            from_type in;                                                \
            memcpy(&in, from, sizeof in);                                \
            to_type out = expression;                                    \
            memcpy(to, &out, sizeof out);                                \
        }                                                                \
        end_long_double(wide_flags);                                     \
        end_quiet_and_raise(flags);                                      \
        return 0;                                                        \
    }

/* The complex types have the layout of two reals, and the first is the real part. */
#define COMPLEX_LOOPS(name, real_type, widen, narrow) \
    typedef struct {                                  \
        real_type real, imaginary;                    \
    } name##_parts;                                   \
    CAST_LOOP(from_##name, real_type, d32, widen(in)) \
    CAST_LOOP(to_##name, d32, name##_parts, {.real = narrow(in)})

#define VECTOR_LOOP(name)                                       \
    static int name(LOOP_PARAMETERS)                            \
    {                                                           \
        run_operation(OP_##name, data, strides, dimensions[0]); \
        return 0;                                               \
    }

/* Integers, bool and float16 meet a vector loop in a buffer of int32, which is kept off a small
 * thread's stack. Given a plain thread-local array, gcc would look its address up again for each
 * element. */
#define BUFFER_WORDS 1024
static _Thread_local char room_for_buffer[BUFFER_WORDS * sizeof(int32_t) + CACHE_LINE];

/* Each fills or empties a buffer. The first is false if some element does not fit. */
typedef bool buffer_filler(int32_t *buffer, const char *from, npy_intp stride, npy_intp count);
typedef void buffer_emptier(const int32_t *buffer, char *to, npy_intp stride, npy_intp count);

/* A buffer whose integers do not all fit goes through the loop `slowly`. */
static int cast_from_buffer(buffer_filler *fill, enum operation op,
                            PyArrayMethod_StridedLoop *slowly, char *const *data,
                            const npy_intp *strides, npy_intp count)
{
    int32_t *buffer = at_cache_line(room_for_buffer);
    for (npy_intp done = 0; done < count; done += BUFFER_WORDS) {
        const npy_intp size = least(BUFFER_WORDS, count - done);
        char *at[] = {data[0] + done * strides[0], data[1] + done * strides[1]};
        if (fill(buffer, at[0], strides[0], size))
            run_operation(op, (char *[]){(char *)buffer, at[1]}, (ptrdiff_t[]){4, strides[1]},
                          size);
        else
            slowly(NULL, at, &size, strides, NULL);
    }
    return 0;
}

static int cast_to_buffer(buffer_emptier *empty, enum operation op,
                          PyArrayMethod_StridedLoop *slowly, char *const *data,
                          const npy_intp *strides, npy_intp count)
{
    int32_t *buffer = at_cache_line(room_for_buffer);
    for (npy_intp done = 0; done < count; done += BUFFER_WORDS) {
        const npy_intp size = least(BUFFER_WORDS, count - done);
        char *at[] = {data[0] + done * strides[0], data[1] + done * strides[1]};
        int flags = begin_quiet();
        run_quietly(op, (char *[]){at[0], (char *)buffer}, (ptrdiff_t[]){strides[0], 4}, size);
        if (!slowly)
            end_quiet_and_raise(flags);
        if (slowly && end_quiet(flags))
            slowly(NULL, at, &size, strides, NULL);
        else
            empty(buffer, at[1], strides[1], size);
    }
    return 0;
}

/* The high half must repeat the low one's sign. Any vector can compare halves. */
static inline bool fits_int32(uint64_t bits, bool is_signed)
{
    const int32_t high = (int32_t)(bits >> 32), sign = (int32_t)bits >> 31;
    return (high == sign) & (is_signed | (sign == 0));
}

/* Compilers make a vector loop of the case in which the stride is the size. */
#define BUFFER_LOOPS(name, type)                                                                \
    typedef type ANYWHERE stored_##name;                                                        \
    static bool fill_##name(int32_t *buffer, const char *from, npy_intp stride, npy_intp count) \
    {                                                                                           \
        const stored_##name *adjacent = (const stored_##name *)from;                            \
        int all_fit = 1;                                                                        \
        for (npy_intp i = 0; i < count; i++) {                                                  \
            type n =                                                                            \
                stride == sizeof n ? adjacent[i] : *(const stored_##name *)(from + i * stride); \
            buffer[i] = (int32_t)n, all_fit &= fits_int32((uint64_t)n, (type) - 1 < 1);         \
        }                                                                                       \
        return all_fit;                                                                         \
    }                                                                                           \
    static void empty_##name(const int32_t *restrict buffer, char *to, npy_intp stride,         \
                             npy_intp count)                                                    \
    {                                                                                           \
        if (stride == sizeof(type))                                                             \
            for (npy_intp i = 0; i < count; i++)                                                \
                ((stored_##name *)to)[i] = (type)buffer[i];                                     \
        else                                                                                    \
            for (npy_intp i = 0; i < count; i++)                                                \
                *(stored_##name *)(to + i * stride) = (type)buffer[i];                          \
    }

/* Like float64's casts, these wrap quietly from the range of a 32-bit or 64-bit register. */
#define REGISTER_LIMIT(type) (sizeof(type) == 8 || (type) - 1 > INT32_MAX ? 0x1p63f : 0x1p31f)
#define UPPER_LIMIT(type) ((type) - 1 > INT64_MAX ? 0x1p64f : REGISTER_LIMIT(type))

#define INTEGER_LOOPS(name, type, widen)                                                       \
    BUFFER_LOOPS(name, type)                                                                   \
    CAST_LOOP(slowly_from_##name, type, d32, widen(in))                                        \
    CAST_LOOP(slowly_to_##name, d32, type,                                                     \
              (type)pair_to_integer(in, -REGISTER_LIMIT(type), UPPER_LIMIT(type)))             \
    static int from_##name(LOOP_PARAMETERS)                                                    \
    {                                                                                          \
        return cast_from_buffer(fill_##name, OP_from_int32, slowly_from_##name, data, strides, \
                                dimensions[0]);                                                \
    }                                                                                          \
    static int to_##name(LOOP_PARAMETERS)                                                      \
    {                                                                                          \
        return cast_to_buffer(empty_##name, OP_to_int32, slowly_to_##name, data, strides,      \
                              dimensions[0]);                                                  \
    }

INTEGER_LOOPS(byte, npy_byte, d32_word)
INTEGER_LOOPS(ubyte, npy_ubyte, d32_word)
INTEGER_LOOPS(short, npy_short, d32_word)
INTEGER_LOOPS(ushort, npy_ushort, d32_word)
INTEGER_LOOPS(int, npy_int, pair_from_int64)
INTEGER_LOOPS(uint, npy_uint, pair_from_int64)
INTEGER_LOOPS(long, npy_long, pair_from_int64)
INTEGER_LOOPS(ulong, npy_ulong, pair_from_uint64)
INTEGER_LOOPS(longlong, npy_longlong, pair_from_int64)
INTEGER_LOOPS(ulonglong, npy_ulonglong, pair_from_uint64)

/* Any byte but zero is true. */
static bool fill_boolean(int32_t *buffer, const char *from, npy_intp stride, npy_intp count)
{
    fill_ubyte(buffer, from, stride, count);
    for (npy_intp i = 0; i < count; i++)
        buffer[i] = buffer[i] != 0;
    return true;
}

static int from_boolean(LOOP_PARAMETERS)
{
    return cast_from_buffer(fill_boolean, OP_from_int32, NULL, data, strides, dimensions[0]);
}

static int from_float16(LOOP_PARAMETERS)
{
    return cast_from_buffer(fill_ushort, OP_from_float16, NULL, data, strides, dimensions[0]);
}

static int to_float16(LOOP_PARAMETERS)
{
    return cast_to_buffer(empty_ushort, OP_to_float16, NULL, data, strides, dimensions[0]);
}

VECTOR_LOOP(to_boolean)
VECTOR_LOOP(from_float32)
VECTOR_LOOP(to_float32)
VECTOR_LOOP(from_float64)
VECTOR_LOOP(to_float64)
CAST_LOOP(from_longdouble, npy_longdouble, d32, pair_from_long_double(in))
CAST_LOOP(to_longdouble, d32, npy_longdouble, pair_to_long_double(in))
COMPLEX_LOOPS(complex64, float, d32_widen, d32_to_float)
COMPLEX_LOOPS(complex128, double, pair_from_double, d32_to_double)
COMPLEX_LOOPS(clongdouble, npy_longdouble, pair_from_long_double, pair_to_long_double)

#define NUMBER(type_number, name, inward, outward) \
    [type_number] = {from_##name, to_##name, NPY_##inward##_CASTING, NPY_##outward##_CASTING}

/* A cast is safe where promotion goes the same way, as int64 to float64 is. */
const struct number_cast number_casts[NPY_NTYPES_LEGACY] = {
    NUMBER(NPY_BOOL, boolean, SAFE, UNSAFE),
    NUMBER(NPY_BYTE, byte, SAFE, UNSAFE),
    NUMBER(NPY_UBYTE, ubyte, SAFE, UNSAFE),
    NUMBER(NPY_SHORT, short, SAFE, UNSAFE),
    NUMBER(NPY_USHORT, ushort, SAFE, UNSAFE),
    NUMBER(NPY_INT, int, SAFE, UNSAFE),
    NUMBER(NPY_UINT, uint, SAFE, UNSAFE),
    NUMBER(NPY_LONG, long, SAFE, UNSAFE),
    NUMBER(NPY_ULONG, ulong, SAFE, UNSAFE),
    NUMBER(NPY_LONGLONG, longlong, SAFE, UNSAFE),
    NUMBER(NPY_ULONGLONG, ulonglong, SAFE, UNSAFE),
    NUMBER(NPY_HALF, float16, SAFE, SAME_KIND),
    NUMBER(NPY_FLOAT, float32, SAFE, SAME_KIND),
    NUMBER(NPY_DOUBLE, float64, SAME_KIND, SAFE),
    NUMBER(NPY_LONGDOUBLE, longdouble, SAME_KIND, SAFE),
    NUMBER(NPY_CFLOAT, complex64, UNSAFE, SAME_KIND),
    NUMBER(NPY_CDOUBLE, complex128, UNSAFE, SAFE),
    NUMBER(NPY_CLONGDOUBLE, clongdouble, UNSAFE, SAFE),
};
