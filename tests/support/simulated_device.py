"""The Metal source, compiled as C++ for a device that has every fault."""

import platform

import numpy as np
import pytest
from programs import C_FILES, require, run

from double32_dtype import double32

PRIVATE = ["d32_select", "d32_of", "d32w_isfinite"]
FAST_MATH = ["-std=c++14", "-O2", "-ffast-math", "-mfma", f"-I{C_FILES / 'metal'}"]
FUSED = ["-DDEVICE_FUSES", "-DD32_FMA_IS_FUSED"]


def build(folder, source, expressions, *flags, zero="zero"):
    """Returns a function of a name in `expressions` and of x, y and z: the results and doubt."""
    if platform.system() != "Linux" or platform.machine() != "x86_64":
        pytest.skip("the simulated device is an x86-64 Linux program")
    lambdas = "".join(
        f"[](uint zero, d32 x, d32 y, d32 z, char &doubt) {{ d32_init({zero}); "
        f"d32 result = {text}; doubt = d32_in_doubt(); return result; }},\n"
        for text in expressions.values()
    )
    private = "".join(f"#define {name} d32_state.{name}\n" for name in PRIVATE)
    table = f"d32 (*const calls[])(uint, d32, d32, d32, char &) = {{\n{lambdas}}};\n"
    (folder / "calls.h").write_text(source + private + table)
    program = C_FILES / "metal" / "simulate.cpp"
    run(require("clang++"), *FAST_MATH, *flags, "-I.", program, cwd=folder)

    def call(name, arguments):
        count, data = len(arguments[0]), np.stack(arguments).tobytes()
        which = list(expressions).index(name)
        output = run(folder / "a.out", which, count, input=data, text=False).stdout
        return np.frombuffer(output, double32, count), np.frombuffer(output[8 * count :], bool)

    return call
