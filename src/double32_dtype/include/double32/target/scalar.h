/* One lane, in C or C++. */
#ifndef D32_TARGET_SCALAR_H
#define D32_TARGET_SCALAR_H

#define D32_LANES 1
#define D32_VECTOR(lane_bytes)
#include "host.h"

typedef bool d32m;

D32_FN d32w d32w_of(float constant) { return constant; }
D32_FN d32i d32i_of(int constant) { return constant; }

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return __builtin_fmaf(a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return __builtin_sqrtf(a); }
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

D32_FN d32w d32w_from_int(d32i n) { return (d32w)n; }

#define D32_WIDEN(word) ((d32d)(word))
#define D32_NARROW(wide) d32w_opaque((d32w)(wide))

D32_FN d32m d32w_eq(d32w a, d32w b) { return a == b; }
D32_FN d32m d32w_ne(d32w a, d32w b) { return a != b; }
D32_FN d32m d32w_lt(d32w a, d32w b) { return a < b; }
D32_FN d32m d32w_le(d32w a, d32w b) { return a <= b; }
D32_FN d32m d32i_eq(d32i a, d32i b) { return a == b; }
D32_FN d32m d32i_lt(d32i a, d32i b) { return a < b; }

D32_FN d32m d32m_and(d32m a, d32m b) { return a & b; }
D32_FN d32m d32m_or(d32m a, d32m b) { return a | b; }
D32_FN d32m d32m_not(d32m a) { return !a; }
D32_FN bool d32m_any(d32m a) { return a; }

D32_FN d32w d32w_select(d32m condition, d32w a, d32w b) { return condition ? a : b; }

#endif
