"""Emulates a CUDA GPU under our real driver code, by tests/c/cuda. g++ takes NVRTC's place."""

import atexit
import ctypes
import functools
import hashlib
import os
import platform
import shutil
import tempfile
from pathlib import Path

import pytest
from programs import C_FILES, neighbour, require, run

ENTRY = """
extern "C" void run_grid(unsigned blocks, unsigned threads, void **given)
{
    run_threads(run, blocks, threads, given);
}
"""


@functools.cache
def install():
    """Returns the stand-in for the driver library, or None where NVIDIA's own is installed.

    From then on, `Device("cuda")` works in this process.
    """
    neighbour("cuda.bindings")
    if shutil.which("nvidia-smi") and run("nvidia-smi", check=False).returncode == 0:
        return None
    if platform.system() != "Linux":
        pytest.skip("the stand-in for CUDA's driver is a Linux library")
    from double32_dtype.device.runtime import nvrtc

    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    library, shared = folder / "libcuda.so.1", ["-shared", "-fPIC", "-O1"]
    run(
        require("gcc"),
        *shared,
        "-Wl,-soname,libcuda.so.1",
        C_FILES / "cuda/driver.c",
        "-o",
        library,
    )

    def compiled(source, _):
        path = folder / f"{hashlib.sha256(source.encode()).hexdigest()}.so"
        if not path.exists():
            options = ["-std=c++17", "-ffp-contract=off", "-include", C_FILES / "cuda/emulation.h"]
            run(require("g++"), *shared, *options, "-xc++", "-", "-o", path, input=source + ENTRY)
        return bytes(path) + b"\0"

    nvrtc.really_compiled, nvrtc.compiled = nvrtc.compiled, compiled
    os.environ["DOUBLE32_CACHE"] = str(folder / "cache")
    return ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
