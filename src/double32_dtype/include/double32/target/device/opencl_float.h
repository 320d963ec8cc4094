/* The primitives from OpenCL's own float arithmetic. */
#ifndef D32_TARGET_DEVICE_OPENCL_FLOAT_H
#define D32_TARGET_DEVICE_OPENCL_FLOAT_H

D32_FN d32w d32w_add(d32w a, d32w b) { return a + b; }
D32_FN d32w d32w_sub(d32w a, d32w b) { return a - b; }
D32_FN d32w d32w_mul(d32w a, d32w b) { return a * b; }
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return fma(a, b, c); }
D32_FN d32w D32_GUESS_QUOTIENT(d32w a, d32w b) { return a / b; }
D32_FN d32w D32_GUESS_ROOT(d32w a) { return sqrt(a); }

#include "../comparisons.h"
#include "corrected.h"
#include "moves.h"

#endif
