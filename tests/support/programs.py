"""Runs other processes: fresh interpreters, compilers and emulators."""

import importlib.util
import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import double32_dtype as d32

ROOT = Path(__file__).parents[2]
C_FILES = ROOT / "tests" / "c"
INCLUDE = f"-I{d32.get_include()}"


def missing(what):
    """A user's run skips what the machine lacks; CI must have it all."""
    if os.environ.get("DOUBLE32_TEST_EVERYTHING"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is not installed", allow_module_level=True)


def require(program):
    return shutil.which(program) or missing(program)


def neighbour(module):
    if not importlib.util.find_spec(module.partition(".")[0]):
        missing(module)
    with warnings.catch_warnings(action="ignore"):
        return importlib.import_module(module)


def opencl_context():
    cl = neighbour("pyopencl")
    try:
        return cl.create_some_context(interactive=False)
    except (cl.Error, RuntimeError):
        missing("an OpenCL device")


def gl_context():
    moderngl = neighbour("moderngl")
    try:
        return moderngl.create_context(standalone=True, backend="egl", require=430)
    except Exception:  # it has no narrower class
        missing("an OpenGL 4.3 driver with EGL")


def run(*command, check=True, environment=None, **options):
    options.setdefault("text", True)
    result = subprocess.run(
        list(map(str, command)),
        env=os.environ | (environment or {}),
        capture_output=True,
        timeout=900,
        **options,
    )
    assert result.returncode == 0 or not check, result.stderr
    return result


def python(code, **options):
    return run(sys.executable, "-W", "error", "-c", code, **options)
