"""OpenCL and GLSL, really run, against the ufuncs."""

import re

import numpy as np
import pytest
from header_table import CALLS, COUNT, FULL_RANGE, mismatches, switch
from oracle import raw
from programs import gl_context, neighbour, opencl_context
from shader_table import in_range

import double32_dtype as d32
from double32_dtype.device import library
from double32_dtype.device.runtime.driver import APPROXIMATE, FLUSHED

OPENCL_KERNELS = """
__kernel void run(int which, __global d32 *x, __global d32 *y, __global d32 *z, __global d32 *out)
{
    int i = get_global_id(0);
    out[i] = apply(which, x[i], y[i], z[i]);
}
"""
OPENCL_CHECK = "__kernel void check(float one, __global int *out) { *out = d32_self_check(one); }"
EXACT_DIVISION = "-cl-fp32-correctly-rounded-divide-sqrt"


@pytest.fixture(scope="module")
def opencl():
    cl = neighbour("pyopencl")
    return cl, cl.CommandQueue(opencl_context())


def run_kernel(opencl, kernel, *arguments):
    """The last argument is the output."""
    cl, queue = opencl
    flags = cl.mem_flags.COPY_HOST_PTR
    on_device = [
        cl.Buffer(queue.context, flags, hostbuf=x.view(np.uint8)) if x.ndim else x
        for x in arguments
    ]
    out = arguments[-1]
    kernel(queue, out.shape, None, *on_device)
    cl.enqueue_copy(queue, out.view(np.uint8), on_device[-1])
    return out


def build(opencl, source, *options):
    cl, queue = opencl
    return cl.Program(queue.context, source).build([EXACT_DIVISION, *options], cache_dir=False)


def test_opencl_gives_the_same_bits(opencl):
    kernel = build(opencl, d32.device_source("opencl") + switch(CALLS) + OPENCL_KERNELS).run
    out = np.empty(COUNT, d32.double32)
    assert not mismatches(
        CALLS,
        FULL_RANGE,
        lambda which: run_kernel(opencl, kernel, np.int32(which), *FULL_RANGE, out),
    )


def opencl_faults(opencl, source, *options):
    kernel = build(opencl, source + OPENCL_CHECK, *options).check
    return run_kernel(opencl, kernel, np.float32(1), np.full(1, -1, np.int32))


def test_the_self_check_passes_on_opencl(opencl):
    assert d32.self_check(opencl_faults(opencl, d32.device_source("opencl")))


@pytest.mark.parametrize(
    ("options", "strict", "sloppy", "fault"),
    [
        (["-cl-unsafe-math-optimizations"], "", "", "deleted error term"),
        (["-cl-denorms-are-zero"], "", "", "flushed subnormals"),
        ([], "return a + b;", "return isnormal(a + b) ? a + b : 0;", "flushed subnormals"),
        (
            [],
            "d32w b) { return a == b;",
            "d32w b) { return a == b || fabs(a - b) < FLT_MIN;",
            "flushed subnormals",
        ),
        ([], "return fma(a, b, c);", "return a * b + c;", "unfused fma"),
        ([], "return a / b;", "return a * (1 / b);", "approximate division"),
    ],
)
def test_faults_on_opencl_are_named(opencl, options, strict, sloppy, fault):
    if fault == "deleted error term" and "Portable" not in opencl[1].device.platform.name:
        pytest.skip("the option allows this fault, but only PoCL is known to make it")
    faults = opencl_faults(opencl, d32.device_source("opencl").replace(strict, sloppy), *options)
    with pytest.raises(FloatingPointError, match=fault):
        d32.self_check(faults)


@pytest.mark.parametrize(
    ("prelude", "exact", "options"),
    [("#define D32_CORRECT_DIVISION\n", False, []), ("", True, ["-cl-denorms-are-zero"])],
)
def test_opencl_can_be_cured(opencl, prelude, exact, options):
    calls = {name: CALLS[name] for name in ("add", "mul", "div", "sqrt", "exp")}
    source = d32.device_source("opencl", [*calls, "self_check"], exact)
    source = prelude + source.replace("return a / b;", "return a * (1 / b);")
    assert d32.self_check(opencl_faults(opencl, source, *options))
    kernel = build(opencl, source + switch(calls) + OPENCL_KERNELS, *options).run
    out = np.empty(COUNT, d32.double32)
    assert not mismatches(
        calls,
        FULL_RANGE,
        lambda which: run_kernel(opencl, kernel, np.int32(which), *FULL_RANGE, out),
    )


