"""A chain of sums and products shares one guard, and keeps the bits of its steps."""

import itertools

import numpy as np
import pytest
from device_programs import check, uniform
from oracle import everything, raw

from double32_dtype import device

QUANTUM = 2.0**-149
HIGH_AND_LOW_WORDS = [
    *((hi, 0) for hi in [0.0, -0.0, 1, -1, 3, 2.0**-75, 2.0**100, 2.0**103, np.inf, np.nan]),
    (2.0**-75, 2.0**-100),  # times 2^-75, the high words give zero, but the pairs one quantum
    (0.5, -QUANTUM),  # times the next, this has a low word of -0
    (1, QUANTUM),
    (np.finfo(np.float32).max, -(2.0**102)),  # plus 2^103, a step overflows but the sum does not
]
CHAINS = {
    "products": lambda x, y, z: x * y * z,
    "sums": lambda x, y, z: x + y - z,
    "mixed": lambda x, y, z: (x * y - z * x) * y + np.square(z),
    "a step that is also stored": lambda x, y, z: (p := x * y, p * z),
    "a step that something else reads": lambda x, y, z: np.where(z > 0, p := x * y, p + z),
    "an overflow that a quotient hides": lambda x, y, z: z / (x * y + x) + z * y,
    "a loop": lambda x, y, z: device.repeat(3, lambda x, y: (x * y, x * y - z), (x, y)),
}


@pytest.fixture(params=["cuda", "opencl"])
def strict_gpu(request, open_device):
    return open_device(request.param)


def operands():
    """Every triple of the hard cases, ordinary values, and values of every size."""
    hard = raw(*np.array(HIGH_AND_LOW_WORDS, np.float32).T)
    triples = hard[np.array(list(itertools.product(range(len(hard)), repeat=3))).T]
    return [
        np.concatenate([x, uniform(2000, seed=i), everything(i, 20_000)])
        for i, x in enumerate(triples)
    ]


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_has_the_bits_of_its_steps(strict_gpu, name):
    check(strict_gpu, CHAINS[name], *operands())


def test_a_chain_with_more_inputs_than_one_guard_takes(strict_gpu):
    def convolve(x):
        return sum(x[i : i - 20] * x[i + 1 : i - 19 or None] for i in range(20))

    check(strict_gpu, convolve, operands()[2])
