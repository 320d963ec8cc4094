"""Long sums, products and scans: their bits, and how many passes they take."""

import numpy as np
import pytest
from device_programs import check, uniform
from pinned import full_width

from double32_dtype import double32


def terms(*shape):
    return full_width("terms", int(np.prod(shape))).reshape(shape)


def launches(gpu, function, *arrays):
    arrays = [gpu.array(x) for x in arrays]
    gpu.synchronize()
    before = gpu.queue.driver.counts.launches
    result = function(*arrays)
    gpu.synchronize()
    del result
    return gpu.queue.driver.counts.launches - before


@pytest.mark.parametrize("length", [513, 2049, 33_000, 270_001])
def test_trees_whose_last_parts_are_ragged(gpu, length):
    x = terms(3, length)
    x[1, -1], x[2, length // 2] = np.nan, -np.inf
    check(gpu, lambda x, y: (x.sum(1), x @ y), x, x[0, ::-1].copy())


@pytest.mark.parametrize(
    ("function", "shape", "most"),
    [
        (np.sum, (2**18,), 3),
        (lambda x: x @ x, (2**18,), 3),
        (lambda x: x.sum(1), (900, 40), 1),
        (lambda x: x @ x[0], (9, 2000), 2),
    ],
)
def test_passes_are_few(lazy, function, shape, most):
    assert 0 < launches(lazy, function, uniform(*shape)) <= most


def test_terms_that_are_loaded_ahead_and_never_added_raise_no_doubt(open_device):
    x = terms(75, 9)
    x[::7, ::2] = np.nan
    zero = np.zeros((), double32)
    assert check(open_device("webgpu"), lambda x: np.where(np.isnan(x), zero, x).sum(0), x) == 0