@pytest.mark.filterwarnings("ignore:Pre-build attribute access")
def test_two_opencl_programs_with_the_source_link(opencl):
    cl, queue = opencl
    kernel = "__kernel void {}(__global d32 *x) {{ *x = d32_sin(d32_exp(*x)); }}"
    sources = [d32.device_source("opencl") + kernel.format(name) for name in ("first", "second")]
    assert "__constant" not in d32.device_source("opencl")
    parts = [cl.Program(queue.context, source).compile([EXACT_DIVISION]) for source in sources]
    x = raw([1.5])
    assert run_kernel(opencl, cl.link_program(queue.context, parts).second, x.copy()) == np.sin(
        np.exp(x)
    )


def test_opencl_refuses_relaxed_math(opencl):
    with pytest.raises(opencl[0].Error, match="strict IEEE 754"):
        build(opencl, d32.device_source("opencl"), "-cl-fast-relaxed-math")


@pytest.mark.parametrize("value", [-1, 64, 0.0, [], "0"])
def test_self_check_refuses_what_no_device_returns(value):
    with pytest.raises(ValueError, match="not a result of d32_self_check"):
        d32.self_check(value)


GLSL_MAIN = """
layout(local_size_x = 50) in;
layout(std430, binding = 0) buffer Operands { d32 operands[]; };
layout(std430, binding = 1) buffer Results { d32 results[]; };
void main()
{
    uint i = gl_GlobalInvocationID.x;
    d32 x = operands[3 * i], y = operands[3 * i + 1], z = operands[3 * i + 2];
    results[i] = %s;
}
"""


@pytest.fixture(scope="module")
def gl():
    return gl_context()


@pytest.fixture(scope="module")
def glsl(gl):
    def run_shader(expression, arguments, prelude="", exact=False):
        text = library.source("glsl", re.findall(r"\w+", expression), exact)
        source = f"#version 430\n{prelude}\n{text}{GLSL_MAIN % expression}"
        buffers = [
            gl.buffer(np.stack(arguments, axis=1).tobytes()),
            gl.buffer(reserve=arguments[0].nbytes),
        ]
        for binding, buffer in enumerate(buffers):
            buffer.bind_to_storage_buffer(binding)
        gl.compute_shader(source).run(len(arguments[0]) // 50)
        return np.frombuffer(buffers[1].read(), d32.double32)

    return run_shader


def glsl_faults(glsl, prelude=""):
    result = glsl("d32_from_float(float(d32_self_check(x.hi)))", [raw(np.ones(50))] * 3, prelude)
    return int(result[0])


@pytest.fixture(scope="module")
def driver_faults(glsl):
    """llvmpipe has none. NVIDIA's driver flushes subnormals, and divides approximately."""
    return glsl_faults(glsl)


@pytest.mark.parametrize("name", CALLS)
def test_glsl_gives_the_same_bits_in_its_range(glsl, driver_faults, name):
    arguments = in_range(name, COUNT, flushing=bool(driver_faults & FLUSHED))
    prelude = "#define D32_CORRECT_DIVISION" if driver_faults & APPROXIMATE else ""
    got = glsl(CALLS[name][0], arguments, prelude)
    assert not mismatches({name: CALLS[name]}, arguments, lambda _: got)


@pytest.mark.parametrize("name", ["add", "mul", "div", "sqrt", "exp"])
def test_exact_glsl_gives_the_same_bits_for_every_operand(glsl, name):
    got = glsl(CALLS[name][0], FULL_RANGE, exact=True)
    assert not mismatches({name: CALLS[name]}, FULL_RANGE, lambda _: got)


@pytest.mark.parametrize("name", ["div", "sqrt"])
def test_corrected_division_in_glsl(glsl, name):
    arguments = in_range(name)
    got = glsl(CALLS[name][0], arguments, "#define D32_CORRECT_DIVISION")
    assert not mismatches({name: CALLS[name]}, arguments, lambda _: got)


@pytest.mark.parametrize(
    ("prelude", "fault"),
    [("#define precise", "deleted error term"), ("#define D32_FMA_IS_FUSED", "unfused fma")],
)
def test_faults_in_glsl_are_named(gl, glsl, driver_faults, prelude, fault):
    assert not driver_faults & ~(FLUSHED | APPROXIMATE)
    if "llvmpipe" not in gl.info["GL_RENDERER"]:
        pytest.skip("these are the faults of one driver")
    assert d32.self_check(driver_faults)
    with pytest.raises(FloatingPointError, match=fault):
        d32.self_check(glsl_faults(glsl, prelude))
