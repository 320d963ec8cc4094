"""NumPy's ufuncs on complex pairs, and their methods. A real operand x is x + 0i, as in NumPy."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from ..device.array import Array, elementwise, layout, reductions, ufuncs
from ..device.array.complex import COMPLEX, Complex, from_parts
from ..device.array.operands import (
    as_array,
    as_operands,
    common_type,
    on_device,
    queue_of,
    require,
    require_resident,
)
from ..device.array.protocols import COMPLEX_METHODS, Function, operate
from ..device.kernel.launch import BOOL, PAIR
from ..device.ops.nonfinite import NonfiniteCases
from ..device.ops.pointwise import Part
from ..device.ops.ufuncs import LOGICAL
from ..device.ops.view import Shape, dense
from . import complex_formulas as formulas
from .complex_formulas import FORMULAS, Parts
from .typed import hypot, isfinite, isinf, isnan, on_arrays, rint

# The steps of these give NumPy's infinities, NaN and warnings by themselves.
DIRECT: dict[np.ufunc, Callable[..., Sequence[Array]]] = {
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


def parts_of(operands: Sequence[Array]) -> list[Array]:
    parts = [part for x in operands for part in elementwise.parts_for(x, COMPLEX)]
    return [elementwise.as_type(part, PAIR) for part in parts]


def by_formula(ufunc: np.ufunc, parts: list[Array], last: object, is_real: bool) -> Parts:
    """The last operand, as it was given, and whether it is real, may allow a shorter formula."""
    if ufunc is np.divide and is_real:
        return formulas.divide_by_real(*parts[:3])
    is_on_host = isinstance(last, int | float | complex | np.number) and not isinstance(last, Array)
    if FORMULAS[ufunc] is formulas.power and is_on_host:
        n = complex(np.asarray(last))
        if not n.imag and n.real.is_integer() and abs(n.real) <= formulas.MOST_MULTIPLIED:
            return formulas.whole_power(parts[0], parts[1], int(n.real))
        return formulas.any_power(*parts)
    return FORMULAS[ufunc](*parts)


def evaluate(ufunc: np.ufunc, operands: list[Array], last: object, axes: Shape) -> Sequence[Array]:
    """The parts of the result."""
    if ufunc in LOGICAL:
        return [operate(ufunc, *(elementwise.as_type(x, BOOL) for x in operands))]
    if ufunc is np.multiply and not all(isinstance(x, Complex) for x in operands):
        z, x = operands if isinstance(operands[0], Complex) else operands[::-1]
        return formulas.multiply_by_real(*parts_of([z, x])[:3])
    parts = parts_of(operands)
    if ufunc in DIRECT:
        return DIRECT[ufunc](*parts)
    with np.errstate(all="ignore"):
        estimate = by_formula(ufunc, parts, last, not isinstance(operands[-1], Complex))
    cases = NonfiniteCases(ufunc)
    return [elementwise.apply(Part(cases, i), PAIR, [*estimate, *parts], axes) for i in (0, 1)]


def call(
    ufunc: np.ufunc,
    *given: object,
    out: tuple[object, ...] = (),
    where: object = True,
    casting: elementwise.Casting = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Array:
    require(ufunc in DIRECT or ufunc in FORMULAS or ufunc in LOGICAL)
    require(casting in ("same_kind", "unsafe") and order in ("K", "C", "F"))
    queue = queue_of([*given, *out, where])
    operands = as_operands(given, queue)
    require_resident(*(x.dtype for x in operands))
    operands = [
        x.real if type(y) in (int, float) else x for x, y in zip(operands, given, strict=True)
    ]
    result_type = ufunc.resolve_dtypes((COMPLEX,) * ufunc.nin + (None,))[-1]
    if dtype is None:
        require(common_type(operands) == COMPLEX)
    else:
        require(on_device(dtype) == result_type == COMPLEX)
    targets = [x for x in out if isinstance(x, Array)]
    require(len(targets) == len(out))
    for target in targets:
        ufuncs.require_target(target, on_device(result_type), operands, casting)
    if where is not True:  # nobody is to hear of errors in the elements that are left out
        operands = [elementwise.select(where, x, 0.5) for x in operands]

    views = [x.layout for x in operands]
    shape = elementwise.broadcast_shape(views)
    axes = layout.ufunc_order(*views) if order == "K" else layout.copy_order(dense(shape), order)
    borrowed = {part.cell for x in operands for part in x.parts}
    parts = [
        x
        if x.layout == dense(shape, axes) and x.cell not in borrowed
        else elementwise.full(shape, x, x.dtype, axes)
        for x in evaluate(ufunc, operands, given[-1], axes)
    ]
    result = elementwise.snapshot(from_parts(*parts))
    for target in targets:
        elementwise.assign(target, result, where)
    return targets[0] if targets else result


def summing(method: str) -> Function:
    """A method of np.add or np.subtract works on each part alone, in the order of real sums."""

    def by_parts(
        ufunc: np.ufunc,
        array: object,
        *rest: object,
        dtype: DTypeLike | None = None,
        out: tuple[object, ...] = (),
        **options: object,
    ) -> object:
        x = as_array(queue_of([array, rest, out, options]), array)
        function = getattr(ufunc, method)
        if ufunc in LOGICAL and isinstance(x, Complex):
            return function(x.astype(BOOL), *rest, dtype=dtype, out=out or None, **options)
        require(ufunc in (np.add, np.subtract))
        require((x.dtype if dtype is None else on_device(dtype)) == COMPLEX)
        starts: list[dict[str, Array]] = [{}, {}]
        if (initial := options.pop("initial", None)) is not None:
            starts = [{"initial": part} for part in parts_of([as_array(x.queue, initial)])]
        pairs = zip(elementwise.as_type(x, COMPLEX).parts, starts, strict=True)
        sums = [function(part, *rest, **start, **options) for part, start in pairs]
        return reductions.into(out, from_parts(*sums))

    return by_parts


def at(ufunc: np.ufunc, x: object, key: object, values: object = None) -> None:
    require(isinstance(x, Complex) and ufunc in (np.add, np.subtract))
    assert isinstance(x, Complex)
    for part, terms in zip(x.parts, parts_of([as_array(x.queue, values, COMPLEX)]), strict=True):
        on_arrays(ufunc.at)(part, key, terms)


COMPLEX_METHODS.update({name: summing(name) for name in ("reduce", "accumulate", "reduceat")})
COMPLEX_METHODS.update({"__call__": call, "at": at})
