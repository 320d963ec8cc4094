"""What `python -m double32_dtype --devices` prints."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._core import double32
from .._self_check import FAULTS
from ._device import Device, backend_class, every_device
from ._functions import repeat

TURNS = 64


def sample(x: Any, y: Any) -> tuple[Any, ...]:
    return x + y, x * y, x / y, np.sqrt(abs(x)), np.exp(x), x[:5000].sum()


def multiply_and_add(x: Any) -> Any:
    return repeat(TURNS, lambda z: (z * 0.9 + x,), (x,))[0]


def describe(device: Device) -> Iterator[str]:
    driver: Any = device._driver
    faults = [text.partition(" (")[0] for bit, text in FAULTS.items() if driver.faults & bit]
    mode = "exact" if driver.exact else "with doubt" if driver.has_doubt else "strict"
    yield f"faults: {', '.join(faults) or 'none'}; mode: {mode}"

    rng = np.random.default_rng(0)
    spread = np.where(np.arange(2**16) < 2**15, 3, 100)  # half ordinary, half of every size
    x, y = (
        rng.normal(size=(2, 2**16)) * 2 ** (spread * rng.uniform(-1.4, 1.2, (2, 2**16)))
    ).astype(double32)
    with np.errstate(all="ignore"):
        pairs = zip(device.jit(sample)(x, y), sample(x, y), strict=True)
    wrong = sum(
        np.sum(np.ravel(a).view(np.uint64) != np.ravel(b).view(np.uint64)) for a, b in pairs
    )
    yield f"bits: {wrong:,} results differ from NumPy's" if wrong else "bits: NumPy's"

    jitted, seconds, size = device.jit(multiply_and_add), 0.0, 2**12
    while seconds < 0.05 and size < 2**22:
        size *= 4
        ones = device.array(np.ones(size, double32) / 3)
        for _ in range(2):  # the first compiles
            start = time.perf_counter()
            np.asarray(jitted(ones)[:1])
            seconds = time.perf_counter() - start
    yield f"throughput: {2 * TURNS * size / seconds:.2e} operations per second"


def report() -> Iterator[str]:
    devices = every_device()
    if not devices:
        yield 'No device: it takes a driver, and pip install "double32_dtype[webgpu]"'
    for backend, found, is_gpu in devices:
        device = Device("numpy")
        try:
            device.backend, device._driver = backend, backend_class(backend)(found)
            yield f"{backend}: {device.name} ({'GPU' if is_gpu else 'software'})"
            yield from (f"  {line}" for line in describe(device))
        except Exception as error:  # a driver's failure is what the report is for
            yield f"{backend}: failed: {error!r}"
