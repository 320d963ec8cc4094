"""One record for each of NumPy's functions, and how a call reaches its handler or the fallback."""

import contextlib
import functools
import inspect
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ._recorder import recall
from .kernel.launch import PAIR
from .lower import fallback, small, ufunc_methods
from .lower.fallback import Floats
from .lower.operands import (
    NoKernel,
    has_own_meaning,
    is_numeric,
    leaves,
    queue_of,
    require_no_own_meaning,
)
from .lower.ufuncs import COMPARISONS
from .ops.ufuncs import ON_PAIRS
from .runtime.queue import Queue

Function = Callable[..., object]
Handler = TypeVar("Handler", bound=Function)
Arguments = Sequence[object]
Keywords = Mapping[str, object]


@dataclass
class Record:
    handler: Function | None = None
    creates: bool = False  # its handler needs no array, and makes one on the current device
    is_exact: bool = False  # NumPy's own call on pairs gives a new array, with a device's bits
    writes: bool = False  # to its first argument
    floats: Floats = Floats.PAIRS  # what NumPy is given, if it runs on the host
    is_host_work: bool = False  # so that to run there is no fallback


TABLE: defaultdict[object, Record] = defaultdict(Record)
UNKNOWN = Record()


def functions(paths: str) -> Iterator[Function]:
    """For words such as "linalg.norm". One that this release of NumPy lacks is left out."""
    for path in paths.split():
        with contextlib.suppress(AttributeError):
            yield operator.attrgetter(path)(np)


def declare(paths: str, **fields: Function | Floats | bool) -> None:
    for function in functions(paths):
        vars(TABLE[function]).update(fields)


def handles(paths: str, creates: bool = False) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        declare(paths, handler=handler, creates=creates)
        return handler

    return register


declare("copyto fill_diagonal place put put_along_axis putmask", writes=True)
declare("ndarray.fill ndarray.partition ndarray.put ndarray.setfield ndarray.sort", writes=True)
declare(
    """sum mean std var max min argmax argmin cumsum concatenate stack hstack vstack
    column_stack dot vdot inner outer cross linalg.norm ndarray.sum ndarray.mean ndarray.std
    ndarray.var ndarray.max ndarray.min ndarray.argmax ndarray.argmin ndarray.dot
    ndarray.cumsum""",
    is_exact=True,
)
# No estimate can foresee that a long product leaves the range.
declare("prod ndarray.prod", floats=Floats.FETCHED)
declare("convolve correlate", floats=Floats.ALL_PAIRS)
declare(
    """isin intersect1d setdiff1d setxor1d union1d unique array_equal array_equiv digitize histogram
    histogram2d histogramdd histogram_bin_edges lexsort searchsorted ndarray.searchsorted""",
    floats=Floats.COMPARED,
)
declare(
    "astype ndarray.astype ndarray.byteswap ndarray.getfield ndarray.setfield ndarray.view",
    floats=Floats.FETCHED,
)
declare(
    """array2string array_repr array_str save savetxt savez savez_compressed einsum_path common_type
    ix_ ravel_multi_index unravel_index diag_indices_from tril_indices_from triu_indices_from""",
    floats=Floats.FETCHED,
    is_host_work=True,
)

# The fallback must find these options, which NumPy also takes by position.
OPTIONS = {"copy", "dtype", "inplace", "out", "overwrite_input"}
# Before NumPy 2.4, what is written in C has no signature.
WITHOUT_SIGNATURE: dict[str, tuple[str, ...]] = {
    "dot": ("a", "b", "out"),
    "concatenate": ("arrays", "axis", "out"),
}


