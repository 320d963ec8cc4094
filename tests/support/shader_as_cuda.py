"""WebGPU's kernels spelled as CUDA, with their barriers and tests for doubt.

NVRTC then gives machine code to count, and the stand-in for CUDA can run them as an Apple GPU
would. The library is the Metal text, for a device with a fused fma.
"""

import platform
import re
from dataclasses import replace

import cuda_stand_in
import pytest

from double32_dtype.device import library
from double32_dtype.device.kernel.dialects import CUDA
from double32_dtype.device.kernel.launch import Target

DIALECT = replace(
    CUDA,
    intrinsics=CUDA.intrinsics | {"init": "d32_init({})"},
    unroll="",
    register_cap="",
    parameter="(given.words[{place}] | (int)d32_zero)",
)
TARGET = Target(DIALECT, buffers=30, parameters=500, piece=2**28, has_doubt=True)

SETUP = """
#define D32_FN __device__ __forceinline__
#define D32_COLD D32_FN
#define D32_STATE
#define D32_TABLE(name, values) static __device__ const float name[32] = {values}
#define D32_UNLIKELY(condition) (d32_doubt_if(condition), false)
#define D32_SIGNAL(exception, lanes)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31]
#define D32_AS(type, value) ((type)(value))
#define D32_HAS_FMA true
#define D32_TRUSTS_FMA true
#define D32_TRUSTS_DIVISION false
#define D32_CAST_TO_BITS (unsigned)__float_as_int
#define D32_CAST_TO_WORD __int_as_float
#define abs fabsf
#ifdef __CUDA_ARCH__
#define D32_GUESS_QUOTIENT __fdividef
#define D32_GUESS_ROOT sqrtf
#define FLUSH_SUBNORMALS
#else
#define D32_GUESS_QUOTIENT(a, b) ((a) / (b))
#define D32_GUESS_ROOT __builtin_sqrtf
struct flushing {
    unsigned before = __builtin_ia32_stmxcsr();
    flushing() { __builtin_ia32_ldmxcsr(before | 0x8040); }
    ~flushing() { __builtin_ia32_ldmxcsr(before); }
};
#define FLUSH_SUBNORMALS flushing until_the_end;
#endif
typedef float d32w;
typedef int d32i;
typedef unsigned d32u;
typedef bool d32m;
"""


def source(needs, text):
    """The library is a struct that holds a thread's state, so the kernel calls its members."""
    metal = library.source("metal", needs, False)
    start = metal.index("#endif", metal.index("#define D32_TRUSTS_DIVISION false")) + len("#endif")
    kernel = re.sub(r"\b(d32\w+\(|d32_zero)", r"state.\1", text)
    kernel = kernel.replace("\n{\n", "\n{\n    FLUSH_SUBNORMALS\n    d32_library state;\n", 1)
    return SETUP + metal[start : metal.rindex("#define d32_init")] + kernel


def run_as_shaders(driver):
    """Makes the stand-in for CUDA into a shader device that flushes, and whose fma is fused."""
    if not cuda_stand_in.install() or platform.machine() != "x86_64":
        pytest.skip("only the stand-in for CUDA on x86-64 is made to flush")
    from double32_dtype.device.runtime.cuda import Function

    def build(text, needs, kernel):
        return Function(driver.context, cuda_stand_in.compiled(source(needs, text)), kernel)

    driver.target, driver.build = TARGET, build
