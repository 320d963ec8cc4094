"""The driver for NVIDIA's GPUs, through the cuda-bindings package."""

import contextlib
import ctypes
import functools
import weakref
from collections.abc import Iterator, Sequence
from typing import TypeVar, cast

from cuda.bindings import driver as cu

from .. import library
from ..kernel.dialects import CUDA, GROUP
from ..kernel.language import Kernel
from ..kernel.launch import Target
from . import nvrtc
from .driver import Call, Candidate, Driver, Transfer

ADVICE = "it takes an NVIDIA GPU, with NVIDIA's driver installed"
TARGET = Target(
    CUDA,
    buffers=64,
    parameters=768,
    piece=2**31,
    most_cost=4096,
    most_depth=2048,
    shares_long_calls=False,
)

Result = TypeVar("Result")


def check(returned: tuple[cu.CUresult, *tuple[object, ...]]) -> None:
    """Every call returns its status first."""
    if returned[0] == cu.CUresult.CUDA_ERROR_OUT_OF_MEMORY:
        raise MemoryError("the GPU has run out of memory")
    if returned[0]:
        raise RuntimeError(f"the GPU has failed, or been lost: {returned[0].name}")


def result(returned: tuple[cu.CUresult, Result]) -> Result:
    check(returned)
    return returned[1]


def attribute(device: cu.CUdevice, name: str) -> int:
    key = getattr(cu.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
    return int(result(cu.cuDeviceGetAttribute(key, device)))


def name_of(device: cu.CUdevice) -> str:
    return bytes(result(cu.cuDeviceGetName(256, device))).partition(b"\0")[0].decode()


def candidates() -> list[Candidate]:
    """In CUDA's order, which by default has the fastest first, and is PyTorch's and CuPy's."""
    try:
        check(cu.cuInit(0))
    except RuntimeError:  # which is also how the package says that there is no driver
        return []
    devices = [result(cu.cuDeviceGet(i)) for i in range(result(cu.cuDeviceGetCount()))]
    return [Candidate(name_of(x), True, functools.partial(Cuda, x)) for x in devices]


class Function:
    """Unloads its module when nothing has it any more: neither the cache, nor work in flight."""

    def __init__(self, image: bytes) -> None:
        module = result(cu.cuModuleLoadData(image))
        self.handle = result(cu.cuModuleGetFunction(module, b"run"))
        weakref.finalize(self, cu.cuModuleUnload, module).atexit = False


class Cuda(Driver):
    """It shares the GPU's primary context with PyTorch and CuPy. A buffer is its address."""

    def __init__(self, device: cu.CUdevice, flush_to_zero: bool) -> None:
        super().__init__()
        self.name, self.target = name_of(device), TARGET
        if (newest := result(cu.cuDriverGetVersion()) // 1000) < nvrtc.version()[0]:
            raise RuntimeError(
                f"NVIDIA's driver here runs CUDA {newest}, but NVRTC is {nvrtc.version()[0]}: "
                'update the driver, or pip install "cuda-bindings<13" nvidia-cuda-nvrtc-cu12'
            )
        major, minor = (attribute(device, f"COMPUTE_CAPABILITY_{x}") for x in ("MAJOR", "MINOR"))
        self.architecture = nvrtc.architecture(10 * major + minor)
        self.context = result(cu.cuDevicePrimaryCtxRetain(device))
        self.stream = 0
        self.faults = self.self_check()
        if self.faults:
            raise RuntimeError(f"{self.name} fails the self-check, with faults {self.faults}")

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        """The context belongs to each thread, and other libraries may have set their own."""
        check(cu.cuCtxPushCurrent(self.context))
        try:
            yield
        finally:
            cu.cuCtxPopCurrent()

    def use_stream(self, stream: int) -> None:
        """Later work goes there, but after all earlier work, whose buffers it may reuse."""
        if stream == self.stream:
            return
        with self.current():
            event = result(cu.cuEventCreate(cu.CUevent_flags.CU_EVENT_DISABLE_TIMING))
            check(cu.cuEventRecord(event, self.stream))
            check(cu.cuStreamWaitEvent(stream, event, 0))
            check(cu.cuEventDestroy(event))
        self.stream = stream

    def allocate(self, size: int) -> object:
        with self.current():
            return int(result(cu.cuMemAlloc(size)))

    def free(self, buffer: object) -> None:
        with self.current():
            check(cu.cuMemFree(buffer))

    def write(self, transfer: Transfer) -> None:
        address, offset, data = transfer
        assert isinstance(address, int)
        with self.current():
            check(cu.cuMemcpyHtoDAsync(address + offset, data.ctypes.data, data.size, self.stream))

    def read(self, transfers: Sequence[Transfer]) -> None:
        with self.current():
            for address, offset, data in transfers:
                assert isinstance(address, int)
                check(
                    cu.cuMemcpyDtoHAsync(data.ctypes.data, address + offset, data.size, self.stream)
                )
            check(cu.cuStreamSynchronize(self.stream))

    def build(self, text: str, needs: set[str], kernel: Kernel) -> object:
        image = nvrtc.cached(library.source("cuda", needs, False, text), self.architecture)
        with self.current():
            return Function(image)

    def submit(self, calls: Sequence[Call]) -> None:
        with self.current():
            for function, buffers, parameters, threads, _ in calls:
                assert isinstance(function, Function)
                words = ctypes.create_string_buffer(parameters)
                addresses = (ctypes.c_uint64 * len(buffers))(*cast(Sequence[int], buffers))
                first = ctypes.addressof(addresses)
                arguments = (ctypes.c_void_p * (1 + len(buffers)))(
                    ctypes.addressof(words), *range(first, first + 8 * len(buffers), 8)
                )
                grid, block = (-(-threads // GROUP), 1, 1), (GROUP, 1, 1)
                check(
                    cu.cuLaunchKernel(
                        function.handle,
                        *grid,
                        *block,
                        0,
                        self.stream,
                        ctypes.addressof(arguments),
                        0,
                    )
                )
