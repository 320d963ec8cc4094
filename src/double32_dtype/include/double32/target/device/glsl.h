/* One lane in GLSL 4.30. device_source rewrites the two things in the library that GLSL cannot
 * read: typedefs and hexadecimal floats. */
#ifndef D32_TARGET_DEVICE_GLSL_H
#define D32_TARGET_DEVICE_GLSL_H

#define D32_FN
#define D32_COLD
#define D32_TABLE(name, values) const float name[32] = {values}
#define D32_UNLIKELY(condition) (condition)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31]
#define D32_AS(type, value) type(value)

#define d32w float
#define d32i int
#define d32u uint
#define d32m bool

/* Without `precise`, the compiler simplifies every error term to zero. */
#define D32_PRECISE(expression)            \
    {                                      \
        precise float result = expression; \
        return result;                     \
    }

/* clang-format off */
d32w d32w_add(d32w a, d32w b) D32_PRECISE(a + b)
d32w d32w_sub(d32w a, d32w b) D32_PRECISE(a - b)
d32w d32w_mul(d32w a, d32w b) D32_PRECISE(a * b)
d32w d32w_div(d32w a, d32w b) D32_PRECISE(a / b)
d32w d32w_sqrt(d32w a) D32_PRECISE(sqrt(a))

/* GLSL does not promise to fuse fma. Define D32_FMA_IS_FUSED if d32_self_check then passes. */
#ifdef D32_FMA_IS_FUSED
d32w d32w_fma(d32w a, d32w b, d32w c) D32_PRECISE(fma(a, b, c))
#else
#define D32_SOFTWARE_FMA
d32w d32w_fma(d32w a, d32w b, d32w c);
#endif

d32i d32w_bits(d32w a) { return floatBitsToInt(a); }
d32w d32w_from_bits(d32i bits) { return intBitsToFloat(bits); }
d32w d32w_neg(d32w a) { return intBitsToFloat(floatBitsToInt(a) ^ ~0x7fffffff); }
d32w d32w_abs(d32w a) { return intBitsToFloat(floatBitsToInt(a) & 0x7fffffff); }
/* clang-format on */

#include "../comparisons.h"
#include "../one_lane.h"

#endif
