"""Gives each chain of sums and products one guard, in place of one for each step.

The chain first runs unguarded. If any step met a rare case, the whole chain runs again with the
library's guarded functions, so the bits are theirs in either case.
"""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from .language import (
    Assign,
    Call,
    Declare,
    For,
    If,
    Intrinsic,
    Name,
    Statement,
    Type,
    Value,
    names_in,
)

SUMS, PRODUCTS = {"d32_add", "d32_sub"}, {"d32_mul", "d32_square"}
GUARDED = SUMS | PRODUCTS
MOST_INPUTS = 16  # a chain's inputs all stay in registers until it ends, so they are limited


def guarded_call(statement: Statement) -> Call | None:
    match statement:
        case Declare(value=Call() as call, is_constant=True) if call.function in GUARDED:
            return call if all(isinstance(x, Name) for x in call.arguments) else None
    return None


@dataclass
class Chain:
    """A chain of guarded calls.

    Other declarations that stood between the calls are moved to before or after the chain.
    """

    before: list[Statement] = field(default_factory=list)
    steps: dict[Name, Call] = field(default_factory=dict)
    after: dict[Name, Statement] = field(default_factory=dict)

    def take(self, statement: Statement) -> bool:
        """Adds the block's next statement to the chain if it can, and returns whether it did."""
        if not isinstance(statement, Declare):
            return False
        operands = set(names_in(statement.value))
        if call := guarded_call(statement):
            inputs = operands.union(*(x.arguments for x in self.steps.values())) - self.steps.keys()
            if len(inputs) > MOST_INPUTS or operands & self.after.keys():
                return False
            self.steps[statement.name] = call
        elif operands & self.steps.keys() or operands & self.after.keys():
            self.after[statement.name] = statement
        else:
            self.before.append(statement)
        return True


class GuardMerger:
    """Finds the chains in a kernel's statements, and gives each one guard.

    `reports` maps the result of a guarded call to the statements that note its faults.
    """

    def __init__(
        self,
        body: list[Statement],
        reports: Mapping[Value, list[Statement]],
        new_name: Callable[[Type], Name],
    ) -> None:
        self.reports, self.new_name = reports, new_name
        self.uses = Counter(itertools.chain.from_iterable(map(names_in, body)))

    def rewritten(self, block: list[Statement]) -> list[Statement]:
        result: list[Statement] = []
        chain = Chain()
        for statement in block:
            if not chain.take(statement):
                result += self.statements(chain)
                chain = Chain()
                if not chain.take(statement):
                    result.append(self.with_rewritten_blocks(statement))
        return [*result, *self.statements(chain)]

    def with_rewritten_blocks(self, statement: Statement) -> Statement:
        match statement:
            case If(condition, body, otherwise):
                return If(condition, self.rewritten(body), self.rewritten(otherwise))
            case For(body=body):
                return replace(statement, body=self.rewritten(body))
        return statement

    def statements(self, chain: Chain) -> Iterator[Statement]:
        yield from chain.before
        uses_within = Counter(x for call in chain.steps.values() for x in call.arguments)
        conditions: list[Value] = []
        second_try: list[Statement] = []
        for name, call in chain.steps.items():
            stays_within = 0 < uses_within[name] == self.uses[name]
            function = f"{call.function}_unguarded"
            if stays_within and call.function == "d32_mul":
                function = "d32_mul_within_chain"
            yield Declare(name, replace(call, function=function), is_constant=stays_within)

            for test in rare_cases(name, call, is_last=not uses_within[name]):
                conditions.append(condition := self.new_name(Type.BOOL))
                yield Declare(condition, test, True)
            again = replace(call, function=f"{call.function}_out_of_line")
            second_try.append(Declare(name, again, True) if stays_within else Assign(name, again))
            second_try += self.reports.get(name, [])
        if conditions:
            is_rare = functools.reduce(operator.or_, conditions)
            yield If(Call(Type.BOOL, "D32_UNLIKELY", (is_rare,)), second_try, [])
        yield from chain.after.values()


def rare_cases(result: Name, call: Call, is_last: bool) -> Iterator[Value]:
    if call.function in PRODUCTS:
        words = (call.arguments[i].field("hi", Type.WORD) for i in (0, -1))
        magnitudes = tuple(Intrinsic(Type.WORD, "magnitude", (x,)) for x in words)
        yield Call(Type.BOOL, "d32w_product_is_tiny", magnitudes)
    if is_last:  # an earlier step's infinity or NaN would show in the last one
        yield Intrinsic(Type.BOOL, "is nonfinite", (result.field("hi", Type.WORD),))
