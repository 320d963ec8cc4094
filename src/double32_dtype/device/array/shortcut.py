"""On the host, some calls on pairs go straight to NumPy.

They stream through memory so quickly that the general route would add a quarter to their time.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..kernel.launch import PAIR
from ..runtime.queue import Queue
from .array import Array
from .elementwise import snapshot
from .operands import NoKernel, require, upload

# Each writes to nothing, and gives a new array with the bits and the layout that a device gives.
REDUCTIONS = "sum", "mean", "var", "std", "max", "min", "argmax", "argmin"
FUNCTIONS = {np.matmul, np.dot, np.roll, np.concatenate}
FUNCTIONS |= {getattr(owner, name) for owner in (np, np.ndarray) for name in REDUCTIONS}


def call(
    function: Callable[..., object],
    queue: Queue,
    given: Sequence[object],
    named: Mapping[str, object],
) -> Array | None:
    """None, unless the arguments are vectors or matrices of pairs, and integers."""
    if not queue.is_host or function not in FUNCTIONS:
        return None

    def on_host(x: object) -> object:
        if x is None or isinstance(x, int):
            return x
        if isinstance(x, list | tuple):
            return tuple(map(on_host, x))
        if not isinstance(x, Array):
            raise NoKernel
        require(x.queue is queue and x.dtype == PAIR and 0 < x.ndim <= 2)
        return x.layout.of(queue.read(x.cell.node, 0, x.cell.node.size))

    try:
        require(len(given) <= 2 + (function is np.roll) and named.get("out") is None)
        arguments, options = [*map(on_host, given)], {k: on_host(x) for k, x in named.items()}
    except NoKernel:
        return None
    return snapshot(upload(queue, np.asarray(function(*arguments, **options)), copy=False))
