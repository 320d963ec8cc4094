/* One lane on an NVIDIA GPU. The primitives are PTX, because operators and even __fadd_rn flush
 * subnormals under --use_fast_math, which sets no macro, and CuPy turns flushing on by itself. */
#ifndef D32_TARGET_DEVICE_CUDA_H
#define D32_TARGET_DEVICE_CUDA_H

#ifndef D32_FN
#define D32_FN __device__ __forceinline__
#define D32_COLD inline __device__ __noinline__
#define D32_TABLE(name, values) static __device__ const float name##_on_device[32] = {values}
#define D32_UNLIKELY(condition) (condition)
#endif

#define D32_LANES 1
#define D32_LOOKUP(table, j) table##_on_device[(j) & 31]
#define D32_AS(type, value) ((type)(value))
#define D32_LEADING_ZEROS(bits) __clz((int)(bits))
#define D32_MUL_HIGH __umulhi

typedef float d32w;
typedef int d32i;
typedef unsigned d32u;
typedef bool d32m;

#define D32_PTX_UNARY(name, instruction)          \
    D32_FN d32w name(d32w a)                      \
    {                                             \
        d32w result;                              \
        asm(instruction : "=f"(result) : "f"(a)); \
        return result;                            \
    }

#define D32_PTX_BINARY(name, opcode)                                       \
    D32_FN d32w name(d32w a, d32w b)                                       \
    {                                                                      \
        d32w result;                                                       \
        asm(opcode ".rn.f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b)); \
        return result;                                                     \
    }

#define D32_PTX_COMPARISON(name, relation)                                          \
    D32_FN d32m name(d32w a, d32w b)                                                \
    {                                                                               \
        int truth;                                                                  \
        asm("set." relation ".s32.f32 %0, %1, %2;" : "=r"(truth) : "f"(a), "f"(b)); \
        return truth != 0;                                                          \
    }

D32_PTX_BINARY(d32w_add, "add")
D32_PTX_BINARY(d32w_sub, "sub")
D32_PTX_BINARY(d32w_mul, "mul")
D32_PTX_BINARY(d32w_div, "div")
D32_PTX_UNARY(d32w_sqrt, "sqrt.rn.f32 %0, %1;")
D32_PTX_UNARY(d32w_neg, "xor.b32 %0, %1, 0x80000000;") /* neg and abs may change a NaN */
D32_PTX_UNARY(d32w_abs, "and.b32 %0, %1, 0x7fffffff;")
D32_PTX_COMPARISON(d32w_eq, "eq")
D32_PTX_COMPARISON(d32w_ne, "neu")
D32_PTX_COMPARISON(d32w_lt, "lt")
D32_PTX_COMPARISON(d32w_le, "le")

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    d32w result;
    asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(result) : "f"(a), "f"(b), "f"(c));
    return result;
}

D32_FN d32i d32w_bits(d32w a) { return __float_as_int(a); }
D32_FN d32w d32w_from_bits(d32i bits) { return __int_as_float(bits); }

#include "../one_lane.h"

#endif
