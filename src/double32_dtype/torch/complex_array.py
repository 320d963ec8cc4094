"""A complex128 tensor in a region: two real arrays, so that most rows can treat each part alone."""

from dataclasses import dataclass

from ..device.array import Array
from ..device.device import current
from ..device.functions import primitives
from ..device.kernel.launch import PAIR
from ..device.lower.layout import broadcast_shape


@dataclass(frozen=True, eq=False)
class Complex:
    """Requires: the parts are pairs, and have one shape."""

    real: Array
    imag: Array

    @classmethod
    def of(cls, real: Array | float, imag: Array | float) -> "Complex":
        """Converts the parts, and broadcasts them against each other."""
        queue = current().queue
        parts = [
            primitives.as_type(primitives.as_array(queue, x, PAIR), PAIR) for x in (real, imag)
        ]
        shape = broadcast_shape([x.shape for x in parts])
        return cls(*(primitives.viewed(x, x.layout.broadcast(shape)) for x in parts))

    @classmethod
    def from_last_axis(cls, x: Array) -> "Complex":
        return cls(x[..., 0], x[..., 1])

    def along_last_axis(self) -> Array:
        """As a tensor's memory has them. It is a choice, which unlike two writes is fused."""
        is_real = primitives.count(self.real.queue, 2) == 0
        return primitives.select(is_real, self.real[..., None], self.imag[..., None])
