/* One lane, in C or C++. */
#ifndef D32_TARGET_CPU_SCALAR_H
#define D32_TARGET_CPU_SCALAR_H

#include "compiler.h"

#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31] /* of a D32_TABLE, which has 32 words */
#define D32_AS(type, value) ((type)(value))

typedef float d32w;
typedef int d32i;
typedef unsigned d32u;
typedef bool d32m;

D32_FN d32w d32w_opaque(d32w a)
{
    D32_HIDE(a);
    return a;
}

D32_FN d32w d32w_add(d32w a, d32w b) { return d32w_opaque(a) + d32w_opaque(b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return d32w_opaque(a) - d32w_opaque(b); }
D32_FN d32w d32w_mul(d32w a, d32w b) { return d32w_opaque(a * b); }
D32_FN d32w d32w_div(d32w a, d32w b) { return d32w_opaque(a / b); }
D32_FN d32w d32w_sqrt(d32w a) { return __builtin_sqrtf(a); }
D32_FN d32w d32w_neg(d32w a) { return -a; }
D32_FN d32w d32w_abs(d32w a) { return __builtin_fabsf(a); }

D32_FN d32i d32w_bits(d32w a)
{
    d32i bits;
    __builtin_memcpy(&bits, &a, sizeof bits);
    return bits;
}

D32_FN d32w d32w_from_bits(d32i bits)
{
    d32w a;
    __builtin_memcpy(&a, &bits, sizeof a);
    return a;
}

#include "fma.h"
#include "../comparisons.h"
#include "../one_lane.h"

#endif
