"""What add, multiply, divide and exp cost in a shader, in each mode. It needs no GPU.

Usage: python benchmarks/shaders.py. It needs clang++, and wgpu with a driver.

Instructions are LLVM's, for the Metal source as C++, on the hot path and without the moves that
cost a GPU nothing. Sizes and compile times are those of the WGSL, cold paths included.
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

import numpy as np
from programs import C_FILES
from webgpu_shader import MAIN, compile_shader, run_shader, webgpu_device

import double32_dtype as d32

CALLS = {
    "add": "d32_add(x, y)",
    "mul": "d32_mul(x, y)",
    "div": "d32_div(x, y)",
    "exp": "d32_exp(x)",
}
# Whether fma is fused, whether the shader asks for the doubt, and whether it is exact.
MODES = {
    "fused fma": (True, False, False),
    "fused fma, with doubt": (True, True, False),
    "software fma": (False, False, False),
    "software fma, with doubt": (False, True, False),
    "exact": (False, False, True),
}
FREE = {"bitcast", "extractelement", "insertelement", "ret", "unreachable", "store", "freeze"}
HOT_PATH_ONLY = "#define D32_UNLIKELY(cold) ((cold) && (__builtin_trap(), true))"


def instructions(name, fused, doubt, exact):
    source = d32.device_source("metal", [name], exact)
    program = source.replace("#define D32_UNLIKELY d32_is_cold", HOT_PATH_ONLY) + (
        "__attribute__((flatten)) d32 measured(uint zero, d32 x, d32 y, bool &doubt) {"
        f"d32_init(zero); d32 result = {CALLS[name]};"
        f"{'doubt = d32_in_doubt();' * doubt} return result; }}"
    )
    command = ["clang++", "-xc++", "-std=c++14", "-O2", "-ffast-math", "-mfma", "-S", "-emit-llvm"]
    command += ["-fno-slp-vectorize", "-mllvm", "-inline-threshold=100000", "-DDEVICE_ROUNDS_WELL"]
    command += ["-DDEVICE_FUSES", "-DD32_FMA_IS_FUSED"] * fused + [f"-I{C_FILES}/metal", "-o-", "-"]
    code = subprocess.check_output(command, input=program, text=True)
    body = re.search(r"^define [^\n]*measured.*?^}", code, re.M | re.S)[0]
    return sum(op not in FREE for op in re.findall(r"^  (?:%\S+ = )?(\w+)", body, re.M))


def size_and_seconds(name, fused, doubt, exact):
    source = d32.device_source("wgsl", [name], exact)
    main = MAIN % ("bitcast<u32>(operands[0].hi)", CALLS[name])
    code = source + (main if doubt else main.replace("d32_in_doubt()", "0"))
    start = time.perf_counter()
    run_shader(compile_shader(code, D32_FMA_IS_FUSED=fused), [np.ones(50, d32.double32)] * 3)
    return len(source), time.perf_counter() - start


if __name__ == "__main__":
    print(
        f"Instructions; kB of WGSL; seconds to compile on {webgpu_device().adapter.info['device']}"
    )
    size_and_seconds("add", *MODES["exact"])  # the first also loads the driver's compiler
    print("| Mode |", " | ".join(CALLS), "|\n|---|" + "---:|" * len(CALLS))
    for mode, options in MODES.items():
        cells = [
            (instructions(name, *options), *size_and_seconds(name, *options)) for name in CALLS
        ]
        row = [
            f"{count:,}; {size / 1000:.0f} kB; {seconds:.1f} s" for count, size, seconds in cells
        ]
        print(f"| {mode} |", " | ".join(row), "|", flush=True)
