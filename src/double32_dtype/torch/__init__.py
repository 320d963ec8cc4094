"""PyTorch's float64 in double32, with gradients: `torch.compile(f, backend="double32")`."""

from collections.abc import Callable, Mapping, Sequence

from torch._dynamo.backends.common import aot_autograd
from torch.fx import GraphModule

from ..device import FallbackWarning
from ..device.ops.faults import warn
from . import gradients
from .cutoffs import widen_cutoffs
from .decompositions import decompositions
from .program import Program
from .regions import left_to_pytorch
from .settings import Settings

__all__ = ["backend"]


def backend(
    graph: GraphModule,
    example_inputs: Sequence[object],
    *,
    options: Mapping[str, object] | None = None,
    mode: str | None = None,
) -> Callable[..., object]:
    """What torch.compile calls. The options are "device" and "underflow"; `mode` is Inductor's."""
    settings = Settings.of(options or {})
    unreported: set[str] = set()
    widen_cutoffs(graph)

    def split(
        joint: GraphModule,
        inputs: object,
        *,
        num_fwd_outputs: int,
        static_lifetime_input_indices: list[int] | None = None,
    ) -> tuple[GraphModule, GraphModule]:
        forward, backward = gradients.split(
            joint, inputs, num_fwd_outputs, static_lifetime_input_indices
        )
        unreported.update(left_to_pytorch(backward.graph))
        return forward, backward

    def compile_forward(module: GraphModule, _: object) -> Program:
        gradients.decline_donations()
        unreported.update(left_to_pytorch(module.graph))
        return Program(module, settings)

    compiled = aot_autograd(
        fw_compiler=compile_forward,
        bw_compiler=lambda module, _: Program(module, settings),
        partition_fn=split,
        decompositions=decompositions(),
    )(graph, example_inputs)

    def run(*arguments: object) -> object:
        """It warns here, since Dynamo would wrap a warning that is an error while it compiles."""
        if unreported:
            names = ", ".join(sorted(unreported))
            unreported.clear()
            warn(f"these operations stay in PyTorch, in float64: {names}", FallbackWarning)
        return compiled(*arguments)

    return run
