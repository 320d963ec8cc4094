import os
import warnings

import pytest
from programs import neighbour, opencl_context
from webgpu_shader import webgpu_device

from double32_dtype.device import Device


@pytest.fixture(autouse=True)
def fresh_compiler(monkeypatch):
    """Past its limit of recompilations, Dynamo would run a function without us, in silence."""
    torch = neighbour("torch")
    with warnings.catch_warnings(action="ignore"):
        neighbour("double32_dtype.torch")
        torch.compiler.reset()
    torch.manual_seed(0)
    monkeypatch.setenv("DOUBLE32_DEVICE", os.environ.get("DOUBLE32_DEVICE", "numpy"))
    with torch._dynamo.config.patch(fail_on_recompile_limit_hit=True):
        yield


def entered(backend):
    if backend != "numpy":  # these skip if there is no driver
        {"opencl": opencl_context, "webgpu": webgpu_device}[backend]()
    with Device(backend) as device:
        yield device


@pytest.fixture(params=["opencl", "webgpu"])
def gpu(request, fresh_compiler):
    yield from entered(request.param)


@pytest.fixture(params=["numpy", "opencl", "webgpu"])
def any_device(request, fresh_compiler):
    yield from entered(request.param)


@pytest.fixture(params=["numpy", "opencl"])
def host_or_opencl(request, fresh_compiler):
    """For tests of so many kernels that lavapipe would take minutes to compile them."""
    yield from entered(request.param)
