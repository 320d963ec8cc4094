"""How time and memory grow with ten times the work, and what a second thread gains.

Usage: python benchmarks/scaling.py
"""

import os
import timeit
import tracemalloc

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import whole_programs
from cases import call, elementwise

from double32_dtype import double32

# Each row builds its call from a size, and has the size at which the work is ten times as much.
ROWS = {
    "add": (lambda n: elementwise(np.add, n), 4 * 10**6, 4 * 10**7),
    "exp": (lambda n: elementwise(np.exp, n), 10**6, 10**7),
    "sum": (lambda n: call(np.sum, n), 10**7, 10**8),
    "sort": (lambda n: call(np.sort, n), 10**6, 10**7),
    "argsort": (lambda n: call(np.argsort, n), 10**6, 10**7),
    "matmul": (lambda n: call(np.matmul, (n, n), (n, n)), 512, 1103),
    "n-body step": (lambda n: lambda dtype: whole_programs.n_body_step(dtype, n), 1300, 4111),
    "stencil": (lambda n: lambda dtype: whole_programs.stencil(dtype, n), 2100, 6641),
}


def cost(build, dtype=double32):
    """Seconds, and the peak of the memory that the call allocates."""
    action = build(np.dtype(dtype))
    seconds = min(timeit.repeat(action, number=1, repeat=3))
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([seconds, peak])


def matmul_seconds(threads):
    os.environ["OMP_NUM_THREADS"] = str(threads)
    return min(cost(call(np.matmul, (1024, 1024), (1024, 1024)))[0] for _ in range(3))


if __name__ == "__main__":
    two, one = matmul_seconds(2), matmul_seconds(1)  # the rest runs on one thread
    print(f"1024 x 1024 matmul: two threads are {one / two:.2f} times as fast as one")
    print("| ten times the work | time | float64's time | memory |\n|---|---:|---:|---:|")
    for name, (build, small, large) in ROWS.items():
        time, memory = cost(build(large)) / cost(build(small))
        baseline, _ = cost(build(large), float) / cost(build(small), float)
        print(f"| {name} | {time:.1f} | {baseline:.1f} | {memory:.1f} |", flush=True)
