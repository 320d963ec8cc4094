"""Whether a function can draw random numbers. Two calls of one that does may agree by chance."""

import functools
import gc
import inspect
import random
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType

import numpy as np

KNOWN = "numpy", "double32_dtype"  # whose functions draw only from a generator that they get


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that the code names."""
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)


def reached_from(x: object, names: set[str]) -> Iterator[object]:
    """A function adds to the names, and only attributes of those names are followed."""
    if isinstance(x, FunctionType) and x.__globals__.get("__name__", "").split(".")[0] not in KNOWN:
        names.update(own := [*names_in(x.__code__)])
        yield from (x.__globals__.get(name) for name in own)
        yield from (x.__defaults__, x.__kwdefaults__, *gc.get_referents(*x.__closure__ or ()))
    elif isinstance(x, functools.partial):
        yield from (x.func, x.args, x.keywords)
    elif isinstance(x, list | tuple | dict):
        yield from x.values() if isinstance(x, dict) else x
    elif not isinstance(x, np.ndarray | np.generic | int | float | str):
        yield from (inspect.getattr_static(x, name, None) for name in [*names])
        if callable(x):
            yield from (getattr(x, name, None) for name in ("__self__", "__func__", "__wrapped__"))


def can_draw(function: Callable[..., object]) -> bool:
    """It follows what the code names, from the function's globals, closure and defaults on."""
    sources = np.random.Generator, np.random.RandomState, random.Random, Iterator
    found: dict[int, object] = {id(function): function}
    names, progress = {"__call__"}, (0, 0)
    while progress != (progress := (len(found), len(names))):
        for x in [*found.values()]:
            found.update({id(y): y for y in reached_from(x, names)})
    return any(issubclass(type(x), sources) for x in found.values())
