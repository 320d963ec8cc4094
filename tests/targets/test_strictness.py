"""Arithmetic that is not strict IEEE 754 is refused when built, or named when run."""

import platform
import sys

import pytest
from programs import C_FILES, INCLUDE, ROOT, missing, python, require, run

import double32_dtype as d32
from double32_dtype import _self_check


def test_self_check_passes_here():
    assert d32.self_check() is True


def test_the_module_reports_on_itself():
    report = run(sys.executable, "-m", "double32_dtype").stdout
    assert f"double32_dtype {d32.__version__}" in report
    assert f"SIMD path: {d32.simd_level()}" in report
    assert "self-check: passed" in report


@pytest.fixture(scope="module")
def modes(tmp_path_factory):
    library = tmp_path_factory.mktemp("modes") / "modes.so"
    run(require("cc"), "-shared", "-fPIC", C_FILES / "fp_modes.c", "-lm", "-o", library)
    return library


@pytest.mark.parametrize(
    ("switch", "fault"),
    [
        ("flush_subnormals", "flushed subnormals"),
        ("round_upward", "changed rounding mode"),
        ("round_downward", "changed rounding mode"),
        ("round_toward_zero", "changed rounding mode"),
    ],
)
def test_a_changed_mode_is_named_at_import_and_on_request(modes, switch, fault):
    throw = f"import ctypes; ctypes.CDLL('{modes}').{switch}(); "
    at_import = python("import numpy.ma; " + throw + "import double32_dtype", check=False)
    later = python("import double32_dtype as d32; " + throw + "d32.self_check()", check=False)
    for result, category in [(at_import, "RuntimeWarning"), (later, "FloatingPointError")]:
        message = result.stderr.splitlines()[-1]
        assert message.startswith(f"{category}: double32 results would be wrong: {fault} (")
        assert sum(name in message for name in _self_check.FAULTS.values()) == 1


# Right for the operands next to 1 that a fixed probe would try.
SOMETIMES_UNFUSED = "(a<1.8f?(float)((long double)a*b+c):d32w_add(d32w_mul(a,b),c))"
UNSEEN_REASSOCIATION = [
    *("-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"),
    *("-DD32_TARGET_CPU_STRICT_H", "-DD32_CONTRACTION_IS_OFF"),
]


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (UNSEEN_REASSOCIATION, "deleted error term"),
        (["-D__builtin_fmaf(a,b,c)=d32w_add(d32w_mul(a,b),c)"], "unfused fma"),
        (["-D__builtin_fmaf(a,b,c)=(float)((double)a*b+c)"], "unfused fma"),
        ([f"-D__builtin_fmaf(a,b,c)={SOMETIMES_UNFUSED}"], "unfused fma"),
        (["-D__builtin_sqrtf(a)=a*(1/(float)__builtin_sqrt(a))"], "approximate division"),
    ],
)
def test_a_miscompiled_header_is_named(tmp_path, flags, fault):
    run(
        require("gcc"),
        "-O2",
        "-DD32_FMA_INSTRUCTION",  # so that it calls __builtin_fmaf
        INCLUDE,
        *flags,
        C_FILES / "self_check.c",
        "-lm",
        "-o",
        tmp_path / "a",
    )
    assert _self_check.FAULTS[int(run(tmp_path / "a").stdout)].startswith(fault)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_contraction_is_named_unless_the_barriers_stop_it(tmp_path, compiler):
    if d32.simd_level() == "scalar":
        pytest.skip("this CPU may have no fma")

    def faults(*flags):
        flags += ("-O2", "-ffp-contract=fast", *["-mfma"] * (platform.machine() == "x86_64"))
        run(require(compiler), *flags, INCLUDE, C_FILES / "self_check.c", "-lm", cwd=tmp_path)
        return int(run(tmp_path / "a.out").stdout)

    assert faults() == 0
    assert _self_check.FAULTS[faults("-DD32_CONTRACTION_IS_OFF")].startswith("contraction")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flag", ["-ffast-math", "-Ofast", "-ffinite-math-only"])
def test_the_header_refuses_fast_math(compiler, flag):
    result = run(
        require(compiler), flag, INCLUDE, "-fsyntax-only", C_FILES / "self_check.c", check=False
    )
    assert result.returncode != 0
    assert "double32 needs strict IEEE 754" in result.stderr


@pytest.mark.parametrize(
    ("variable", "flag"),
    [("CFLAGS", "-Ofast"), ("CFLAGS", "-funsafe-math-optimizations"), ("LDFLAGS", "-ffast-math")],
)
def test_the_build_refuses_fast_math(tmp_path, variable, flag):
    if python("import setuptools", check=False).returncode:
        missing("setuptools")
    command = [sys.executable, "setup.py", "build_ext", "-b", tmp_path, "-t", tmp_path]
    result = run(*command, cwd=ROOT, environment={variable: flag}, check=False)
    assert result.returncode != 0
    assert f"strict IEEE 754 arithmetic: remove {flag}" in result.stderr
