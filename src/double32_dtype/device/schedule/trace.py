"""Records what some code does with a few lengths, so that it need not run again for others.

The code is given a `Length` in place of each int. Arithmetic on one gives another, and is recorded.
Any other use, such as a comparison or a `range`, gives a plain value, which is recorded as a
condition. For other lengths that meet every condition, the code would take the same path.
"""

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar, cast

from ..ops.op import Renumber

Function = Callable[[int, int], int]
Result = TypeVar("Result", bound=int)

PLAIN = 0, 1  # these are never traced, since so much code treats them specially
IDENTITIES = {(operator.add, 0), (operator.mul, 1)}  # so common that it pays not to record them


class Numbering(dict[int, int]):
    """Numbers lengths in the order in which they are met. 0 and 1 stand for themselves."""

    def __init__(self) -> None:
        self[0], self[1] = PLAIN

    def __missing__(self, length: int) -> int:
        number = self[length] = len(self)
        return number


class TracedCall(NamedTuple):
    """One recorded call. Its operands and its result are places in the trace's values."""

    function: Function
    left: int
    right: int
    result: int
    is_condition: bool  # then the result must be the same for any other lengths


class Trace:
    """Requires: its lengths start with 0 and 1, as those of a `Numbering` do."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.values = [*lengths]
        self.lengths = [*PLAIN, *(cast(int, Length(self, i)) for i in range(2, len(lengths)))]
        self.operations: list[TracedCall] = []
        self.known: dict[object, Length] = {}  # each constant, and the result of each call
        self.keys = {0: 0, 1: 1}  # for each value that was hashed, its first place

    def add(self, expression: object, value: int) -> None:
        self.known[expression] = Length(self, len(self.values))
        self.values.append(value)

    def place_of(self, x: "Length | int") -> int:
        if isinstance(x, Length):
            return x.place
        if (type(x), x) not in self.known:
            self.add((type(x), x), x)
        return self.known[type(x), x].place

    def record(
        self, function: Function, x: "Length | int", y: "Length | int", is_condition: bool = False
    ) -> int:
        if type(y) is int and (function, y) in IDENTITIES and not is_condition:
            return cast(int, x)
        left, right = self.place_of(x), self.place_of(y)
        value = function(self.values[left], self.values[right])
        is_condition |= value in PLAIN  # as False and True are
        if (call := (function, left, right, is_condition)) not in self.known:
            self.operations.append(
                TracedCall(function, left, right, len(self.values), is_condition)
            )
            self.add(call, value)
        return value if is_condition else cast(int, self.known[call])

    def replay(self, lengths: Sequence[int]) -> Renumber | None:
        """Returns a function that gives what a traced number is for those lengths.

        Returns None if they fail a condition.
        """
        values = [*lengths, *self.values[len(lengths) :]]
        for function, left, right, result, is_condition in self.operations:
            value = function(values[left], values[right])
            if is_condition and value != values[result]:
                return None
            values[result] = value
        if len({values[place] for place in self.keys.values()}) < len(self.keys):
            return None

        def value_of(x: "Length | int") -> int:
            return values[x.place] if isinstance(x, Length) else x

        return value_of

    def peek(self, x: "Length | int") -> int:
        """Returns the present value, and records nothing. The caller must check what it assumes."""
        return self.values[x.place] if isinstance(x, Length) else x


def traced(function: Callable[[int, int], Result]) -> Callable[..., Result]:
    return lambda self, other=0: self.trace.record(function, self, other)


def reflected(function: Function) -> Callable[..., int]:
    return lambda self, other=0: self.trace.record(function, other, self)


class Length:
    """Stands in for an int. It is not a subclass, since C code could then read it unrecorded."""

    __slots__ = ("place", "trace")

    def __init__(self, trace: Trace, place: int) -> None:
        self.trace, self.place = trace, place

    def __index__(self) -> int:
        return self.trace.record(operator.add, self, 0, is_condition=True)

    def __hash__(self) -> int:
        """Makes it a condition that equal keys stay equal, and that different ones stay different.

        It matches only keys of its own trace, so no cache gives it to a caller that has ints.
        """
        trace, value = self.trace, self.trace.peek(self)
        if (first := trace.keys.setdefault(value, self.place)) != self.place:
            trace.record(operator.eq, self, Length(trace, first))
        return hash((id(trace), value))

    def __format__(self, format: str) -> str:
        return int(self).__format__(format)

    def __repr__(self) -> str:
        return f"{self}"

    __add__ = __radd__ = traced(operator.add)
    __mul__ = __rmul__ = traced(operator.mul)
    __sub__, __rsub__ = traced(operator.sub), reflected(operator.sub)
    __floordiv__, __rfloordiv__ = traced(operator.floordiv), reflected(operator.floordiv)
    __truediv__, __rtruediv__ = traced(operator.truediv), reflected(operator.truediv)
    __mod__, __rmod__ = traced(operator.mod), reflected(operator.mod)
    __pow__, __rpow__ = traced(operator.pow), reflected(operator.pow)
    __lshift__, __rlshift__ = traced(operator.lshift), reflected(operator.lshift)
    __rshift__, __rrshift__ = traced(operator.rshift), reflected(operator.rshift)
    __eq__, __ne__ = traced(operator.eq), traced(operator.ne)
    __lt__, __le__ = traced(operator.lt), traced(operator.le)
    __gt__, __ge__ = traced(operator.gt), traced(operator.ge)
    # The second operand of these is 0.
    __bool__, __neg__ = traced(operator.ne), reflected(operator.sub)
    __abs__, __ceil__ = traced(lambda x, _: abs(x)), traced(lambda x, _: math.ceil(x))
    bit_length = traced(lambda x, _: x.bit_length())
