"""An elementwise function as source text, for someone else's kernel."""

import numpy as np
import pytest
from device_programs import uniform
from programs import C_FILES, require, run
from webgpu_shader import compile_shader, run_shader, shader

from double32_dtype import device, double32


def test_users_names_never_reach_a_shader(gpu):
    def secret_function(secret_argument):
        return secret_argument + 1

    jitted = gpu.jit(secret_function)
    jitted(secret_argument=uniform(3))
    assert not any(
        "secret" in text for text in [*gpu.queue.driver.programs, jitted.source("wgsl", 1.0)]
    )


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


def test_source_names_what_it_cannot_write(host):
    table = uniform(3)
    for function, cause in [
        (lambda x: x + table, "closes over"),
        (lambda x: x if x[0] > 0 else -x, "needs a value"),
        (lambda x: x % 3, "remainder"),
    ]:
        with pytest.raises(TypeError, match=cause):
            host.jit(function).source("wgsl", table)
