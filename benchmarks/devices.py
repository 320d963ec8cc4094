"""Whole programs on a device, beside NumPy and beside the same kernels in the device's own floats.

Usage: python benchmarks/devices.py [BACKEND] [--scale N], with more work for a real GPU.

Times are milliseconds, the best of three. The device's have their operands and results on it;
transfers and compilation stand apart. Its float32 moves 8 bytes a value, as double32 does.
"""

import argparse
import os
import re
import sys
import time
import timeit
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
os.environ["POCL_KERNEL_CACHE"] = "0"
os.environ["PYOPENCL_NO_CACHE"] = "1"

import numpy as np
from device_programs import PROGRAMS, uniform

from double32_dtype import device, double32
from double32_dtype.device import _dialects

# The size of each program, and the power of it that its work grows with.
SIZES = [(200_000, 1), (600, 2), (300, 2), (400, 2), (2_000_000, 1), (200, 3)]

# What the kernels call, in plain floats.
PLAIN = {
    "d32_add d32_add_dd d32_join_runs d32t_add d32_continue_sum": "a.hi + b.hi",
    "d32_sub": "a.hi - b.hi",
    "d32_mul d32_start_run": "a.hi * b.hi",
    "d32_div": "a.hi / b.hi",
    "d32_continue_run": "a.hi + b.hi * c.hi",
    "d32_square": "a.hi * a.hi",
    "d32t_of d32_finish_sum d32_finish_run d32_finish_leaf": "a.hi",
} | {f"d32_{name}": f"{name}(a.hi)" for name in ("sqrt", "sin", "cos", "asin")}
WGSL = """struct d32 {{ @size(8) hi: {real} }}
alias d32_triple = d32; alias d32_run = d32;
override D32_FMA_IS_FUSED: bool = false;
fn d32_init(zero: u32) {{}}
fn d32_in_doubt() -> bool {{ return false; }}
fn d32_admit(a: d32) -> d32 {{ return a; }}
fn d32_of(a: f32) -> d32 {{ return d32({real}(a)); }}
fn d32_pair(a: f32, b: f32) -> d32 {{ return d32({real}(a) + {real}(b)); }}
fn d32w_from_bits(a: i32) -> f32 {{ return bitcast<f32>(a); }}
fn d32_select(c: bool, a: d32, b: d32) -> d32 {{ return d32(select(b.hi, a.hi, c)); }}
fn d32_isnonfinite(a: d32) -> bool {{ return false; }}
fn d32_iszero(a: d32) -> bool {{ return false; }}
fn d32m_and(a: bool, b: bool) -> bool {{ return a & b; }}
fn d32m_or(a: bool, b: bool) -> bool {{ return a | b; }}
fn d32i_min(a: i32, b: i32) -> i32 {{ return min(a, b); }}
"""
OPENCL = """typedef struct {{ {real} hi __attribute__((aligned(8))); }} d32, d32_triple, d32_run;
#define D32_FN static inline
#define d32_of(a) ((d32){{a}})
#define d32_pair(a, b) d32_of(({real})(a) + (b))
#define d32w_from_bits as_float
#define d32_select(c, a, b) ((c) ? (a) : (b))
#define d32_isnonfinite(a) 0
#define d32_iszero(a) 0
#define d32m_and(a, b) ((a) && (b))
#define d32m_or(a, b) ((a) || (b))
#define d32i_min min
"""
FUNCTIONS = {
    "wgsl": ("fn {}({}) -> d32 {{ return d32({}); }}", "{}: d32"),
    "opencl": ("D32_FN d32 {}({}) {{ return d32_of({}); }}", "d32 {}"),
}


def plain_library(target, real):
    lines = [(WGSL if target == "wgsl" else OPENCL).format(real=real)]
    for names, value in PLAIN.items():
        given = sorted(set(re.findall(r"(\w)\.hi", value)))
        form, parameter = FUNCTIONS[target]
        listed = ", ".join(map(parameter.format, given))
        lines += [form.format(name, listed, value) for name in names.split()]
    return "\n".join(lines) + "\n"


def milliseconds(action, repeat=3):
    return 1000 * min(timeit.repeat(action, number=1, repeat=repeat))


def finish(gpu):
    gpu._driver.read_doubts(1)  # it waits for the queue


def converted(arguments, convert):
    return [convert(x) if np.ndim(x) else x for x in arguments]


def there_and_back(gpu, arguments):
    return converted(arguments, lambda x: np.asarray(gpu.array(x)))


