"""The library compiles as CUDA, to strict float32 instructions. Nothing here needs a GPU."""

import ctypes
import importlib
import re
import shutil
from pathlib import Path

import cuda_kernels
import pytest
from header_table import CALLS, OPERATOR_CALLS, switch
from programs import INCLUDE, ROOT, missing, neighbour, require, run

import double32_dtype as d32

# The two that are left out do float arithmetic of their own, which the flags may change.
LIBRARY_CALLS = {
    name: row
    for name, row in (CALLS | OPERATOR_CALLS).items()
    if name not in ("product", "comparisons")
}
KERNEL = (
    switch(LIBRARY_CALLS)
    + """
extern "C" __global__ void run(int which, d32 *x, d32 *y, d32 *z, d32 *out, int *faults, float one)
{
    out[threadIdx.x] = apply(which, x[threadIdx.x], y[threadIdx.x], z[threadIdx.x]);
    *faults = d32_self_check(one);
}
"""
)
with_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")


def assert_strict(ptx):
    ptx = re.sub(r"//.*", "", ptx)
    assert "fma.rn.f32" in ptx
    assert not re.findall(r".*\.(?:f64|ftz|approx|full).*", ptx)
    # Only an instruction that names its rounding is safe from fusion in the assembler.
    assert not re.findall(r"\b(?:add|sub|mul|mad)\.f32", ptx)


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
    (tmp_path / "all.cu").write_text(prelude + KERNEL)
    options = [f"-arch={architecture}", *flags, "-Werror", "all-warnings", INCLUDE]
    run("nvcc", *options, "-c", "--keep", "all.cu", cwd=tmp_path)
    assert_strict((tmp_path / "all.ptx").read_text())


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


def ptx_by_nvrtc(source, *options):
    folders = map(Path, neighbour("nvidia").__path__)
    paths = [path for folder in folders for path in folder.glob("*/lib/libnvrtc.so.*")]
    nvrtc = ctypes.CDLL(paths[0] if paths else missing("nvidia-cuda-nvrtc"))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"all.cu", 0, None, None)
    array = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    failed = nvrtc.nvrtcCompileProgram(program, len(options), array)
    output = "ProgramLog" if failed else "PTX"
    nvrtc[f"nvrtcGet{output}Size"](program, ctypes.byref(size))
    text = ctypes.create_string_buffer(size.value)
    nvrtc[f"nvrtcGet{output}"](program, text)
    assert not failed, text.value.decode()
    return text.value.decode()


def test_nvrtc_compiles_device_source_as_cpp11():
    options = ["-arch=compute_80", "-ftz=true"]
    ptx = ptx_by_nvrtc(d32.device_source("cuda") + KERNEL, *options, "--std=c++11")
    assert_strict(ptx)
    # Its decimal constants are the header's hexadecimal ones.
    headers = "target/device/cuda.h", "library.h", "core/operators.h"
    includes = "".join(f"#include <double32/{name}>\n" for name in headers)
    options += [INCLUDE, "-DD32_TARGET_TARGET_H", "--std=c++17"]
    assert ptx == ptx_by_nvrtc(includes + KERNEL, *options)


@pytest.fixture
def nvrtc():
    """With NVIDIA's own compiler, even if a stand-in has taken its place."""
    neighbour("cuda.bindings")
    module = importlib.import_module("double32_dtype.device.runtime.nvrtc")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "compiled", getattr(module, "really_compiled", module.compiled))
        yield module


@pytest.mark.parametrize("name", cuda_kernels.PROGRAMS)
def test_every_kind_of_generated_kernel_compiles_to_strict_float32(nvrtc, name):
    for source in cuda_kernels.sources(cuda_kernels.PROGRAMS[name]):
        ptx = nvrtc.compiled(source, "compute_89").decode()
        assert_strict(ptx + "fma.rn.f32")  # which a copy has no need of
        assert nvrtc.compiled(source, "sm_89").startswith(b"\x7fELF")
        assert not re.findall(r"ld\.global\.nc\.f32.*\n.*\+4\]|bar\.sync", ptx)
        assert (".minnctapersm 4" in ptx) == (".local" in ptx) == (name == "matmul")
    if name == "add":
        assert len(re.findall(r"(?:ld|st)\.global(?:\.nc)?\.(?:v2\.[ubf]32|[ub]64)", ptx)) == 3


def test_cuda_kernels_are_kept_on_disk(nvrtc, tmp_path, monkeypatch):
    monkeypatch.setenv("DOUBLE32_CACHE", str(tmp_path))
    monkeypatch.setattr(nvrtc, "MOST_FILES", 4)
    compiled, calls = nvrtc.compiled, []
    monkeypatch.setattr(nvrtc, "compiled", lambda *args: calls.append(1) or compiled(*args))
    source = 'extern "C" __global__ void run() {}'
    image = nvrtc.cached(source, "sm_89")
    assert (nvrtc.cached(source, "sm_89"), len(calls)) == (image, 1)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert (nvrtc.cached(source, "sm_89"), len(calls)) == (image, 2)
    for spaces in range(1, 7):
        nvrtc.cached(source + " " * spaces, "sm_89")
    assert len(list(tmp_path.iterdir())) == 4


def test_the_architecture_for_a_gpu(nvrtc):
    assert nvrtc.architecture(89) == "sm_89"
    assert nvrtc.architecture(990).startswith("compute_")
    with pytest.raises(RuntimeError, match="pip install"):
        nvrtc.architecture(30)
