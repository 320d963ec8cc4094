"""Python numbers that are known only when a traced function is called."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ._protocol import Traced
from ._ufuncs import cannot


class Number(Traced):
    """Stands for an int, float or bool argument. Arithmetic among such numbers stays Python's, and
    the host does it again for each call."""

    def __init__(self, value: Callable[[Sequence[Any]], Any], kind: type) -> None:
        self.value, self.kind = value, kind

    def refuse(self, *_: Any) -> NoReturn:
        raise cannot(
            "a scalar argument as a Python value, as in `if`, a shape or `range`,",
            "use np.where or device.repeat, or let the function close over the number",
        )

    __bool__ = __int__ = __float__ = __index__ = refuse


def as_function(number: Any) -> Callable[[Sequence[Any]], Any]:
    return number.value if isinstance(number, Number) else lambda _: number


def python_operator(name: str, function: Callable[..., Any], step: int) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        if not all(type(x) in (Number, int, float, bool) for x in operands):
            return getattr(Traced, name)(*operands)
        ordered = operands[::step]
        kind = type(function(*(x.kind(1) if isinstance(x, Number) else x for x in ordered)))
        values = [as_function(x) for x in ordered]
        return Number(lambda arguments: function(*(value(arguments) for value in values)), kind)

    return method


ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
for name in [*ARITHMETIC, "eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs"]:
    setattr(Number, f"__{name}__", python_operator(f"__{name}__", getattr(operator, name), 1))
for name in ARITHMETIC:
    setattr(Number, f"__r{name}__", python_operator(f"__r{name}__", getattr(operator, name), -1))
    setattr(Number, f"__i{name}__", getattr(Number, f"__{name}__"))
