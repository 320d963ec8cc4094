/* What every CPU target shares: the types, and the primitives that are C operators on one lane
 * and on a vector alike. The including target defines D32_LANES and D32_VECTOR first. */
#ifndef D32_TARGET_HOST_H
#define D32_TARGET_HOST_H

#include <stdbool.h>
#include <stdint.h>

#include "../strict.h"

#define D32_HOST
#define D32_FN static inline __attribute__((always_inline, unused))
#define D32_COLD static __attribute__((noinline, unused))
#define D32_UNLIKELY(condition) __builtin_expect(condition, 0)

typedef float d32w D32_VECTOR(4);
typedef int32_t d32i D32_VECTOR(4);
typedef uint32_t d32u D32_VECTOR(4);
typedef double d32d D32_VECTOR(8);

typedef struct {
    d32w hi, lo;
} d32;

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
D32_FN d32w d32w_neg(d32w a) { return -a; }

/* Integers wrap around. */
D32_FN d32i d32i_add(d32i a, d32i b) { return (d32i)((d32u)a + (d32u)b); }
D32_FN d32i d32i_sub(d32i a, d32i b) { return (d32i)((d32u)a - (d32u)b); }
D32_FN d32i d32i_mul(d32i a, d32i b) { return (d32i)((d32u)a * (d32u)b); }
D32_FN d32i d32i_and(d32i a, d32i b) { return a & b; }
D32_FN d32i d32i_or(d32i a, d32i b) { return a | b; }
D32_FN d32i d32i_xor(d32i a, d32i b) { return a ^ b; }
D32_FN d32i d32i_shl(d32i a, int count) { return (d32i)((d32u)a << count); }
D32_FN d32i d32i_shr(d32i a, int count) { return a >> count; } /* copies the sign bit */

#endif
