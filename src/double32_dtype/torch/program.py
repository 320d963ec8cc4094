"""Runs a graph: its regions as array code, and the rest, or a region that fails, in PyTorch."""

import operator
from collections.abc import Callable, Collection, Sequence

import torch
from torch import Tensor
from torch.fx import GraphModule, Node

from ..device import Array, FallbackWarning
from ..device.functions import primitives
from ..device.lower import layout
from ..device.lower.operands import mapped
from ..device.ops.faults import warn
from . import limits
from .hints import hint
from .limits import OutOfRange
from .regions import Segment, segments_of, tensors_of
from .settings import Settings
from .table import TABLE
from .tensors import DTYPES, Exchange, exchange_for, is_transformed

Values = dict[Node, object]
Call = Callable[[Node, Sequence[object], dict[str, object]], object]


class Stage:
    """A segment, with what it takes from earlier ones and leaves for later ones."""

    def __init__(self, segment: Segment, wanted: Collection[Node]) -> None:
        self.device, self.nodes = segment.device, segment.nodes
        last_readers = {x: node for node in self.nodes for x in node.all_input_nodes}
        own = set(self.nodes)
        self.inputs = [x for x in last_readers if x not in own]
        self.outputs = [x for x in self.nodes if x in wanted]
        self.dead_after: dict[Node, list[Node]] = {node: [] for node in self.nodes}
        for x in [*self.inputs, *own.difference(self.outputs)]:
            self.dead_after[last_readers.get(x, x)].append(x)

    def evaluate(self, values: Values, call: Call) -> Values:
        """Drops each value after its last use: a kernel stores whatever is still held."""
        for node in self.nodes:
            given, named = (substituted(x, values) for x in (node.args, node.kwargs))
            assert isinstance(given, tuple)
            assert isinstance(named, dict)
            values[node] = call(node, given, named)
            for x in self.dead_after[node]:
                del values[x]
        return values


def substituted(argument: object, values: Values) -> object:
    if isinstance(argument, Node):
        return values[argument]
    if isinstance(argument, dict):
        return {name: substituted(x, values) for name, x in argument.items()}
    if isinstance(argument, list | tuple):
        items = [substituted(x, values) for x in argument]
        return items if isinstance(argument, list) else tuple(items)
    return argument


class Program:
    def __init__(self, module: GraphModule, settings: Settings) -> None:
        self.module, self.settings = module, settings
        self._boxed_call = True  # AOTAutograd then hands over its list, so that it can be freed
        graph = module.graph
        # It was checked as it was traced, and would only take its operand out of a region.
        for node in graph.find_nodes(
            op="call_function", target=torch.ops.aten._assert_tensor_metadata.default
        ):
            graph.erase_node(node)
        self.placeholders = graph.find_nodes(op="placeholder")
        self.output = graph.output_node()
        self.stages: list[tuple[Stage, set[Node]]] = []  # each with what is wanted after it
        wanted = {self.output}
        for segment in reversed(segments_of(graph)):
            self.stages.insert(0, (stage := Stage(segment, wanted), wanted))
            wanted = wanted.union(stage.inputs)

    def __call__(self, arguments: list[object]) -> object:
        values: Values = dict(zip(self.placeholders, arguments, strict=True))
        arguments.clear()
        for stage, wanted in self.stages:
            values |= self.run(stage, {x: values[x] for x in stage.inputs})
            values = {node: x for node, x in values.items() if node in wanted}
        return values[self.output]

    def run(self, stage: Stage, inputs: Values) -> Values:
        if stage.device is not None and any(map(is_transformed, inputs.values())):
            warn("PyTorch ran this region, since a tensor is dual or batched", FallbackWarning)
        elif stage.device is not None:
            try:
                return self.run_region(stage, stage.device, inputs)
            except OutOfRange as error:
                warn(f"{error}, so PyTorch ran this region again in float64", FallbackWarning)
            except IndexError:
                pass  # PyTorch raises its own error
        return stage.evaluate(inputs, self.in_pytorch)

    def in_pytorch(self, node: Node, given: Sequence[object], named: dict[str, object]) -> object:
        if callable(node.target):
            return node.target(*given, **named)
        return given[0] if node.op == "output" else operator.attrgetter(node.target)(self.module)

    def run_region(self, stage: Stage, place: torch.device, inputs: Values) -> Values:
        exchange = exchange_for(place, self.settings.device)
        with exchange.open(), limits.watching(self.settings.heeds_underflow):
            values = {
                node: exchange.array(x) if isinstance(x, Tensor) else x
                for node, x in inputs.items()
            }
            stage.evaluate(values, as_array_code)
            outputs = {node: exported(exchange, node, values.pop(node)) for node in stage.outputs}
            exchange.finish()
        return outputs


def as_array_code(node: Node, given: Sequence[object], named: dict[str, object]) -> object:
    assert callable(node.target)
    if (row := TABLE.get(str(node.target))) is None:  # Python's own, on lengths and tuples
        return node.target(*given, **named)
    given = [in_range(x) for x in given]
    result = row.function(*given, **{name: in_range(x) for name, x in named.items()})
    dtypes = (DTYPES[x.dtype] for x in tensors_of(node))

    def typed(x: object) -> object:
        if not isinstance(x, Array):
            return x
        return primitives.as_type(Array(x.cell, x.layout, x.dtype), next(dtypes))

    return mapped(typed, result)


def in_range(argument: object) -> object:
    return limits.checked_number(argument) if isinstance(argument, float) else argument


def exported(exchange: Exchange, node: Node, value: object) -> object:
    """Laid out as it was traced, since later views count on that."""
    if not isinstance(value, Array):
        return value
    (traced,) = tensors_of(node)
    order = layout.order_in([hint(stride) for stride in traced.stride()])
    return exchange.tensor(value, traced.dtype, order)
