"""Tensors as device arrays, and back. Only their bits move; kernels convert them."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple, cast

import torch
from torch import Tensor
from torch._C import _functorch
from torch.autograd import forward_ad

from ..device import Array, Device
from ..device.device import current
from ..device.functions import primitives
from ..device.kernel.launch import BOOL, INT, LONG, PAIR, DType
from ..device.lower import elementwise
from ..device.lower.strided import COMPLEX
from ..device.ops.op import Pointwise
from ..device.ops.pointwise import Cast
from ..device.ops.view import Shape, View
from ..device.runtime.device_queue import DeviceQueue
from ..device.runtime.queue import Node
from .complex_array import Complex
from .float64 import FromFloat64, ToFloat64
from .limits import RangeError, heeds_underflow

DTYPES: dict[torch.dtype, DType] = {
    torch.float64: PAIR,
    torch.complex128: COMPLEX,
    torch.int64: LONG,
    torch.int32: INT,
    torch.bool: BOOL,
}
DOUBLES = frozenset({torch.float64, torch.complex128})


class Exchange:
    """For one run of a region. It copies tensors to a device, and the results back to `place`."""

    def __init__(self, device: Device, place: torch.device) -> None:
        self.device, self.place = device, place
        self.downloads: list[tuple[Tensor, Array]] = []

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        """A queue reports errors at its next read, whoever makes it. Ours must reach only us."""
        queue = self.device.queue
        with (
            self.device,
            queue.lock if isinstance(queue, DeviceQueue) else contextlib.nullcontext(),
        ):
            queue.synchronize()
            try:
                yield
            except BaseException:
                with contextlib.suppress(RangeError, IndexError):
                    queue.synchronize()
                raise

    def value(self, tensor: Tensor) -> Array | Complex:
        x = self.bits_of(bits_in(tensor))
        if tensor.is_floating_point() or tensor.is_complex():
            x = primitives.apply(FromFloat64(heeds_underflow.get()), PAIR, [x])
        shape = (*tensor.shape, 2) if tensor.is_complex() else tuple(tensor.shape)
        x = Array(x.cell, x.layout.broadcast(shape), x.dtype)
        return Complex.from_last_axis(x) if tensor.is_complex() else x

    def bits_of(self, tensor: Tensor) -> Array:
        if span(tensor := tensor.cpu()) > tensor.numel():
            tensor = tensor.clone()
        memory = tensor.as_strided([span(tensor)], [1]).numpy()
        return Array(self.device.queue.constant(memory), view_of(tensor), memory.dtype)

    def tensor(self, x: Array | Complex, dtype: torch.dtype, order: Shape) -> Tensor:
        """With its axes in that order, outermost first. It is filled by the end of `finish`."""
        shape = x.real.shape if isinstance(x, Complex) else x.shape
        tensor = torch.empty_permuted(shape, order, dtype=dtype, device=self.place)
        if isinstance(x, Complex):
            self.fill(torch.view_as_real(tensor), x.along_last_axis(), (*order, len(order)))
        else:
            self.fill(tensor, x, order)
        return tensor

    def fill(self, tensor: Tensor, x: Array, order: Shape) -> None:
        self.downloads.append((tensor, primitives.apply(*encoding(x), [x], order)))

    def finish(self) -> None:
        for tensor, bits in self.downloads:
            on_host = tensor if tensor.is_cpu else torch.empty_like(tensor, device="cpu")
            on_host.numpy().view(bits.dtype)[...] = elementwise.fetch(bits)
            tensor.copy_(on_host)  # which does nothing if they are one tensor
        self.device.synchronize()


class CudaExchange(Exchange):
    """Kernels read and write the tensors of that GPU where they are, on PyTorch's stream."""

    def __init__(self, place: torch.device, stream: int) -> None:
        super().__init__(Device("cuda", place.index or 0), place)
        assert isinstance(self.device.queue, DeviceQueue)
        self.queue, self.stream = self.device.queue, stream
        self.queue.driver.empty_other_cache = torch.cuda.empty_cache
        self.lent: list[tuple[Tensor, Node]] = []  # which must live until the kernels have run
        self.written: list[Array] = []  # likewise, or their kernels would be dropped
        self.masks: list[tuple[Tensor, Tensor]] = []  # each with the int32 that a kernel writes

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        with self.queue.lock:
            self.queue.driver.use_stream(self.stream)
            with super().open():
                yield

    def bits_of(self, tensor: Tensor) -> Array:
        if tensor.device != self.place or not tensor.numel():
            return super().bits_of(tensor)
        return self.lend_input(tensor)

    def lend(self, tensor: Tensor, dtype: DType) -> Array:
        view = view_of(tensor)
        cell = self.queue.external(tensor.data_ptr(), view.bounds[1], dtype)
        self.lent.append((tensor, cell.node))
        return Array(cell, view, dtype)

    def lend_input(self, bits: Tensor) -> Array:
        return self.lend(bits.int() if bits.dtype == torch.bool else bits, DTYPES[bits.dtype])

    def lend_output(self, tensor: Tensor) -> Array | None:
        """Returns where a kernel is to write its bits, unless it is empty."""
        if not tensor.numel():
            return None
        if tensor.dtype != torch.bool:
            return self.lend(tensor, LONG if tensor.is_floating_point() else DTYPES[tensor.dtype])
        self.masks.append((tensor, stored := torch.empty_like(tensor, dtype=torch.int32)))
        return self.lend(stored, BOOL)

    def fill(self, tensor: Tensor, x: Array, order: Shape) -> None:
        if (target := self.lend_output(tensor)) is not None:
            step = elementwise.write_step(
                *encoding(x), x.size, target.layout, (x.layout,), may_replace=False
            )
            self.queue.record(step, [target.cell, x.cell], into=target.cell)
            self.written.append(target)

    def finish(self) -> None:
        self.device.synchronize()
        for mask, stored in self.masks:
            mask.copy_(stored)


