"""Checks a device's bits, and times it: single kernels, and then whole programs beside their peers.

Usage: python benchmarks/devices.py [BACKEND[:INDEX]] [--scale SHARE] [--no-peers]

It needs no network. A real GPU gets sizes that fill it, and a software driver small ones. --scale
multiplies the work. Times are the best of a few runs, with operands and results on the device.
"""

import argparse
import importlib.util
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
# So that compile times are those of a first run. Nothing can be stored under the null device.
os.environ.update(MESA_SHADER_CACHE_DISABLE="true", POCL_KERNEL_CACHE="0", PYOPENCL_NO_CACHE="1")
os.environ.update(DOUBLE32_CACHE=os.devnull, CUDA_CACHE_DISABLE="1", __GL_SHADER_DISK_CACHE="0")
os.environ["DOUBLE32_SMALL"] = "0"  # so that the kernels run at any --scale

import device_programs
import numpy as np
from device_programs import PROGRAMS, assert_same_bits, uniform

from double32_dtype import device
from double32_dtype.device import report
from double32_dtype.device.kernel.language import Type
from double32_dtype.device.lower import elementwise
from double32_dtype.device.ops.op import Pointwise
from double32_dtype.device.runtime import backends
from double32_dtype.device.runtime.driver import Transfer

# For each program: its size on a software driver, that on a GPU, and the power that is its work.
SIZES = [
    (200_000, 20_000_000, 1),
    (600, 4096, 2),
    (300, 4096, 2),
    (400, 8192, 2),
    (2_000_000, 100_000_000, 1),
    (200, 4096, 3),
]

# Of two square matrices: the arrays that it must read or write, and the share that is aimed at.
STREAMS = {
    "x.copy()": (lambda x, y: x.copy(), 2, 0.8),
    "x + y": (lambda x, y: x + y, 3, 0.8),
    "x * y + x": (lambda x, y: x * y + x, 3, 0.8),
    "x / y": (lambda x, y: x / y, 3, 0.8),
    "exp(x)": (lambda x, y: np.exp(x), 2, 0.8),
    "x[1:, 1:] - x[:-1, :-1]": (lambda x, y: x[1:, 1:] - x[:-1, :-1], 2, 0.8),
    "x.sum()": (lambda x, y: x.sum(), 1, 0.8),
    "x.sum(axis=1)": (lambda x, y: x.sum(axis=1), 1, 0.8),
    "x.sum(axis=0)": (lambda x, y: x.sum(axis=0), 1, None),
    "x.max()": (lambda x, y: x.max(), 1, None),
    "vdot(x, y)": (np.vdot, 2, 0.8),
    "x @ y[0]": (lambda x, y: x @ y[0], 1, 0.8),
}
STEPS_PER_TERM = 10  # of a product, in float32 instructions


@dataclass(frozen=True)
class MultiplyAdds(Pointwise):
    """Eight independent chains of the device's own fma."""

    turns = 256
    count = 32 * turns

    @property
    def cost(self):
        return self.count // 3

    def value(self, k, errors, x):
        x = k.let(x)
        chains = [k.variable(k.call("fma", Type.WORD, x, x, float(i))) for i in range(8)]
        with k.range(0, k.parameter(self.turns)):
            for chain in chains * 4:
                k.assign(chain, k.call("fma", Type.WORD, chain, x, x))
        while len(chains) > 1:
            chains.append(k.call("fma", Type.WORD, chains.pop(), x, chains.pop()))
        return chains[0]


def seconds(action, finish=lambda: None):
    """Of the first run, and of the best. Short work is repeated, to hide the one wait."""

    def run(times):
        start = time.perf_counter()
        for _ in range(times):
            result = action()
        finish()
        del result
        return (time.perf_counter() - start) / times

    first = run(1)
    second = run(1)
    if second > 1:
        return first, min(first, second)
    return first, min(second, *(run(max(1, min(50, int(0.05 / second)))) for _ in range(4)))


def on_device(gpu, function, *arguments):
    def submitted():
        result = function(*arguments)
        gpu.queue.submit()
        return result

    return seconds(submitted, gpu.synchronize)


def copy_bandwidth(gpu, size):
    """The bytes per second that are read and written in a copy made by the driver itself."""
    driver = gpu.queue.driver
    size = min(size, 8 * driver.target.piece)
    source, target = driver.allocate(size), driver.allocate(size)
    driver.write(Transfer(source, 0, np.frombuffer(np.random.default_rng(0).bytes(size), np.uint8)))
    copy = {"cuda": cuda_copy, "opencl": opencl_copy, "webgpu": webgpu_copy}[gpu.backend]
    _, best = seconds(
        lambda: copy(driver, source, target, size),
        lambda: driver.read([Transfer(target, 0, np.empty(4, np.uint8))]),
    )
    driver.free(source)
    driver.free(target)
    return 2 * size / best


def cuda_copy(driver, source, target, size):
    cuda = backends.module_of("cuda")
    with driver.context:
        cuda.check(cuda.cu.cuMemcpyDtoDAsync(target, source, size, driver.stream))


def opencl_copy(driver, source, target, size):
    backends.module_of("opencl").cl.enqueue_copy(driver.queue, target, source, byte_count=size)


