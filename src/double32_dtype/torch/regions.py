"""Which operations of a graph move to a device, and how they are gathered into regions."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch._ops import OpOverload
from torch.fx import Graph, Node
from torch.utils._pytree import tree_leaves

from ..device import FallbackWarning
from ..device.ops.faults import warn
from .table import COMPLEX_TABLE, TABLE, Kind, Row
from .tensors import DOUBLES, DTYPES

NUMBERS = (int, float, torch.SymInt, torch.SymFloat, torch.SymBool)

# These do no arithmetic, so that nobody needs to hear of them.
BOOKKEEPING = {
    "_efficientzerotensor",
    "_local_scalar_dense",
    "_to_copy",
    "as_strided_scatter",
    "convert_element_type",
    "getitem",
    "lift_fresh_copy",
    "sym_numel",
    "sym_storage_offset",
    "sym_stride",
}


@dataclass(eq=False)
class Segment:
    """Nodes that run together: a region, for tensors on one device, or else in PyTorch."""

    device: torch.device | None
    nodes: list[Node] = field(default_factory=list)


def tensors_of(*nodes: Node) -> list[Tensor]:
    """The stand-ins that were traced."""
    return [x for x in tree_leaves([x.meta.get("val") for x in nodes]) if isinstance(x, Tensor)]


def has_float64(node: Node) -> bool:
    return any(x.dtype in DOUBLES for x in tensors_of(node, *node.all_input_nodes))


def is_view(node: Node) -> bool:
    return isinstance(node.target, OpOverload) and node.target.is_view


def is_number(node: Node) -> bool:
    return isinstance(node.meta.get("val"), NUMBERS)


def row_of(node: Node) -> Row | None:
    """If the table has one, and it is right for these operands."""
    is_operation = isinstance(node.target, OpOverload)
    if not is_operation or any("val" not in x.meta for x in (node, *node.all_input_nodes)):
        return None
    results, operands = tensors_of(node), tensors_of(*node.all_input_nodes)
    arguments = tree_leaves(torch.fx.map_arg((node.args, node.kwargs), lambda x: x.meta["val"]))
    is_complex = any(x.is_complex() for x in results + operands) or complex in map(type, arguments)
    if (row := (COMPLEX_TABLE if is_complex else TABLE).get(str(node.target))) is None:
        return None
    is_widening = any(x.dtype in DOUBLES for x in results) and row.kind is not Kind.VIEW
    if not (
        all(x.layout == torch.strided and (x.is_cpu or x.is_cuda) for x in results + operands)
        and all(x.dtype in DTYPES for x in results)
        and all(x.dtype in DTYPES or (is_widening and x.is_floating_point()) for x in operands)
        and not any(isinstance(x, str) and x == row.unless for x in arguments)
    ):
        return None
    if row.kind is Kind.COPY and len({x.device for x in results + operands[:1]}) > 1:
        return None
    if row.kind not in (Kind.SELECTION, Kind.ARITHMETIC):
        return row
    if has_float64(node):
        return row if node.kwargs.get("dtype") in (None, *DOUBLES) else None
    # Beside integers, PyTorch takes a Python float as a float32.
    has_floats = any(isinstance(x, float | complex | torch.SymFloat) for x in arguments)
    return row if row.takes_integers and not has_floats else None


class Placement:
    """A free node costs nothing, as a view does, and so is repeated wherever it is needed."""

    def __init__(self, graph: Graph) -> None:
        self.rows = {node: row for node in graph.nodes if (row := row_of(node))}
        self.free: set[Node] = set()
        self.sources: dict[Node, set[Node]] = {}  # what a node reads, through those that are free
        self.moved: dict[Node, torch.device] = {}
        for node in graph.nodes:
            self.sources[node] = set().union(
                *(self.sources[x] if x in self.free else {x} for x in node.all_input_nodes)
            )
            if self.is_free(node):
                self.free.add(node)
            elif device := self.device_for(node):
                self.moved[node] = device
        exact = self.exact_nodes()
        for node in reversed(graph.nodes):
            if self.is_mask_for_regions(node):
                self.moved[node] = tensors_of(node)[0].device
            elif node in self.moved and self.would_only_be_rounded(node, exact):
                for x in node, *(x for x in node.users if x.target is operator.getitem):
                    self.moved.pop(x, None)

    def is_free(self, node: Node) -> bool:
        if node in self.rows:
            return self.rows[node].kind in (Kind.VIEW, Kind.FILL)
        if node.target is operator.getitem:
            return node.args[0] in self.free
        is_python = node.op == "call_function" and not isinstance(node.target, OpOverload)
        return is_python and all(map(is_number, (node, *node.all_input_nodes)))

    def device_for(self, node: Node) -> torch.device | None:
        """Masks and indices move only if they come from float64 work."""
        if node.target is operator.getitem:
            return self.moved.get(node.all_input_nodes[0])
        if node not in self.rows:
            return None
        # A copy may keep the gaps in its operand's memory, which as_strided would then count on.
        if self.rows[node].kind is Kind.COPY and any(
            name_of(reader).startswith("as_strided") for reader in self.readers(node)
        ):
            return None
        is_work = has_float64(node) and not is_number(node)
        if is_work or not self.sources[node].isdisjoint(self.moved):
            return tensors_of(node, *node.all_input_nodes)[0].device
        return None

    def exact_nodes(self) -> set[Node]:
        """Those that only move or select what PyTorch has."""
        exact: set[Node] = set()
        for node in self.moved:
            if not self.does_arithmetic([node]) and all(
                x in exact or x not in self.moved for x in self.sources[node]
            ):
                exact.add(node)
        return exact

    def would_only_be_rounded(self, node: Node, exact: set[Node]) -> bool:
        """Whether PyTorch reads it, and might compare it with a value that was never rounded."""
        if node.target is operator.getitem:  # it goes where its tuple goes
            return False
        if node not in exact and name_of(node) != "clamp":  # whose bounds would be rounded
            return False
        readers = set(self.readers(node))
        staying = readers - self.moved.keys()
        if node not in exact or DOUBLES.isdisjoint(x.dtype for x in tensors_of(node)):
            return staying == readers
        if self.rows[node].kind is Kind.SELECTION:
            return bool(staying)
        return staying == readers or not staying.isdisjoint(exact)

    def is_mask_for_regions(self, node: Node) -> bool:
        """As that of `eye` or `triu`, which is far larger than what it is made from."""
        if node not in self.rows or node in self.free or node in self.moved:
            return False
        is_mask = [x.dtype for x in tensors_of(node)] == [torch.bool]
        return is_mask and all(reader in self.moved for reader in self.readers(node))

    def readers(self, node: Node) -> Iterator[Node]:
        for user in node.users:
            is_passed_on = user in self.free or (user in self.rows and self.is_free(user))
            is_item = user.target is operator.getitem
            yield from self.readers(user) if is_passed_on or is_item else [user]

    def does_arithmetic(self, nodes: Iterable[Node]) -> bool:
        return any(x in self.rows and self.rows[x].kind is Kind.ARITHMETIC for x in nodes)

    def with_free_nodes(self, nodes: list[Node]) -> list[Node]:
        found: dict[Node, None] = {}

        def add(node: Node) -> None:
            for operand in node.all_input_nodes:
                if operand in self.free and operand not in found:
                    add(operand)
            found[node] = None

        for node in nodes:
            add(node)
        return list(found)


def segments_of(graph: Graph) -> list[Segment]:
    """Each node joins the first segment that it can. Placeholders are in none."""
    placement, segments = Placement(graph), [Segment(None)]
    places: dict[Node, int] = {}
    last_effect = 0  # random numbers are drawn, and checks made, in the order of the program
    for node in graph.nodes:
        if node.op == "placeholder" or node in placement.free:
            continue
        device = placement.moved.get(node)
        has_effect = device is None and node.is_impure()
        place = max((places.get(x, 0) for x in placement.sources[node]), default=0)
        place = len(segments) if node.op == "output" else max(place, last_effect * has_effect)
        while place < len(segments) and segments[place].device != device:
            place += 1
        if place == len(segments):
            segments.append(Segment(device))
        segments[place].nodes.append(node)
        places[node], last_effect = place, place if has_effect else last_effect
    return [
        Segment(
            segment.device if placement.does_arithmetic(segment.nodes) else None,
            placement.with_free_nodes(segment.nodes),
        )
        for segment in segments
    ]


def name_of(node: Node) -> str:
    target = node.args[1] if str(node.target) == "with_effects" else node.target
    return str(getattr(target, "__name__", target)).partition(".")[0]


def computes_in_float64(node: Node) -> bool:
    """The floats among its results decide, or else those among its operands."""
    results, operands = (
        {x.dtype for x in tensors if x.is_floating_point() or x.is_complex()}
        for tensors in (tensors_of(node), tensors_of(*node.all_input_nodes))
    )
    return bool(dtypes := results or operands) and dtypes <= DOUBLES


def left_to_pytorch(graph: Graph) -> set[str]:
    """The names of the operations that compute in float64, and cannot move."""
    return {
        name_of(node)
        for node in graph.nodes
        if node.op == "call_function"
        and computes_in_float64(node)
        and not row_of(node)
        and not is_view(node)
    } - BOOKKEEPING


def warn_of_operations(unreported: set[str]) -> None:
    """Names those that stay in PyTorch, and empties the set so that they are named only once."""
    if unreported:
        names = ", ".join(sorted(unreported))
        unreported.clear()
        warn(f"these operations stay in PyTorch, in float64: {names}", FallbackWarning)
