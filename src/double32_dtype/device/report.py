"""What `python -m double32_dtype --devices` prints."""

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._core import double32
from .._self_check import FAULTS
from .device import Device
from .repeat import repeat
from .runtime import backends
from .runtime.device_queue import DeviceQueue

Pairs = NDArray[double32]

TURNS = 64
LENGTHS = 1, 31, 40, 65, 530, 5001  # on each side of a row, a leaf and a group of threads


def sample(x: Pairs, y: Pairs, index: NDArray[np.int64]) -> list[ArrayLike]:
    """The first half of each operand is ordinary, and the second has every size."""
    results: list[ArrayLike] = [
        x + y,
        x * y,
        x / y,
        np.sqrt(abs(x)),
        np.exp(x),
        x % y,
        index * index // 7,
        x[index],
    ]
    for n in LENGTHS:
        a, b = x[: 9 * min(n, 530)].reshape(9, -1), y[: 11 * min(n, 530)].reshape(-1, 11)
        # Unnamed, so that these long terms are worked out inside the product's loop.
        results.append((np.sin(x[:n]) + np.cos(x[:n]) * np.cos(2 * x[:n])) @ y[:n])
        results += [x[:n].sum(), x[:n].max(), a @ b, a.sum(axis=0), a.cumsum(axis=1)]
        binned = y[:100].copy()
        np.add.at(binned, index[:n] % 100, x[:n])
        results += [binned, np.add.reduceat(x[: n + 7], [0, 3, n + 3])]
    return results


def differences(device: Device) -> int:
    rng = np.random.default_rng(0)
    spread = np.where(np.arange(2**15) < 2**14, 3, 100)
    x, y = (
        rng.normal(size=(2, 2**15)) * 2 ** (spread * rng.uniform(-1.4, 1.2, (2, 2**15)))
    ).astype(double32)
    arguments = x, y, rng.integers(-(2**15), 2**15, 6000)
    with np.errstate(all="ignore"):
        found, wanted = device.jit(sample)(*arguments), sample(*arguments)
    assert isinstance(found, list)
    pairs = zip(found, wanted, strict=True)
    return sum(
        int(np.sum(np.ravel(a).view(np.uint64) != np.ravel(b).view(np.uint64))) for a, b in pairs
    )


def throughput(device: Device) -> float:
    seconds, size = 0.0, 2**12
    while seconds < 0.05 and size < 2**24:
        size *= 4
        x = device.array(np.ones(size, double32) / 3)
        for _ in range(2):  # the first compiles
            start = time.perf_counter()
            _ = repeat(TURNS, lambda z, x=x: (z * 0.9 + x,), (x,))
            device.synchronize()
            seconds = time.perf_counter() - start
    return 2 * TURNS * size / seconds


def check_device(device: Device) -> bool:
    assert isinstance(device.queue, DeviceQueue)
    driver = device.queue.driver
    faults = [text.partition(" (")[0] for bit, text in FAULTS.items() if driver.faults & bit]
    say(f"  faults: {', '.join(faults) or 'none'}; mode: {driver.mode}")
    wrong = differences(device)
    say(f"  bits: {wrong:,} results differ from NumPy's" if wrong else "  bits: NumPy's")
    say(f"  throughput: {throughput(device):.2e} operations per second")
    return not wrong


def report(names: Sequence[str] = ()) -> bool:
    """On the named back ends, or on all. Returns whether they all loaded and gave NumPy's bits."""
    failures: dict[str, Exception] = {}
    found = backends.every_candidate(names, on_failure=failures.__setitem__)
    for backend, failure in failures.items():
        say(f"{backend}: failed to load: {failure!r}")
    if not found:
        say('No device: it takes a driver, and pip install "double32_dtype[webgpu]", or [cuda]')
    passed = not failures
    for backend, index, candidate in found:
        say(f"{backend}:{index}: {candidate.name} ({'GPU' if candidate.is_gpu else 'software'})")
        try:
            passed &= check_device(Device(backend, index))
        except Exception as error:  # a driver's failure is what the report is for
            say(f"  failed: {error!r}")
            passed = False
    return passed


def say(line: str) -> None:
    """At once, since a driver may abort the process."""
    print(line, flush=True)
