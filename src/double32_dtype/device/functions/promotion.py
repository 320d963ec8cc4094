"""NumPy's questions about types. On a device, double32 wins over float64."""

from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..dispatch import handles
from ..kernel.launch import DType
from ..lower import operands
from ..lower.strided import Strided


@handles("result_type promote_types", creates=True)
def result_type(*args: Strided | DTypeLike | complex) -> DType:
    def as_type(x: Strided | DTypeLike | complex) -> Strided | DType | complex:
        is_kept = isinstance(x, Strided) or type(x) in operands.WEAK
        return cast(Strided, x) if is_kept else np.result_type(cast(DTypeLike, x))

    return operands.result_type(*map(as_type, args))


@handles("can_cast")
def can_cast(from_: Strided, to: DTypeLike, casting: "np._CastingKind" = "safe") -> bool:
    return np.can_cast(from_.dtype, to, casting)


# These never read an element.
handles("isscalar")(np.isscalar)
handles("iterable")(np.iterable)
