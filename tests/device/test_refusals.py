"""What cannot run says so at trace time, on every back end alike; and source text for others."""

import sys

import numpy as np
import pytest
from device_programs import uniform
from programs import C_FILES, require, run
from webgpu_shader import compile_shader, run_shader, shader

from double32_dtype import device, double32


def assign(x):
    x[0] = 1


def add_in_place(x):
    x += 1


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x * np.sqrt(2), r"float64.*np\.sqrt\(double32\(2\)\)"),
        (lambda x: x < np.ones(4), "float64"),
        (lambda x: np.where(x > 0, 1.0, 0.0), "float64"),
        (lambda x: x if x.sum() > 0 else -x, r"`if`.*np\.where"),
        (lambda x: np.array([x, x]), r"np\.array"),
        (assign, r"assignment.*np\.where"),
        (add_in_place, "x = x \\+ y"),
        (np.sort, r"numpy\.sort.*outside the function"),
        (lambda x: x.cumsum(), r"numpy\.cumsum"),
        (lambda x: x % 2, "remainder"),
        (np.multiply.reduce, r"multiply\.reduce"),
        (lambda x: x[x > 0], "indexing by an array"),
        (lambda x: x.astype(np.float32) * 2, r"multiply in float32.*astype\(double32\)"),
        (lambda x: (x > 0).sum(), "dtype=double32"),
        (lambda x: x.reshape(2, 2, 4).sum(axis=(0, 2)), "one axis at a time"),
        (lambda x: device.repeat(2, lambda y: (y[1:],), (x,)), "changes a shape"),
        (lambda x: [x], "tuple"),
        (lambda x: x.tolist(), r"tolist.*np\.asarray"),
        (lambda x: np.less(x, 1, dtype=bool), "less with this dtype"),
    ],
)
def test_what_cannot_run_is_named(any_device, function, message):
    with pytest.raises(TypeError, match=message):
        any_device.jit(function)(uniform(4, 4))


def test_arguments_that_cannot_run_are_named(host):
    with pytest.raises(TypeError, match="float64"):
        host.jit(np.exp)(np.ones(3))
    with pytest.raises(TypeError, match=r"int64.*int32"):
        host.array(np.arange(3, dtype=np.int64))
    with pytest.raises(TypeError, match=r"scalar argument.*device\.repeat"):
        host.jit(lambda x, n: x[: range(n)[-1]])(uniform(3), 2)
    with pytest.raises(ValueError, match="zero-size"):
        host.jit(np.max)(uniform(0))
    with pytest.raises(ValueError, match="different devices"):
        host.array(uniform(3)) + device.Device("numpy").array(uniform(3))
    with pytest.raises(ValueError, match=r"'cuda'.*'webgpu'"):
        device.Device("cuda")


def test_a_missing_extra_or_driver_says_what_to_install(gpu, monkeypatch):
    monkeypatch.setattr(type(gpu._driver), "found", list)
    with pytest.raises(RuntimeError, match="install"):
        device.Device(gpu.backend)
    monkeypatch.delitem(sys.modules, f"double32_dtype.device._{gpu.backend}")
    monkeypatch.setitem(sys.modules, {"opencl": "pyopencl", "webgpu": "wgpu"}[gpu.backend], None)
    with pytest.raises(ImportError, match=rf"pip install .double32_dtype\[{gpu.backend}\]"):
        device.Device(gpu.backend)


def test_the_default_is_never_a_software_driver():
    has_gpu = any(is_gpu for *_, is_gpu in device._device.every_device())
    assert (device.Device().backend != "numpy") == has_gpu


def test_users_names_never_reach_a_shader(gpu):
    def secret_function(secret_argument):
        return secret_argument + 1

    jitted = gpu.jit(secret_function)
    jitted(secret_argument=uniform(3))
    assert not any("secret" in text for text in [*gpu._driver.programs, jitted.source("wgsl", 1.0)])


def orbit(x, c):
    (z,) = device.repeat(3, lambda z: (np.where(z < 1, z * z + c, -0.0),), (x * 0.1,))
    return z, z > c


def test_source_runs_as_wgsl(host):
    x, c = uniform(2, 100)
    code = shader(host.jit(orbit).source("wgsl", x, c), "d32_function(x, y).r0")
    assert run_shader(compile_shader(code), [x, c, c])[0].tobytes() == orbit(x, c)[0].tobytes()


@pytest.mark.parametrize("target", ["opencl", "metal", "glsl"])
def test_source_compiles(host, tmp_path, target):
    source = host.jit(orbit).source(target, double32(1), 0.5)
    use = "d32 use(d32 x, uint zero) { d32_init(zero); return d32_function(x, x).r0; }"
    if target == "glsl":
        (tmp_path / "a.comp").write_text(
            f"#version 320 es\n{source}layout(local_size_x = 1) in; void main() {{}}"
        )
        run(require("glslangValidator"), "-G", "a.comp", cwd=tmp_path)
    else:
        options = ["-xcl"] if target == "opencl" else ["-xc++", f"-I{C_FILES / 'metal'}"]
        run(
            require("clang"),
            "-fsyntax-only",
            *options,
            "-",
            input=source + use * (target == "metal"),
        )


def test_source_is_only_of_elementwise_functions(host):
    for function in (np.sum, lambda x: x[::-1], lambda x: x[:1] + x):
        with pytest.raises(TypeError, match="not elementwise"):
            host.jit(function).source("cuda", uniform(3))


def test_the_report_on_devices(open_device):
    open_device("opencl"), open_device("webgpu")
    report = run(sys.executable, "-m", "double32_dtype", "--devices").stdout
    assert report.count("bits: NumPy's") == report.count("per second") >= 2
