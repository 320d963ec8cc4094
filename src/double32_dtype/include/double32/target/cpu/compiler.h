/* What every CPU target shares. Under nvcc, each function is for the device as well. */
#ifndef D32_TARGET_CPU_COMPILER_H
#define D32_TARGET_CPU_COMPILER_H

#include <stdbool.h>

#include "strict.h"

#define D32_HOST_TABLE(name) static const float name[32] __attribute__((aligned(64), unused))

#ifdef __CUDACC__
#define D32_FN static __host__ __device__ __forceinline__ __attribute__((unused))
#define D32_COLD static __host__ __device__ __noinline__ __attribute__((unused))
#define D32_TABLE(name, values)      \
    D32_HOST_TABLE(name) = {values}; \
    static __device__ const float name##_on_device[32] __attribute__((unused)) = {values}
#else
#define D32_FN static inline __attribute__((always_inline, unused))
#define D32_COLD static __attribute__((noinline, unused))
#define D32_TABLE(name, values) D32_HOST_TABLE(name) = {values}
#endif

#define D32_UNLIKELY(condition) __builtin_expect(condition, 0)

/* No macro tells whether the compiler may fuse a product into a sum, so unless the build says
 * that it may not, an empty asm hides from it where a variable's value came from. */
#if defined(D32_CONTRACTION_IS_OFF) || defined(__CUDA_ARCH__)
#define D32_HIDE(variable) (void)0
#elif defined(__x86_64__)
#define D32_HIDE(variable) __asm__("" : "+x"(variable))
#elif defined(__aarch64__)
#define D32_HIDE(variable) __asm__("" : "+w"(variable))
#else
#define D32_HIDE(variable) __asm__("" : "+m"(variable))
#endif

#endif
