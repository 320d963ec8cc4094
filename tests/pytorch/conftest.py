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


@pytest.fixture(autouse=True)
def regions(request, monkeypatch, fresh_compiler):
    """The regions that were sent to a device. Right answers prove nothing if PyTorch gave them,
    so a test fails if there were none, unless it is marked as one that sends none."""
    program, sent = neighbour("double32_dtype.torch.program").GraphRunner, []
    run_region = program.run_region

    def spy(self, stage, *arguments):
        sent.append(stage)
        return run_region(self, stage, *arguments)

    monkeypatch.setattr(program, "run_region", spy)
    request.node.regions = sent
    return sent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    assert bool(item.regions) != bool(item.get_closest_marker("no_regions")), item.regions
    return result


def pytest_configure(config):
    config.addinivalue_line("markers", "no_regions: sends no region of a graph to a device")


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
