/* a * b + c in one lane, rounded once. The C library's fmaf will not do: MinGW's, Microsoft's and
 * zig's each misround some operands where they lack the instruction.
 *
 * Define D32_FMA_INSTRUCTION if only a target pragma enables the instruction, since clang then sets
 * no macro. */
#ifndef D32_TARGET_CPU_FMA_H
#define D32_TARGET_CPU_FMA_H

#include <stdint.h>

#include "compiler.h"

#if defined(D32_FMA_INSTRUCTION) || defined(__FMA__) || defined(__FP_FAST_FMAF) || \
    defined(__aarch64__)
D32_FN float d32w_fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
#else
/* The product is exact in float64. Its sum is rounded to odd there, which makes the second
 * rounding harmless (Boldo and Melquiond). It is a call, to keep the kernels small. */
D32_COLD float d32_fma_through_float64(float a, float b, float c)
{
    double product = (double)a * b, sum = product + c;
    double share_of_c = sum - product;
    double error = (product - (sum - share_of_c)) + (c - share_of_c); /* exact, or NaN */
    uint64_t bits, inexact = __builtin_islessgreater(error, 0.0);
    __builtin_memcpy(&bits, &sum, sizeof bits);
    uint64_t truncated = bits - (inexact & ((error < 0) != (sum < 0))), odd = truncated | inexact;
    __builtin_memcpy(&sum, &odd, sizeof sum);
    return (float)sum;
}

D32_FN float d32w_fma(float a, float b, float c) { return d32_fma_through_float64(a, b, c); }
#endif

#endif
