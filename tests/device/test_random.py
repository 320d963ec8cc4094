"""`random` and `uniform` on a device: NumPy's numbers, and NumPy's state afterwards."""

import copy
from fractions import Fraction

import numpy as np
import pytest
from oracle import assert_same

import double32_dtype.numpy as xp
from double32_dtype import double32
from double32_dtype.device.ops import random

INTERVALS = [(-1, 1), (-0.1, 0.7), (-np.pi, -1e-3), (1e-9, 3e-9), (1e9, 1e9 + 1), (-3e15, 7)]


def both(seed=1):
    return xp.random.default_rng(seed), np.random.default_rng(seed)


def assert_drawn_on_device(got, want):
    assert got.cell.node.host is None
    assert got.dtype == np.float64
    assert_same(np.asarray(got, double32), want.astype(double32))


def about_to_draw(digits):
    """A generator whose next float64 is digits / 2^53. A state under 2^64 is its own output."""
    bits = np.random.PCG64(0)
    bits.state = {**bits.state, "state": {"state": digits << 11, "inc": 1}}
    return bits.advance(2**128 - 1)


def test_the_numbers_and_the_state_are_numpy_s(gpu):
    ours, theirs = both()
    with gpu:
        for size in [1, 4096, (3, 5000), [2, 2]]:
            assert_drawn_on_device(ours.random(size), theirs.random(size))
        for low, high in INTERVALS:
            assert_drawn_on_device(ours.uniform(low, high, 9000), theirs.uniform(low, high, 9000))
    assert ours.bit_generator.state == theirs.bit_generator.state


def test_a_draw_longer_than_the_least_table(lazy):
    ours, theirs = both()
    with lazy:
        assert_drawn_on_device(ours.random(2**20 + 1), theirs.random(2**20 + 1))


def test_ties_and_extremes_round_as_an_upload_does(lazy):
    """A random draw meets such a number once in 2^24."""
    ties = [
        (2**23 + odd << 29) + 2**28 + n for odd in (0, 1) for n in (-17, -8, -1, 0, 1, 8, 9, 16)
    ]
    for digits in [0, 1, 2**29 - 1, 2**52, 2**53 - 1, *ties, *(n >> 3 for n in ties)]:
        ours, theirs = (m.random.Generator(about_to_draw(digits)) for m in (xp, np))
        assert copy.deepcopy(theirs).random() == digits / 2**53
        with lazy:
            for low, high in (0, 1), (-1, 1), (-0.1, 0.7):
                got = copy.deepcopy(ours).uniform(low, high, 2)
                assert_drawn_on_device(got, copy.deepcopy(theirs).uniform(low, high, 2))


@pytest.mark.parametrize("is_fused", [False, True])
def test_uniform_rounds_as_either_build_of_numpy_does(lazy, monkeypatch, is_fused):
    monkeypatch.setattr(random, "numpy_fuses", lambda: is_fused)
    ours, theirs = both()
    for low, high in INTERVALS:
        products = [Fraction(high - low) * Fraction(u) for u in theirs.random(500)]
        want = [float(Fraction(low) + Fraction(x if is_fused else float(x))) for x in products]
        with lazy:
            assert_drawn_on_device(ours.uniform(low, high, 500), np.array(want))


def test_the_intervals_that_the_manual_promises_have_a_kernel():
    rng = np.random.default_rng(1)
    widths = 10 ** rng.uniform(-12, 18, 5000)
    lows = widths * 10 ** rng.uniform(-15, 5, 5000) * rng.choice([-1, 0, 1], 5000)
    assert all(random.bounds_of(a, a + b) for a, b in zip(lows, widths, strict=True) if a**2 < 1e36)


def test_half_a_number_is_kept_for_the_next_draw(lazy):
    def program(rng):
        return [rng.integers(9, size=3, dtype=np.int32), rng.random(7), rng.random(3, np.float32)]

    with lazy:
        for got, want in zip(*map(program, both()), strict=True):
            np.testing.assert_allclose(got, want, 1e-14)


def test_the_host_draws_the_elements_that_are_in_doubt(lazy):
    """A cast to int32 leaves the elements that overflow to the host. They are far apart here."""

    def program(rng):
        with np.errstate(invalid="ignore"):
            return (rng.uniform(-1, 1.001, 30_000).astype(double32) * 2**31).astype(np.int32)

    redone = lazy.queue.tally.redone
    with lazy:
        np.testing.assert_array_equal(*map(program, both()))
    assert lazy.queue.tally.redone > redone


def test_a_draw_fuses_and_uploads_nothing(lazy):
    ours, theirs = both()
    counts = lazy.queue.driver.counts
    with lazy:
        for _ in range(2):
            before = copy.copy(counts)
            got = np.asarray(np.exp(-(ours.random((90, 100)).T ** 2)), double32)
            assert_same(got, np.exp(-(theirs.random((90, 100)).astype(double32).T ** 2)))
    assert (counts.launches, counts.bytes_up) == (before.launches + 1, before.bytes_up)


def test_pairs_can_be_asked_for(lazy):
    ours, theirs = both()
    with lazy:
        for dtype in double32, np.dtype(double32):
            got = ours.random(5, dtype)
            assert got.cell.node.host is None
            assert_same(np.asarray(got), theirs.random(5).astype(double32))


def test_an_output_is_filled(lazy):
    ours, theirs = both()
    with lazy:
        out = xp.zeros((4, 5))
        assert ours.random(out=out) is out
        assert_drawn_on_device(out, theirs.random((4, 5)))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.random(),
        lambda rng: rng.random(0),
        lambda rng: rng.random(()),
        lambda rng: rng.random(5, np.float32),
        lambda rng: rng.uniform(2, 2, 5),
        lambda rng: rng.uniform(1e-30, 1, 5),
        lambda rng: rng.uniform(0, 3e-20, 5),
        lambda rng: rng.uniform([0, 1], 5, (3, 2)),
        lambda rng: type(rng)(np.random.PCG64DXSM(1)).random(5),
    ],
)
def test_other_draws_are_made_on_the_host(lazy, draw):
    ours, theirs = both()
    with lazy:
        np.testing.assert_allclose(draw(ours), draw(theirs), 1e-14, strict=True)
    assert ours.bit_generator.state == theirs.bit_generator.state


def test_a_small_draw_stays_on_the_host(lazy, monkeypatch):
    monkeypatch.setattr(lazy.queue, "small", 100)
    with lazy:
        assert both()[0].random(100).cell.node.host is not None
        assert both()[0].random(101).cell.node.host is None


@pytest.mark.parametrize(
    ("draw", "error"),
    [
        (lambda rng: rng.random((-2, -2)), ValueError),
        (lambda rng: rng.random(2.0), TypeError),
        (lambda rng: rng.random(3, out=xp.zeros(4)), ValueError),
        (lambda rng: rng.uniform(1, 0, 5), ValueError),
        (lambda rng: rng.uniform(0, np.inf, 5), OverflowError),
        (lambda rng: rng.random(2**40), MemoryError),
    ],
)
def test_a_refused_draw_leaves_the_state_alone(lazy, draw, error):
    ours, theirs = both()
    with lazy, pytest.raises(error):
        draw(ours)
    assert ours.bit_generator.state == theirs.bit_generator.state
