"""The steps that array code needs besides operators and methods. Each gives a public array."""

from collections.abc import Callable
from typing import ParamSpec, cast

from ..array import Array, published
from ..lower import elementwise, joining, strided
from ..lower.strided import Strided

P = ParamSpec("P")


def publishing(lowering: Callable[P, Strided]) -> Callable[P, Array]:
    return lambda *args, **kwargs: published(lowering(*args, **kwargs))


def on_arrays(function: Callable[..., object]) -> Callable[..., Array]:
    """For a function of NumPy's that is given a device array, and so gives one."""
    return cast(Callable[..., Array], function)


apply, as_type = publishing(elementwise.apply), publishing(elementwise.as_type)
copy, count = publishing(elementwise.copy), publishing(elementwise.count)
empty, full = publishing(elementwise.empty), publishing(elementwise.full)
as_array, select = publishing(joining.as_array), publishing(joining.select)
from_parts, viewed = publishing(strided.from_parts), publishing(Strided.viewed)


def as_arrays(*operands: object) -> list[Array]:
    return [*map(published, joining.as_arrays(*operands))]
