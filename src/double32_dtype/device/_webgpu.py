"""The back end for Metal, Direct3D and Vulkan, through the wgpu package."""

import itertools
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from . import _dialects
from ._backend import FLUSHED, MOST_THREADS, REASSOCIATED, SMALL_ELEMENTS, UNFUSED, Backend

USAGE = "STORAGE|COPY_SRC|COPY_DST"
KINDS = ["DiscreteGPU", "IntegratedGPU", "VirtualGPU", "Unknown", "CPU"]


class WebGPU(Backend):
    write = staticmethod(_dialects.wgsl)
    driver_advice = "install a Vulkan driver, such as Debian's mesa-vulkan-drivers"

    @staticmethod
    def found() -> list[tuple[Any, bool]]:
        adapters = [
            x for x in wgpu.gpu.enumerate_adapters_sync() if x.info["backend_type"] != "OpenGL"
        ]
        adapters.sort(key=lambda adapter: KINDS.index(adapter.info["adapter_type"]))
        return [(x, x.info["adapter_type"].endswith("GPU")) for x in adapters]

    def __init__(self, adapter: Any) -> None:
        limits = {
            key: adapter.limits[key]
            for key in (
                "max-buffer-size",
                "max-storage-buffer-binding-size",
                "max-storage-buffers-per-shader-stage",
            )
        }
        self.device = adapter.request_device_sync(required_limits=limits)
        *sizes, bindings = limits.values()
        super().__init__(
            f"{adapter.info['device']}, {adapter.info['backend_type']}", min(sizes), bindings
        )
        self.given = self.allocate(4096)
        self.doubts = self.allocate(4 + 4 * MOST_THREADS)
        self.staging = self.device.create_buffer(
            size=8 + 8 * SMALL_ELEMENTS, usage="MAP_READ|COPY_DST"
        )

        self.options = {"D32_FMA_IS_FUSED": True, "D32_DIVISION_IS_EXACT": True}
        self.faults = self.self_check() | self.self_check(zero="0") & REASSOCIATED
        self.options = {"D32_FMA_IS_FUSED": not self.faults & UNFUSED}
        self.exact = bool(self.self_check() & ~FLUSHED)  # the doubt copes with flushing
        self.has_doubt = not self.exact
        self.fused = not self.faults & UNFUSED

    def allocate(self, size: int) -> Any:
        try:
            return self.device.create_buffer(size=size, usage=USAGE)
        except wgpu.GPUError as error:
            raise MemoryError(f"{self.name} has no room for {size:,} bytes") from error

    def overwrite(self, buffer: Any, data: NDArray[Any]) -> None:
        self.device.queue.write_buffer(buffer, 0, data)

    def download(self, buffer: Any, into: NDArray[np.uint8]) -> None:
        into[:] = np.frombuffer(self.device.queue.read_buffer(buffer, 0, into.size), np.uint8)

    def build(self, text: str, reads: int, writes: int) -> Any:
        kinds = [
            "read-only-storage",
            "storage",
            *["read-only-storage"] * reads,
            *["storage"] * writes,
        ]
        entries = [
            {"binding": i, "visibility": "COMPUTE", "buffer": {"type": kind}}
            for i, kind in enumerate(kinds)
        ]
        layout = self.device.create_bind_group_layout(entries=entries)
        stage = {"module": self.device.create_shader_module(code=text), "constants": self.options}
        whole_layout = self.device.create_pipeline_layout(bind_group_layouts=[layout])
        return self.device.create_compute_pipeline(layout=whole_layout, compute=stage), layout

    def dispatch(self, program: Any, buffers: list[Any], groups: int, group: int) -> None:
        self.dispatch_and_read(program, buffers, groups, group, [])

    def dispatch_and_read(
        self,
        program: Any,
        buffers: list[Any],
        groups: int,
        group: int,
        reads: list[tuple[Any, NDArray[Any]]],
    ) -> None:
        """In one submission, and one wait."""
        pipeline, layout = program
        entries = [{"binding": i, "resource": {"buffer": x}} for i, x in enumerate(buffers)]
        encoder = self.device.create_command_encoder()
        step = encoder.begin_compute_pass()
        step.set_pipeline(pipeline)
        step.set_bind_group(0, self.device.create_bind_group(layout=layout, entries=entries))
        step.dispatch_workgroups(groups)
        step.end()
        starts = [0, *itertools.accumulate(into.nbytes for _, into in reads)]
        for (buffer, into), start in zip(reads, starts, strict=False):
            encoder.copy_buffer_to_buffer(buffer, 0, self.staging, start, into.nbytes)
        self.device.queue.submit([encoder.finish()])
        if reads:
            self.staging.map_sync("READ")
            data = np.frombuffer(self.staging.read_mapped(0, starts[-1]), np.uint8)
            self.staging.unmap()
            for (_, into), start in zip(reads, starts, strict=False):
                into.view(np.uint8)[:] = data[start : start + into.nbytes]
