#include "copy.h"

void copy_elements(char *to, npy_intp to_stride, const char *from, npy_intp from_stride,
                   npy_intp count, bool swap)
{
    if (swap) {
        for (npy_intp i = 0; i < count; i++)
            store_pairs(to + i * to_stride, swapped_if(true, load_pairs(from + i * from_stride)));
    } else if (to_stride == sizeof(d32) && from_stride == sizeof(d32)) {
        memmove(to, from, (size_t)count * sizeof(d32));
    } else if (to_stride == sizeof(d32) && from_stride == 0 && count > 0) {
        /* NumPy gives an empty array a stride of zero too, and no element to read. */
        uint64_t bits;
        memcpy(&bits, from, sizeof bits);
        for (npy_intp i = 0; i < count; i++)
            memcpy(to + i * sizeof bits, &bits, sizeof bits);
    } else {
        for (npy_intp i = 0; i < count; i++)
            memmove(to + i * to_stride, from + i * from_stride, sizeof(d32));
    }
}
