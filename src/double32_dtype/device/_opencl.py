"""The back end for OpenCL, through the PyOpenCL package."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from . import _dialects
from ._backend import APPROXIMATE, MOST_THREADS, Backend


class OpenCL(Backend):
    write = staticmethod(_dialects.opencl)
    driver_advice = "install your GPU's OpenCL driver, or Debian's pocl-opencl-icd"

    @staticmethod
    def found() -> list[tuple[Any, bool]]:
        devices = []
        with contextlib.suppress(cl.Error):  # which is how it says that there is no driver
            devices = [
                device for platform in cl.get_platforms() for device in platform.get_devices()
            ]
        devices.sort(
            key=lambda device: (not device.type & cl.device_type.GPU, -device.max_compute_units)
        )
        return [(device, bool(device.type & cl.device_type.GPU)) for device in devices]

    def __init__(self, device: Any) -> None:
        self.queue = cl.CommandQueue(cl.Context([device]))
        super().__init__(
            device.name.strip(), device.max_mem_alloc_size, device.max_parameter_size // 8
        )
        self.given = self.allocate(4096)
        self.doubts = self.allocate(4 + 4 * MOST_THREADS)

        rounds_well = device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
        self.options = ["-cl-fp32-correctly-rounded-divide-sqrt"] if rounds_well else []
        self.faults = self.self_check() | (0 if rounds_well else APPROXIMATE)
        self.exact = bool(self.faults & ~APPROXIMATE)
        self.options += ["-DD32_CORRECT_DIVISION"] * bool(self.faults)

    @contextlib.contextmanager
    def watching_memory(self) -> Iterator[None]:
        """A driver may allocate only when a buffer is first used."""
        try:
            yield
        except cl.MemoryError as error:
            raise MemoryError(f"{self.name} has run out of memory") from error

    def allocate(self, size: int) -> Any:
        with self.watching_memory():
            return cl.Buffer(self.queue.context, cl.mem_flags.READ_WRITE, size)

    def overwrite(self, buffer: Any, data: NDArray[Any]) -> None:
        with self.watching_memory():
            cl.enqueue_copy(self.queue, buffer, data)

    def download(self, buffer: Any, into: NDArray[np.uint8]) -> None:
        with self.watching_memory():
            cl.enqueue_copy(self.queue, into, buffer)

    def build(self, text: str, reads: int, writes: int) -> Any:
        return cl.Kernel(cl.Program(self.queue.context, text).build(["-w", *self.options]), "run")

    def dispatch(self, program: Any, buffers: list[Any], groups: int, group: int) -> None:
        with self.watching_memory():
            program(self.queue, (groups * group,), (group,), *buffers)
