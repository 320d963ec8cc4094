"""Splits AOTAutograd's joint graph: what the forward pass saves, and what is worked out again."""

from collections.abc import Iterator

import torch
from torch._functorch.partitioners import min_cut_rematerialization_partition
from torch._guards import TracingContext
from torch.fx import Graph, GraphModule, Node
from torch.utils._pytree import tree_leaves
from torch.utils.checkpoint import CheckpointPolicy

from .regions import is_view, name_of

JointInputs = tuple[list[torch.Tensor], list[torch.Tensor]]  # the primals and the tangents

# The gradient of each goes to the elements that equal its result.
EXTREMES = {
    "amax",
    "amin",
    "index_reduce",
    "linalg_vector_norm",
    "max",
    "median",
    "min",
    "nanmedian",
    "scatter_reduce",
}


def split(
    joint: GraphModule, inputs: JointInputs, count: int, static_inputs: list[int] | None
) -> tuple[GraphModule, GraphModule]:
    """For `count` results. To work a value out again costs less than to move it twice.

    But it may then be rounded otherwise, and no longer equal its own maximum. So those tests are
    made in the forward pass, by posing as further results until the graph is split.
    """
    tests, output = list(tests_for_extremes(joint.graph)), joint.graph.output_node()
    for test in tests:
        test.meta["recompute"] = CheckpointPolicy.MUST_SAVE
    splice_results(output, count, count, tests)
    forward, backward = min_cut_rematerialization_partition(
        joint,
        inputs,
        num_fwd_outputs=count + len(tests),
        static_lifetime_input_indices=static_inputs,
    )
    splice_results(forward.graph.output_node(), count, count + len(tests), [])
    forward.recompile()
    return forward, backward


def splice_results(output: Node, start: int, stop: int, nodes: list[Node]) -> None:
    results = tree_leaves(output.args)
    output.args = ([*results[:start], *nodes, *results[stop:]],)
    if descriptions := tree_leaves(output.meta.get("desc", [])):
        output.meta["desc"] = [*descriptions[:start], *[None] * len(nodes), *descriptions[stop:]]


def tests_for_extremes(graph: Graph) -> Iterator[Node]:
    after_tangents: set[Node] = set()
    for node in graph.nodes:
        is_tangent = node.op == "placeholder" and "tangents" in node.name
        if is_tangent or not after_tangents.isdisjoint(node.all_input_nodes):
            after_tangents.add(node)
        elif node.target is torch.ops.aten.eq.Tensor and any(map(is_extreme, node.all_input_nodes)):
            yield node


def is_extreme(node: Node) -> bool:
    while is_view(node) or name_of(node) in ("gather", "index_select"):
        node = node.all_input_nodes[0]
    return name_of(node) in EXTREMES


def decline_donations() -> None:
    """We overwrite no saved tensor. If PyTorch thought so, it would refuse `retain_graph`."""
    context = TracingContext.try_get()
    if context and context.fw_metadata and context.fw_metadata.bw_donated_idxs:
        context.fw_metadata.bw_donated_idxs.clear()
