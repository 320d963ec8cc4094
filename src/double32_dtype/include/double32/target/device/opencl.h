/* One lane in OpenCL C 1.2. Build with -cl-fp32-correctly-rounded-divide-sqrt. */
#ifndef D32_TARGET_DEVICE_OPENCL_H
#define D32_TARGET_DEVICE_OPENCL_H

#if defined(__FAST_RELAXED_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "double32 needs strict IEEE 754: remove -cl-fast-relaxed-math and -cl-finite-math-only"
#endif

/* It stays off, so that a product in the caller's code is not fused into a sum here. */
#pragma OPENCL FP_CONTRACT OFF

#define D32_FN static inline __attribute__((always_inline))
#define D32_COLD static inline
/* A function, since a table at program scope counts among a kernel's 8 constant arguments. */
#define D32_TABLE(name, values)           \
    static inline float name(int j)       \
    {                                     \
        const float words[32] = {values}; \
        return words[j & 31];             \
    }
#define D32_LANES 1
#define D32_LOOKUP(table, j) table(j)
#define D32_AS(type, value) ((type)(value))

/* For the device layer, whose buffers hold no d32. A CPU passes a small struct as packed vectors,
 * which stay in memory even once the call is inlined. One whose words are spaced out does not. */
#ifdef D32_OPENCL_ON_A_CPU
#define D32_UNLIKELY(condition) __builtin_expect(condition, 0)
typedef float d32w __attribute__((aligned(16)));
#else
#define D32_UNLIKELY(condition) (condition)
typedef float d32w;
#endif
typedef int d32i;
typedef uint d32u;
typedef bool d32m;

#define D32_BITS as_uint
#define D32_WORD as_float
#define D32_LEADING_ZEROS(bits) ((int)clz(bits))
#define D32_MUL_HIGH mul_hi

#endif
