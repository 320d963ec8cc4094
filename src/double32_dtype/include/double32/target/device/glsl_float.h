/* The primitives from GLSL's own float arithmetic. */
#ifndef D32_TARGET_DEVICE_GLSL_FLOAT_H
#define D32_TARGET_DEVICE_GLSL_FLOAT_H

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
d32w D32_GUESS_QUOTIENT(d32w a, d32w b) D32_PRECISE(a / b)
d32w D32_GUESS_ROOT(d32w a) D32_PRECISE(sqrt(a))

/* GLSL does not promise to fuse fma. Define D32_FMA_IS_FUSED if d32_self_check then passes. */
#ifdef D32_FMA_IS_FUSED
d32w d32w_fma(d32w a, d32w b, d32w c) D32_PRECISE(fma(a, b, c))
#else
#define D32_HAS_FMA false
d32w d32w_software_fma(d32w a, d32w b, d32w c);
d32w d32w_fma(d32w a, d32w b, d32w c) { return d32w_software_fma(a, b, c); }
#endif
/* clang-format on */

#include "../comparisons.h"
#include "corrected.h"
#include "moves.h"

#endif
