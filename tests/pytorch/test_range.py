"""Programs that were written for float64's range give float64's answers."""

import math

import numpy as np
import pytest
from beside_eager import assert_close, compare, compiled, normal, tensor, torch
from programs import neighbour

from double32_dtype import double32
from double32_dtype.device import FallbackWarning
from double32_dtype.device.functions import primitives

float64 = neighbour("double32_dtype.torch.float64")
limits = neighbour("double32_dtype.torch.limits")

SMALL, LARGE = r"under 2\^-102", "over 3.4e38"


def falls_back(reason, function, *arguments, **options):
    with pytest.warns(FallbackWarning, match=reason):
        compare(function, *arguments, of_largest=False, **options)


def there_and_back(x, factor):
    return x * factor * factor * factor / factor / factor / factor


@pytest.mark.parametrize("middle", [1e-37, 1e-65, 1e80])
def test_a_product_that_passes_through(middle, any_device):
    x, fast = tensor([1, 1 / 3, 0], grad=True), compiled(there_and_back)
    factor = tensor([middle ** (1 / 3), 1, 1])
    falls_back("ran this region again", there_and_back, x, factor, fast=fast)
    compare(there_and_back, x, tensor([1e-9, 1e9, 1]), fast=fast, of_largest=False)


@pytest.mark.parametrize("value", [1e-31, -1e-65, 5e-324, 3.5e38, -1e300])
def test_an_input(value, any_device):
    falls_back(SMALL if abs(value) < 1 else LARGE, lambda x: x.abs().log(), tensor([2, value]))


@pytest.mark.parametrize("size", [1e-18, 1e20])
def test_the_terms_of_a_matrix_product(size, any_device):
    a, b = normal(3, 4, grad=False), normal(4, 3, grad=False)
    a[1] *= size
    b[:, 2] *= size
    falls_back(SMALL if size < 1 else LARGE, lambda a, b: a @ b / size / size, a, b)


def test_small_factors_that_never_meet(any_device):
    a, b = normal(3, 4, grad=False), normal(4, 3, grad=False)
    a[:, 0] *= 1e-18
    b[1] *= 1e-18
    b[2] = 0
    compare(lambda a, b: a @ b, a, b)


def into_one(x):
    return x.new_zeros(1).index_add(0, torch.zeros(len(x), dtype=torch.int64), x)


@pytest.mark.parametrize("function", [torch.sum, lambda x: x.cumsum(0), into_one])
def test_a_sum_that_overflows(function, host_or_opencl):
    falls_back(LARGE, lambda x: function(x) / 100, tensor([1e38] * 9))


@pytest.mark.parametrize(
    ("function", "values", "reason"),
    [
        (lambda x: (x + 1e-300).log(), [0, 2], SMALL),
        (lambda x: x.clamp(min=1e-300).log(), [0, 2], SMALL),
        (lambda x: x.erfc(), [9, 1], SMALL),
        (lambda x: (x * 1j) * (x * 1j), [1e-25, 1], SMALL),
        (lambda x: (x + 1j).exp(), [-200, 1], SMALL),
        (lambda x: (x + 1j).exp(), [200, 1], LARGE),
        (lambda x: 1e-25j / (x + 1j), [1e25, 1], SMALL),
        (lambda x: (x * 1j) ** 7, [1e-9, 1], SMALL),
        (lambda x: x[:, None] @ x[None], [1e-25, 0], "factor of a matrix product"),
        (lambda x: x.exp().log(), [-100, 1], SMALL),
        (lambda x: x.exp().log(), [100, 1], LARGE),
        (lambda x: x.exp2(), [-200, 1], SMALL),
        (lambda x: x.sigmoid(), [-100, 1], SMALL),
        (lambda x: x.logaddexp(x.flip(0)), [-100, 0], SMALL),
        (lambda x: x.softmax(0), [-100, 1], SMALL),
        (lambda x: x**5, [1e-9, 1], SMALL),
        (lambda x: x**-5, [1e9, 1], SMALL),
        (lambda x: x**5.5, [1e-9, 1], SMALL),
        (lambda x: x.reciprocal(), [1e35, 1], SMALL),
        (lambda x: x.atan2(x.flip(0)), [1e-20, 1e20], SMALL),
        (lambda x: x.norm(), [1e-20, 1e-21], SMALL),
        (lambda x: x.var(), [1e-20, 1e-21], SMALL),
        (lambda x: x.prod(), [1e-25, 1e-25, 1e25, 1e25], SMALL),
        (lambda x: x.prod(), [0.9] * 3000, SMALL),
        (lambda x: x.cumprod(0), [1e-25, 1e-25, 1e25], SMALL),
        (lambda x: x.add(x, alpha=1e-25) - x, [1e-25, 0], SMALL),
        (lambda x: (2 * x).nan_to_num(), [-math.inf, 1], LARGE),
        (lambda x: x * x, 1e-20, SMALL),
    ],
)
def test_every_way_out(function, values, reason):
    falls_back(reason, function, tensor(values))


