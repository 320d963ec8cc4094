"""The CUDA source of every kind of generated kernel. Nothing is run, so it needs no driver."""

import numpy as np

import double32_dtype as d32
from double32_dtype import device, double32
from double32_dtype.device import library
from double32_dtype.device.kernel.printer import Printer
from double32_dtype.device.lower import normal, random
from double32_dtype.device.ops.view import dense
from double32_dtype.device.runtime.queue import Cell, Node
from double32_dtype.device.schedule.plan import schedule
from double32_dtype.device.source import StandIns

N = 2**20
INDEX = np.arange(N) * 7 % 5000


def added_at(x, y):
    np.add.at(x, INDEX, y)
    x[INDEX] = y
    return x


def draws(x):
    bits = np.random.PCG64(1)
    return random.fractions(x.queue, bits, N), random.uniform(x.queue, bits, -0.1, 0.7, N)


def normal_draw(x):
    """Its survey is made up too: every number is found, and none is in the tail."""
    x.queue.read = lambda cell, start, stop: np.pad([N], (0, stop - start - 1))
    return normal.normal(x.queue, np.random.PCG64(1), -0.1, 0.7, N)


def stencil(x, y):
    x, y = x.reshape(1024, -1), y.reshape(1024, -1)
    x[1:-1, 1:-1] = y[2:, 1:-1] + y[:-2, 1:-1] + y[1:-1, 2:] + y[1:-1, :-2]
    return x


PROGRAMS = {
    "copy": lambda x, y: x.copy(),
    "add": lambda x, y: x + y,
    "multiply": lambda x, y: x * y,
    "divide": lambda x, y: x / y,
    "exp": lambda x, y: np.exp(x),
    "sin": lambda x, y: np.sin(x),
    "power": lambda x, y: x**y,
    "special functions": lambda x, y: (d32.ndtr(x), d32.gammaln(y)),
    "random": lambda x, y: draws(x),
    "normal": lambda x, y: normal_draw(x),
    "remainder": lambda x, y: divmod(x, y),
    "integers": lambda x, y: (x.astype(int) ** 3 // y.astype(np.int32) >> 2) * x,
    "float32": lambda x, y: np.sqrt(x.astype(np.float32) * 3),
    "stencil": stencil,
    "gather": lambda x, y: x[INDEX],
    "scatter": added_at,
    "sort": lambda x, y: (np.sort(x[:32]), y[:32].astype(float).argsort(), x.searchsorted(y)),
    "loop": lambda x, y: device.repeat(100, lambda z: (z * z + y,), (x,)),
    "sum": lambda x, y: x.sum(),
    "short sums": lambda x, y: (x.reshape(-1, 16).sum(1), y.reshape(-1, 4).sum(1)),
    "sum in chunks": lambda x, y: x.reshape(1024, -1)[1:, 1:].sum(),
    "column sums": lambda x, y: x.reshape(1024, -1).sum(0),
    "cumsum": lambda x, y: x.reshape(1024, -1).cumsum(0),
    "sums in blocks": lambda x, y: (
        x.astype(float).cumsum(),
        y.astype(float).reshape(-1, 8).sum(0),
    ),
    "narrow integers": lambda x, y: (x.astype(np.uint8) - y.astype(np.uint8)).sum() >> 3,
    "prod": lambda x, y: x.reshape(1024, -1).prod(1),
    "argmax": lambda x, y: x.argmax(),
    "reduceat": lambda x, y: np.add.reduceat(x, np.arange(0, N, 1000)),
    "dot": lambda x, y: x @ y,
    "short product": lambda x, y: x.reshape(-1, 4) @ y[:16].reshape(4, 4),
    "fft": lambda x, y: np.fft.rfft(x[:840]),
    "matmul": lambda x, y: x.reshape(1024, -1) @ y.reshape(1024, -1),
}


def read_or_make_up(cell, start, stop):
    """A scatter asks for its longest run, which no kernel has counted."""
    node = cell.node
    return np.full(stop - start, 100, node.dtype) if node.host is None else node.host[start:stop]


def kernels(program, target):
    """For each launch, the names that it needs from the library, and its text."""
    queue = StandIns(target)
    queue.is_held = False
    queue.longest_loop = lambda cost: 2048
    queue.read = read_or_make_up
    dtype = np.dtype(double32)
    arrays = [device.Array(Cell(queue, Node(dtype, N)), dense((N,)), dtype) for _ in "xy"]
    results = program(*arrays)
    tasks = schedule(queue.tape.program()[0], target).tasks
    del results
    for task in tasks:
        for work in task.general.form.passes(target):
            printer = Printer(target.dialect)
            text = printer.kernel(work.launch.kernel)
            yield printer.needs, text


def sources(program):
    """One for each launch."""
    from double32_dtype.device.runtime.cuda import TARGET

    return [library.source("cuda", needs, False, text) for needs, text in kernels(program, TARGET)]
