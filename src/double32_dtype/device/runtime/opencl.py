"""The driver for OpenCL, through the PyOpenCL package."""

import contextlib
import functools
import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyopencl as cl

from .. import library
from ..kernel.dialects import CAPPED_REGISTERS, GROUP, OPENCL
from ..kernel.language import Kernel
from ..kernel.launch import Target
from ..ops.faults import warn
from .driver import APPROXIMATE, FLUSHED, Candidate, Driver, KernelCall, Transfer

ADVICE = "install your GPU's OpenCL driver, or Debian's pocl-opencl-icd"
MOST_BUFFERS = 24
NO_MEMORY = cl.status_code.OUT_OF_HOST_MEMORY, cl.status_code.INVALID_BUFFER_SIZE


def has_own_memory(device: cl.Device) -> bool:
    """Whether the GPU is discrete.

    We rank devices by this, since the compute units of different vendors cannot be compared.
    """
    return not device.host_unified_memory


def flushes(device: cl.Device) -> bool:
    return not device.single_fp_config & cl.device_fp_config.DENORM


def candidates() -> list[Candidate]:
    devices: list[cl.Device] = []
    with contextlib.suppress(cl.Error):  # which is how it says that there is no driver
        for platform in cl.get_platforms():
            with contextlib.suppress(cl.Error):
                devices += platform.get_devices()

    def is_gpu(device: cl.Device) -> bool:
        return bool(device.type & cl.device_type.GPU)

    devices.sort(key=lambda x: (not is_gpu(x), not has_own_memory(x), -x.max_compute_units))
    return [
        Candidate(x.name.strip(), is_gpu(x), functools.partial(OpenCL, x), flushes(x))
        for x in devices
    ]


class OpenCL(Driver):
    def __init__(self, device: cl.Device, flush_to_zero: bool, options: Sequence[str] = ()) -> None:
        super().__init__()
        self.name = device.name.strip()
        self.queue = cl.CommandQueue(cl.Context([device]))
        self.uploads: list[cl.Event] = []  # kept, since PyOpenCL waits for an event that is dropped
        words = min(512, (device.max_parameter_size - 8 * (MOST_BUFFERS + 1)) // 4 - 6)
        piece = min(2**30, device.max_mem_alloc_size // 8)
        is_cpu = bool(device.type & cl.device_type.CPU)
        self.target = Target(OPENCL, MOST_BUFFERS, words, piece, interleaves=is_cpu)

        rounds_well = device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
        self.options = ["-w", *options]
        self.options += ["-cl-fp32-correctly-rounded-divide-sqrt"] if rounds_well else []
        self.options += ["-DD32_OPENCL_ON_A_CPU"] if is_cpu else []
        self.faults = self.self_check() | (0 if rounds_well else APPROXIMATE)
        self.options += ["-DD32_CORRECT_DIVISION"] if self.faults else []
        if self.faults & ~APPROXIMATE == FLUSHED and flush_to_zero:
            self.mode = "flushing"
        elif self.faults & ~APPROXIMATE:
            self.mode = "exact"
            warn(
                f"the float32 arithmetic of {self.name} is not strict, so under OpenCL it must use "
                'integers, which is some 40 times the work: use Device("webgpu"), or if it only '
                "flushes subnormals, flush_to_zero=True",
                RuntimeWarning,
            )
        self.target = replace(self.target, merges_guards=self.mode == "strict")

    def named(self, error: cl.Error) -> Exception:
        """Any call may run out of memory, since a driver may allocate a buffer at its first use."""
        if isinstance(error, cl.MemoryError) or error.code in NO_MEMORY:
            return MemoryError(f"{self.name} has run out of memory")
        return RuntimeError(f"{self.name} has failed: {error}")

    def allocate(self, size: int) -> object:
        try:
            return cl.Buffer(self.queue.context, cl.mem_flags.READ_WRITE, size)
        except cl.Error as error:
            raise self.named(error) from error

    def free(self, buffer: object) -> None:
        assert isinstance(buffer, cl.Buffer)
        buffer.release()

    def write(self, transfer: Transfer) -> None:
        buffer, offset, data = transfer
        assert isinstance(buffer, cl.Buffer)
        try:
            event = cl.enqueue_copy(self.queue, buffer, data, dst_offset=offset, is_blocking=False)
        except cl.Error as error:
            raise self.named(error) from error
        done = cl.command_execution_status.COMPLETE
        while self.uploads and self.uploads[0].command_execution_status == done:
            del self.uploads[0]
        self.uploads.append(event)

    def read(self, transfers: Sequence[Transfer]) -> None:
        events = []
        try:
            for buffer, offset, data in transfers:
                assert isinstance(buffer, cl.Buffer)
                events.append(
                    cl.enqueue_copy(self.queue, data, buffer, src_offset=offset, is_blocking=False)
                )
            cl.wait_for_events(events)
        except cl.Error as error:
            raise self.named(error) from error
        self.uploads.clear()

    def build(self, text: str, needs: set[str], kernel: Kernel) -> object:
        source = library.source("opencl", needs, self.mode == "exact", text)
        options = self.options
        if kernel.caps_registers and "cl_nv_compiler_options" in self.queue.device.extensions:
            options = [*options, f"-cl-nv-maxrregcount={CAPPED_REGISTERS}"]
        # NVIDIA's compiler logs a remark on every kernel, even under -w.
        quietly = warnings.catch_warnings(action="ignore", category=cl.CompilerWarning)
        try:
            with quietly:
                program = cl.Kernel(cl.Program(self.queue.context, source).build(options), "run")
        except cl.Error as error:
            raise self.named(error) from error
        # Unless it is told that the parameters are raw bytes, PyOpenCL tries other types first.
        program.set_scalar_arg_dtypes([np.dtype("V4"), *[None] * (1 + len(kernel.bindings))])
        return program

    def submit(self, calls: Sequence[KernelCall]) -> None:
        enqueue, queue = cl.enqueue_nd_range_kernel, self.queue
        try:
            for program, buffers, parameters, threads, _ in calls:
                assert isinstance(program, cl.Kernel)
                program.set_args(parameters, *buffers)  # type: ignore[arg-type]
                enqueue(queue, program, (-(-threads // GROUP) * GROUP,), (GROUP,))
            queue.flush()
        except cl.Error as error:
            raise self.named(error) from error
