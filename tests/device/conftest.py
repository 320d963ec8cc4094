import functools

import pytest
from programs import opencl_context
from webgpu_shader import webgpu_device

from double32_dtype import device


@functools.cache
def open_device(backend):
    {"opencl": opencl_context, "webgpu": webgpu_device, "numpy": int}[backend]()
    return device.Device(backend)


@pytest.fixture(params=["opencl", "webgpu"])
def gpu(request):
    return open_device(request.param)


@pytest.fixture(params=["numpy", "opencl", "webgpu"])
def any_device(request):
    return open_device(request.param)


@pytest.fixture
def host():
    return open_device("numpy")
