"""Runs a graph: its regions as array code, and the rest, or a region that fails, in PyTorch."""

import operator
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor
from torch.fx import GraphModule, Node
from torch.utils._pytree import tree_leaves

from ..device import Array, FallbackWarning
from ..device.kernel.launch import DType
from ..device.lower import layout
from ..device.ops.faults import warn
from ..device.ops.view import Shape
from . import limits
from .complex_array import Complex
from .hints import hint
from .limits import RangeError
from .regions import Segment, is_number, row_of, segments_of, tensors_of
from .replay import Replays, Values, can_replay
from .settings import Settings
from .table import Row, as_traced
from .tensors import DTYPES, CudaExchange, exchange_for, is_transformed

# The calls that PyTorch takes unasked, once a region has left the range so many times in a row.
PAUSES = (0, 0, 16, 256)


class PreparedNode(NamedTuple):
    """A node, with all that can be known of it before it runs."""

    node: Node
    row: Row | None
    dtypes: list[DType]  # of the row's results
    has_floats: bool  # whether a Python float may be among its arguments
    dead_after: list[Node]


class GraphStage:
    """A segment, with what it takes from earlier ones and leaves for later ones."""

    def __init__(self, segment: Segment, wanted: Collection[Node], settings: Settings) -> None:
        self.device, nodes = segment.device, segment.nodes
        last_readers = {x: node for node in nodes for x in node.all_input_nodes}
        own = set(nodes)
        self.inputs = [x for x in last_readers if x not in own]
        self.outputs = {x: layout_of(x) if self.device else () for x in nodes if x in wanted}
        self.calls = {node: call_of(node, is_moved=self.device is not None) for node in nodes}
        for x in [*self.inputs, *own.difference(self.outputs)]:
            self.calls[last_readers.get(x, x)].dead_after.append(x)

        self.replays = Replays()
        self.exits = 0  # from the range, in a row
        self.pause: float = 0  # the calls that are still to be left to PyTorch
        self.reason = ""
        for node, row, *_ in self.calls.values():
            if row and (reason := number_out_of_range(node, row, settings)):
                self.pause, self.reason = float("inf"), reason

    def evaluate(self, values: Values, run: Callable[[PreparedNode, Values], object]) -> Values:
        """Drops each value after its last use: a kernel stores whatever is still held."""
        for node, call in self.calls.items():
            values[node] = run(call, values)
            for x in call.dead_after:
                del values[x]
        return values


def layout_of(node: Node) -> tuple[torch.dtype, Shape] | tuple[()]:
    """A result is laid out as it was traced, since later views count on that."""
    traced = node.meta.get("val")
    if not isinstance(traced, Tensor):
        return ()
    return traced.dtype, layout.order_in([hint(stride) for stride in traced.stride()])


def call_of(node: Node, is_moved: bool) -> PreparedNode:
    if not is_moved or (row := row_of(node)) is None:
        return PreparedNode(node, None, [], False, [])
    arguments = [*node.args, *node.kwargs.values()]
    has_floats = any(
        is_number(x) if isinstance(x, Node) else isinstance(x, float | complex) for x in arguments
    )
    return PreparedNode(node, row, [DTYPES[x.dtype] for x in tensors_of(node)], has_floats, [])


def number_out_of_range(node: Node, row: Row, settings: Settings) -> str | None:
    """Why a constant would send the region back to PyTorch at every call, if it would."""
    for arguments, may_be_guard in (node.args, row.takes_guards), (node.kwargs, False):
        for x in tree_leaves(arguments):
            heeds_tiny = settings.heeds_underflow and not may_be_guard
            if isinstance(x, float | complex) and (failure := limits.failure_of(x, heeds_tiny)):
                return f"{failure.message} (the constant {x:.3g})"
    return None


def substituted(argument: object, values: Values) -> object:
    if isinstance(argument, Node):
        return values[argument]
    if isinstance(argument, list | tuple):
        items = [substituted(x, values) for x in argument]
        return items if isinstance(argument, list) else tuple(items)
    if isinstance(argument, dict):
        return {name: substituted(x, values) for name, x in argument.items()}
    return argument


