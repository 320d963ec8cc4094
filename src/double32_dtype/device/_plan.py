"""Cuts a graph into kernels. What is not stored is fused into each kernel that reads it."""

import collections
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._graph import (
    MOVES,
    Call,
    Constant,
    Loop,
    LoopResult,
    Node,
    Parameter,
    View,
    behind_views,
    in_order,
)
from ._kernel import Kernel, Stage, elementwise, looping
from ._products import Tiles
from ._program import Inputs

ALREADY_STORED = Parameter | Constant | LoopResult
MOST_DEPTH = 48  # of a fused chain: compilers take time out of all proportion to a longer one


@dataclass
class Repetition:
    """A loop: its first state, one kernel or the plan of its step, and where its results go."""

    loop: Loop
    step: "Kernel | Plan"
    results: list[Node]


@dataclass
class Plan:
    steps: list[Kernel | Repetition]
    outputs: Sequence[Node]
    dropped: list[list[Node]]  # after each step: what no later one reads


def worth_storing(nodes: list[Node], largest: int) -> set[Node]:
    """Elementwise results that would be worked out many times over. None is larger than the
    largest array that is stored anyway, so that a table of all pairs never takes memory."""
    views = collections.Counter(
        behind_views(x)
        for x in nodes
        if isinstance(x, MOVES) and not isinstance(x.operands[0], MOVES)
    )
    found = {node for node, count in views.items() if count > 3}
    found |= {
        behind_views(x) for x in nodes if isinstance(x, View) and x.size >= 8 * behind_views(x).size
    }
    found = {node for node in found if node.size <= largest}
    found |= {behind_views(x) for node in nodes if isinstance(node, Tiles) for x in node.operands}
    return {node for node in found if isinstance(node, Call)}


def choose_stored(
    nodes: list[Node], given: set[Node], outputs: Sequence[Node], limits: Any
) -> set[Node]:
    stored = given | {x for x in nodes if isinstance(x, ALREADY_STORED | Stage)}
    stored |= {
        x for node in nodes if isinstance(node, Loop) and node not in given for x in node.operands
    }
    stored |= worth_storing(nodes, max((x.size for x in [*stored, *outputs]), default=0))

    # A chain is also cut where it grows too long, or reads more buffers than half of the bindings.
    reads: dict[Node, set[Node]] = {}
    depths: dict[Node, int] = {}

    def read_through(operands: Sequence[Node]) -> set[Node]:
        return set().union(*({x} if x in stored else reads[x] for x in operands))

    for node in nodes:
        operands = () if node in given else node.operands
        for operand in operands:
            crowded = sum(map(limits.pieces, read_through(operands))) > limits.bindings // 2
            if (crowded and len(reads[operand]) > 1) or depths[operand] >= MOST_DEPTH:
                stored.add(operand)
        reads[node] = read_through(operands)
        fused = [depths[x] for x in operands if x not in stored]
        depths[node] = isinstance(node, Call) + max(fused, default=0)
    return stored


def repetition(loop: Loop, results: list[Node], limits: Any) -> Repetition:
    given = {*loop.state, *loop.operands[len(loop.state) :]}
    if loop.is_elementwise and sum(map(limits.pieces, [*given, *results])) <= limits.bindings:
        return Repetition(loop, looping(Inputs(given), loop, results), results)
    return Repetition(loop, plan(loop.results, given, limits), results)


def plan(outputs: Sequence[Node], given: set[Node], limits: Any) -> Plan:
    """`limits` has the number of `bindings` of a kernel, and the `pieces` that a node takes."""
    nodes = in_order(outputs, given)
    stored = choose_stored(nodes, given, outputs, limits)
    steps: list[Kernel | Repetition] = []
    needs: list[list[Node]] = []

    def add(kernel: Kernel, roots: Sequence[Node]) -> None:
        steps.append(kernel)
        needs.append(in_order(roots, kernel.inputs.stored))

    for node in nodes:
        if node in given:
            continue
        if isinstance(node, Loop):
            known = {
                x.place: x for x in nodes if isinstance(x, LoopResult) and x.operands[0] is node
            }
            results = [known.get(i) or Node(x.shape, x.dtype, ()) for i, x in enumerate(node.state)]
            steps.append(repetition(node, results, limits))
            needs.append(list(node.operands))
        elif node.size and isinstance(node, Stage):
            add(node.kernel(Inputs(stored)), node.operands)
        elif node.size and node in stored and not isinstance(node, ALREADY_STORED):
            add(elementwise(Inputs(stored - {node}), [node]), [node])

    # The last kernels store the outputs of one shape together, as far as the bindings go.
    waiting = [x for x in dict.fromkeys(outputs) if x.size and x not in stored]
    while waiting:
        alike = [x for x in waiting if x.shape == waiting[0].shape]
        while len(alike) > 1 and limits.bindings < sum(
            map(limits.pieces, {*alike, *stored.intersection(in_order(alike, stored))})
        ):
            alike.pop()
        add(elementwise(Inputs(stored), alike), alike)
        waiting = [x for x in waiting if x not in alike]

    last_use = {node: i for i, used in enumerate(needs) for node in used if node not in outputs}
    return Plan(
        steps, outputs, [[x for x in last_use if last_use[x] == i] for i in range(len(steps))]
    )
