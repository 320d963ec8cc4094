"""A device that takes a GPU's routes through the front end, and compiles nothing."""

import functools

import numpy as np

from double32_dtype import device
from double32_dtype.device.ops.segments import ReduceAt, Scatter
from double32_dtype.device.runtime.queue import HostQueue


def reduce_runs(step, operands):
    op, corners = step.op, np.broadcast_to(step.views[0].addresses(), step.shape)
    starts, counts = (view.of(x) for view, x in zip(step.views[1:], operands[1:], strict=True))
    runs = (
        operands[0][corner + (start + np.arange(count)) * op.stride]
        for corner, start, count in np.broadcast(corners, starts, counts)
    )
    return np.concatenate([op.ufunc.reduceat(run, [0], dtype=op.dtype) for run in runs])


def scatter(step, operands):
    array, values, sources = operands[0].copy(), *operands[1:3]
    corners = (view.addresses() for view in step.views[:2])
    runs = (view.of(x) for view, x in zip(step.views[3:], operands[3:], strict=True))
    for corner, values_corner, place, start, count in np.broadcast(*corners, *runs):
        for value in values[values_corner + sources[start : start + count]]:
            join, at = step.op.join, corner + place
            array[at] = join.ufunc(array[at], value) if join else value
    return array


class ReplayingQueue(HostQueue):
    """It has NumPy run each step that a GPU would be given, and warns of every fallback."""

    is_host = False

    def record(self, step, operands, into=None):
        run = {ReduceAt: reduce_runs, Scatter: scatter}.get(type(step.op))
        if run is None or not step.size:
            return super().record(step, operands, into)
        cell = self.constant(run(step, [node.host for node in operands]))
        if into:
            into.node = cell.node
        return into or cell


@functools.cache
def replaying_device():
    replaying = object.__new__(device.Device)
    replaying.backend, replaying.index, replaying.flush_to_zero = "replaying", 0, False
    replaying.queue = ReplayingQueue()
    replaying.queue.owner = replaying
    return replaying
