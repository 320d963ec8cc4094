/* What the vector targets share. The including target defines D32_LANES first. */
#ifndef D32_TARGET_VECTOR_H
#define D32_TARGET_VECTOR_H

#define D32_VECTOR(lane_bytes) __attribute__((vector_size(D32_LANES * lane_bytes)))
#include "host.h"

D32_FN d32w d32w_of(float constant) { return constant - (d32w){0}; }
D32_FN d32i d32i_of(int constant) { return constant - (d32i){0}; }

D32_FN d32i d32w_bits(d32w a) { return (d32i)a; }
D32_FN d32w d32w_from_bits(d32i bits) { return (d32w)bits; }
D32_FN d32w d32w_abs(d32w a) { return (d32w)((d32i)a & 0x7fffffff); }
D32_FN d32w d32w_from_int(d32i n) { return __builtin_convertvector(n, d32w); }

/* Macros, because a d32d spans two registers and has no calling convention. */
#define D32_WIDEN(word) __builtin_convertvector(word, d32d)
#define D32_NARROW(wide) __builtin_convertvector(wide, d32w)

#endif
