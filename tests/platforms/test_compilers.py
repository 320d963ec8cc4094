"""A compiler that cannot build the extension is refused in one sentence."""

import sys

import pytest
from programs import ROOT, neighbour, run

WINDOWS = sys.platform == "win32"


@pytest.fixture
def refusal(tmp_path):
    neighbour("setuptools")

    def last_line(compiler, **variables):
        command = [sys.executable, "setup.py", "build_ext", "-b", tmp_path, "-t", tmp_path]
        result = run(*command, cwd=ROOT, environment={"CC": compiler, **variables}, check=False)
        assert result.returncode != 0
        assert "Traceback" not in result.stderr
        return result.stderr.splitlines()[-1]

    return last_line


def test_a_missing_compiler(refusal):
    assert "needs a C compiler, but cannot run nowhere/clang-cl" in refusal("nowhere/clang-cl")


@pytest.mark.skipif(WINDOWS, reason="Windows has its own compilers")
def test_a_compiler_that_is_neither_gcc_nor_clang(refusal):
    assert "needs gcc or clang, and `true` does not run as either" in refusal("true")


@pytest.mark.skipif(not WINDOWS, reason="these are refused only on Windows")
@pytest.mark.parametrize("compiler", ["cl.exe", "gcc"])
def test_msvc_and_mingw(refusal, compiler):
    assert f"cannot be built by {compiler} on Windows: unset CC to use zig" in refusal(compiler)


@pytest.mark.skipif(not WINDOWS, reason="this is refused only on Windows")
def test_32_bit_windows(refusal):
    assert "needs an x86-64 Python on Windows, not win32" in refusal("", VSCMD_ARG_TGT_ARCH="x86")
