"""How NumPy's calls reach a handler, or else the fallback."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..ops.ufuncs import ON_PAIRS
from ..runtime.queue import Owner
from . import fallback, indexing, products, reductions, shortcut, ufuncs
from .array import Array
from .operands import (
    NoKernel,
    arrays_in,
    as_pairs,
    has_own_meaning,
    has_pairs,
    leaves,
    on_device,
    require,
    require_no_own_meaning,
)
from .options import options_by_name

Function = Callable[..., object]
Handler = TypeVar("Handler", bound=Function)

# By NumPy's function, or by the method of np.ndarray. double32_dtype.numpy fills it in.
HANDLERS: dict[object, Function] = {}

METHODS: dict[str, Function] = {
    "__call__": ufuncs.call,
    "reduce": reductions.reduce,
    "accumulate": reductions.accumulate,
    "reduceat": reductions.reduceat,
    "outer": reductions.outer,
    "at": indexing.at,
}
# The same, for complex operands. double32_dtype.numpy fills it in.
COMPLEX_METHODS: dict[str, Function] = {}
PRODUCTS: dict[np.ufunc, Function] = {
    np.matmul: products.matmul,
    np.vecdot: products.vecdot,
    np.matvec: products.matvec,
    np.vecmat: products.vecmat,
}

# By name: those that write to their first argument, and those that are the host's work anyway.
MUTATORS = {"at", "copyto", "fill", "fill_diagonal", "place", "put", "put_along_axis", "putmask"}
MUTATING_METHODS = {"byteswap", "partition", "setfield", "sort"}
FOR_THE_HOST = {
    *("array2string", "array_repr", "array_str", "save", "savetxt", "savez", "savez_compressed"),
    *("dump", "dumps", "item", "tobytes", "tofile", "tolist", "einsum_path"),
    *("ix_", "ravel_multi_index", "unravel_index", "common_type"),
    *("diag_indices_from", "tril_indices_from", "triu_indices_from"),
}
# These would tell 0.1 from the pair that stands for it, or work in float64 for its sake.
NEED_PAIRS = {
    *("isin", "intersect1d", "setdiff1d", "setxor1d", "union1d", "array_equiv", "searchsorted"),
    *("histogram", "histogram2d", "histogramdd", "histogram_bin_edges", "digitize"),
    *("array_equal", "convolve", "correlate"),
}


def handles(*functions: object) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


@functools.cache
def accepts(handler: Function, count: int, names: tuple[str, ...]) -> bool:
    try:
        inspect.signature(handler).bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True


def handle(
    handler: Function | None, given: Sequence[object], named: Mapping[str, object]
) -> object:
    """An option that the handler lacks is NumPy's to carry out, or to refuse."""
    if handler is None:
        raise NoKernel
    require(accepts(handler, len(given), tuple(named)))
    return handler(*given, **named)


def with_pairs(named: Mapping[str, object]) -> dict[str, object]:
    options = dict(named)
    if isinstance(dtype := options.get("dtype"), type | np.dtype | str):
        options["dtype"] = on_device(dtype)
    if options.get("overwrite_input"):  # which only permits it
        options["overwrite_input"] = False
    return options


def is_of_pandas(x: object) -> bool:
    return hasattr(type(x), "__pandas_priority__")


def has_own_ufuncs(x: object) -> bool:
    """Those of pandas refuse any array that they do not know."""
    return has_own_meaning(x) and not isinstance(x, np.ndarray) and not is_of_pandas(x)


def call_ufunc(
    ufunc: np.ufunc, method: str, given: Sequence[object], named: Mapping[str, object]
) -> object:
    if method == "__call__" and not named and (result := plainly(ufunc, given)) is not None:
        return result
    options = {name: value for name, value in named.items() if value is not np._NoValue}
    if ufunc.signature:
        handlers, operands = [PRODUCTS.get(ufunc) if method == "__call__" else None], given
    else:
        handlers, operands = [METHODS.get(method), COMPLEX_METHODS.get(method)], (ufunc, *given)
    for handler in handlers:
        with contextlib.suppress(NoKernel):
            require_no_own_meaning(given)
            return handle(handler, operands, options)
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    mutated = given[:1] if method == "at" else ()
    is_for_host = any(isinstance(x, np.ndarray) for x in leaves([mutated, named.get("out")]))
    if ufunc in ON_PAIRS and not is_for_host and has_pairs([given, named]):
        given = [*mutated, *map(as_pairs, given[len(mutated) :])]
    return fallback.on_host(
        getattr(ufunc, method), name, given, with_pairs(named), mutated, is_for_host
    )


