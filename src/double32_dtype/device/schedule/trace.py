"""Records what some code does with a few lengths, so that it need not run again for others.

The code is given a `Length` in place of each int. Arithmetic on one gives another, and is recorded.
Any other use, such as a comparison or a `range`, gives a plain value, which is recorded as a
condition. For other lengths that meet every condition, the code would take the same path.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar, cast

Function = Callable[[int, int], int]
Result = TypeVar("Result", bound=int)


class Operation(NamedTuple):
    """One recorded call. Its operands and its result are places in the trace's values."""

    function: Function
    left: int
    right: int
    result: int
    is_condition: bool  # then the result must be the same for any other lengths


class Trace:
    def __init__(self, lengths: Sequence[int]) -> None:
        self.values = [*lengths]
        self.lengths = [cast(int, Length(self, place)) for place in range(len(lengths))]
        self.operations: list[Operation] = []
        self.known: dict[object, Length] = {}  # so that each expression is one object

    def length_of(self, x: "Length | int") -> "Length":
        if isinstance(x, Length):
            return x
        if (type(x), x) not in self.known:
            self.known[type(x), x] = self.add(x)
        return self.known[type(x), x]

    def add(self, value: int) -> "Length":
        self.values.append(value)
        return Length(self, len(self.values) - 1)

    def record(
        self, function: Function, x: "Length | int", y: "Length | int", is_condition: bool
    ) -> "Length":
        left, right = self.length_of(x).place, self.length_of(y).place
        key = function, left, right, is_condition
        if key not in self.known:
            result = self.known[key] = self.add(function(self.values[left], self.values[right]))
            self.operations.append(Operation(function, left, right, result.place, is_condition))
        return self.known[key]

    def replay(self, lengths: Sequence[int]) -> Callable[[int], int] | None:
        """Returns a function that gives what a traced number is for those lengths.

        Returns None if they fail a condition.
        """
        values = [*lengths, *self.values[len(lengths) :]]
        for function, left, right, result, is_condition in self.operations:
            value = function(values[left], values[right])
            if is_condition and value != values[result]:
                return None
            values[result] = value

        def value_of(x: "Length | int") -> int:
            return values[x.place] if isinstance(x, Length) else x

        return value_of


def arithmetic(function: Function, is_reflected: bool = False) -> Callable[..., "Length"]:
    def method(self: "Length", other: "Length | int" = 0) -> "Length":
        x, y = (other, self) if is_reflected else (self, other)
        return self.trace.record(function, x, y, is_condition=False)

    return method


def condition(function: Callable[[int, int], Result]) -> Callable[..., Result]:
    def method(self: "Length", other: "Length | int" = 0) -> Result:
        result = self.trace.record(function, self, other, is_condition=True)
        return cast(Result, self.trace.values[result.place])

    return method


class Length:
    """Stands in for an int. It is not a subclass, since C code could then read it unrecorded.

    As a key, it matches only the same expression. So a dict never relies on two lengths being equal
    by chance, and a cache never gives a `Length` to a caller that has ints.
    """

    __slots__ = ("place", "trace")

    def __init__(self, trace: Trace, place: int) -> None:
        self.trace, self.place = trace, place

    # An offset that does not move must stay the same key.
    def __add__(self, other: "Length | int") -> "Length":
        is_zero = type(other) is int and other == 0
        return self if is_zero else self.trace.record(operator.add, self, other, False)

    def __mul__(self, other: "Length | int") -> "Length | int":
        if type(other) is int and other in (0, 1):
            return self if other else 0
        return self.trace.record(operator.mul, self, other, False)

    def __format__(self, format: str) -> str:
        return int(self).__format__(format)

    def __repr__(self) -> str:
        return f"{self}"

    __radd__, __rmul__ = __add__, __mul__
    __sub__, __rsub__ = arithmetic(operator.sub), arithmetic(operator.sub, True)
    __floordiv__, __rfloordiv__ = arithmetic(operator.floordiv), arithmetic(operator.floordiv, True)
    __truediv__, __rtruediv__ = arithmetic(operator.truediv), arithmetic(operator.truediv, True)
    __mod__, __rmod__ = arithmetic(operator.mod), arithmetic(operator.mod, True)
    __pow__, __rpow__ = arithmetic(operator.pow), arithmetic(operator.pow, True)
    __lshift__, __rlshift__ = arithmetic(operator.lshift), arithmetic(operator.lshift, True)
    __rshift__, __rrshift__ = arithmetic(operator.rshift), arithmetic(operator.rshift, True)
    __neg__ = arithmetic(operator.sub, True)
    __abs__ = arithmetic(lambda x, _: abs(x))
    __ceil__ = arithmetic(lambda x, _: math.ceil(x))
    bit_length = arithmetic(lambda x, _: x.bit_length())

    __eq__, __ne__ = condition(operator.eq), condition(operator.ne)
    __lt__, __le__ = condition(operator.lt), condition(operator.le)
    __gt__, __ge__ = condition(operator.gt), condition(operator.ge)
    __bool__, __index__ = condition(operator.ne), condition(operator.add)
    __hash__ = object.__hash__
