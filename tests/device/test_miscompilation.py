"""How the device layer keeps a driver's compiler from changing results, or notices that it has."""

import re

import numpy as np
import pytest
from device_programs import check, uniform

from double32_dtype import simd_level
from double32_dtype.device import library
from double32_dtype.device.kernel.dialects import WGSL
from double32_dtype.device.kernel.launch import KernelBuilder, Target
from double32_dtype.device.kernel.printer import Printer
from double32_dtype.device.runtime import backends

CONTRACTION = 32


@pytest.fixture
def change_source(monkeypatch):
    def change(old, new):
        source = library.source

        def changed(*args, **kwargs):
            return source(*args, **kwargs).replace(old, new)

        monkeypatch.setattr(library, "source", changed)

    return change


def test_opencl_falls_back_to_integers_if_its_compiler_contracts(
    open_device, new_device, change_source
):
    if not re.match("pthread|cpu", open_device("opencl").queue.driver.name):
        pytest.skip("the pragma is for PoCL's clang")
    if simd_level() == "scalar":
        pytest.skip("this CPU may have no fma")
    change_source("#pragma OPENCL FP_CONTRACT OFF", "#pragma clang fp contract(fast)")
    with pytest.warns(RuntimeWarning, match="not strict"):
        gpu = new_device("opencl")
    assert (gpu.queue.driver.faults & CONTRACTION, gpu.queue.driver.mode) == (CONTRACTION, "exact")
    check(gpu, np.multiply, uniform(100), uniform(100, seed=1))


def test_cuda_refuses_a_compiler_that_contracts(open_device, change_source):
    """The change fuses two_prod's product into both later sums, as LLVM's NVPTX back end does."""
    open_device("cuda")
    change_source(
        "d32_fast_two_sum(square.hi, square.lo)",
        "d32_pair(0, square.lo - d32w_fma(-b, b, d32w_fma(b, b, square.lo)))",
    )
    with pytest.raises(RuntimeError, match="self-check"):
        backends.candidates("cuda")[0].open(False)


def test_a_shader_compiler_can_know_no_bit_of_the_hidden_zero():
    kernel = KernelBuilder(Target(WGSL, buffers=1, parameters=1, piece=1)).finish().kernel
    text = Printer(WGSL).kernel(kernel)
    rank = re.search(r"let (\w+): i32 = status\.rank", text)[1]
    expression = re.search(r"d32_init\((.*)\);", text)[1].replace("/", "//")

    def zero(status_words):
        return eval(expression, {"u32": np.uint32, "i32": np.int32, rank: status_words})

    assert not zero(np.arange(2**16)).any()
    unknown = zero(np.random.default_rng(0).integers(2**32, size=1000))
    assert np.bitwise_or.reduce(unknown) == 2**32 - 1
    assert np.bitwise_and.reduce(unknown) == 0
