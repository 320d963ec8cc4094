#include "strided.h"

#include <string.h>

#include "compiler.h"

static inline void copy_sized(char *to, ptrdiff_t to_stride, const char *from,
                              ptrdiff_t from_stride, ptrdiff_t count, size_t size)
{
    UNROLL(8)
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

void gather(void *buffer, const char *from, ptrdiff_t stride, ptrdiff_t count, ptrdiff_t size)
{
    if (stride == size) {
        memcpy(buffer, from, (size_t)(count * size));
        return;
    }
    if (size == 4) {
        copy_sized(buffer, 4, from, stride, count, 4);
        return;
    }
    /* Stores are what limits a copy, so each takes two elements. */
    ptrdiff_t i = 0;
    UNROLL(4)
    for (; i + 2 <= count; i += 2) {
        double first, second;
        memcpy(&first, from + i * stride, 8);
        memcpy(&second, from + (i + 1) * stride, 8);
        double both VECTOR_OF_BYTES(16) = {first, second};
        memcpy((char *)buffer + 8 * i, &both, 16);
    }
    copy_sized((char *)buffer + 8 * i, 8, from + i * stride, stride, count - i, 8);
}

void scatter(char *to, ptrdiff_t stride, const void *buffer, ptrdiff_t count, ptrdiff_t size)
{
    if (stride == size)
        memcpy(to, buffer, (size_t)(count * size));
    else if (size == 8)
        copy_sized(to, stride, buffer, 8, count, 8);
    else if (size == 4)
        copy_sized(to, stride, buffer, 4, count, 4);
    else
        copy_sized(to, stride, buffer, 1, count, 1);
}