def arguments_of(node: Node, values: Values) -> tuple[list[object], dict[str, object]]:
    args = [values[x] if type(x) is Node else substituted(x, values) for x in node.args]
    return args, {name: substituted(x, values) for name, x in node.kwargs.items()}


class GraphRunner:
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
        self.stages: list[tuple[GraphStage, set[Node]]] = []  # each with what is wanted after it
        wanted = {self.output}
        for segment in reversed(segments_of(graph)):
            self.stages.insert(0, (stage := GraphStage(segment, wanted, settings), wanted))
            wanted = wanted.union(stage.inputs)

    def __call__(self, arguments: list[object]) -> object:
        values: Values = dict(zip(self.placeholders, arguments, strict=True))
        arguments.clear()
        for stage, wanted in self.stages:
            values |= self.run(stage, {x: values[x] for x in stage.inputs})
            values = {node: x for node, x in values.items() if node in wanted}
        return values[self.output]

    def run(self, stage: GraphStage, inputs: Values) -> Values:
        if stage.device is None:
            pass
        elif stage.pause:
            stage.pause -= 1
            warn(f"{stage.reason}, so PyTorch ran this region in float64", FallbackWarning)
        elif any(map(is_transformed, inputs.values())):
            warn("PyTorch ran this region, since a tensor is dual or batched", FallbackWarning)
        else:
            try:
                outputs = self.run_region(stage, stage.device, inputs)
            except RangeError as error:
                stage.exits = min(stage.exits + 1, len(PAUSES) - 1)
                stage.pause, stage.reason = PAUSES[stage.exits], f"{error} in earlier calls"
                warn(f"{error}, so PyTorch ran this region again in float64", FallbackWarning)
            except IndexError:
                pass  # PyTorch raises its own error
            else:
                stage.exits = 0
                return outputs
        return stage.evaluate(inputs, self.in_pytorch)

    def in_pytorch(self, call: PreparedNode, values: Values) -> object:
        node = call.node
        args, kwargs = arguments_of(node, values)
        if callable(node.target):
            return node.target(*args, **kwargs)
        return args[0] if node.op == "output" else operator.attrgetter(node.target)(self.module)

    def run_region(self, stage: GraphStage, place: torch.device, inputs: Values) -> Values:
        exchange = exchange_for(place, self.settings.device)

        def record() -> Values:
            with limits.watching(self.settings.heeds_underflow):
                values = {
                    node: exchange.value(x) if isinstance(x, Tensor) else x
                    for node, x in inputs.items()
                }
                stage.evaluate(values, as_array_code)
                for node, traced in stage.outputs.items():
                    if traced:  # the array itself must not be held, or a kernel would store it
                        values[node] = exchange.tensor(cast(Array | Complex, values[node]), *traced)
            return values

        with exchange.open():
            if isinstance(exchange, CudaExchange) and can_replay(exchange, inputs):
                return stage.replays.run(exchange, inputs, record)
            outputs = record()
            exchange.finish()
        return outputs


def as_array_code(call: PreparedNode, values: Values) -> object:
    node, row, dtypes, has_floats, _ = call
    args, kwargs = arguments_of(node, values)
    if row is None:  # Python's own, on lengths and tuples
        assert callable(node.target)
        return node.target(*args, **kwargs)
    if has_floats:
        args = [in_range(x, row.takes_guards) for x in args]
        kwargs = {name: in_range(x, False) for name, x in kwargs.items()}
    result = row.function(*args, **kwargs)
    if isinstance(result, Array | Complex):
        return as_traced(result, dtypes[0])
    return [*map(as_traced, result, dtypes)] if isinstance(result, Sequence) else result


def in_range(argument: object, may_be_guard: bool) -> object:
    is_float = isinstance(argument, float | complex)
    return limits.checked_number(cast(complex, argument), may_be_guard) if is_float else argument
