import functools

import pytest
from programs import opencl_context
from webgpu_shader import webgpu_device

from double32_dtype import device


@pytest.fixture(scope="session")
def open_device():
    @functools.cache
    def opened(backend):
        if backend != "numpy":  # these skip if there is no driver
            {"opencl": opencl_context, "webgpu": webgpu_device}[backend]()
        return device.Device(backend)

    return opened


@pytest.fixture(params=["opencl", "webgpu"])
def gpu(request, open_device):
    return open_device(request.param)


@pytest.fixture(params=["numpy", "opencl", "webgpu"])
def any_device(request, open_device):
    return open_device(request.param)


@pytest.fixture
def host(open_device):
    return open_device("numpy")
