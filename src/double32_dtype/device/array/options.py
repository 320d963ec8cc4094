"""The options that decide how a call is carried out, which NumPy also takes by position."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence

import numpy as np

Function = Callable[..., object]

OPTIONS = {"copy", "dtype", "out", "overwrite_input"}
# Before NumPy 2.4, what is written in C has no signature.
WITHOUT_SIGNATURE: dict[str, tuple[str, ...]] = {
    "dot": ("a", "b", "out"),
    "concatenate": ("arrays", "axis", "out"),
}


@functools.cache
def positions(function: Function) -> tuple[int, tuple[str, ...]]:
    """How many parameters come before the first such option, and the names of the rest."""
    if function is np.ndarray.view:  # whose `dtype` may be a class of arrays
        return 0, ()
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        is_method = "." in function.__qualname__
        names = () if is_method else WITHOUT_SIGNATURE.get(function.__name__, ())
    else:
        by_position = [x for x in parameters if x.kind <= x.POSITIONAL_OR_KEYWORD]
        names = tuple("" if x.kind == x.POSITIONAL_ONLY else x.name for x in by_position)
    first = next((n for n, name in enumerate(names) if n and name in OPTIONS), len(names))
    return first, names[first:]


def options_by_name(
    function: Function, given: Sequence[object], named: Mapping[str, object]
) -> tuple[Sequence[object], Mapping[str, object]]:
    """A call with too many arguments, or one given twice, is left for NumPy to refuse."""
    first, names = positions(function)
    if not first < len(given) <= first + len(names):
        return given, named
    options = dict(zip(names, given[first:], strict=False))
    return (given, named) if options.keys() & named.keys() else (given[:first], options | {**named})
