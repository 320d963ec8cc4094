"""NumPy's ufuncs on complex pairs. A real operand x is x + 0i, as in NumPy."""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL, PAIR, DType
from ..ops.nonfinite import NonfiniteCases
from ..ops.pointwise import Part
from ..ops.ufuncs import LOGICAL
from ..ops.view import Shape, dense
from . import complex_formulas as formulas
from . import elementwise, foresight, layout, ufuncs
from .complex_formulas import FORMULAS, Parts
from .joining import as_array, as_operands
from .operands import (
    NoKernel,
    Operand,
    OutOfRange,
    queue_of,
    require,
    require_resident,
    result_type,
    with_scale,
)
from .strided import COMPLEX, FLOAT64, Strided, from_parts, labelled, snapshot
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
# The ufuncs with a fast path. The parts of their results are always new arrays.
QUICK = {np.add, np.subtract, np.multiply, np.square, np.absolute}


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
    cases = NonfiniteCases(ufunc)
    return [elementwise.apply(Part(cases, i), PAIR, [*estimate, *parts], axes) for i in (0, 1)]


def call_quickly(ufunc: np.ufunc, operands: Sequence[object]) -> Strided | None:
    """The fast path for arithmetic on complex arrays of one shape in C order. Otherwise None."""
    parts: list[Term] = []
    for x in operands:
        if not (ufunc in QUICK and isinstance(x, Strided) and x.imag_cell and not x.is_lazy):
            return None
        frame, queue = (parts[0].frame, parts[0].queue) if parts else (dense(x.shape), x.queue)
        if x.frame != frame or x.queue is not queue or not frame.shape:
            return None
        parts += [Term(cell, frame, PAIR, x.start) for cell in (x.cell, x.imag_cell)]
    estimate = None
    if any(x.cell.node.scale for x in parts):
        try:
            found = foresight.of_ufunc(ufunc, cast(Sequence[Strided], operands), parts[0].size)
        except OutOfRange:
            return None
        estimate = found.unless_ordinary()
    real, *imag = DIRECT[ufunc](*parts)
    result = from_parts(real, *imag) if imag else labelled(real, FLOAT64)
    return with_scale(result, estimate) if estimate else result


def call(
    ufunc: np.ufunc,
    *inputs: Operand,
    out: tuple[object, ...] = (),
    where: Operand = True,
    casting: "np._CastingKind" = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Strided:
    require(ufunc in DIRECT or ufunc in FORMULAS or ufunc in LOGICAL)
    require(casting in ("same_kind", "unsafe") and order in ("K", "C", "F"))
    queue = queue_of(inputs, out, where)
    try:
        given = zip(as_operands(queue, inputs), inputs, strict=True)
    except OverflowError:  # integers, which NumPy can still compare with any Python int
        raise NoKernel from None
    operands = [x.parts[0] if type(original) in (int, float) else x for x, original in given]
    require_resident(*(x.dtype for x in operands))
    made = ufunc.resolve_dtypes((COMPLEX,) * ufunc.nin + (None,))[-1]
    require(result_type(*operands) == COMPLEX if dtype is None else dtype == made == COMPLEX)
    targets = ufuncs.targets_among(out, [made], operands, casting)
    estimate = foresight.of_ufunc(ufunc, operands, max(x.size for x in operands)).unless_ordinary()
    mask = None if where is True else as_array(queue, where)
    if mask is not None:
        floats = (x if x.imag_cell else elementwise.as_type(x, FLOAT64) for x in operands)
        operands = [elementwise.masked(mask, x, 0.5) for x in floats]

    views = [x.frame for x in operands]
    shape = layout.broadcast_shape([view.shape for view in views])
    axes = layout.ufunc_order(*views) if order == "K" else layout.copy_order(dense(shape), order)
    taken = {part.cell for x in operands for part in x.parts}
    parts = [
        x
        if x.layout == dense(shape, axes) and x.cell not in taken
        else elementwise.full(shape, x, x.dtype, axes)
        for x in evaluate(ufunc, operands, inputs[-1], axes)
    ]
    result = snapshot(labelled(from_parts(*parts), made))
    with_scale(result, None if made == BOOL else estimate)
    for target in targets:
        elementwise.assign(target, result, mask)
    return targets[0] if targets else result
