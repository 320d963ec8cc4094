/* One lane, in C or C++. This file is also the list of what a target supplies. */
#ifndef D32_TARGET_SCALAR_H
#define D32_TARGET_SCALAR_H

#include "host.h"

#define D32_LANES 1

typedef float d32w;
typedef int32_t d32i;
typedef bool d32m;

/* No macro tells whether the compiler may fuse a product into a sum, so unless the build says
 * that it may not, an empty asm hides from it where each word came from. */
D32_FN d32w d32w_opaque(d32w a)
{
#if defined(D32_CONTRACTION_IS_OFF)
#elif defined(__x86_64__)
    __asm__("" : "+x"(a));
#elif defined(__aarch64__)
    __asm__("" : "+w"(a));
#else
    __asm__("" : "+m"(a));
#endif
    return a;
}

D32_FN d32w d32w_add(d32w a, d32w b) { return d32w_opaque(a) + d32w_opaque(b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return d32w_opaque(a) - d32w_opaque(b); }
D32_FN d32w d32w_mul(d32w a, d32w b) { return d32w_opaque(a * b); }
D32_FN d32w d32w_div(d32w a, d32w b) { return d32w_opaque(a / b); }
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return __builtin_fmaf(a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return __builtin_sqrtf(a); }
D32_FN d32w d32w_neg(d32w a) { return -a; }
D32_FN d32w d32w_abs(d32w a) { return __builtin_fabsf(a); }

D32_FN d32m d32w_eq(d32w a, d32w b) { return a == b; }
D32_FN d32m d32w_ne(d32w a, d32w b) { return a != b; }
D32_FN d32m d32w_lt(d32w a, d32w b) { return a < b; }
D32_FN d32m d32w_le(d32w a, d32w b) { return a <= b; }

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

#include "one_lane.h"

#endif
