"""Builds the statements of a function, one call at a time."""

import contextlib
from collections.abc import Callable, Iterator

from .language import (
    Assign,
    Call,
    Declare,
    DeclareArray,
    For,
    If,
    Intrinsic,
    Name,
    Statement,
    Type,
    Value,
    as_value,
)

SELECTIONS = {
    Type.INT: "d32i_select",
    Type.WORD: "d32w_select",
    Type.LONG: "d32l_select",
    Type.ULONG: "d32l_select",
    Type.PAIR: "d32_select",
    Type.TRIPLE: "d32t_select",
}
ADMISSIONS = {Type.PAIR: "d32_admit", Type.WORD: "d32w_admit"}


class Builder:
    def __init__(self) -> None:
        self.block: list[Statement] = []
        self.names = 0
        # Floats that were loaded or passed in. Each must be admitted (tested for doubt) before any
        # arithmetic, but may be copied without that.
        self.foreign: set[Value] = set()

    def name(self, type: Type) -> Name:
        self.names += 1
        return Name(type, f"v{self.names}")

    def let(self, value: Value) -> Value:
        name = self.name(value.type)
        self.block.append(Declare(name, value, True))
        return name

    def variable(self, value: Value | int) -> Value:
        value = self.admitted(as_value(value))
        name = self.name(value.type)
        self.block.append(Declare(name, value, False))
        return name

    def holder(self, value: Value) -> Value:
        """Declares a variable whose floats are not admitted until arithmetic needs them."""
        name = self.name(value.type)
        self.block.append(Declare(name, value, False))
        if value in self.foreign:
            self.foreign.add(name)
        return name

    def assign(self, variable: Value, value: Value | int) -> None:
        value = as_value(value)
        self.block.append(
            Assign(variable, value if variable in self.foreign else self.admitted(value))
        )

    def admitted(self, value: Value) -> Value:
        if value in self.foreign:
            return Call(value.type, ADMISSIONS[value.type], (value,))
        return value

    def call(self, function: str, type: Type, *arguments: Value | int | float) -> Value:
        return self.let(Call(type, function, tuple(self.admitted(as_value(x)) for x in arguments)))

    def move(self, function: str, type: Type, *arguments: Value) -> Value:
        """Calls a function that only moves or tests bits, and so is right for any float."""
        result = self.let(Call(type, function, arguments))
        if type in ADMISSIONS and not self.foreign.isdisjoint(arguments):
            self.foreign.add(result)
        return result

    def select(self, condition: Value, x: Value | int, y: Value | int) -> Value:
        x, y = as_value(x), as_value(y)
        if x.type is Type.BOOL:
            return self.let((condition & x) | (~condition & y))
        return self.move(SELECTIONS[x.type], x.type, condition, x, y)

    def least(self, a: Value | int, b: Value | int) -> Value:
        return self.call("d32i_min", Type.INT, a, b)

    @contextlib.contextmanager
    def inside(self, block: list[Statement]) -> Iterator[None]:
        outer, self.block = self.block, block
        yield
        self.block = outer

    def when(self, condition: Value) -> contextlib.AbstractContextManager[None]:
        self.block.append(statement := If(condition, [], []))
        return self.inside(statement.body)

    def otherwise(self) -> contextlib.AbstractContextManager[None]:
        statement = self.block[-1]
        assert isinstance(statement, If)
        return self.inside(statement.otherwise)

    @contextlib.contextmanager
    def range(
        self, start: Value | int, stop: Value | int, step: Value | int = 1, unrolled: int = 0
    ) -> Iterator[Value]:
        counter = self.name(Type.INT)
        loop = For(counter, as_value(start), as_value(stop), as_value(step), [], unrolled)
        self.block.append(loop)
        with self.inside(loop.body):
            yield counter

    @contextlib.contextmanager
    def written_out(self, count: int) -> Iterator[Value]:
        """Like `range`, but repeats the statements, for a dialect that cannot ask for unrolling."""
        counter, body = self.name(Type.INT), list[Statement]()
        with self.inside(body):
            yield counter
        for i in range(count):
            with self.when(as_value(True)):  # each copy needs a scope of its own
                self.block += [Declare(counter, as_value(i), True), *body]

    def by_neighbours(
        self,
        zeros: list[Value],
        join: str,
        levels: int,
        term: Callable[[Value], list[Value]],
        count: Value | None = None,
        unrolled: bool = False,
    ) -> list[Value]:
        """Joins term 0 with 1, 2 with 3, and so on up the tree, for several sums at once.

        `count` is a power of two, which is at most 2^levels, and equal to that by default. The tree
        is a loop that keeps one pending value for each level, so the code for a term appears only
        once.
        """
        totals = [self.variable(zero) for zero in zeros]
        waiting = [[self.variable(zero) for zero in zeros] for _ in range(levels)]
        stop = 2**levels if count is None else count
        with (
            self.range(0, stop, unrolled=2**levels * unrolled) as i,
            contextlib.ExitStack() as branches,
        ):
            for total, value in zip(totals, term(i), strict=True):
                self.assign(total, value)
            for level, earlier in enumerate(waiting):
                with self.when((i & 2**level).equals(0)):
                    for kept, total in zip(earlier, totals, strict=True):
                        self.assign(kept, total)
                branches.enter_context(self.otherwise())
                for kept, total in zip(earlier, totals, strict=True):
                    self.assign(total, self.call(join, total.type, kept, total))
        return totals

    def by_neighbours_in_memory(
        self,
        zeros: list[Value],
        join: str,
        levels: int,
        term: Callable[[Value], list[Value]],
        count: Value,
    ) -> list[Value]:
        """Like `by_neighbours`, but for many sums of costly terms.

        The pending values are kept in an array, which leaves the registers free for the terms.
        """
        totals, waiting = [self.variable(zero) for zero in zeros], self.name(zeros[0].type)
        self.block.append(DeclareArray(waiting, (levels + 1) * len(zeros)))

        def level_of(level: Value) -> list[Value]:
            places = (level * len(zeros) + i for i in range(len(zeros)))
            return [Intrinsic(waiting.type, "item", (waiting, place)) for place in places]

        with self.range(0, count) as i:
            for total, value in zip(totals, term(i), strict=True):
                self.assign(total, value)
            # Each trailing 1 among the bits of i stands for a level at which a value waits.
            joins = as_value(0)
            for ones in range(1, levels + 1):
                joins = self.select((i & 2**ones - 1).equals(2**ones - 1), ones, joins)
            with self.range(0, joins, unrolled=1) as level:
                for kept, total in zip(level_of(level), totals, strict=True):
                    self.assign(total, self.call(join, total.type, kept, total))
            for kept, total in zip(level_of(joins), totals, strict=True):
                self.assign(kept, total)
        return totals
