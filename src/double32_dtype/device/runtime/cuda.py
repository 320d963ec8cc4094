"""The driver for NVIDIA's GPUs, through the cuda-bindings package."""

import ctypes
import functools
import struct
import weakref
from collections.abc import Sequence
from typing import TypeVar

from cuda.bindings import driver as cu

from .. import library
from ..kernel.dialects import CUDA, GROUP
from ..kernel.language import Kernel
from ..kernel.launch import Target
from . import nvrtc
from .driver import Bytes, Candidate, Driver, KernelCall, Transfer

ADVICE = "it takes an NVIDIA GPU, with NVIDIA's driver installed"
TARGET = Target(
    CUDA,
    buffers=64,
    parameters=768,
    piece=2**31,
    merges_guards=True,
    most_cost=4096,
    most_depth=2048,
    most_fft_points=32,
    shares_long_calls=False,
)
# The statuses of cuInit on a machine that has no GPU. The second is the toolkit's dummy driver.
NO_GPU = cu.CUresult.CUDA_ERROR_NO_DEVICE, cu.CUresult.CUDA_ERROR_STUB_LIBRARY

Result = TypeVar("Result")


def check(returned: tuple[cu.CUresult, *tuple[object, ...]]) -> None:
    """Raises if a CUDA call failed. Every call returns a tuple that starts with its status."""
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
    """Returns the GPUs in CUDA's order, as PyTorch and CuPy do. By default the fastest is first."""
    try:
        (status,) = cu.cuInit(0)
    except RuntimeError:  # which is how the package says that there is no driver
        return []
    if status in NO_GPU:
        return []
    if status:
        raise RuntimeError(
            f"NVIDIA's driver failed to start, with {status.name}: "
            "if it has just been updated, restart the machine"
        )
    devices = [result(cu.cuDeviceGet(i)) for i in range(result(cu.cuDeviceGetCount()))]
    return [Candidate(name_of(x), True, functools.partial(Cuda, x)) for x in devices]


class Context:
    """A GPU's primary context, which is current inside `with`.

    Each thread has its own current context, and other libraries may have set it.
    """

    def __init__(self, device: cu.CUdevice) -> None:
        self.handle = result(cu.cuDevicePrimaryCtxRetain(device))

    def __enter__(self) -> None:
        check(cu.cuCtxPushCurrent(self.handle))

    def __exit__(self, *_: object) -> None:
        cu.cuCtxPopCurrent()

    def unload(self, module: cu.CUmodule) -> None:
        """Unloads a module, and ignores failure, since the finalizer that calls this cannot
        raise."""
        if not cu.cuCtxPushCurrent(self.handle)[0]:
            cu.cuModuleUnload(module)
            cu.cuCtxPopCurrent()


class Function:
    """A loaded kernel. It is unloaded once neither the cache nor any work in flight has it.

    cuLaunchKernel takes a table with the address of each argument, and copies the arguments before
    it returns. So one block of arguments and one table serve every launch.
    """

    def __init__(self, context: Context, image: bytes, kernel: Kernel) -> None:
        with context:
            module = result(cu.cuModuleLoadData(image))
            weakref.finalize(self, context.unload, module).atexit = False
            self.handle = result(cu.cuModuleGetFunction(module, b"run"))
        buffers = 1 + len(kernel.bindings)  # with the status
        layout = struct.Struct(f"{4 * kernel.parameters}s{buffers}Q")
        self.block = (ctypes.c_uint64 * (layout.size // 8))()
        start = ctypes.addressof(self.block)
        end = start + layout.size
        self.table = (ctypes.c_void_p * (1 + buffers))(start, *range(end - 8 * buffers, end, 8))
        self.table_address = ctypes.addressof(self.table)
        self.set_arguments = functools.partial(layout.pack_into, self.block, 0)


class Cuda(Driver):
    """The driver for one GPU.

    It shares the GPU's primary context with PyTorch and CuPy. A buffer's handle is its address.
    """

    def __init__(self, device: cu.CUdevice, flush_to_zero: bool) -> None:
        super().__init__()
        self.name, self.target = name_of(device), TARGET
        if (newest := result(cu.cuDriverGetVersion()) // 1000) < nvrtc.version()[0]:
            raise RuntimeError(
                f"NVIDIA's driver here runs CUDA {newest}, but NVRTC is {nvrtc.version()[0]}: "
                f"update the driver, or {nvrtc.USE_CUDA_12}"
            )
        major, minor = (attribute(device, f"COMPUTE_CAPABILITY_{x}") for x in ("MAJOR", "MINOR"))
        self.architecture = nvrtc.architecture(10 * major + minor)
        self.context = Context(device)
        self.stream = cu.CUstream(0)  # an int would be converted at each call
        self.uploads: list[Bytes] = []  # which the driver may go on reading until the next wait
        self.faults = self.self_check()
        if self.faults:
            raise RuntimeError(f"{self.name} fails the self-check, with faults {self.faults}")

    def use_stream(self, stream: int) -> None:
        """Sends later work to that stream.

        The stream first waits for all earlier work, since later work may reuse its buffers.
        """
        if stream == int(self.stream):
            return
        with self.context:
            event = result(cu.cuEventCreate(cu.CUevent_flags.CU_EVENT_DISABLE_TIMING))
            check(cu.cuEventRecord(event, self.stream))
            check(cu.cuStreamWaitEvent(stream, event, 0))
            check(cu.cuEventDestroy(event))
        self.stream = cu.CUstream(stream)

    def allocate(self, size: int) -> object:
        with self.context:
            returned = cu.cuMemAlloc(size)
            if returned[0] == cu.CUresult.CUDA_ERROR_OUT_OF_MEMORY and self.empty_other_cache:
                self.empty_other_cache()
                returned = cu.cuMemAlloc(size)
        return int(result(returned))

    def free(self, buffer: object) -> None:
        with self.context:
            check(cu.cuMemFree(buffer))

    def write(self, transfer: Transfer) -> None:
        address, offset, data = transfer
        assert isinstance(address, int)
        with self.context:
            check(cu.cuMemcpyHtoDAsync(address + offset, data.ctypes.data, data.size, self.stream))
        self.uploads.append(data)

    def read(self, transfers: Sequence[Transfer]) -> None:
        with self.context:
            for address, offset, data in transfers:
                assert isinstance(address, int)
                check(
                    cu.cuMemcpyDtoHAsync(data.ctypes.data, address + offset, data.size, self.stream)
                )
            check(cu.cuStreamSynchronize(self.stream))
        self.uploads.clear()

    def build(self, text: str, needs: set[str], kernel: Kernel) -> object:
        image = nvrtc.cached(library.source("cuda", needs, False, text), self.architecture)
        return Function(self.context, image, kernel)

    def submit(self, calls: Sequence[KernelCall]) -> None:
        launch, stream = cu.cuLaunchKernel, self.stream
        with self.context:
            for function, buffers, parameters, threads, _ in calls:
                assert isinstance(function, Function)
                function.set_arguments(parameters, *buffers)
                groups, arguments = -(-threads // GROUP), function.table_address
                check(launch(function.handle, groups, 1, 1, GROUP, 1, 1, 0, stream, arguments, 0))
