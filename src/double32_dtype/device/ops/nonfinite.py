"""The infinities and NaN of complex functions, which follow a table of cases, not a formula."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import KernelBuilder
from .faults import ErrorState
from .op import MOVE
from .pointwise import Several
from .ufuncs import any_of
from .view import HostArray


@dataclass(frozen=True)
class NonfiniteCases(Several):
    """Corrects the result of a complex formula wherever a value is not finite.

    It takes the two parts of the formula's result, and then the parts of each operand. Where all
    are finite, it returns the first two. Elsewhere NumPy's complex128 gives the result and the
    warnings.
    """

    ufunc: np.ufunc

    @property
    def name(self) -> str:
        return self.ufunc.__name__

    @property
    def cost(self) -> int:
        return 4 * MOVE

    def on_host(self, *operands: HostArray) -> Sequence[HostArray]:
        if all(np.isfinite(x).all() for x in operands):
            return operands[:2]
        parts = np.broadcast_arrays(*operands)
        is_special = ~np.isfinite(parts).all(axis=0)
        special = np.stack([x[is_special] for x in parts[2:]], -1).astype(np.float64)
        results = self.ufunc(*special.view(np.complex128).T)
        real, imag = parts[0].copy(), parts[1].copy()
        with np.errstate(under="ignore"):
            real[is_special], imag[is_special] = results.real, results.imag
        return real, imag

    def values(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> list[Value]:
        k.doubt_if(any_of(k, "d32w_isnonfinite", operands))
        return list(operands[:2])
