"""What the device layer costs besides its kernels.

Usage: python benchmarks/device_overheads.py [BACKEND ...] [--quick], by default opencl and webgpu.
"""

import argparse
import os
import sys
import time
import timeit
from functools import partial
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
os.environ |= {
    "MESA_SHADER_CACHE_DISABLE": "true",
    "POCL_KERNEL_CACHE": "0",
    "PYOPENCL_NO_CACHE": "1",
    "CUDA_CACHE_DISABLE": "1",
    "__GL_SHADER_DISK_CACHE": "0",
    "DOUBLE32_CACHE": os.devnull,
    "DOUBLE32_SMALL": "0",  # so that small arrays reach the kernels
}

import numpy as np
from device_programs import uniform
from lambda_cases import case_id, parameters_of

from double32_dtype import device
from double32_dtype.device.runtime.driver import Transfer
from double32_dtype.device.schedule import Plans

OPERATIONS = 100
RESIDENT = [
    lambda x, y: x + y,
    lambda x, y: x * 2.5 + y,
    lambda x, y: x.__iadd__(y),
    lambda x, y: x[1:].__imul__(y[1:] * 0 + 1),
    lambda x, y: x.__setitem__(slice(1, -1), y[2:] - y[:-2]),
    lambda y: np.exp(y),
    lambda x, y: np.where(x > 0, x, y),
    lambda x: x.sum(),
    lambda m: m.sum(axis=0),
    lambda x: x.std(),
    lambda x: x.argmax(),
    lambda x: x.cumsum(),
    lambda x, y: x @ y,
    lambda m: m @ m[0],
    lambda x, i: x[i],
    lambda x, y: x[y > 0],
    lambda x, i, y: np.add.at(x, i, y),
    lambda m: np.roll(m, 1, 0),
    lambda x, y: np.concatenate([x, y]),
    lambda x: np.diff(x),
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


def driver_calls(gpu):
    """The driver alone, with no recording or scheduling."""
    driver, x = gpu.queue.driver, gpu.array(uniform(8))
    with mock.patch.object(driver, "submit", wraps=driver.submit) as submit:
        total = x + x
        gpu.synchronize()
    calls = submit.call_args.args[0][-1:] * 64
    large = np.random.default_rng(0).integers(0, 256, 2**26, np.uint8)
    buffer = driver.allocate(large.size)

    def wait():
        driver.read([Transfer(buffer, 0, large[:4])])

    def seconds(action):
        return min(timeit.repeat(action, wait, number=1, repeat=15))

    launch, idle_wait = seconds(lambda: driver.submit(calls)) / len(calls), seconds(wait)
    print(f"  To launch a kernel, among 64: {1e6 * launch:.1f} µs;", end=" ")
    print(f"to wait for an idle device: {1e6 * idle_wait:.0f} µs")
    up = large.size / seconds(lambda: (driver.write(Transfer(buffer, 0, large)), wait()))
    down = large.size / seconds(lambda: driver.read([Transfer(buffer, 0, large)]))
    print(f"  64 MB goes up at {up / 1e9:.1f} GB/s, and comes down at {down / 1e9:.1f}")
    driver.free(buffer)
    del total  # whose buffer those launches wrote to


def powers(gpu):
    def compile_seconds(function):
        gpu.queue.driver.programs.clear()
        gpu.queue.compiled.cache_clear()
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
    for case in RESIDENT:
        operands = [[names[x] for x in parameters_of(case)] for names in (plain, resident)]
        actions = [partial(case, *args) for args in operands]
        there, here = best_of_each(*actions, number=3)
        print(f"  {here / there:.2f}  {case_id(case)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backends", nargs="*", default=["opencl", "webgpu"])
    parser.add_argument("--quick", action="store_true", help="leave out the host and the compiler")
    options = parser.parse_args()
    if not options.quick:
        host()
    for backend in options.backends:
        print(gpu := device.Device(backend))
        recording(gpu)
        driver_calls(gpu)
        if not options.quick:
            powers(gpu)


if __name__ == "__main__":
    main()
