"""NumPy's ufuncs on complex pairs. A real operand x is x + 0i, as in NumPy."""

from collections.abc import Callable, Sequence

import numpy as np

from ..kernel.launch import BOOL, PAIR, DType
from ..ops.nonfinite import NonfiniteCases
from ..ops.ufuncs import LOGICAL
from ..ops.view import Shape, dense
from . import complex_formulas as formulas
from . import elementwise, foresight, layout, ufuncs
from .complex_formulas import FORMULAS, Parts
from .joining import as_operands
from .operands import (
    NoKernel,
    Operand,
    require,
    require_resident,
    result_type,
    with_scale,
)
from .strided import COMPLEX, FLOAT64, Strided, from_parts, labelled
from .terms import Term, function, hypot, isfinite, isinf, isnan, rint

# The real steps of these formulas already give NumPy's infinities, NaN and warnings.
DIRECT: dict[np.ufunc, Callable[..., Sequence[Term]]] = {
    np.add: lambda a, b, c, d: (a + c, b + d),
    np.subtract: lambda a, b, c, d: (a - c, b - d),
    np.multiply: formulas.multiply,
    np.square: formulas.square,
    np.positive: lambda x, y: (x, y),
    np.negative: lambda x, y: (-x, -y),
    np.conjugate: lambda x, y: (x, -y),
    np.rint: lambda x, y: (rint(x), rint(y)),
    np.absolute: lambda x, y: (hypot(x, y),),
    np.isnan: lambda x, y: (isnan(x) | isnan(y),),
    np.isinf: lambda x, y: (isinf(x) | isinf(y),),
    np.isfinite: lambda x, y: (isfinite(x) & isfinite(y),),
    np.equal: lambda a, b, c, d: ((a == c) & (b == d),),
    np.not_equal: lambda a, b, c, d: ((a != c) | (b != d),),
}


def parts_of(operands: Sequence[Strided], dtype: DType = PAIR) -> list[Term]:
    """Returns the operands' parts, by default as double32, so that comparisons see every bit."""
    parts = [part for x in operands for part in elementwise.parts_for(x, COMPLEX)]
    return [Term.of(elementwise.as_type(part, dtype)) for part in parts]


def by_formula(ufunc: np.ufunc, parts: list[Term], last: Operand, is_real: bool) -> Parts:
    """Applies the ufunc's formula, or a shorter one if the last operand is real or a whole
    number."""
    if ufunc is np.divide and is_real:
        return formulas.divide_by_real(*parts[:3])
    is_number = not isinstance(last, Strided) and isinstance(
        last, int | float | complex | np.number
    )
    if FORMULAS[ufunc] is formulas.power and is_number:
        n = complex(np.asarray(last))
        if not n.imag and n.real.is_integer() and abs(n.real) <= formulas.MOST_MULTIPLIED:
            return formulas.whole_power(parts[0], parts[1], int(n.real))
        return formulas.any_power(*parts)
    return FORMULAS[ufunc](*parts)


def evaluate(
    ufunc: np.ufunc, operands: list[Strided], last: Operand, axes: Shape
) -> Sequence[Strided]:
    """The parts of the result."""
    if ufunc in LOGICAL:
        return [function(ufunc)(*(elementwise.as_type(x, BOOL) for x in operands))]
    if ufunc is np.multiply and not all(x.imag_cell for x in operands):
        z, x = operands if operands[0].imag_cell else operands[::-1]
        return formulas.multiply_by_real(*parts_of([z, x])[:3])
    parts = parts_of(operands, FLOAT64 if ufunc in ufuncs.COMPARISONS else PAIR)
    if ufunc in DIRECT:
        return DIRECT[ufunc](*parts)
    with np.errstate(all="ignore"):
        estimate = by_formula(ufunc, parts, last, not operands[-1].imag_cell)
    return elementwise.apply_several(NonfiniteCases(ufunc), [PAIR] * 2, [*estimate, *parts], axes)


def call(ufunc: np.ufunc, *inputs: Operand, **keywords: object) -> Strided:
    require(ufunc in DIRECT or ufunc in FORMULAS or ufunc in LOGICAL)
    options = ufuncs.options_of(inputs, **keywords)
    try:
        converted = zip(as_operands(options.queue, inputs), inputs, strict=True)
    except OverflowError:  # integers, which NumPy can still compare with any Python int
        raise NoKernel from None
    operands = [x.parts[0] if type(original) in (int, float) else x for x, original in converted]
    require_resident(*(x.dtype for x in operands))
    made, asked = ufunc.resolve_dtypes((COMPLEX,) * ufunc.nin + (None,))[-1], options.dtype
    require(result_type(*operands) == COMPLEX if asked is None else asked == made == COMPLEX)
    options.check_targets([made], operands)
    size = max(x.size for x in operands)
    estimate = foresight.of_ufunc(ufunc, options.for_foresight(operands), size).unless_ordinary()
    if options.mask is not None:
        floats = [x if x.imag_cell else elementwise.as_type(x, FLOAT64) for x in operands]
        operands = options.masked(floats, 0.5)

    shape, axes = layout.broadcast_shape([x.shape for x in operands]), options.axes_for(operands)
    taken = {part.cell for x in operands for part in x.parts}
    parts = [
        x
        if x.layout == dense(shape, axes) and x.cell not in taken
        else elementwise.full(shape, x, x.dtype, axes)
        for x in evaluate(ufunc, operands, inputs[-1], axes)
    ]
    result = labelled(from_parts(*parts), made)
    return options.deliver(with_scale(result, None if made == BOOL else estimate))
