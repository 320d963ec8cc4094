/* One lane in OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt. */
#ifndef D32_TARGET_DEVICE_OPENCL_H
#define D32_TARGET_DEVICE_OPENCL_H

#if defined(__FAST_RELAXED_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "double32 needs strict IEEE 754: remove -cl-fast-relaxed-math and -cl-finite-math-only"
#endif

/* It stays off, so that a product in the caller's code is not fused into a sum here. */
#pragma OPENCL FP_CONTRACT OFF

#define D32_FN static inline
#define D32_COLD static inline
#define D32_TABLE(name, values) __constant float name[32] = {values}
#define D32_UNLIKELY(condition) (condition)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31]
#define D32_AS(type, value) ((type)(value))

typedef float d32w;
typedef int d32i;
typedef uint d32u;
typedef bool d32m;

D32_FN d32w d32w_add(d32w a, d32w b) { return a + b; }
D32_FN d32w d32w_sub(d32w a, d32w b) { return a - b; }
D32_FN d32w d32w_mul(d32w a, d32w b) { return a * b; }
D32_FN d32w d32w_div(d32w a, d32w b) { return a / b; }
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return fma(a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return sqrt(a); }
D32_FN d32w d32w_neg(d32w a) { return -a; }
D32_FN d32w d32w_abs(d32w a) { return fabs(a); }
D32_FN d32i d32w_bits(d32w a) { return as_int(a); }
D32_FN d32w d32w_from_bits(d32i bits) { return as_float(bits); }

#include "../comparisons.h"
#include "../one_lane.h"

#endif
