"""NumPy's generators. What has no kernel is drawn on the host, and goes to the current device."""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import cast

import numpy as np

from ..device import dispatch
from ..device.array import Array, all_published, published
from ..device.device import current
from ..device.dispatch import Arguments, Function, Keywords
from ..device.functions.conversion import asnumpy, placed, queue_for
from ..device.kernel.launch import PAIR
from ..device.lower import normal, random
from ..device.lower.operands import NoKernel, Operand, arrays_in, leaves, require
from ..device.lower.strided import Strided
from .namespace import P, Result, Value

is_drawing = ContextVar("is_drawing", default=False)  # NumPy's methods call one another
GENERATORS = np.random.Generator, np.random.RandomState
DRAWS = random.DRAWS | normal.DRAWS


def draw_by_kernel(handler: Function, args: Arguments, kwargs: Keywords) -> Array | None:
    if not dispatch.accepts(handler, len(args) + 1, (*kwargs,)):
        return None
    bits, out = cast(np.random.Generator, args[0]).bit_generator, kwargs.get("out")
    queue = out.queue if isinstance(out, Array) else current().queue
    try:
        require(type(bits) is np.random.PCG64)
        return published(cast(Strided, handler(queue, bits, *args[1:], **kwargs)))
    except NoKernel:
        return None


def draw(function: Function, args: Arguments, kwargs: Keywords) -> object:
    name, out = function.__name__, kwargs.get("out")
    operands = leaves([*args, *kwargs.values()])
    if name != "shuffle" and all(isinstance(x, GENERATORS) for x in operands):
        result = function(*args, **kwargs)  # the usual call, which has only numbers for operands
        return placed(current().queue, result) if isinstance(result, np.ndarray) else result
    if isinstance(out, Array) and out.held == PAIR and name != "permuted":
        options = {**kwargs, "dtype": float, "out": np.empty_like(asnumpy(out), float)}
        out[...] = cast(Operand, function(*args, **options))
        return out
    if kwargs.get("dtype") in (PAIR, PAIR.type):
        values = draw(function, args, {**kwargs, "dtype": float})
        return values.astype(PAIR) if isinstance(values, Array) else PAIR.type(cast(float, values))
    shuffled = [x for x in (*args, *kwargs.values()) if name == "shuffle" and isinstance(x, Array)]
    if name == "shuffle" and not shuffled:  # a list itself must change, whatever it holds
        return function(*args, **kwargs)
    queue, targets = queue_for(None, args, kwargs), [*shuffled[:1], out]
    return all_published(dispatch.run_on_host(function, args, kwargs, queue, "", targets))


def adapted(value: Value) -> Value | Function:
    name = getattr(value, "__name__", "_")
    if not callable(value) or isinstance(value, type) or name[0] == "_" or "state" in name:
        return value
    return adapted_draw(value)


def adapted_draw(value: Callable[P, Result]) -> Callable[P, Result | Array]:
    handler = DRAWS.get(value)

    @functools.wraps(value, updated=())
    def function(*args: P.args, **kwargs: P.kwargs) -> Result | Array:
        if is_drawing.get():
            return value(*args, **kwargs)
        if handler and (result := draw_by_kernel(handler, args, kwargs)) is not None:
            return result
        token = is_drawing.set(True)
        try:
            return cast(Result, draw(value, *dispatch.options_by_name(value, args, kwargs)))
        finally:
            is_drawing.reset(token)

    return function


def with_draws(generator: type) -> type:
    for name, method in vars(generator.__base__).items():
        if (ours := adapted(method)) is not method:
            setattr(generator, name, ours)
    return generator


@with_draws
class Generator(np.random.Generator):
    def __reduce__(self) -> tuple[type["Generator"], tuple[np.random.BitGenerator]]:  # type: ignore[override]
        return Generator, (self.bit_generator,)


@with_draws
class RandomState(np.random.RandomState):
    def __reduce__(self) -> tuple[type["RandomState"], tuple[()], Keywords]:  # type: ignore[override]
        return RandomState, (), self.get_state(legacy=False)


def default_rng(seed: "Operand | np.random.Generator | None" = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    on_host = asnumpy(cast(Operand, seed)).tolist() if arrays_in(seed) else seed
    return Generator(np.random.default_rng(on_host).bit_generator)  # type: ignore[arg-type]