def exchange_for(place: torch.device, device: Device | None) -> Exchange:
    # A ROCm build also calls its tensors "cuda", but NVIDIA's driver cannot reach them.
    if place.type == "cuda" and not torch.version.hip:
        return CudaExchange(place, torch.cuda.current_stream(place).cuda_stream)
    return Exchange(device or current(), place)


def is_transformed(x: object) -> bool:
    """By forward-mode differentiation or by vmap, from outside: it has more than its values."""
    return isinstance(x, Tensor) and (
        _functorch.is_legacy_batchedtensor(x)
        or _functorch.is_functorch_wrapped_tensor(x)
        or forward_ad.unpack_dual(x).tangent is not None  # type: ignore[no-untyped-call]
    )


class TensorKind(NamedTuple):
    """All that a trace or a tape can depend on."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: torch.dtype
    device: torch.device
    requires_grad: bool
    flags: tuple[bool, ...]  # for a tensor whose memory does not hold its values as they are


class NumberKind(NamedTuple):
    value: int | float | None
    text: str  # which tells 0.0 from -0.0, and 1 from 1.0


def kind_of(x: object) -> TensorKind | NumberKind:
    if not isinstance(x, Tensor):
        return NumberKind(cast(int | float | None, x), repr(x))
    flags = x.is_conj(), x.is_neg(), x._is_zerotensor()
    return TensorKind(x.shape, x.stride(), x.dtype, x.device, x.requires_grad, flags)


def bits_in(tensor: Tensor) -> Tensor:
    """Floats are widened and seen as int64, with a last axis for the parts of complex ones."""
    tensor = tensor.clone() if tensor._is_zerotensor() else tensor  # which has no memory
    tensor = without_repeats(tensor.detach())
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor.resolve_conj())
    return tensor.resolve_neg().double().view(torch.int64) if tensor.is_floating_point() else tensor


def encoding(x: Array) -> tuple[Pointwise, DType]:
    return (ToFloat64(), LONG) if x.held == PAIR else (Cast(x.dtype, x.dtype), x.dtype)


def view_of(tensor: Tensor) -> View:
    shape = tuple(tensor.shape)
    return View(shape, tensor.stride()).broadcast(shape)


def span(tensor: Tensor) -> int:
    return view_of(tensor).bounds[1] if tensor.numel() else 0


def without_repeats(tensor: Tensor) -> Tensor:
    """Undoes `expand`."""
    if all(tensor.stride()):
        return tensor
    lengths = zip(tensor.shape, tensor.stride(), strict=True)
    return tensor.as_strided([n if stride else min(n, 1) for n, stride in lengths], tensor.stride())