def on_device(gpu, program, arguments):
    """Milliseconds to run and to compile, and the share redone."""
    jitted, arguments = gpu.jit(program), converted(arguments, gpu.array)
    first, best = (milliseconds(lambda: (jitted(*arguments), finish(gpu)), n) for n in (1, 3))
    return best, first - best, jitted.redone


def in_plain_floats(gpu, program, arguments, real):
    if real == "double":
        arguments = converted(arguments, lambda x: x.astype(float).view(double32))
    library, _dialects.source = (
        _dialects.source,
        lambda target, *_, **__: plain_library(target, real),
    )
    try:
        return on_device(gpu, program, arguments)[0]
    finally:
        _dialects.source = library


def compare_with_hand_written(gpu, size):
    """The time of the generated kernel for a * b + a / b, over that of the shortest one."""
    driver, (a, b) = gpu._driver, map(gpu.array, uniform(2, size))
    jitted = gpu.jit(lambda a, b: a * b + a / b)
    buffers = [
        driver.given,
        driver.doubts,
        *(x.node.buffer.on_device(driver)[0] for x in (a, b, jitted(a, b))),
    ]
    value = "d32_add(d32_mul(x, y), d32_div(x, y))"
    texts = {
        "webgpu": f"""@group(0) @binding(0) var<storage> zero: u32;
            @group(0) @binding(1) var<storage, read_write> doubts: atomic<i32>;
            @group(0) @binding(2) var<storage> a: array<d32>;
            @group(0) @binding(3) var<storage> b: array<d32>;
            @group(0) @binding(4) var<storage, read_write> c: array<d32>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                d32_init(zero);
                let x = d32_admit(a[id.x]); let y = d32_admit(b[id.x]);
                c[id.x] = {value};
                if d32_in_doubt() {{ atomicMax(&doubts, 0); }} }}""",
        "opencl": f"""__kernel void run(__global int *zero, __global int *doubts,
                __global d32 *a, __global d32 *b, __global d32 *c) {{
                int i = get_global_id(0); d32 x = a[i], y = b[i]; c[i] = {value}; }}""",
    }
    target = "wgsl" if gpu.backend == "webgpu" else "opencl"
    by_hand = driver.build(_dialects.with_library(target, texts[gpu.backend], driver), 2, 1)
    generated = next(iter(jitted._traces.values())).plan.steps[0].program
    times = [
        [
            milliseconds(lambda x=x: (driver.dispatch(x, buffers, size // 64, 64), finish(gpu)), 1)
            for x in (generated, by_hand)
        ]
        for _ in range(9)
    ]
    return np.divide(*np.min(times, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", nargs="?")
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    gpu = device.Device(options.backend)
    if gpu.backend == "numpy":
        sys.exit("There is no GPU. Name a back end, webgpu or opencl, to time its software driver.")
    has_double = gpu.backend == "opencl" and gpu._driver.queue.device.double_fp_config
    reals = ["f32"] if gpu.backend == "webgpu" else ["float", *["double"] * bool(has_double)]
    heads = ["NumPy float64", "NumPy double32", "double32", *["float32", "float64"][: len(reals)]]
    heads += ["Transfers", "Compilation", "Redone"]
    print(f"{gpu}\n\n| Program |", " | ".join(heads), "|\n|---|" + "---:|" * len(heads))
    for (program, make), (size, power) in zip(PROGRAMS.items(), SIZES, strict=True):
        arguments = make(size := int(size * options.scale ** (1 / power)))
        cells = [
            milliseconds(lambda f=program, x=x: f(*x))
            for x in (converted(arguments, lambda x: x.astype(float)), arguments)
        ]
        best, compiling, redone = on_device(gpu, program, arguments)
        cells += [best, *(in_plain_floats(gpu, program, arguments, real) for real in reals)]
        cells.append(milliseconds(lambda x=arguments: there_and_back(gpu, x)))
        row = [*(f"{cell:,.1f}" for cell in cells), f"{compiling:,.0f}", f"{redone:.2%}"]
        print(
            f"| {program.__name__.replace('_', ' ')}, {size:,} |", " | ".join(row), "|", flush=True
        )

    small, x = gpu.jit(lambda x: x + x), uniform(8)
    small(x)
    start = time.perf_counter()
    for _ in range(200):
        small(x)
    print(f"\nA cached call, NumPy arrays in and out: {(time.perf_counter() - start) * 5:.2f} ms")
    print(
        f"A generated kernel over a hand-written one: {compare_with_hand_written(gpu, 2**19):.2f}"
    )


if __name__ == "__main__":
    main()
