"""Long sums, products and scans: their bits, and how many passes they take.

Run this file to print tests/digests/blocks.txt. Never change a line that is there.
"""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import orders
import pytest
from device_programs import assert_same_bits, check, uniform
from oracle import raw, words
from pinned import full_width, line
from programs import ROOT
from random_programs import check_random_sums

from double32_dtype import device, double32
from double32_dtype.device.ops import blocks


def terms(*shape):
    return full_width("terms", int(np.prod(shape))).reshape(shape)


def as_float64(gpu, pairs):
    """A float64 array that holds exactly these pairs."""
    return gpu.array(pairs).astype(float)


def exact(x):
    return np.asarray(x, double32)


def launches(gpu, function, *arrays):
    arrays = [as_float64(gpu, x) for x in arrays]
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
        (np.max, (2**20,), 3),
        (lambda x: abs(x - 1).argmin(), (2**18,), 3),
        (lambda x: (x * x[:, :1]).sum(0), (2**18, 3), 3),
        (np.cumsum, (2**18,), 4),
        (lambda x: (x > 0).cumsum(), (2**18,), 4),
    ],
)
def test_passes_are_few(lazy, function, shape, most):
    assert 0 < launches(lazy, function, uniform(*shape)) <= most


def test_terms_that_are_loaded_ahead_and_never_added_raise_no_doubt(open_device):
    x = terms(75, 9)
    x[::7, ::2] = np.nan
    zero = np.zeros((), double32)
    assert check(open_device("webgpu"), lambda x: np.where(np.isnan(x), zero, x).sum(0), x) == 0


@pytest.mark.parametrize("length", [513, 768, 769, 65_536, 65_537, 66_100])
def test_the_reference_programs_give_the_bits_in_blocks(host, length):
    pairs = terms(length, 2)
    column, x = list(zip(*words(pairs[:, 1]), strict=True)), as_float64(host, pairs)
    assert_same_bits(exact(x.sum(0))[1], raw(*orders.total_in_blocks(column)))
    assert_same_bits(exact(x[:, 1].cumsum()), raw(*np.transpose(orders.cumsum_in_blocks(column))))


def digests(where, lengths):
    for n in lengths:
        x = as_float64(where, terms(n, 2, 2))
        yield line(f"outer sums of {n}", exact(x.sum(0)).tobytes())
        yield line(f"cumsums of {n}", exact(x.cumsum(0)).tobytes())
        yield line(f"irregular sums of {2 * n}", exact(x.sum((0, 2))).tobytes())


def stored_digests():
    return (ROOT / "tests" / "digests" / "blocks.txt").read_text().splitlines()


PINNED = (512, 513, 768, 769, 5000, 65_536, 65_537, 66_100, 300_000)


def test_the_bits_are_pinned(host):
    assert list(digests(host, PINNED)) == stored_digests()


def test_the_drivers_have_those_bits(gpu):
    assert set(digests(gpu, (512, 769, 66_100))) <= set(stored_digests())


def test_many_levels(new_device, host, monkeypatch):
    """With blocks of the real size, a fourth level would need 2^24 terms."""
    monkeypatch.setattr(blocks, "BLOCK", 4)
    x, y = (as_float64(where, terms(2, 1029, 3)) for where in (new_device("cuda"), host))
    assert_same_bits([exact(x.cumsum(1)), exact(x.sum(1))], [exact(y.cumsum(1)), exact(y.sum(1))])


def test_costly_terms_take_several_launches_for_each_block(lazy, host):
    def sums(x):
        """The casts are in doubt where they are too large, which is in a later launch."""
        total = (np.exp(np.sin(x)) + x.astype(np.int32)).sum(0)
        return [exact(total), exact((np.exp(np.cos(x)) + x.astype(np.int32)).cumsum(0))]

    x = terms(800, 3)
    x[[456, 799], 1] = 1e10
    with np.errstate(invalid="ignore"):
        assert_same_bits(sums(as_float64(lazy, x)), sums(as_float64(host, x)))


def test_passes_bind_no_more_arrays_than_the_scheduler_left_room_for(new_device, host):
    def few_buffers(driver):
        driver.target = replace(driver.target, buffers=4)

    def results(where):
        a, b, c = (as_float64(where, x) for x in terms(3, 900))
        return [exact((a + b + c).cumsum()), np.asarray((a - b - c).argmax())]

    assert_same_bits(results(new_device("cuda", few_buffers)), results(host))


@pytest.mark.parametrize("first", range(2))
def test_random_sums(gpu, host, first):
    count = {"cuda": 20, "opencl": 4, "webgpu": 6}[gpu.backend]
    start = 1000 * ["cuda", "opencl", "webgpu"].index(gpu.backend)
    for seed in range(start + first, start + count, 2):
        check_random_sums(gpu, host, seed)


