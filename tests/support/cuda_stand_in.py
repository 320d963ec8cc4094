"""Emulates a CUDA GPU under our real driver code, by tests/c/cuda. g++ takes NVRTC's place.

To run any program on it:

    python tests/support/cuda_stand_in.py script.py [arguments]
    python tests/support/cuda_stand_in.py -m module [arguments]

An access that is out of bounds, misaligned or in a race fails its launch, and is named on stderr.
STAND_IN_SEED changes the order of the threads. Compiled kernels are kept in CACHE, which may be
deleted between runs.
"""

import atexit
import ctypes
import functools
import hashlib
import os
import platform
import re
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from programs import C_FILES, neighbour, require, run

SOURCES = C_FILES / "cuda"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "double32_stand_in"

SHARED = ["-shared", "-fPIC", "-pipe"]
DRIVER_OPTIONS = [*SHARED, "-O2", "-pthread", "-Wl,-Bsymbolic,-soname,libcuda.so.1"]
KERNEL_OPTIONS = [*SHARED, "-O1", "-std=c++17", "-ffp-contract=off", "-fno-exceptions"]
KERNEL_OPTIONS += ["-fno-semantic-interposition", "-nostdlib"]  # libstdc++ is slow to link

SIGNATURE = re.compile(r"(__global__[^{;]*?\brun\()([^)]*)")
POINTER = re.compile(r"(.+?) *\* *(?:__restrict__ )?(\w+)")
DESCRIPTION = """
static const parameter emulated_parameters[] = {{{parameters}}};
extern "C" const kernel emulated_kernel = {{run_thread<run>, emulated_parameters, {count}}};
"""


def with_checked_pointers(source):
    """Makes each pointer parameter a `Pointer`, and describes the parameters to launch.c."""
    signature, declarations, descriptions = SIGNATURE.search(source), [], []
    for parameter in map(str.strip, signature[2].split(",")):
        if pointer := POINTER.fullmatch(parameter):
            element, name = pointer.groups()
            declarations.append(f"Pointer<{element}> {name}")
            descriptions.append(f'Pointer<{element}>::described("{name}")')
        else:
            declarations.append(parameter)
            descriptions.append("{}")
    start, end = signature.span(2)
    description = DESCRIPTION.format(parameters=", ".join(descriptions), count=len(descriptions))
    return source[:start] + ", ".join(declarations) + source[end:] + description


@functools.cache
def toolchain(compiler):
    """All that decides what the compiler makes of a text, besides its options."""
    headers = [path.read_text() for path in sorted(SOURCES.glob("*.h"))]
    return headers, platform.machine(), run(require(compiler), "--version").stdout


def built(compiler, options, text):
    """Returns the path of a shared library in the cache.

    It is built under another name and then renamed, so no process sees half of one.
    """
    key = repr((toolchain(compiler), options, text))
    path = CACHE / f"{hashlib.sha256(key.encode()).hexdigest()}.so"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            output = Path(folder) / path.name
            run(compiler, f"-iquote{SOURCES}", *options, "-", "-lm", "-o", output, input=text)
            output.replace(path)
    return path


def compiled(source, _architecture=None):
    """Takes the place of `nvrtc.compiled`. The image is the path of a shared library."""
    text = '#include "emulation.h"\n' + with_checked_pointers(source)
    return bytes(built("g++", [*KERNEL_OPTIONS, "-xc++"], text)) + b"\0"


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

    files = sorted(SOURCES.glob("*.c"))
    text = "".join(f'#line 1 "{path.name}"\n{path.read_text()}' for path in files)
    library = ctypes.CDLL(built("gcc", [*DRIVER_OPTIONS, "-xc"], text), ctypes.RTLD_GLOBAL)
    ctypes.c_uint.in_dll(library, "order_seed").value = int(os.environ.get("STAND_IN_SEED", "0"))

    nvrtc.really_compiled, nvrtc.compiled = nvrtc.compiled, compiled
    # The user's own cache of real kernels must not fill with the stand-in's.
    os.environ["DOUBLE32_CACHE"] = folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return library


def main(arguments):
    if arguments in ([], ["-m"]):
        sys.exit(__doc__)
    install()
    if arguments[0] == "-m":
        sys.argv = arguments[1:]
        sys.path.insert(0, os.getcwd())
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv = arguments
        sys.path.insert(0, str(Path(sys.argv[0]).resolve().parent))
        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    # A program that imports this module must find the stand-in already installed.
    import cuda_stand_in

    cuda_stand_in.main(sys.argv[1:])
