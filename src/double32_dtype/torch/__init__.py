"""PyTorch's float64 in double32, with gradients: `torch.compile(f, backend="double32")`."""

from collections.abc import Callable, Sequence
from typing import cast

from torch import Generator
from torch._dynamo.backends.common import aot_autograd
from torch._functorch._aot_autograd.schemas import ViewAndMutationMeta
from torch._guards import TracingContext
from torch.fx import GraphModule

from ..device import FallbackWarning
from ..device.ops.faults import warn
from . import gradients
from .aliases import remove_idle_dropouts
from .cutoffs import widen_cutoffs
from .decompositions import decompositions
from .higher_orders import Argument, Differentiable, generators_of
from .program import GraphRunner
from .regions import left_to_pytorch, warn_of_operations
from .settings import Options, Settings

__all__ = ["backend"]


def backend(
    graph: GraphModule,
    example_inputs: Sequence[Argument],
    *,
    options: Options | None = None,
    mode: str | None = None,
) -> Callable[..., Sequence[Argument]]:
    """What torch.compile calls. The options are "device" and "underflow"; `mode` is Inductor's."""
    settings = Settings.of(options or {})
    unreported: set[str] = set()
    metadata: ViewAndMutationMeta | None = None  # if there are gradients
    generators: list[Generator] = []
    widen_cutoffs(graph)
    remove_idle_dropouts(graph)

    def split(
        joint: GraphModule,
        inputs: gradients.JointInputs,
        *,
        num_fwd_outputs: int,
        static_lifetime_input_indices: list[int] | None = None,
    ) -> tuple[GraphModule, GraphModule]:
        forward, backward = gradients.split(
            joint, inputs, num_fwd_outputs, static_lifetime_input_indices
        )
        unreported.update(left_to_pytorch(backward.graph))
        return forward, backward

    def compile_inference(module: GraphModule, _: Sequence[Argument]) -> GraphRunner:
        unreported.update(left_to_pytorch(module.graph))
        return GraphRunner(module, settings)

    def compile_forward(module: GraphModule, inputs: Sequence[Argument]) -> GraphRunner:
        nonlocal metadata
        metadata = TracingContext.get().fw_metadata
        gradients.decline_donations()
        generators.extend(generators_of(module))
        return compile_inference(module, inputs)

    compiled: Callable[..., Sequence[Argument]] = aot_autograd(
        fw_compiler=compile_forward,
        bw_compiler=lambda module, _: GraphRunner(module, settings),
        inference_compiler=compile_inference,
        partition_fn=split,
        decompositions=decompositions(),
    )(graph, example_inputs)
    # AOTAutograd merges inputs that share memory if one is written, and so hides their gradients.
    is_merged = metadata is not None and len(metadata.input_info) != len(example_inputs)
    if metadata is not None:
        compiled = Differentiable(graph, compiled, metadata, generators, settings)

    def run(*arguments: Argument) -> Sequence[Argument]:
        """It warns here, since Dynamo would wrap a warning that is an error while it compiles."""
        if is_merged:
            message = "PyTorch ran this graph, which needs gradients and writes to shared inputs"
            warn(message, FallbackWarning)
            return cast(Sequence[Argument], graph(*arguments))
        warn_of_operations(unreported)
        return compiled(*arguments)

    return run
