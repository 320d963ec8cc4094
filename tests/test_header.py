"""double32.h gives NumPy's bits in C and C++, whatever the user's flags; it compiles as CUDA."""

import re
import shutil

import numpy as np
import pytest
from header_table import CALLS, COUNT, FULL_RANGE, hi, mismatches, switch
from oracle import raw
from programs import C_FILES, ROOT, require, run

import double32_dtype as d32

INCLUDE = f"-I{d32.get_include()}"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
AGGRESSIVE = ["-O3", "-march=native", "-ffp-contract=fast"]

HOST_CALLS = {
    "from_double": (
        "d32_from_double(d32_to_double(x) * d32_to_double(y))",
        lambda x, y, _: (x.astype(float) * y.astype(float)).astype(d32.double32),
    ),
    "words of the caller's": (
        "d32_add(d32_pair(x.hi * y.hi, 0), z)",
        lambda x, y, z: raw(hi(x) * hi(y)) + z,
    ),
}
OPERATOR_CALLS = {
    "operators": ("-(x + y) * z / +(x - z)", lambda x, y, z: -(x + y) * z / (x - z)),
    "assignments": ("(((x += y) -= 2) *= 0.5f) /= z", lambda x, y, z: (x + y - 2) * 0.5 / z),
    "numbers": ("16777217 * x - 1.5f / y", lambda x, y, _: 16777217 * x - 1.5 / y),
    "comparisons": (
        "d32_from_float((x < y) + 2 * (x <= 1) + 4 * (0.5f > y) "
        "+ 8 * (x >= z) + 16 * (x == z) + 32 * (x != 0))",
        lambda x, y, z: raw(
            (x < y) + 2 * (x <= 1) + 4 * (y < 0.5) + 8 * (x >= z) + 16 * (x == z) + 32 * (x != 0)
        ),
    ),
}


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", ["-std=c11", "-O1"]),
        ("gcc", ["-std=c11", *AGGRESSIVE]),
        ("clang", ["-std=c11", *AGGRESSIVE]),
        ("g++", ["-xc++", "-std=c++17", *AGGRESSIVE]),
        ("clang++", ["-xc++", "-std=c++17", *AGGRESSIVE]),
    ],
)
def test_the_same_bits_as_the_ufuncs(tmp_path, compiler, flags):
    calls = CALLS | HOST_CALLS | (OPERATOR_CALLS if "++" in compiler else {})
    (tmp_path / "apply.h").write_text(switch(calls))
    sizes = [f"-DCOUNT={COUNT}", f"-DCALLS={len(calls)}"]
    run(
        require(compiler),
        *flags,
        *STRICT,
        *sizes,
        INCLUDE,
        "-I.",
        C_FILES / "apply.c",
        "-lm",
        cwd=tmp_path,
    )
    output = run(tmp_path / "a.out", input=np.stack(FULL_RANGE).tobytes(), text=False).stdout
    results = np.frombuffer(output, d32.double32).reshape(len(calls), COUNT)
    assert not mismatches(calls, FULL_RANGE, lambda which: results[which])


def test_a_double_operand_is_refused_in_cpp():
    def compiles(number):
        source = f"#include <double32.h>\nd32 scaled(d32 x) {{ return x * {number}; }}"
        return not run(
            require("g++"), "-xc++", "-fsyntax-only", INCLUDE, "-", input=source, check=False
        ).returncode

    assert compiles("0.1f")
    assert not compiles("0.1")


def test_an_unknown_target_is_named():
    with pytest.raises(ValueError, match=r"'metal'.*'opencl'"):
        d32.device_source("metal")


@pytest.mark.parametrize("target", ["cuda", "opencl", "glsl"])
def test_device_source_is_self_contained(target):
    assert "#include" not in d32.device_source(target)


CUDA_KERNEL = """
extern "C" __global__ void run(int which, d32 *x, d32 *y, d32 *z, d32 *out, int *faults, float one)
{
    out[threadIdx.x] = apply(which, x[threadIdx.x], y[threadIdx.x], z[threadIdx.x]);
    *faults = d32_self_check(one);
}
"""
with_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")


@with_nvcc
@pytest.mark.parametrize(
    ("architecture", "flags", "prelude"),
    [
        ("sm_80", [], "#include <double32.h>\n"),
        ("sm_90", ["--use_fast_math"], "#include <double32.h>\n"),
        ("sm_90", ["--use_fast_math"], d32.device_source("cuda")),
    ],
    ids=["header", "header with fast math", "device_source with fast math"],
)
def test_cuda_compiles_to_strict_float32(tmp_path, architecture, flags, prelude):
    calls = {
        name: row
        for name, row in (CALLS | OPERATOR_CALLS).items()
        if name not in ("product", "comparisons")
    }
    (tmp_path / "all.cu").write_text(prelude + switch(calls) + CUDA_KERNEL)
    options = [f"-arch={architecture}", *flags, "-Werror", "all-warnings", INCLUDE]
    run("nvcc", *options, "-c", "--keep", "all.cu", cwd=tmp_path)
    ptx = re.sub(r"//.*", "", (tmp_path / "all.ptx").read_text())
    assert "fma.rn.f32" in ptx
    assert not re.findall(r".*\.(?:f64|ftz|approx|full).*", ptx)
    # Only an instruction that names its rounding is safe from fusion in the assembler.
    assert not re.findall(r"\b(?:add|sub|mul|mad)\.f32", ptx)


@with_nvcc
def test_the_cuda_check_builds(tmp_path):
    run(
        require("make"),
        "-C",
        ROOT / "benchmarks",
        f"BUILD={tmp_path}",
        "ARCH=sm_90",
        tmp_path / "cuda",
    )
    assert (tmp_path / "cuda").exists()
