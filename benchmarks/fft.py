"""The time of one FFT on each device, as a multiple of NumPy's in complex128.

Usage: python benchmarks/fft.py [BACKEND ...] [--quick]. CuPy is timed too, if it has a GPU. A
second table gives the time of real transforms, as a share of a complex one's.
"""

import argparse
import functools
import timeit
from collections.abc import Callable, Iterator

import numpy as np

from double32_dtype.device import Device

SHAPES = [(4096,), (4093,), (256, 4096), (2**20,), (10**6,), (1_000_003,)]
REAL_LENGTHS = [4096, 2025, 3**9, 5**6, 1001, 10_007, 100_003]
Prepare = Callable[[np.ndarray], Callable[[], object]]  # from an operand to the work that is timed


def on_device(gpu: Device, transform: Callable[[np.ndarray], np.ndarray] = np.fft.fft) -> Prepare:
    def prepare(values):
        z = gpu.array(values)

        def work():
            spectrum = transform(z)
            gpu.synchronize()  # which works out only what some array still holds
            return spectrum

        return work

    return prepare


def with_cupy(cupy, dtype) -> Prepare:
    def prepare(values):
        z = cupy.asarray(values, dtype)
        return lambda: (cupy.fft.fft(z), cupy.cuda.Device().synchronize())

    return prepare


def opened(backends: list[str]) -> Iterator[Device]:
    for backend in backends:
        try:
            yield Device(backend)
        except (ImportError, RuntimeError) as error:
            print(f"{backend} is left out: {error}")


def contenders(devices: list[Device]) -> Iterator[tuple[str, Prepare]]:
    for gpu in devices:
        yield f"pairs, {gpu.backend}", on_device(gpu)
    try:
        import cupy

        cupy.zeros(1)
    except (ImportError, RuntimeError) as error:
        print(f"CuPy is left out: {error}")
    else:
        for dtype in ("complex128", "complex64"):
            yield f"CuPy, {dtype}", with_cupy(cupy, dtype)


def seconds(work: Callable[[], object], repeats: int) -> float:
    work()  # compiles
    return min(timeit.repeat(work, number=1, repeat=repeats))


def real_shares(gpu: Device, n: int, repeats: int) -> str:
    x = np.random.default_rng(0).normal(size=(max(1, 2**18 // n), n))
    whole = seconds(on_device(gpu)(x + 1j * x), repeats)
    forward = seconds(on_device(gpu, np.fft.rfft)(x), repeats)
    inverse = seconds(on_device(gpu, functools.partial(np.fft.irfft, n=n))(np.fft.rfft(x)), repeats)
    return f"{forward / whole:.2f}, {inverse / whole:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backends", nargs="*", default=["numpy", "opencl", "webgpu", "cuda"])
    parser.add_argument("--quick", action="store_true", help="one short length, timed once")
    options = parser.parse_args()
    shapes, repeats = (SHAPES[:1], 1) if options.quick else (SHAPES, 5)
    devices = list(opened(options.backends))
    found, rng = dict(contenders(devices)), np.random.default_rng(0)
    print("| Shape | NumPy, ms |", " | ".join(found), "|")
    print("|---" * (len(found) + 2) + "|")
    for shape in shapes:
        z = rng.normal(size=shape) + 1j * rng.normal(size=shape)
        base = seconds(lambda z=z: np.fft.fft(z), 5)
        ratios = (f"{seconds(prepare(z), repeats) / base:.3g}" for prepare in found.values())
        print(f"| {shape} | {1e3 * base:.3g} |", " | ".join(ratios), "|", flush=True)
    print("\n| Length |", " | ".join(f"rfft, irfft: {gpu.backend}" for gpu in devices), "|")
    print("|---" * (len(devices) + 1) + "|")
    for n in REAL_LENGTHS[:1] if options.quick else REAL_LENGTHS:
        print(
            f"| {n} |", " | ".join(real_shares(gpu, n, repeats) for gpu in devices), "|", flush=True
        )


if __name__ == "__main__":
    main()
