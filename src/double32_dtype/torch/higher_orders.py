"""Derivatives of any order, which AOTAutograd does not give.

Its backward pass has the right values, but no usable history. So a hook gives them one, whose own
backward pass is traced from Dynamo's graph when it is first needed, and gets a history in turn.
AOTAutograd's graphs could not serve for that, since they have forgotten `detach` and `no_grad`.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeGuard, cast

import torch
from torch import Tensor
from torch._functorch._aot_autograd.schemas import OutputType, ViewAndMutationMeta
from torch._functorch.aot_autograd import aot_function
from torch.autograd.function import FunctionCtx
from torch.autograd.graph import Node
from torch.fx import GraphModule

from ..device import FallbackWarning
from ..device.ops.faults import warn
from .decompositions import decompositions
from .program import GraphRunner
from .regions import left_to_pytorch, warn_of_operations
from .settings import Settings
from .tensors import NumberKind, TensorKind, is_transformed, kind_of

Argument = Tensor | int | float | None
Tensors = Sequence[Tensor | None]
Function = Callable[..., Tensors]
RandomStates = dict[torch.Generator, Tensor]

MOST_TRACES = 64  # of one derivative, each for other shapes
CUSTOM_FUNCTION = (
    "PyTorch's compiler keeps only the first derivative of a custom autograd.Function: for a "
    "higher one, call it from a function that is marked with torch.compiler.disable"
)
OVERWRITTEN = (
    "an input of a compiled function has been modified by an inplace operation, but is needed for "
    "a higher derivative: pass the function a clone"
)


def needs_gradient(x: object) -> TypeGuard[Tensor]:
    return isinstance(x, Tensor) and x.requires_grad


def apply(function: type[torch.autograd.Function], *arguments: object) -> Tensors:
    return cast(Callable[..., Tensors], function.apply)(*arguments)


def pullback(function: Function, count: int) -> Function:
    """Takes the function's `count` arguments, and then a gradient or None for each result."""

    def gradients(*arguments: Argument) -> Tensors:
        with torch.enable_grad():
            # Each gets a node of its own, since one argument may have been computed from another.
            inputs = [x.view_as(x) if needs_gradient(x) else x for x in arguments[:count]]
            pairs = zip(function(*inputs), arguments[count:], strict=True)
            used = [(y, weight) for y, weight in pairs if weight is not None and needs_gradient(y)]
            if not used:
                return [None] * count
            outputs, weights = zip(*used, strict=True)
            wanted = [*filter(needs_gradient, inputs)]
            found = iter(
                torch.autograd.grad(outputs, wanted, weights, create_graph=True, allow_unused=True)
            )
        return [next(found) if needs_gradient(x) else None for x in inputs]

    return gradients


class Derivative:
    """The pullback of a function that writes to none of its arguments."""

    def __init__(self, function: Function, count: int, settings: Settings) -> None:
        self.in_pytorch, self.settings = pullback(function, count), settings
        self.traced = functools.lru_cache(MOST_TRACES)(self.trace)
        self.next = functools.cache(lambda count: Derivative(self.in_pytorch, count, settings))

    def trace(self, *kinds: TensorKind | NumberKind) -> Function:
        """A function of the tensors alone. It is traced at its first call."""
        staying: set[str] = set()

        def on_tensors(*tensors: Tensor) -> Tensors:
            rest = iter(tensors)
            arguments = [
                next(rest).detach().requires_grad_(x.requires_grad)
                if isinstance(x, TensorKind)
                else x.value
                for x in kinds
            ]
            return [x if x is None else x.detach() for x in self.in_pytorch(*arguments)]

        def compile_graph(module: GraphModule, _: Tensors) -> GraphRunner:
            staying.update(left_to_pytorch(module.graph))
            programs.append(GraphRunner(module, self.settings))
            return programs[0]

        programs: list[GraphRunner] = []
        compiled = aot_function(on_tensors, compile_graph, decompositions=decompositions())  # type: ignore[arg-type]
        is_traceable = True

        def run(*tensors: Tensor) -> Tensors:
            nonlocal is_traceable
            if is_traceable:
                try:
                    results: Tensors = compiled(*tensors)
                except Exception:  # of any class, as when a shape depends on values
                    if programs:
                        raise
                    is_traceable = False
                else:
                    warn_of_operations(staying)
                    return results
            results = on_tensors(*tensors)
            warn("PyTorch worked out this derivative, since it cannot be traced", FallbackWarning)
            return results

        return run

    def __call__(self, arguments: Sequence[Argument], states: RandomStates) -> Tensors:
        with drawing_again(states):
            if any(map(is_transformed, arguments)):
                message = "PyTorch worked out this derivative, since a tensor is dual or batched"
                warn(message, FallbackWarning)
                return self.in_pytorch(*arguments)
            tensors = [x.detach() for x in arguments if isinstance(x, Tensor)]
            with torch.no_grad():
                values = self.traced(*map(kind_of, arguments))(*tensors)
        return self.with_history(values, arguments, states) if torch.is_grad_enabled() else values

    def with_history(
        self, values: Tensors, arguments: Sequence[Argument], states: RandomStates
    ) -> Tensors:
        """For the values that this derivative has at those arguments."""
        return apply(History, self.next(len(arguments)), values, states, *arguments)


