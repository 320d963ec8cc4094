"""numpy.random: the same numbers, drawn on the host, and given as arrays on the current device."""

import functools
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar

import numpy as np

from ..device.array import Array, fallback
from ..device.array.operands import arrays_in
from ..device.array.options import options_by_name
from ..device.kernel.launch import PAIR
from .conversion import asnumpy
from .namespace import Function, made_on_host

_is_drawing = ContextVar("is_drawing", default=False)  # NumPy's methods call one another


def _draw(function: Function, given: Sequence[object], named: Mapping[str, object]) -> object:
    name, out = function.__name__, named.get("out")
    if named.get("dtype") in (PAIR, PAIR.type):
        named = {**named, "dtype": np.float64}
    if isinstance(out, Array) and out.dtype == PAIR and name != "permuted":
        out[...] = _draw(function, given, {**named, "out": out.fetch().astype(np.float64)})
        return out
    arrays = arrays_in([given, named])
    shuffled = [x for x in (*given, *named.values()) if name == "shuffle" and isinstance(x, Array)]
    if name == "shuffle" and not shuffled:  # a list itself must change, whatever it holds
        return function(*given, **named)
    if arrays:
        return fallback.on_host(function, name, given, named, shuffled[:1], quiet=True)
    return made_on_host(function(*given, **named), out)


def _drawn_on_host(function: Function) -> Function:
    @functools.wraps(function, updated=())
    def draw(*given: object, **named: object) -> object:
        if _is_drawing.get():
            return function(*given, **named)
        token = _is_drawing.set(True)
        try:
            return _draw(function, *options_by_name(function, given, named))
        finally:
            _is_drawing.reset(token)

    return draw


def _is_draw(name: str, value: object) -> bool:
    return (
        callable(value) and not isinstance(value, type) and name[0] != "_" and "state" not in name
    )


def _with_draws(generator: type) -> type:
    for name, method in vars(generator.__base__).items():
        if _is_draw(name, method):
            setattr(generator, name, _drawn_on_host(method))
    return generator


@_with_draws
class Generator(np.random.Generator):
    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:  # type: ignore[override]
        return Generator, (self.bit_generator,)


@_with_draws
class RandomState(np.random.RandomState):
    def __reduce__(self) -> tuple[Callable[..., object], tuple[()], object]:  # type: ignore[override]
        return RandomState, (), self.get_state(legacy=False)


def default_rng(seed: object = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    seed = asnumpy(seed).tolist() if arrays_in(seed) else seed
    return Generator(np.random.default_rng(seed).bit_generator)  # type: ignore[arg-type]


__all__ = list(np.random.__all__)


def __getattr__(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    value = getattr(np.random, name)
    return _drawn_on_host(value) if _is_draw(name, value) else value
