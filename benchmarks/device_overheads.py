"""What the device layer costs besides its kernels. These figures hold on a real GPU too.

Usage: python benchmarks/device_overheads.py [BACKEND ...], by default opencl and webgpu.
"""

import os
import sys
import time
import timeit
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
os.environ |= {
    "MESA_SHADER_CACHE_DISABLE": "true",
    "POCL_KERNEL_CACHE": "0",
    "PYOPENCL_NO_CACHE": "1",
}

import numpy as np
from device_programs import uniform

from double32_dtype import device
from double32_dtype.device.schedule import Plans

OPERATIONS = 100
RESIDENT = [
    "x + y",
    "x * 2.5 + y",
    "x.__iadd__(y)",
    "x[1:].__imul__(y[1:] * 0 + 1)",
    "x.__setitem__(slice(1, -1), y[2:] - y[:-2])",
    "np.exp(y)",
    "np.where(x > 0, x, y)",
    "x.sum()",
    "m.sum(axis=0)",
    "x.std()",
    "x.argmax()",
    "x.cumsum()",
    "x @ y",
    "m @ m[0]",
    "x[i]",
    "x[y > 0]",
    "np.add.at(x, i, y)",
    "np.roll(m, 1, 0)",
    "np.concatenate([x, y])",
    "np.diff(x)",
]


def best_of_each(*actions, number):
    """They take turns, so that a change in the machine's speed meets all alike."""
    return (
        np.min([[timeit.timeit(f, number=number) for f in actions] for _ in range(15)], 0) / number
    )


def chain(x, y):
    for _ in range(OPERATIONS // 4):
        x = (x * y + 0.5) / y - x
    return x


def recording(gpu):
    x, y = uniform(2, 8)
    a, b, queue = gpu.array(x), gpu.array(y), gpu.queue

    def schedule():
        result = chain(a, b)
        queue.schedule_tape()
        queue.waiting.clear()
        return result

    def schedule_afresh():
        queue.plans = Plans(queue.target)
        schedule()

    plain, again, first = best_of_each(lambda: chain(x, y), schedule, schedule_afresh, number=10)
    print(f"  To record and schedule an operation: {1e6 * again / OPERATIONS:.1f} µs,", end=" ")
    print(f"{again / plain:.0f} times NumPy's on 8 elements (at most 25);", end=" ")
    print(f"{first / plain:.0f} times for a batch that has no plan yet")
    call = gpu.jit(lambda x: x + x)
    call(x)
    print(f"  jit, there and back: {1e3 * best_of_each(lambda: call(x), number=20)[0]:.2f} ms")


def powers(gpu):
    def compile_seconds(function):
        gpu.queue.driver.programs.clear()
        gpu.queue.compiled.clear()
        gpu.queue.built.cache_clear()
        start = time.perf_counter()
        gpu.jit(function)(abs(uniform(64)) + 1)
        return time.perf_counter() - start

    one = compile_seconds(lambda x: x**1.5)
    side_by_side = compile_seconds(lambda x: x**1.5 + x**2.5 + x**3 + x**0.3)
    in_turn = compile_seconds(lambda x: (((x**1.5 + 1) ** 0.7 + 1) ** 1.1 + 1) ** 0.3)
    print(
        f"  One power compiles in {one:.1f} s; four side by side in {side_by_side / one:.1f}",
        end=" ",
    )
    print(f"times that, and four in turn in {in_turn / one:.1f} (under 3)")


def host():
    print('The "numpy" back end over plain NumPy, on 1,000,000 pairs (at most 1.2):')
    x, y = uniform(2, 10**6)
    plain = {"x": x, "y": y, "m": y.reshape(1000, -1), "i": np.arange(10**6) * 7 % 10**6}
    resident = {name: device.Device("numpy").array(value) for name, value in plain.items()}
    for text in RESIDENT:
        actions = [eval(f"lambda: {text}", {"np": np, **names}) for names in (plain, resident)]
        there, here = best_of_each(*actions, number=3)
        print(f"  {here / there:.2f}  {text}", flush=True)


if __name__ == "__main__":
    host()
    for backend in sys.argv[1:] or ["opencl", "webgpu"]:
        print(gpu := device.Device(backend))
        recording(gpu)
        powers(gpu)
