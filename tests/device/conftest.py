import cuda_stand_in
import pytest
from programs import opencl_context
from webgpu_shader import webgpu_device

from double32_dtype import device
from double32_dtype.device.runtime import backends
from double32_dtype.device.runtime.device_queue import DeviceQueue

DRIVERS = {"cuda": cuda_stand_in.install, "opencl": opencl_context, "webgpu": webgpu_device}


@pytest.fixture(scope="session")
def open_device():
    def opened(backend, **options):
        if backend != "numpy":
            DRIVERS[backend]()  # which skips if there is no driver
        return device.Device(backend, **options)

    return opened


@pytest.fixture
def new_device(open_device):
    """A device of its own, with empty caches, on a driver that a test may change first."""

    def made(backend, change=lambda driver: None):
        gpu = object.__new__(device.Device)
        vars(gpu).update(vars(open_device(backend)))
        driver = backends.candidates(backend)[0].open(False)
        change(driver)
        gpu.queue = DeviceQueue(driver)
        gpu.queue.owner = gpu
        return gpu

    return made


def settled(gpu):
    """So that no test hears of another's errors."""
    yield gpu
    gpu.synchronize()


@pytest.fixture(params=DRIVERS)
def gpu(request, open_device):
    yield from settled(open_device(request.param))


@pytest.fixture(params=["numpy", *DRIVERS])
def any_device(request, open_device):
    yield from settled(open_device(request.param))


@pytest.fixture(params=["numpy", "cuda"])
def eager_or_lazy(request, open_device):
    """For what no driver has a part in. The emulated GPU compiles soonest."""
    yield from settled(open_device(request.param))


@pytest.fixture
def lazy(open_device):
    yield from settled(open_device("cuda"))


@pytest.fixture
def host(open_device):
    return open_device("numpy")