class HistoryContext(Protocol):
    """PyTorch's context, with what `History` keeps in it."""

    derivative: Derivative
    states: RandomStates
    numbers: list[int | float | None]
    saved_tensors: Tensors

    def set_materialize_grads(self, value: bool) -> None: ...

    def save_for_backward(self, *tensors: Tensor | None) -> None: ...


class History(torch.autograd.Function):
    """Returns values that are already known, as a function of the arguments."""

    @staticmethod
    def forward(
        ctx: HistoryContext,
        derivative: Derivative,
        values: Tensors,
        states: RandomStates,
        *arguments: Argument,
    ) -> Tensors:
        ctx.set_materialize_grads(False)
        ctx.derivative, ctx.states = derivative, states
        ctx.numbers = [None if isinstance(x, Tensor) else x for x in arguments]
        ctx.save_for_backward(*(x if isinstance(x, Tensor) else None for x in arguments))
        return tuple(x if x is None else x.detach() for x in values)

    @staticmethod
    @torch.compiler.disable  # type: ignore[untyped-decorator]
    def backward(ctx: HistoryContext, *weights: Tensor | None) -> Tensors:
        pairs = zip(ctx.saved_tensors, ctx.numbers, strict=True)
        arguments = [number if tensor is None else tensor for tensor, number in pairs]
        return None, None, None, *ctx.derivative([*arguments, *weights], ctx.states)


class Alias(torch.autograd.Function):
    """Keeps a tensor's present history. To hold the tensor itself would make a cycle of references
    if the caller went on to write a result into it."""

    @staticmethod
    def forward(ctx: FunctionCtx, *tensors: Tensor) -> Tensors:
        ctx.set_materialize_grads(False)
        return tuple(x.detach() for x in tensors)

    @staticmethod
    def backward(ctx: FunctionCtx, *weights: Tensor | None) -> Tensors:
        return weights

    @staticmethod
    def jvp(ctx: FunctionCtx, *tangents: Tensor | None) -> Tensors:
        return tangents


@contextlib.contextmanager
def drawing_again(states: RandomStates) -> Iterator[None]:
    """A derivative runs the function again, and must meet the same random numbers."""
    present = {generator: generator.get_state() for generator in states}
    try:
        for generator, state in states.items():
            generator.set_state(state)
        yield
    finally:
        for generator, state in present.items():
            generator.set_state(state)


def generators_of(module: GraphModule) -> list[torch.Generator]:
    """Those from which a graph of ATen's operations may draw."""
    tags = (tag for node in module.graph.nodes for tag in getattr(node.target, "tags", ()))
    if torch.Tag.nondeterministic_seeded not in tags:
        return []
    return [torch.default_generator, *torch.cuda.default_generators]


def node_among(tensors: Sequence[Argument], first_number: int) -> Node | None:
    """AOTAutograd's node, which may lie behind views and copies. Older nodes have lower numbers."""
    nodes = [x.grad_fn for x in tensors if isinstance(x, Tensor)]
    for node in nodes:
        if node is not None and node._sequence_nr() >= first_number:
            if node.name() == "CompiledFunctionBackward":
                return node
            nodes += [earlier for earlier, _ in node.next_functions]
    return None