def plainly(ufunc: np.ufunc, given: Sequence[object]) -> Array | None:
    """The result, if the call is of the usual kind."""
    queue, operands = None, []
    for x in given:
        if isinstance(x, Array) and (queue is None or queue is x.cell.queue):
            queue = x.cell.queue
        elif type(x) is not float and type(x) is not int:
            return None
        operands.append(x)
    if queue is None or ufunc.nout > 1 or ufunc.signature:
        return None
    try:
        return ufuncs.call_plainly(ufunc, queue, operands)
    except (NoKernel, OverflowError):
        return None


def wants_operators(x: object) -> bool:
    """As a sparse matrix does, by the older of NumPy's two signs."""
    if hasattr(type(x), "__array_ufunc__"):
        return getattr(type(x), "__array_ufunc__", None) is None
    return getattr(x, "__array_priority__", 0) > 0


def operate(ufunc: np.ufunc, *given: object) -> Array:
    """Python's operator. Any other kind of array gets its turn, through NumPy."""
    result = plainly(ufunc, given)
    if result is None and isinstance(given[0], Array):
        result = shortcut.call(ufunc, given[0].queue, given, {})
    if result is not None:
        return result
    if any(map(wants_operators, given)):
        return NotImplemented  # type: ignore[no-any-return]
    other: Array = ufunc(*given)
    return other


def mutated_by(
    function: Function, given: Sequence[object], named: Mapping[str, object]
) -> list[object]:
    name = function.__name__
    writes = (
        name in MUTATORS
        or (name in MUTATING_METHODS and function is getattr(np.ndarray, name))
        or (name == "nan_to_num" and not named.get("copy", True))
    )
    return [*given, *named.values()][:1] if writes else []


def writes(function: Function, given: Sequence[object], named: Mapping[str, object]) -> bool:
    given, named = options_by_name(function, given, named)
    return bool(arrays_in([named.get("out"), mutated_by(function, given, named)]))


def compared(x: object) -> object:
    return as_pairs(np.asarray(x) if is_of_pandas(x) else x)


def call_function(
    function: Function, given: Sequence[object], named: Mapping[str, object], device: Owner
) -> object:
    """What a handler creates is on that device."""
    if (result := shortcut.call(function, device.queue, given, named)) is not None:
        return result
    try:
        if function in HANDLERS:
            require_no_own_meaning(leaves([*given, *named.values()]))
        with device:
            return handle(HANDLERS.get(function), given, named)
    except NoKernel:
        pass
    given, named = options_by_name(function, given, named)
    name = function.__name__
    is_method = function is getattr(np.ndarray, name, None)
    mutated = mutated_by(function, given, named)
    if not arrays_in([given, named]):  # it was reached through like=, or an iterator of arrays
        raise TypeError(f"{name} needs its device arrays in a tuple or a list")
    is_for_host = name in FOR_THE_HOST or any(isinstance(x, np.ndarray) for x in mutated)
    if name in NEED_PAIRS and has_pairs([given, named]):
        given, named = [*map(compared, given)], {key: compared(x) for key, x in named.items()}
    if is_method:  # which may be a scalar's
        function = lambda x, *rest, **options: getattr(x, name)(*rest, **options)  # noqa: E731
    return fallback.on_host(function, name, given, with_pairs(named), mutated, is_for_host)


def call_method(
    method: Function, x: Array, given: Sequence[object], named: Mapping[str, object]
) -> Array:
    result = call_function(method, (x, *given), named, x.device)
    return result  # type: ignore[return-value]
