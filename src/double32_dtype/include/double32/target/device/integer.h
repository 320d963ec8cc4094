/* The primitives of exact=True. A word only carries its bits, so the device's float unit has no
 * say. */
#ifndef D32_TARGET_DEVICE_INTEGER_H
#define D32_TARGET_DEVICE_INTEGER_H

#include "soft_float.h"

D32_FN d32w d32w_add(d32w a, d32w b) { return D32_WORD(d32u_soft_add(D32_BITS(a), D32_BITS(b))); }
D32_FN d32w d32w_sub(d32w a, d32w b)
{
    return D32_WORD(d32u_soft_add(D32_BITS(a), D32_BITS(b) ^ 0x80000000u));
}
D32_FN d32w d32w_mul(d32w a, d32w b) { return D32_WORD(d32u_soft_mul(D32_BITS(a), D32_BITS(b))); }
D32_FN d32w d32w_div(d32w a, d32w b) { return D32_WORD(d32u_soft_div(D32_BITS(a), D32_BITS(b))); }
D32_FN d32w d32w_sqrt(d32w a) { return D32_WORD(d32u_soft_sqrt(D32_BITS(a))); }
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    return D32_WORD(d32u_soft_fma(D32_BITS(a), D32_BITS(b), D32_BITS(c)));
}

D32_FN bool d32_has_fma(void) { return true; }

D32_FN d32w d32w_admit(d32w a) { return a; }

#include "integer_comparisons.h"
#include "moves.h"

#endif
