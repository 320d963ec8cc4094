"""WGSL on wgpu. With lavapipe, the device reassociates and does not fuse fma."""

import numpy as np
import pytest
from oracle import raw
from shader_table import (
    SHADER_CALLS,
    admitted,
    all_operands,
    broken_promises,
    names_in,
    ordinary_share,
)
from webgpu_shader import compile_shader, run_shader, shader, webgpu_device

import double32_dtype as d32
from double32_dtype.device import library

ONES = [raw(np.ones(50))] * 3


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", SHADER_CALLS)
def test_the_promises_hold(name, exact):
    code = shader(library.source("wgsl", names_in(name), exact), admitted(name))
    got, doubt = run_shader(compile_shader(code), all_operands(name))
    assert not broken_promises(name, got, doubt, exact)
    if name in ("add", "sub", "mul", "div", "sqrt", "exp", "log", "sin", "cos"):
        assert ordinary_share(doubt) < 0.03


def self_check(change=str, **constants):
    source = d32.device_source("wgsl", ["self_check"])
    code = change(shader(source, "d32_from_float(f32(d32_self_check(x.hi)))"))
    return d32.self_check(run_shader(compile_shader(code, **constants), ONES)[0].astype(int))


def test_the_self_check_names_what_lavapipe_does_without_the_cures():
    if "llvmpipe" not in webgpu_device().adapter.info["device"]:
        pytest.skip("these are the faults of one driver")
    assert self_check()
    with pytest.raises(FloatingPointError, match="unfused fma"):
        self_check(D32_FMA_IS_FUSED=True)
    with pytest.raises(FloatingPointError, match="deleted error term"):
        self_check(
            lambda code: code.replace("d32_init(bitcast<u32>(operands[0].hi))", "d32_init(0)")
        )


def test_without_d32_init_every_result_is_nan_and_in_doubt():
    code = shader(d32.device_source("wgsl"), "d32_add(x, y)").replace("    d32_init(", "    _ = (")
    got, doubt = run_shader(compile_shader(code), ONES)
    assert np.isnan(got).all()
    assert doubt.all()
