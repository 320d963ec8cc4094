/* Copies of elements, which may be unaligned or byte-swapped. */
#ifndef NUMPY_LAYER_CASTS_COPY_H
#define NUMPY_LAYER_CASTS_COPY_H

#include "../api.h"

static inline d32 swapped_if(bool swap, d32 x)
{
    if (!swap)
        return x;
    return d32_pair(d32w_from_bits((d32i)swap_bytes((uint32_t)d32w_bits(x.hi))),
                    d32w_from_bits((d32i)swap_bytes((uint32_t)d32w_bits(x.lo))));
}

/* Swaps the bytes of each word in place, as for complex64, if asked. */
void copy_elements(char *to, npy_intp to_stride, const char *from, npy_intp from_stride,
                   npy_intp count, bool swap);

#endif
