"""Sends a region's tape again for new CUDA tensors, since recording takes most of a call's time.

Nothing on the host has seen the values of such tensors, so the steps depend only on their layouts.
"""

import weakref
from collections.abc import Callable, Hashable

import torch
from torch import Tensor, fx

from ..device.ops.op import Instruction
from ..device.runtime.device_queue import DeviceQueue
from ..device.runtime.interrupts import Deferred
from ..device.runtime.queue import Node
from ..device.schedule import Input
from .tensors import CudaExchange, TensorKind, bits_in, kind_of

Values = dict[fx.Node, object]

MOST_REPLAYS = 16  # of one region, each for other shapes or numbers


class Replay:
    """Requires: the tape holds all of one run of a region, and has yet to be scheduled."""

    def __init__(self, exchange: CudaExchange, outputs: Values) -> None:
        tape = exchange.queue.tape
        self.entries, self.starts, self.nodes = [*tape.entries], {**tape.starts}, [*tape.nodes]
        lent = {node: i for i, (_, node) in enumerate(exchange.lent)}
        overwritten = {
            entry.operands[entry.step.op.overwrites]
            for entry in self.entries
            if isinstance(entry, Instruction) and entry.step.op.overwrites is not None
        }
        self.lent: dict[int, int] = {}  # by their places on the tape
        self.constants: list[Node] = []  # which every run shares
        self.renewed: dict[int, Node] = {}  # which every run needs for itself
        self.is_possible = True
        for place, (entry, find) in enumerate(zip(self.entries, self.nodes, strict=True)):
            if (node := find()) is None:
                continue
            if node in lent:
                self.lent[place] = lent[node]
            elif isinstance(entry, Input) and place not in overwritten:
                self.constants.append(node)
            else:
                self.renewed[place] = Node(node.dtype, node.size, node.host)
                self.is_possible &= (node.host is not None) == isinstance(entry, Input)
        self.outputs = {
            name: kind_of(x) if isinstance(x, Tensor) else x for name, x in outputs.items()
        }

    def run(self, exchange: CudaExchange, inputs: Values) -> Values:
        for x in inputs.values():
            if isinstance(x, Tensor):
                exchange.lend_input(bits_in(x))
        outputs: Values = dict(self.outputs)
        for name, x in outputs.items():
            if isinstance(x, TensorKind):
                tensor = torch.empty_strided(x.shape, x.strides, dtype=x.dtype, device=x.device)
                outputs[name] = tensor
                exchange.lend_output(torch.view_as_real(tensor) if x.dtype.is_complex else tensor)
        fresh = {place: Node(x.dtype, x.size, x.host) for place, x in self.renewed.items()}
        fresh |= {place: exchange.lent[i][1] for place, i in self.lent.items()}
        self.append_to(exchange.queue, fresh)
        exchange.finish()
        return outputs

    def append_to(self, queue: DeviceQueue, fresh: dict[int, Node]) -> None:
        nodes = [*self.nodes]
        for place, node in fresh.items():
            nodes[place] = weakref.ref(node)
        with queue.lock, Deferred() as allow_interrupt:
            queue.start(allow_interrupt)  # which leaves an empty tape
            tape = queue.tape
            tape.entries, tape.starts, tape.nodes = [*self.entries], {**self.starts}, nodes
            queue.schedule_tape()


class Replays:
    """Those of one region."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Replay] = {}

    def run(self, exchange: CudaExchange, inputs: Values, record: Callable[[], Values]) -> Values:
        key = tuple(map(kind_of, inputs.values()))
        if replay := self.known.get(key):
            return replay.run(exchange, inputs)
        tape = exchange.queue.tape
        with exchange.queue.holding():
            outputs = record()
        # A read, or a very long region, would have sent some of the steps already.
        is_whole = exchange.queue.tape is tape
        replay = Replay(exchange, outputs) if is_whole else None
        exchange.finish()
        if replay and replay.is_possible:
            if len(self.known) == MOST_REPLAYS:
                del self.known[next(iter(self.known))]
            self.known[key] = replay
        return outputs


def can_replay(exchange: CudaExchange, inputs: Values) -> bool:
    """Whether every input is a number, or a tensor that kernels read where it is."""
    return all(
        x.device == exchange.place and x.numel()
        if isinstance(x, Tensor)
        else isinstance(x, int | float)
        for x in inputs.values()
    )
