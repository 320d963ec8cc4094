/* Comparisons in integers, which no device can get wrong for a subnormal or a NaN. */
#ifndef D32_TARGET_DEVICE_INTEGER_COMPARISONS_H
#define D32_TARGET_DEVICE_INTEGER_COMPARISONS_H

#include "soft_float.h"

D32_FN d32m d32w_are_ordered(d32w a, d32w b)
{
    return !d32u_isnan(D32_BITS(a)) && !d32u_isnan(D32_BITS(b));
}
D32_FN d32m d32w_eq(d32w a, d32w b)
{
    return d32w_are_ordered(a, b) && d32u_rank(D32_BITS(a)) == d32u_rank(D32_BITS(b));
}
D32_FN d32m d32w_lt(d32w a, d32w b)
{
    return d32w_are_ordered(a, b) && d32u_rank(D32_BITS(a)) < d32u_rank(D32_BITS(b));
}
D32_FN d32m d32w_le(d32w a, d32w b)
{
    return d32w_are_ordered(a, b) && d32u_rank(D32_BITS(a)) <= d32u_rank(D32_BITS(b));
}
D32_FN d32m d32w_ne(d32w a, d32w b) { return !d32w_eq(a, b); }

#endif