def test_guards_that_decide_nothing_stay_on_the_device(host_or_opencl):
    def function(x):
        return 1 / (x + 1e-300), (2 * x).clamp_min(torch.finfo(x.dtype).tiny).log(), 1e-33 - x

    compare(function, tensor([1e-9, 2, 3], grad=True), of_largest=False)


def test_zero_is_under_a_tiny_number():
    compare(lambda x: (2 * x >= 1e-300, 2 * x > -1e-300, 2 * x == 1e-300), tensor([0, -1, 1e-30]))


@pytest.mark.no_regions
@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda x: x * 1e-40 * 1e30, SMALL),
        (lambda x: x * 1e-40j, SMALL),
        (lambda x: x + torch.full_like(x, 1e80), LARGE),
        (lambda x: x.masked_fill(x > 1, torch.finfo(x.dtype).min).softmax(0), LARGE),
    ],
)
def test_a_constant_out_of_range_costs_no_run_on_the_device(function, reason):
    falls_back(f"{reason} .the constant", function, tensor([1, 2]))


def test_a_region_that_keeps_leaving_the_range_is_seldom_tried(regions):
    fast = compiled(lambda x: (x + 1e-300).log())
    with pytest.warns(FallbackWarning) as caught:
        results = [fast(tensor([0, 1]))[0] for _ in range(18)]
    assert results == [math.log(1e-300)] * len(caught)
    assert len(regions) == 2
    fast(tensor([1, 2]))
    assert len(regions) == 3


def test_only_the_gradient_leaves():
    x, fast = tensor([1e-25, 1], grad=True), compiled(lambda x: 1 / x)
    y = fast(x).sum()
    with pytest.warns(FallbackWarning, match=LARGE):
        y.backward()
    assert_close(x.grad, tensor([-1e50, -1]), of_largest=False)


def test_tails_that_cannot_matter():
    def function(x):
        return x.log_softmax(0), x.logsumexp(0), x.abs().sigmoid(), (1e7 * x).softmax(0)

    compare(function, tensor([-200, 0, 1]))


def test_underflow_can_be_ignored_but_not_overflow(any_device):
    def function(x):
        return (-x * x).exp() + 1e-300

    fast = compiled(function, underflow="ignore")
    compare(function, tensor([1e-60, 1e-35, 1, 9, 20]), fast=fast)
    falls_back(LARGE, function, tensor([1e20, 0, 1, 9, 20]), fast=fast)


def test_a_failed_region_leaves_no_error_behind(gpu):
    falls_back(LARGE, lambda x: x * x * x, tensor([1e20, 1]))
    gpu.synchronize()


@pytest.mark.no_regions
def test_conversions_have_the_bits_of_numpys_casts(any_device):
    rng = np.random.default_rng(0)
    bits = rng.integers(2**52, size=4000)
    bits[:2000] &= ~((1 << rng.integers(52, size=2000)) - 1)  # ties
    bits[:1000] += rng.integers(-1, 2, size=1000) * (bits[:1000] > 0)
    sizes = np.ldexp(1 + bits / 2**52, rng.integers(-160, 127, size=4000))
    values = np.concatenate([sizes, -sizes, [0, -0.0, np.inf, -np.inf, np.nan, 3.4e38, 1e-310]])
    with limits.watching(underflow=False):
        bits = any_device.array(values.view(np.int64))
        pairs = primitives.apply(float64.FromFloat64(False), np.dtype(double32), [bits])
        expected = values.astype(double32).astype(np.float64)
        assert np.asarray(pairs).astype(np.float64).tobytes() == expected.tobytes()

        # A low word far below the high one has to be rounded.
        pairs = values.astype(np.float32).astype(double32)
        pairs[:8000] += (values[:8000] * np.ldexp(1.0, rng.integers(-70, -24, 8000))).astype(
            double32
        )
        found = primitives.apply(float64.ToFloat64(), bits.dtype, [any_device.array(pairs)])
        assert np.asarray(found).tobytes() == pairs.astype(np.float64).tobytes()


def binned_maximum(x):
    bins = torch.arange(len(x))[:, None].expand_as(x) // 2
    return torch.zeros_like(x).scatter_reduce(0, bins, x, "amax", include_self=False)


@pytest.mark.parametrize(
    "extreme", [torch.max, lambda x: x.amin(1), lambda x: x.norm(math.inf, 1), binned_maximum]
)
def test_the_gradient_of_a_maximum_finds_its_element(extreme):
    """Though what is saved for it is rounded, and though only the backward pass may fall back."""

    def gradient(function, weight):
        return torch.autograd.grad(weight * function(x).sum(), x)

    def function(x):
        return extreme(x.exp() / 3)

    x, fast = normal(200, 40), compiled(function)
    assert_close(gradient(fast, 1), gradient(function, 1))
    with pytest.warns(FallbackWarning):
        assert_close(gradient(fast, 1e-40), gradient(function, 1e-40))
