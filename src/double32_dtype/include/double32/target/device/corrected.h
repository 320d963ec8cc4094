/* d32w_div and d32w_sqrt for GLSL and OpenCL: the driver's own, or with D32_CORRECT_DIVISION the
 * nearest for every operand. */
#ifndef D32_TARGET_DEVICE_CORRECTED_H
#define D32_TARGET_DEVICE_CORRECTED_H

#ifdef D32_CORRECT_DIVISION
#include "division.h"
#include "soft_float.h"

D32_FN d32w d32w_div(d32w a, d32w b)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    return D32_WORD(d32u_divide_normally(x, y) ? d32u_corrected_quotient(x, y)
                                               : d32u_soft_div(x, y));
}

D32_FN d32w d32w_sqrt(d32w a)
{
    d32u x = D32_BITS(a);
    return D32_WORD(d32u_isnormal(x) && d32u_sign(x) == 0u ? d32u_corrected_root(x)
                                                           : d32u_soft_sqrt(x));
}
#else
D32_FN d32w d32w_div(d32w a, d32w b) { return D32_GUESS_QUOTIENT(a, b); }
D32_FN d32w d32w_sqrt(d32w a) { return D32_GUESS_ROOT(a); }
#endif

#endif
