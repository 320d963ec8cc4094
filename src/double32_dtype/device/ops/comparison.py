"""Comparisons of float64 arrays, which are held as pairs."""

from dataclasses import dataclass

import numpy as np

from ..kernel.language import Type, Value
from ..kernel.launch import PAIR, KernelBuilder
from .faults import ErrorState
from .pointwise import cast
from .ufuncs import Ufunc
from .view import HostArray


@dataclass(frozen=True)
class Float64Comparison(Ufunc):
    """Rounds each pair to 53 bits before comparing, so that an element equals its fetched value."""

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        pairs = (x.astype(PAIR, copy=False) for x in operands)
        result: HostArray = self.ufunc(*pairs, out=out, signature=(np.float64, np.float64, None))
        return result

    def values(self, k: KernelBuilder, errors: ErrorState, *inputs: Value) -> list[Value]:
        rounded = (k.call("d32_round_to_53_bits", Type.PAIR, cast(k, x, PAIR)) for x in inputs)
        return super().values(k, errors, *rounded)
