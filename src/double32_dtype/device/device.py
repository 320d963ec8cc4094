"""A device, and which one is current."""

import functools
import os
import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ._recorder import bind
from .array import Array, fetched, published
from .jit import Jitted
from .kernel.launch import DType
from .lower import elementwise, fetches
from .lower.joining import from_nested
from .lower.operands import (
    NoKernel,
    Operand,
    arrays_in,
    from_host,
    is_double,
    is_numeric,
    mapped,
    upload,
    with_scale,
)
from .lower.strided import Strided, from_parts, labelled, snapshot
from .ops import scale
from .ops.faults import warn
from .ops.view import HostArray
from .runtime import backends
from .runtime.device_queue import DeviceQueue
from .runtime.queue import Owner, Queue, entered

opening = threading.RLock()
opened: dict[tuple[str, int, bool], "Device"] = {}


class Device(Owner):
    """Where arrays lie and operations run: "cuda", "opencl", "webgpu", or "numpy", the host.

    With no name it is the best real GPU, or else the host. A named back end takes any driver.
    `index` counts that back end's devices, the best first. Equal arguments give the same device.
    """

    backend: str
    index: int
    flush_to_zero: bool

    def __new__(
        cls, backend: str | None = None, index: int = 0, *, flush_to_zero: bool = False
    ) -> "Device":
        with opening:
            if backend is None:
                return best(index, flush_to_zero)
            key = backend, index, flush_to_zero and backend != "numpy"
            if key not in opened:
                device = super().__new__(cls)
                device.backend, device.index, device.flush_to_zero = key
                device.queue = open_queue(*key)
                device.queue.owner = opened[key] = device
            elif backend != "numpy":
                backends.refuse_after_fork()
            return opened[key]

    @property
    def name(self) -> str:
        return self.queue.name

    def __repr__(self) -> str:
        return f"<Device {self.backend!r}: {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        return restore_device, (self.backend, self.index, self.flush_to_zero)

    def array(self, x: Operand, dtype: DTypeLike | None = None) -> Array:
        """Return a copy on this device."""
        needed = None if dtype is None else np.dtype(dtype)
        here = mapped(lambda y: fetches.moved(y, self.queue) if isinstance(y, Strided) else y, x)
        try:
            if isinstance(here, Strided):
                return published(elementwise.copy(here, "K", needed))
            if isinstance(here, list | tuple) and arrays_in(here):
                return published(from_nested(self.queue, here, needed))
            return published(from_host(self.queue, here, needed))
        except NoKernel:
            values = np.array(
                mapped(lambda y: fetched(y) if isinstance(y, Strided) else y, x), needed
            )
        if not is_numeric(values.dtype):
            raise TypeError(f"a device holds only numbers, not {values.dtype}")
        return published(from_host(self.queue, values))

    def jit(self, function: Callable[..., object]) -> Jitted:
        """Return a function that moves its NumPy arrays here, and calls the given one."""
        return Jitted(self, function)

    def synchronize(self) -> None:
        """Wait for all that was asked of this device, and raise or warn of its errors."""
        self.queue.synchronize()

    def pickled(self, parts: list[HostArray], dtype: DType, is_scalar: bool) -> tuple[object, ...]:
        place = self.backend, self.index, self.flush_to_zero
        return restore_parts, (parts, dtype, is_scalar, *place)


def open_queue(backend: str, index: int, flush_to_zero: bool) -> Queue:
    if backend != "numpy" and backend not in backends.PACKAGES:
        choices = ", ".join(map(repr, [*backends.PACKAGES, "numpy"]))
        raise ValueError(f"unknown back end {backend!r}: choose from {choices}")
    found = [None] if backend == "numpy" else backends.candidates(backend)
    if not found:
        advice = backends.module_of(backend).ADVICE
        raise RuntimeError(f"the {backend} back end found no device: {advice}")
    if not 0 <= index < len(found):
        raise ValueError(f"the {backend} back end has no device {index}: it found {len(found)}")
    candidate = found[index]
    return DeviceQueue(candidate.open(flush_to_zero)) if candidate else Queue()


@functools.cache
def best(index: int, flush_to_zero: bool) -> Device:
    """CUDA; then OpenCL where it is strict, since it needs no barriers; then WebGPU."""
    gpus = [found for found in backends.every_candidate() if found[2].is_gpu]
    gpus.sort(key=lambda found: found[2].is_lax)
    for backend in dict.fromkeys(backend for backend, _, _ in gpus):
        for place, candidate in [found[1:] for found in gpus if found[0] == backend][index:]:
            try:
                return Device(backend, place, flush_to_zero=flush_to_zero)
            except Exception as error:  # a driver's, of whatever class it has
                warn(
                    f"{candidate.name} is passed over, since it failed to open: {error}",
                    RuntimeWarning,
                )
    if index:
        raise ValueError(f"there is no GPU {index}")
    return Device("numpy")


def current() -> Device:
    if devices := entered.get():
        return cast(Device, devices[-1])
    return named_in(os.environ.get("DOUBLE32_DEVICE", ""))


@functools.lru_cache(16)
def named_in(setting: str) -> Device:
    backend, _, index = setting.strip().partition(":")
    if index and not index.isdecimal():
        raise ValueError(f"DOUBLE32_DEVICE is {setting!r}, but should be like opencl or opencl:1")
    return Device(backend or None, int(index or 0))


@bind
def current_queue() -> Queue:
    return current().queue


# Pickles name these, so they stay where they are.


def restore_device(backend: str, index: int, flush_to_zero: bool) -> Device:
    return Device(backend, index, flush_to_zero=flush_to_zero)


def restore_parts(
    parts: list[HostArray], dtype: DType, is_scalar: bool, backend: str, index: int, flush: bool
) -> Array:
    """On the device that it came from or, where there is no such device, on the current one."""
    try:
        device = restore_device(backend, index, flush)
    except (ImportError, RuntimeError, ValueError):
        device = current()
    held = [upload(device.queue, part, has_tails=False) for part in parts]
    x = labelled(from_parts(*held), dtype)
    if is_double(dtype) and not x.is_wide:
        with_scale(x, scale.hull([*map(scale.measured, parts)]).without_tails().unless_ordinary())
    return published(snapshot(x) if is_scalar else x)


def restore_array(values: HostArray | np.generic, backend: str, index: int, flush: bool) -> Array:
    """Reads version 1, in which every float64 array was double32."""
    is_scalar = isinstance(values, np.generic)
    return restore_parts([np.asarray(values)], values.dtype, is_scalar, backend, index, flush)


# Version 1 of a complex array names `from_parts` in this module, which is no longer a file.
version_1 = sys.modules[f"{__package__}.array.complex"] = ModuleType("complex")
vars(version_1)["from_parts"] = lambda real, imag: published(from_parts(real, imag))
