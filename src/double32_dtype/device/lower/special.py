"""The ufuncs of scipy.special that stay on the device.

SciPy's functions give infinities and NaN with no warning, and so do these. They warn only of a
result that overflows, since float64 would have held it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ... import _core
from ..kernel.launch import PAIR, DType
from . import elementwise, ufuncs
from .joining import as_array
from .operands import WEAK, Operand, queue_of, require, require_all_in_range
from .strided import FLOAT64, Strided, labelled
from .terms import Term, exp, function, isnan, log1p, minimum, select

log = function(np.log)


@np.errstate(all="ignore")
def expit(x: Term) -> Term:
    """The exponent is never positive, so it cannot overflow."""
    power = exp(-abs(x))
    return select(x < 0, power, 1) / (1 + power)


@np.errstate(all="ignore")
def logit(p: Term) -> Term:
    """It is odd about 1/2. Next to that zero, only log1p keeps the relative error small."""
    q = minimum(p, 1 - p)
    size = select(q < 0.25, -log(q / (1 - q)), log1p((1 - 2 * q) / q))
    return select(p < 0.5, -size, size)


@np.errstate(divide="ignore", invalid="ignore", under="ignore")
def xlogy(x: Term, y: Term) -> Term:
    """It takes no logarithm where x is zero, since a shader would leave log(0) to the host."""
    vanishes = (x == 0) & ~isnan(y)
    return select(vanishes, 0, x * log(select(vanishes, 1, y)))


FUNCTIONS: dict[str, np.ufunc | Callable[..., Term]] = {
    x.__name__: x for x in (_core.erf, _core.erfc, _core.ndtr, _core.gammaln, expit, logit, xlogy)
}
# Maps SciPy's ufuncs to ours. A patch fills this in, once the program has imported SciPy.
OF_SCIPY: dict[np.ufunc, np.ufunc | Callable[..., Term]] = {}


def result_type(ufunc: np.ufunc, inputs: Sequence[Operand]) -> DType:
    """Only SciPy's loop for float64 has a kernel. Its others run on the host."""
    types = [getattr(x, "dtype", type(x)) for x in inputs]
    is_pair = [isinstance(x, np.dtype) and x.type is PAIR.type for x in types]
    widened = [FLOAT64 if wide else x for x, wide in zip(types, is_pair, strict=True)]
    require(ufunc.resolve_dtypes((*widened, None))[-1] == FLOAT64)
    return PAIR if any(is_pair) else FLOAT64


def call(ufunc: np.ufunc, *inputs: Operand, **keywords: object) -> Strided:
    ours = OF_SCIPY[ufunc]
    require(
        all(isinstance(x, Strided | np.ndarray | np.generic) or type(x) in WEAK for x in inputs)
    )
    require_all_in_range(*inputs)
    queue, dtype = queue_of(inputs, keywords), result_type(ufunc, inputs)
    operands = [elementwise.as_type(as_array(queue, x, dtype), dtype) for x in inputs]
    if isinstance(ours, np.ufunc):
        require(keywords.keys() <= {"out", "where", "order"})
        return ufuncs.call(ours, *operands, **keywords)

    require(keywords.keys() <= {"out", "where"})
    options = ufuncs.options_of(operands, **keywords)
    options.check_targets([dtype], operands)
    # The formula gets double32, so that its comparisons see every bit.
    result = ours(*(Term.of(labelled(x, PAIR)) for x in options.masked(operands, 0.75)))
    return options.deliver(labelled(result, dtype))