@functools.lru_cache(1024)
def positions(function: Function) -> tuple[int, tuple[str, ...]]:
    """How many parameters come before the first such option, and the names of the rest."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        names = WITHOUT_SIGNATURE.get(function.__name__, ())
    else:
        by_position = [x for x in parameters if x.kind <= x.POSITIONAL_OR_KEYWORD]
        names = tuple("" if x.kind == x.POSITIONAL_ONLY else x.name for x in by_position)
    first = next((n for n, name in enumerate(names) if n and name in OPTIONS), len(names))
    return first, names[first:]


def options_by_name(
    function: Function, args: Arguments, kwargs: Keywords
) -> tuple[Arguments, Keywords]:
    """A call with too many arguments, or one given twice, is left for NumPy to refuse."""
    first, names = positions(function)
    options = dict(zip(names, args[first:], strict=False))
    is_valid = len(args) <= first + len(names) and options.keys().isdisjoint(kwargs)
    return (args[:first], {**options, **kwargs}) if is_valid else (args, kwargs)


def targets_of(function: Function, args: Arguments, kwargs: Keywords) -> list[object]:
    """What a call writes to. Requires: its options are given by name."""
    writes = TABLE.get(function, UNKNOWN).writes or kwargs.get("inplace")
    writes = writes or (function is np.nan_to_num and not kwargs.get("copy", True))
    return leaves([kwargs.get("out"), [*args, *kwargs.values()][:1] if writes else []])


def run_on_host(
    function: Function,
    args: Arguments,
    kwargs: Keywords,
    queue: Queue,
    name: str,
    targets: Sequence[object] = (),
    floats: Floats = Floats.PAIRS,
) -> object:
    """Values that end up in the host's own objects, or in a user's function, leave as float64."""
    operands = leaves((args, kwargs))
    is_for_host = any(isinstance(x, np.ndarray) for x in targets)
    leaves_device = is_for_host or any(
        has_own_meaning(x)
        or (isinstance(x, np.ndarray) and not is_numeric(x.dtype))
        or (callable(x) and not isinstance(x, type))
        for x in operands
    )
    if leaves_device and not any(getattr(x, "dtype", None) is PAIR for x in operands):
        floats = Floats.FETCHED
    name = "" if is_for_host else name
    return fallback.call(function, args, kwargs, queue, name=name, targets=targets, floats=floats)


def fall_back(function: Function, args: Arguments, kwargs: Keywords, queue: Queue) -> object:
    record, name = TABLE.get(function, UNKNOWN), function.__name__
    args, kwargs = options_by_name(function, args, kwargs)
    targets = targets_of(function, args, kwargs)
    if kwargs.get("overwrite_input"):  # which only permits it
        kwargs = {**kwargs, "overwrite_input": False}
    if record.floats is Floats.COMPARED:
        args = [np.asarray(x) if is_of_pandas(x) else x for x in args]
    if function is getattr(np.ndarray, name, None):  # the method may be a scalar's
        function = lambda x, *rest, **options: getattr(x, name)(*rest, **options)  # noqa: E731
    shown = "" if record.is_host_work else name
    return run_on_host(function, args, kwargs, queue, shown, targets, record.floats)


@functools.cache
def accepts(handler: Function, count: int, names: tuple[str, ...]) -> bool:
    """An option that a handler lacks is NumPy's to carry out, or to refuse."""
    try:
        inspect.signature(handler).bind(*range(count), **dict.fromkeys(names))
    except TypeError:
        return False
    return True


def call(
    function: Function, args: Arguments, kwargs: Keywords, queue: Queue, is_checked: bool = False
) -> object:
    """With `is_checked`, the call is not small, and no operand has a meaning of its own."""
    record = TABLE.get(function, UNKNOWN)
    if record.is_exact and not is_checked and (result := small.call(function, args, kwargs)):
        return result
    if (handler := record.handler) and accepts(handler, len(args), tuple(kwargs)):
        try:
            if not is_checked:
                require_no_own_meaning(leaves((args, kwargs)))
            return recall(handler, *args, **kwargs)
        except NoKernel:
            pass
    return fall_back(function, args, kwargs, queue)


def is_of_pandas(x: object) -> bool:
    return hasattr(type(x), "__pandas_priority__")


def call_ufunc(ufunc: np.ufunc, method: str, inputs: Arguments, kwargs: Keywords) -> object:
    try:
        require_no_own_meaning(inputs)
        options = {name: x for name, x in kwargs.items() if x is not np._NoValue}
        if isinstance(kind := options.get("dtype"), type) and issubclass(kind, np.dtype):
            options["dtype"] = kind.type  # a ufunc also takes the class of a dtype
        return ufunc_methods.METHODS[method](ufunc, *inputs, **options)
    except NoKernel:
        pass
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    targets = leaves([kwargs.get("out"), inputs[:1] if method == "at" else ()])
    floats = Floats.ALL_PAIRS if ufunc in ON_PAIRS or ufunc.signature else Floats.FETCHED
    floats = Floats.COMPARED if ufunc in COMPARISONS else floats
    floats = Floats.FETCHED if name == "multiply.reduce" else floats
    queue = queue_of(inputs, kwargs)
    return run_on_host(getattr(ufunc, method), inputs, kwargs, queue, name, targets, floats)
