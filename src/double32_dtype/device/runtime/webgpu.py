"""The driver for Metal, Vulkan and Direct3D, through the wgpu package."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import wgpu

from ..._operations import OPERATIONS
from .. import library
from ..kernel.dialects import GROUP, GROUPS_IN_A_ROW, WGSL
from ..kernel.guards import GUARDED
from ..kernel.language import Kernel
from ..kernel.launch import Target
from ..kernel.printer import Printer
from ..kernel.retry import for_marked_threads
from .driver import (
    FLUSHED,
    REASSOCIATED,
    SUBMISSION_SECONDS,
    UNFUSED,
    Candidate,
    Driver,
    KernelCall,
    Transfer,
)

ADVICE = "install a Vulkan driver, such as Debian's mesa-vulkan-drivers"
KINDS = ["DiscreteGPU", "IntegratedGPU", "VirtualGPU", "Unknown", "CPU"]
LIMITS = (
    "max-buffer-size",
    "max-storage-buffer-binding-size",
    "max-storage-buffers-per-shader-stage",
)

# The most bytes in one transfer. wgpu loses the device if it has no room to stage one.
CHUNK = 2**22
PARAMETER_BYTES = 2048  # for each call
CALLS_PER_SUBMISSION = 64
MOST_UNPROVEN = 1024  # the most submissions that are not yet known to have run
MOST_BIND_GROUPS = 1024
# How much a call of each function adds to the time to compile a retry, relative to a product.
COMPILE_TIMES = dict.fromkeys(GUARDED, 1) | {
    row.function: 4 for row in OPERATIONS.values() if "ELEMENTARY" in row.properties
}


@dataclass(eq=False)
class Shader:
    pipeline: wgpu.GPUComputePipeline
    layout: wgpu.GPUBindGroupLayout
    kernel: Kernel | None = None  # if it could have a retry
    better_source: str = ""
    # How many more doubts about tiny values the host must settle first.
    doubts_before_retry: int = 0
    retry: "Shader | None" = None


def candidates() -> list[Candidate]:
    """Returns the adapters, the best first. Direct3D comes last, since it compiles far slower."""
    adapters = [x for x in wgpu.gpu.enumerate_adapters_sync() if x.info["backend_type"] != "OpenGL"]
    adapters.sort(
        key=lambda x: (KINDS.index(x.info["adapter_type"]), x.info["backend_type"] == "D3D12")
    )
    found = [
        Candidate(name_of(x), x.info["adapter_type"].endswith("GPU"), functools.partial(WebGPU, x))
        for x in adapters
    ]
    on_vulkan = {x.info["device"] for x in adapters if x.info["backend_type"] == "Vulkan"}
    return [
        candidate
        for candidate, x in zip(found, adapters, strict=True)
        if x.info["backend_type"] != "D3D12" or x.info["device"] not in on_vulkan
    ]


def name_of(adapter: wgpu.GPUAdapter) -> str:
    return f"{adapter.info['device']}, {adapter.info['backend_type']}"


def doubts_that_earn_a_retry(text: str, needs: set[str]) -> int:
    """Returns how many doubts a kernel must meet before it gets a retry.

    A long kernel needs more, so that a few stray values do not cost seconds of compiling.
    """
    return 1 + sum(text.count(f"{name}(") * COMPILE_TIMES.get(name, 0) for name in needs) // 8


class WebGPU(Driver):
    def __init__(self, adapter: wgpu.GPUAdapter, flush_to_zero: bool) -> None:
        super().__init__()
        self.name = name_of(adapter)
        limits = {key: adapter.limits[key] for key in LIMITS}
        self.device = adapter.request_device_sync(required_limits=limits)
        *sizes, bindings = limits.values()
        piece = min(2**31, *sizes) // 8 // 256 * 256
        self.target = Target(WGSL, bindings - 1, PARAMETER_BYTES // 4 - 5, piece)

        create = self.device.create_buffer
        size = CALLS_PER_SUBMISSION * PARAMETER_BYTES
        self.parameters = create(size=size + 4, usage="UNIFORM|COPY_SRC|COPY_DST")
        self.proofs = create(size=4 * MOST_UNPROVEN, usage="COPY_SRC|COPY_DST")
        self.staging = self.new_staging()
        self.bind_groups: dict[tuple[object, ...], wgpu.GPUBindGroup] = {}
        self.has_dropped_work = False
        self.serial, self.unproven, self.unsubmitted_bytes = 0, 0, 0

        self.fused: bool | None = None  # whether fma is fused, once the self-check has found out
        self.options = {"D32_FMA_IS_FUSED": True, "D32_DIVISION_IS_EXACT": True}
        self.faults = self.self_check() | self.self_check(with_barriers=False) & REASSOCIATED
        self.options = {"D32_FMA_IS_FUSED": not self.faults & UNFUSED}
        if self.self_check() & ~FLUSHED:  # the doubt copes with flushing
            self.mode = "exact"
        elif flush_to_zero:
            self.mode, self.target = "flushing", replace(self.target, doubts_nonfinite=True)
        else:
            self.mode, self.target = "with doubt", replace(self.target, has_doubt=True)
            self.fused = not self.faults & UNFUSED
        if self.mode == "exact" or self.faults & UNFUSED:  # each fma is then a long function
            self.target = replace(self.target, most_fft_points=4)

    def new_staging(self) -> wgpu.GPUBuffer:
        return self.device.create_buffer(size=CHUNK + 4 * MOST_UNPROVEN, usage="MAP_READ|COPY_DST")

    @contextlib.contextmanager
    def naming_errors(self) -> Iterator[None]:
        """Turns wgpu's errors into MemoryError or RuntimeError.

        wgpu reports both as validation errors.
        """
        try:
            yield
        except wgpu.GPUError as error:
            if "memory" in str(error).lower() or "maximum buffer size" in str(error):
                raise MemoryError(f"{self.name} has run out of memory") from error
            raise RuntimeError(f"{self.name} has failed, or been lost: {error}") from error

    def allocate(self, size: int) -> object:
        with self.naming_errors():
            return self.device.create_buffer(size=size, usage="STORAGE|COPY_SRC|COPY_DST")

    def free(self, buffer: object) -> None:
        assert isinstance(buffer, wgpu.GPUBuffer)
        self.bind_groups.clear()
        buffer.destroy()

    def write(self, transfer: Transfer) -> None:
        buffer, offset, data = transfer
        assert isinstance(buffer, wgpu.GPUBuffer)
        for start in range(0, data.size, CHUNK):
            if self.unsubmitted_bytes >= 8 * CHUNK:
                self.read_chunk([])  # which gives the staging memory back
            with self.naming_errors():
                self.device.queue.write_buffer(buffer, offset + start, data[start : start + CHUNK])
            self.unsubmitted_bytes += min(CHUNK, data.size - start)

    def read(self, transfers: Sequence[Transfer]) -> None:
        batches: list[list[Transfer]] = [[]]
        for buffer, offset, data in transfers:
            for start in range(0, data.size, CHUNK):
                part = data[start : start + CHUNK]
                if part.size + sum(x.data.size for x in batches[-1]) > CHUNK:
                    batches.append([])
                batches[-1].append(Transfer(buffer, offset + start, part))
        for batch in batches:
            self.read_chunk(batch)
        if self.has_dropped_work:
            self.has_dropped_work = False
            raise RuntimeError(f"{self.name} dropped work that it was given, as a watchdog does")

    def read_chunk(self, transfers: list[Transfer]) -> None:
        """Downloads one chunk, and checks that every submission ran.

        Each submission ends by storing its serial number, which is the proof.
        """
        serials = np.empty(self.unproven + 1, np.uint32)
        transfers = [*transfers, Transfer(self.proofs, 0, serials.view(np.uint8))]
        try:
            with self.naming_errors():
                encoder, end = self.device.create_command_encoder(), 0
                self.prove(encoder, b"")
                for buffer, offset, data in transfers:
                    assert isinstance(buffer, wgpu.GPUBuffer)
                    encoder.copy_buffer_to_buffer(buffer, offset, self.staging, end, data.size)
                    end += data.size
                self.device.queue.submit([encoder.finish()])
                self.staging.map_sync("READ")
                staged = np.frombuffer(self.staging.read_mapped(0, end, copy=False), np.uint8)
                for _, _, data in transfers:
                    data[:], staged = staged[: data.size], staged[data.size :]
                del staged
                self.staging.unmap()
        except BaseException:
            # Submitting with a buffer that is still mapped would abort the process.
            self.staging = self.new_staging()
            raise
        self.unproven = self.unsubmitted_bytes = 0
        if serials.tolist() != list(range(self.serial - len(serials) + 1, self.serial + 1)):
            self.has_dropped_work = True

    def prove(self, encoder: wgpu.GPUCommandEncoder, parameters: bytes) -> None:
        self.serial += 1
        self.device.queue.write_buffer(
            self.parameters, 0, parameters + self.serial.to_bytes(4, "little")
        )
        encoder.copy_buffer_to_buffer(
            self.parameters, len(parameters), self.proofs, 4 * self.unproven, 4
        )
        self.unproven += 1

    def build(self, text: str, needs: set[str], kernel: Kernel) -> object:
        """Compiles a kernel without the code for large angles.

        That code doubles the time to compile, so it is added only once a large angle is met.
        """
        kinds: list[dict[str, object]] = [{"type": "uniform", "has_dynamic_offset": True}]
        for is_written in [True, *(binding.is_written for binding in kernel.bindings)]:
            kinds.append({"type": "storage" if is_written else "read-only-storage"})
        entries = [
            {"binding": i, "visibility": "COMPUTE", "buffer": x} for i, x in enumerate(kinds)
        ]
        layout = self.device.create_bind_group_layout(entries=entries)
        first, complete = (
            library.source("wgsl", needs, self.mode == "exact", text, self.fused, large_angles)
            for large_angles in (not kernel.can_run_twice, True)
        )
        return Shader(
            self.pipeline(first, layout),
            layout,
            kernel if self.target.has_doubt else None,
            "" if first == complete else complete,
            doubts_that_earn_a_retry(text, needs),
        )

    def pipeline(self, source: str, layout: wgpu.GPUBindGroupLayout) -> wgpu.GPUComputePipeline:
        with self.naming_errors():
            stage = {
                "module": self.device.create_shader_module(code=source),
                "constants": self.options,
            }
            whole_layout = self.device.create_pipeline_layout(bind_group_layouts=[layout])
            return self.device.create_compute_pipeline(layout=whole_layout, compute=stage)

    def improve(self, program: object) -> bool:
        assert isinstance(program, Shader)
        if not program.better_source:
            return False
        program.pipeline = self.pipeline(program.better_source, program.layout)
        program.better_source = ""
        self.counts.compiles += 1
        return True

    def retry_for(self, program: object) -> object | None:
        assert isinstance(program, Shader)
        return program.retry

    def note_tiny_values(self, program: object) -> None:
        assert isinstance(program, Shader)
        program.doubts_before_retry -= 1

    def build_retry(self, program: object) -> bool:
        assert isinstance(program, Shader)
        if program.retry or not program.kernel or program.doubts_before_retry > 0:
            return False
        printer = Printer(WGSL)
        text = printer.kernel(for_marked_threads(program.kernel))
        source = library.source("wgsl", printer.needs, False, text, gradual=True)
        program.retry = Shader(self.pipeline(source, program.layout), program.layout)
        self.counts.compiles += 1
        return True

    def bind_group(
        self, layout: wgpu.GPUBindGroupLayout, buffers: Sequence[object]
    ) -> wgpu.GPUBindGroup:
        key = layout, *buffers
        if key not in self.bind_groups:
            if len(self.bind_groups) >= MOST_BIND_GROUPS:
                self.bind_groups.clear()
            resources = [
                {"buffer": self.parameters, "size": PARAMETER_BYTES},
                *({"buffer": x} for x in buffers),
            ]
            entries = [{"binding": i, "resource": x} for i, x in enumerate(resources)]
            self.bind_groups[key] = self.device.create_bind_group(layout=layout, entries=entries)
        return self.bind_groups[key]

    def submit(self, calls: Sequence[KernelCall]) -> None:
        start, seconds = 0, 0.0
        for end, call in enumerate(calls):
            if end > start and (
                seconds + call.seconds > SUBMISSION_SECONDS or end - start == CALLS_PER_SUBMISSION
            ):
                self.submit_together(calls[start:end])
                start, seconds = end, 0.0
            seconds += call.seconds
        self.submit_together(calls[start:])

    def submit_together(self, calls: Sequence[KernelCall]) -> None:
        if self.unproven == MOST_UNPROVEN - 1:
            self.read_chunk([])
        with self.naming_errors():
            encoder = self.device.create_command_encoder()
            commands = encoder.begin_compute_pass()
            for place, (program, buffers, _, threads, _) in enumerate(calls):
                assert isinstance(program, Shader)
                commands.set_pipeline(program.pipeline)
                commands.set_bind_group(
                    0, self.bind_group(program.layout, buffers), [place * PARAMETER_BYTES]
                )
                groups = -(-threads // GROUP)
                commands.dispatch_workgroups(
                    min(groups, GROUPS_IN_A_ROW), -(-groups // GROUPS_IN_A_ROW)
                )
            commands.end()
            self.prove(encoder, b"".join(x.parameters.ljust(PARAMETER_BYTES, b"\0") for x in calls))
            self.device.queue.submit([encoder.finish()])