def test_short_sums_and_those_of_double32_keep_numpy_s_order(eager_or_lazy):
    def both(x):
        return x.sum(0), x.cumsum(0)

    short, long = terms(512, 3), terms(5000, 3)
    assert_same_bits([*map(exact, both(as_float64(eager_or_lazy, short)))], both(short))
    assert_same_bits(both(eager_or_lazy.array(long)), both(long))


def test_a_cumsum_ends_with_the_sum_and_stands_still_at_zeros(eager_or_lazy):
    pairs = abs(terms(140_000, 2))
    pairs[::2] = 0  # among them the first term of every block
    x = as_float64(eager_or_lazy, pairs)
    totals = exact(x.cumsum(0))
    assert_same_bits(totals[-1], exact(x.sum(0)))
    assert_same_bits(totals[2::2], totals[1:-1:2])


def test_sums_in_blocks_are_within_their_bound(host):
    """Equal terms round the same way each time, so that in turn they would be 35 times outside."""
    term, count = double32(0.01), 2**20
    total = exact(as_float64(host, np.full((count, 2), term)).sum(0))[0]
    got, each = (Fraction(*x.as_integer_ratio()) for x in (total, term))
    assert abs(got / (each * count) - 1) <= 768 * math.ceil(math.log(count, 256)) * 2**-48


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.sum((0, 2)),
        lambda x: x[:, 1:, 1:].mean((1, 2)),
        lambda x: (x * (1 + 2j)).sum((0, 2), where=x > 0, initial=1j),
        lambda x: x.sum(0, where=x[0] > 0, initial=2.5),
        lambda x: x.mean((0, 1), where=x > 0),
        lambda x: x.std(0, ddof=1, where=x > 0, keepdims=True),
        lambda x: x[:0].sum(0, initial=2.5),
        lambda x: (x[:0] > 0).sum(0, initial=2),
    ],
)
def test_irregular_sums_need_no_fallback(eager_or_lazy, function):
    x = terms(600, 7, 9).astype(float)
    np.testing.assert_allclose(function(eager_or_lazy.array(x)), function(x), 1e-11)


def test_tiny_irregular_sums_have_the_same_bits_on_the_host(lazy, host):
    def sums(x):
        return [exact(y) for y in (x.sum((0, 2)), np.mean(x, (0, 2)), x.sum(0, initial=1))]

    assert_same_bits(*(sums(as_float64(where, terms(9, 8, 7))) for where in (lazy, host)))


def test_scans_in_any_order_need_no_fallback(gpu):
    def scans(n, x):
        return n.cumsum(), (n > 0).cumsum(), n.reshape(-1, 2).cumsum(0), np.minimum.accumulate(x)

    n = np.random.default_rng(0).integers(-(2**63), 2**63, 140_002)
    assert check(gpu, scans, n, terms(70_001)) == 0


def test_errors_in_a_long_sum_are_reported(any_device):
    x = any_device.array(np.full((600, 2), 1e36))
    assert np.sum(x, 0).tolist() == pytest.approx([6e38] * 2, 1e-13)
    x = x.astype(double32)
    for function in (np.sum, np.cumsum):
        with pytest.warns(RuntimeWarning, match="overflow"):
            assert np.isinf(np.asarray(function(x, 0))).any()


@pytest.mark.parametrize("length", [4, 21, 100, 1000, 20_000])
def test_an_extreme_is_the_same_zero_as_the_host_s(gpu, length):
    rng, share = np.random.default_rng(length), min(0.45, 3 / length)
    x = rng.choice([0.0, -0.0, -1], (30, length), p=[share, share, 1 - 2 * share]).astype(double32)
    x[::3, 1] = -(2.0**-140)  # which some devices doubt
    check(gpu, lambda x, y: (x.max(1), (-x).min(1), y.max(0)), x, x.T.copy())


@pytest.mark.parametrize("shape", [(5, 3), (3, 17_000), (300, 40)])
def test_argmax_gives_the_first_place(gpu, shape):
    def places(x):
        doubled = x + x
        return x.argmax(), x.T.argmin(), doubled.argmax(0), doubled.argmin(1, keepdims=True)

    rng = np.random.default_rng(0)
    x = rng.choice(np.append(terms(2), [0.0, -0.0, 2.0**-140]).astype(double32), shape)
    x += rng.choice([-1, 0, 1], shape) * x * 2.0**-40  # so that only the low words differ
    check(gpu, places, x)
    x[1, 1], x[-1, -2:], x[0, 0] = -np.inf, np.nan, np.inf
    check(gpu, places, x)


if __name__ == "__main__":
    print(*digests(device.Device("numpy"), PINNED), sep="\n")