class Differentiable:
    """Calls what AOTAutograd made of Dynamo's graph, and hooks its backward pass."""

    def __init__(
        self,
        graph: GraphModule,
        compiled: Callable[..., Sequence[Argument]],
        metadata: ViewAndMutationMeta,
        generators: list[torch.Generator],
        settings: Settings,
    ) -> None:
        self.graph, self.compiled, self.metadata = graph, compiled, metadata
        self.generators, self.is_grad_enabled = generators, torch.is_grad_enabled()
        self.written = {
            i for i, x in enumerate(metadata.input_info) if x.mutates_data or x.mutates_metadata
        }
        self.derivative = Derivative(self.results_of_node, len(metadata.input_info), settings)
        self.has_custom_function = any(
            node.target is torch.ops.higher_order.autograd_function_apply
            for module in graph.modules()
            if isinstance(module, GraphModule)
            for node in module.graph.nodes
        )

    def with_written_cloned(self, arguments: Sequence[Argument]) -> list[Argument]:
        return [
            cast(Tensor, x).clone() if i in self.written else x for i, x in enumerate(arguments)
        ]

    def results_of_node(self, *arguments: Argument) -> Tensors:
        """As AOTAutograd's node has them: updated inputs, results, and the bases of views."""
        if self.has_custom_function:
            raise NotImplementedError(CUSTOM_FUNCTION)
        inputs = self.with_written_cloned(arguments)
        with torch.set_grad_enabled(self.is_grad_enabled):
            results = self.graph(*inputs)
        bases = [
            x._base
            for x, about in zip(results, self.metadata.output_info, strict=True)
            if about.output_type is OutputType.alias_of_intermediate_save_as_output
        ]
        updated = [cast(Tensor, inputs[i]) for i in self.metadata.mutated_inp_runtime_indices]
        return [*updated, *results, *bases]

    def __call__(self, *arguments: Argument) -> Sequence[Argument]:
        with torch.enable_grad():
            inputs = self.with_written_cloned(arguments)
            aliases = iter(apply(Alias, *filter(needs_gradient, inputs)))
        inputs = [next(aliases) if needs_gradient(x) else detached(x) for x in inputs]
        states = {generator: generator.get_state() for generator in self.generators}
        first_number = torch._C._autograd._get_sequence_nr()
        results = self.compiled(*arguments)
        if node := node_among([*results, *(arguments[i] for i in self.written)], first_number):
            node.register_hook(Hook(self.derivative, inputs, states))
        return results


def detached(x: Argument) -> Argument:
    return x.detach() if isinstance(x, Tensor) else x


def versions_of(arguments: Sequence[Argument]) -> list[int]:
    return [x._version for x in arguments if isinstance(x, Tensor) and not x.is_inference()]


class Hook:
    """Runs after each backward pass through one call of a compiled function."""

    def __init__(
        self, derivative: Derivative, inputs: list[Argument], states: RandomStates
    ) -> None:
        self.derivative, self.inputs, self.states = derivative, inputs, states
        self.versions = versions_of(inputs)

    @torch.compiler.disable  # type: ignore[untyped-decorator]
    def __call__(self, gradients: Tensors, weights: Tensors) -> Tensors | None:
        inputs = self.inputs
        if not torch._C._autograd._get_current_graph_task_keep_graph():
            self.inputs = []  # as PyTorch frees the tensors that it saved
        if not torch.is_grad_enabled():
            return None
        if not inputs:
            raise RuntimeError("trying to backward through the graph a second time")
        if versions_of(inputs) != self.versions:
            raise RuntimeError(OVERWRITTEN)
        arguments = [*inputs, *weights]
        places = [i for i, x in enumerate(inputs) if isinstance(x, Tensor)]
        known = dict(zip(places, gradients, strict=True))
        if any(map(is_transformed, arguments)):
            found = self.derivative(arguments, self.states)
        else:
            values = [known.get(i) for i in range(len(inputs))]
            found = self.derivative.with_history(values, arguments, self.states)
        return tuple(None if known[i] is None else found[i] for i in places)
