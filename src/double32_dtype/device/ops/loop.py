"""An elementwise step, repeated inside one kernel."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernel.language import Value
from ..kernel.launch import KernelBuilder
from .faults import ErrorState
from .op import Instruction, Pointwise
from .pointwise import Part, Several
from .view import HostArray


@dataclass(frozen=True)
class CountedLoop(Several):
    """A loop of pointwise steps, whose operands are the state and then any other arrays it reads.

    In the body, those operands are numbered from zero, and the body's own results follow them.
    """

    body: tuple[Instruction, ...]
    results: tuple[int, ...]
    turns: int

    @property
    def name(self) -> str:
        return "repeat"

    @property
    def cost(self) -> int:
        return 1 + sum(step.op.cost for step, _, _ in self.body)

    def on_host(self, *operands: HostArray) -> Sequence[HostArray]:
        values = list(operands)
        for _ in range(self.turns):
            for step, places, _ in self.body:
                assert isinstance(step.op, Pointwise)
                values.append(step.op.on_host(*(values[i] for i in places)))
            values = [*(values[i] for i in self.results), *operands[len(self.results) :]]
        return values[: len(self.results)]

    def values(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> list[Value]:
        state = [k.variable(x) for x in operands[: len(self.results)]]
        outside = [k.let(k.admitted(x)) for x in operands[len(state) :]]
        with k.range(0, k.parameter(self.turns)):
            values = [*map(k.let, state), *outside]
            for step, places, _ in self.body:
                assert isinstance(step.op, Pointwise)
                values.append(step.op.value(k, errors, *(values[i] for i in places)))
            for variable, place in zip(state, self.results, strict=True):
                k.assign(variable, values[place])
        return state


@dataclass(frozen=True)
class LoopState(Part):
    """One array of a loop's state, which is updated in place. One kernel stores all of them."""

    whole: CountedLoop

    @property
    def overwrites(self) -> int:
        return self.place
