"""The kernel by which comparisons see a float64 array's values."""

import numpy as np
import pytest
from oracle import assert_same, exact, nearest, operands, raw, round_to, words
from programs import neighbour, opencl_context
from webgpu_shader import compile_shader, run_shader, shader

from double32_dtype import double32
from double32_dtype.device import library

SPECIAL = raw([0.0, -0.0, np.inf, -np.inf, np.nan] * 10)


def cases(least, most):
    """Low words at, beside and between the ties, on high words that are often powers of two."""
    rng = np.random.default_rng(1)
    exponents = rng.integers(least, most + 1, 3000)
    signs = rng.choice([-1, 1], (2, 3000))
    hi = np.ldexp(signs[0] * rng.choice([1, 1, 1 + 2.0**-23, 1.5, 2 - 2.0**-23], 3000), exponents)
    quarters = rng.choice([0, 0, 2**23, 2**24, 2**25], 3000) + rng.integers(-9, 10, 3000)
    nudges = 1 + rng.choice([0, 0, 2.0**-23, -(2.0**-24)], 3000)
    lo = np.ldexp(signs[1] * quarters * nudges, exponents - 54).astype(np.float32) + np.float32(0)
    return np.concatenate([raw(hi, lo), operands(2, 2000, least, most)])


def rounded(x):
    return np.array([nearest(round_to(value, 53)) for value in exact(x)], double32)


@pytest.mark.parametrize("is_exact", [False, True])
def test_on_webgpu(is_exact):
    x = cases(*((-149, 127) if is_exact else (-40, 127)))
    if not is_exact:  # a smaller low word is in doubt as soon as it is read
        x = np.where(abs(words(x)[1]) < 2.0**-103, raw(words(x)[0]), x)
    source = library.source("wgsl", ["d32_round_to_53_bits"], is_exact)
    pipeline = compile_shader(shader(source, "d32_round_to_53_bits(x)"))
    got, doubt = run_shader(pipeline, [np.concatenate([x, SPECIAL])] * 3)
    assert 0.2 < (got[: len(x)] != x).mean() < 0.8
    assert_same(got, np.concatenate([rounded(x), SPECIAL]))
    assert not np.signbit(words(got)[1][words(got)[1] == 0]).any()
    assert not doubt.any()


def test_on_opencl():
    cl = neighbour("pyopencl")
    queue = cl.CommandQueue(opencl_context())
    source = library.source("opencl", ["d32_round_to_53_bits"], False)
    source += """
__kernel void run(__global d32 *x) { int i = get_global_id(0); x[i] = d32_round_to_53_bits(x[i]); }
"""
    x = cases(-149, 127)
    got = np.concatenate([x, SPECIAL])
    memory = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=got.view(np.uint8))
    cl.Program(queue.context, source).build(cache_dir=False).run(queue, got.shape, None, memory)
    cl.enqueue_copy(queue, got.view(np.uint8), memory)
    assert_same(got, np.concatenate([rounded(x), SPECIAL]))
    assert_same(got[: len(x)], x.astype(float).astype(double32))