def webgpu_copy(driver, source, target, size):
    encoder = driver.device.create_command_encoder()
    encoder.copy_buffer_to_buffer(source, 0, target, 0, size)
    driver.device.queue.submit([encoder.finish()])


def table(*heads):
    print(f"\n| {' | '.join(heads)} |\n|---|" + "---:|" * (len(heads) - 1))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def kernels(gpu, side, product_side):
    x, y = (gpu.array(uniform(side, side, seed=seed)) for seed in range(2))
    bandwidth = copy_bandwidth(gpu, x.nbytes)
    words = gpu.array(np.full(side * side // 8, 0.5, np.float32))
    chains = on_device(gpu, elementwise.apply, MultiplyAdds(), words.dtype, [words])[1]
    rate = words.size * MultiplyAdds.count / chains
    print(f"\nThe driver's own copy moves {bandwidth / 1e9:,.1f} GB/s.", end=" ")
    print(f"float32 does {rate / 1e9:,.1f} G fma/s.")
    table(f"Kernel, {side:,} squared", "ms", "Share", "Of", "Aim")
    for name, (function, arrays, aim) in STREAMS.items():
        best = on_device(gpu, function, x, y)[1]
        share = arrays * x.nbytes / best / bandwidth
        row(name, f"{1e3 * best:,.3f}", f"{share:.0%}", "bandwidth", f"{aim:.0%}" if aim else "")
    a, b = (m[:product_side, :product_side].copy() for m in (x, y))
    best = on_device(gpu, np.matmul, a, b)[1]
    share = STEPS_PER_TERM * product_side**3 / best / rate
    row(f"x @ y, {product_side:,}", f"{1e3 * best:,.3f}", f"{share:.0%}", "float32 rate", "50%")


def peers(is_gpu):
    """Each with the module that plays NumPy, how an array gets there, and how to wait."""
    found = {"NumPy": (np, np.asarray, lambda: None)}
    cupy = importlib.util.find_spec("cupy") and importlib.import_module("cupy")
    if is_gpu and cupy and cupy.is_available():
        found["CuPy"] = cupy, cupy.asarray, cupy.cuda.Device().synchronize
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        if is_gpu and torch.cuda.is_available():
            found["PyTorch"] = (
                torch,
                lambda x: torch.tensor(x, device="cuda"),
                torch.cuda.synchronize,
            )
        else:
            found["PyTorch on the CPU"] = torch, torch.tensor, lambda: None
    return found


def converted(arguments, convert):
    return [convert(x) if np.ndim(x) else x for x in arguments]


def peer_seconds(peer, dtype, program, arguments):
    module, place, finish = peer
    operands = converted(arguments, lambda x: place(x.astype(dtype)))
    with mock.patch.object(device_programs, "np", module):
        return seconds(lambda: program(*operands), finish)[1]


def programs(gpu, is_gpu, scale, found):
    columns = [(name, dtype) for name in found for dtype in ("float64", "float32")]
    heads = [" ".join(column) for column in columns]
    table("Program, ms", "double32", "NumPy double32", *heads, "Compilation", "Redone", "Bits")
    for (program, make), (small, large, power) in zip(PROGRAMS.items(), SIZES, strict=True):
        arguments = make(size := int((large if is_gpu else small) * scale ** (1 / power)))
        jitted, resident = gpu.jit(program), converted(arguments, gpu.array)
        gpu.synchronize()
        first, best = on_device(gpu, jitted, *resident)
        start, want = time.perf_counter(), program(*arguments)
        times = [best, time.perf_counter() - start]
        try:
            assert_same_bits(jitted(*resident), want)
            verdict = "NumPy's"
        except AssertionError:
            verdict = "DIFFER"
        del resident
        times += [peer_seconds(found[name], dtype, program, arguments) for name, dtype in columns]
        cells = [*(f"{1e3 * t:,.2f}" for t in times), f"{1e3 * (first - best):,.0f}"]
        row(
            f"{program.__name__.replace('_', ' ')}, {size:,}",
            *cells,
            f"{jitted.redone:.2%}",
            verdict,
        )
        yield verdict == "NumPy's"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", nargs="?", default="")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--no-peers", action="store_true", help="leave out float64 and float32")
    options = parser.parse_args()
    backend, _, index = options.backend.partition(":")
    gpu = device.Device(backend or None, int(index or 0))
    if gpu.backend == "numpy":
        sys.exit("There is no GPU. Name a back end, webgpu or opencl, to time its software driver.")
    is_gpu = backends.candidates(gpu.backend)[gpu.index].is_gpu
    wrong = report.differences(gpu)
    print(f"{gpu}\n{wrong:,} results differ from NumPy's in the check at ragged lengths.")
    side, product_side = (8192, 4096) if is_gpu else (1024, 256)
    kernels(gpu, int(side * options.scale**0.5), int(product_side * min(options.scale**0.5, 2)))
    found = {} if options.no_peers else peers(is_gpu)
    sys.exit(not all([*programs(gpu, is_gpu, options.scale, found), not wrong]))


if __name__ == "__main__":
    main()
