"""`standard_normal` and `normal` on a device: NumPy's numbers, and NumPy's state afterwards."""

import copy
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from oracle import assert_same

import double32_dtype.numpy as xp
from double32_dtype import double32
from double32_dtype.device.lower import normal
from double32_dtype.device.ops import normal as kernels
from double32_dtype.device.ops import ziggurat
from double32_dtype.device.ops.random import MODULUS, MULTIPLIER

N, LARGE = 1000, normal.LEAST_SIZE
MOMENTS = [(0, 1), (-0.0, 3), (0.1, 0.7), (-np.pi, 1e-9), (1e-30, 2e-12), (1e19, 1e-3), (-7, 1e19)]


@pytest.fixture(autouse=True)
def short_draws_have_kernels(monkeypatch):
    monkeypatch.setattr(normal, "LEAST_SIZE", N)


def both(bits=None):
    bits = bits or np.random.PCG64(1)
    return xp.random.Generator(copy.deepcopy(bits)), np.random.Generator(copy.deepcopy(bits))


def assert_agree(draw, bits=None, on_device=True):
    ours, theirs = both(bits)
    got, want = draw(ours), draw(theirs)
    assert (got.cell.node.host is None) == on_device
    assert got.dtype == np.float64
    assert_same(np.asarray(got, double32), want.astype(double32))
    assert ours.bit_generator.state == theirs.bit_generator.state
    return want


def word(layer, point, is_negative=False):
    return point << 9 | is_negative << 8 | layer


def meeting(first, fraction=0.5, place=0):
    """A generator with that word at that place, and then the word that gives the fraction.

    A state under 2^64 is its own word, and the increment is free to lead to any second state.
    """
    bits, second = np.random.PCG64(0), int(fraction * 2**53) << 11 | ~first & 1
    state = {"state": first, "inc": (second - MULTIPLIER * first) % MODULUS}
    bits.state = {**bits.state, "state": state}
    return bits.advance(MODULUS - 1 - place)


def test_the_numbers_and_the_state_are_numpy_s(gpu):
    with gpu:
        want = assert_agree(lambda rng: rng.standard_normal((3, 50_001)))
        assert min(-want.min(), want.max()) > 4  # in both tails
        for loc, scale in MOMENTS:
            assert_agree(lambda rng: rng.normal(loc, scale, 5000))  # noqa: B023


def test_a_shader_s_doubt_about_small_words_does_not_stop_a_draw(gpu):
    """The top layer is all wedge, and the square of a small point there has tiny words."""
    with gpu:
        for point in 2**3 + 1, 2**20 + 1, 2**30 + 1:
            assert_agree(lambda rng: rng.standard_normal(N), meeting(word(1, point)))


def test_many_seeds_and_ragged_sizes(lazy):
    with lazy:
        for seed in range(40):
            size = N + 37 * seed**2 // 8
            assert_agree(lambda rng: rng.standard_normal(size), np.random.PCG64(seed))  # noqa: B023


@pytest.mark.parametrize(
    ("first", "fraction"),
    [
        (word(0, 2**52 - 1), 0.3),  # in the negative tail
        (word(0, 2**52 - 257), 0),  # at the start of the positive one
        (word(0, 2**52 - 1), 1 - 2**-53),  # so far out that it needs a second try
        (word(9, 2**52 - 2**40), 0),  # at the bottom of a wedge
        (word(9, 2**52 - 2**40), 0.99),  # and above the curve
    ],
)
def test_a_long_attempt_at_each_place_around_a_seam(lazy, first, fraction):
    last = normal.room_for(N)[0] * kernels.CHUNK  # where the host takes over
    with lazy:
        for place in [0, *range(13, 17), *range(27, 33), *range(last - 4, last + 1)]:
            assert_agree(lambda rng: rng.standard_normal(N), meeting(first, fraction, place))


def test_the_points_on_both_sides_of_a_layer_s_limit(lazy):
    limits = ziggurat.numpy_ziggurat().limits
    with lazy:
        for layer in 0, 2, 128, 255:
            for point in limits[layer] - 1, limits[layer]:
                assert_agree(lambda rng: rng.standard_normal(N), meeting(word(layer, point)))


def test_our_wedges_are_numpy_s_to_well_within_the_least_gap():
    table = ziggurat.numpy_ziggurat()
    for layer, share in itertools.product(range(1, 256), (0.1, 0.9)):
        point = table.limits[layer] + int((2**52 - table.limits[layer]) * share)
        x, (bottom, rise) = point * table.steps[layer], table.heights(layer)
        for gap in -(2**-49), 2**-49:
            bits = meeting(word(layer, point), (math.exp(-x * x / 2) + gap - bottom) / rise)
            assert (np.random.Generator(bits).standard_normal() == x) == (gap < 0)


@pytest.mark.parametrize("layer", [1, 2, 100, 255])
def test_the_host_draws_if_a_height_is_too_close_to_call(lazy, layer):
    table = ziggurat.numpy_ziggurat()
    point = (table.limits[layer] + 2**52) // 2
    curve, (bottom, rise) = math.exp(-((point * table.steps[layer]) ** 2) / 2), table.heights(layer)
    firsts = []
    with lazy:
        for gap in -(2**-39), -(2**-50), 2**-50, 2**-39:
            bits = meeting(word(layer, point), (curve + gap - bottom) / rise)
            drawn = assert_agree(lambda rng: rng.standard_normal(N), bits, abs(gap) > 2**-40)
            firsts.append(drawn[0] == point * table.steps[layer])
    assert firsts == [True, True, False, False]


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (kernels, "RUN_UP", 0),
        (kernels, "MOST_TRIES", 1),
        (normal, "TAILS_PER_NUMBER", 0),
        (normal, "WORDS_PER_NUMBER", 1.0),
        (normal, "WORDS_PER_NUMBER", 1.05),
    ],
)
def test_the_host_draws_if_the_survey_runs_out_of_room(
    new_device, monkeypatch, module, name, value
):
    monkeypatch.setattr(module, name, value)
    with new_device("cuda"):
        bits = meeting(word(0, 2**52 - 1), 1 - 2**-53)
        assert_agree(lambda rng: rng.standard_normal(50_000), bits, on_device=False)


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
def test_zeros_and_tiny_numbers_are_redone_on_the_host(lazy):
    redone = lazy.queue.tally.redone
    with lazy:
        for point, is_negative in (0, False), (0, True), (1, True):
            bits = meeting(word(5, point, is_negative))
            assert_agree(lambda rng: rng.standard_normal(N), bits)
            assert_agree(lambda rng: rng.normal(0, 1e-11, N), bits)
    assert lazy.queue.tally.redone > redone


@pytest.mark.parametrize("is_fused", [False, True])
def test_normal_rounds_as_either_build_of_numpy_does(lazy, monkeypatch, is_fused):
    monkeypatch.setattr(normal, "numpy_fuses", lambda: is_fused)
    standard = both()[1].standard_normal(N)
    cancelling = [(-0.7 * standard[0] * (1 + 2.0**-i), 0.7) for i in (1, 30, 52)]
    for loc, scale in [*MOMENTS, *cancelling, (2**53, 1), (1, 2**-39)]:
        products = [Fraction(scale) * Fraction(x) for x in standard]
        want = [float(Fraction(loc) + Fraction(x if is_fused else float(x))) for x in products]
        with lazy:
            got = both()[0].normal(loc, scale, N)
        assert got.cell.node.host is None
        assert_same(np.asarray(got, double32), np.array(want).astype(double32))


def test_draws_of_several_kinds_in_turn(any_device):
    def program(rng):
        drawn = [rng.integers(9, size=3, dtype=np.int32), rng.standard_normal(N), rng.random(7)]
        return [*drawn, rng.standard_normal(N), rng.random(3, np.float32), rng.normal(size=2)]

    ours, theirs = both()
    with any_device:
        for got, want in zip(program(ours), program(theirs), strict=True):
            assert_same(np.asarray(got, double32), want.astype(double32))
    assert ours.bit_generator.state == theirs.bit_generator.state


def test_an_output_and_pairs_can_be_asked_for(lazy):
    def filled(rng):
        out = (xp if isinstance(rng, xp.random.Generator) else np).zeros((4, N))
        assert rng.standard_normal(out=out) is out
        return out

    ours, theirs = both()
    with lazy:
        assert_agree(filled)
        got = ours.standard_normal(N, double32)
    assert got.cell.node.host is None
    assert_same(np.asarray(got), theirs.standard_normal(N).astype(double32))


def test_a_draw_inside_jit(lazy):
    ours, theirs = both()
    with lazy:
        add_noise = lazy.jit(lambda x: x + ours.standard_normal(N))
        for _ in range(3):
            got = add_noise(np.zeros(N, double32))
            assert_same(np.asarray(got), theirs.standard_normal(N).astype(double32))


def test_a_draw_waits_once_and_moves_little(lazy):
    ours, counts = both()[0], lazy.queue.driver.counts
    with lazy:
        for _ in range(2):
            before = copy.copy(counts)
            drawn = ours.standard_normal(LARGE)
            lazy.queue.submit()
    assert drawn.cell.node.host is None
    assert counts.waits - before.waits == 1
    assert counts.launches - before.launches <= 9
    assert counts.bytes_up + counts.bytes_down - before.bytes_up - before.bytes_down < LARGE / 16


def test_a_draw_by_another_thread_during_the_wait_is_not_repeated(lazy, monkeypatch):
    (ours, theirs), read = both(), lazy.queue.read

    def draw_and_read(*args):
        ours.bit_generator.random_raw(5)
        return read(*args)

    with lazy, monkeypatch.context() as patch:
        patch.setattr(lazy.queue, "read", draw_and_read)
        got = ours.standard_normal(N)
    theirs.bit_generator.random_raw(5)
    assert_same(np.asarray(got, double32), theirs.standard_normal(N).astype(double32))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.standard_normal(N - 1),
        lambda rng: rng.normal(2, 0, N),
        lambda rng: rng.normal(0, 1e-13, N),
        lambda rng: rng.normal(1e-300, 1, N),
        lambda rng: rng.normal(1e20, 1, N),
        lambda rng: rng.normal(np.inf, 1, N),
        lambda rng: rng.normal([0, 1], 5, (N, 2)),
        lambda rng: type(rng)(np.random.PCG64DXSM(1)).standard_normal(N),
    ],
)
def test_other_draws_are_made_on_the_host(lazy, draw):
    with lazy:
        assert_agree(draw, on_device=False)


@pytest.mark.parametrize(
    "draw",
    [lambda rng: rng.normal(0, -1, N), lambda rng: rng.standard_normal(N, out=xp.zeros(N + 1))],
)
def test_a_refused_draw_leaves_the_state_alone(lazy, draw):
    ours, theirs = both()
    with lazy, pytest.raises(ValueError, match=r"scale|size"):
        draw(ours)
    assert ours.bit_generator.state == theirs.bit_generator.state


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        (ziggurat, "SIGN_BIT", 7),
        (ziggurat, "TAIL_SIGN_BIT", 8),
        (ziggurat, "numpy_fuses", lambda fuses=ziggurat.numpy_fuses: not fuses()),
        (ziggurat.Ziggurat, "heights", lambda *_: (0, 0)),
        (math, "log1p", lambda x, log1p=math.log1p: math.nextafter(log1p(x), 0)),
    ],
)
def test_a_numpy_that_draws_otherwise_is_noticed(monkeypatch, owner, name, value):
    monkeypatch.setattr(owner, name, value)
    assert ziggurat.numpy_ziggurat.__wrapped__() is None


def test_the_host_draws_for_such_a_numpy(new_device, monkeypatch):
    monkeypatch.setattr(normal, "numpy_ziggurat", lambda: None)
    with new_device("cuda"):
        assert_agree(lambda rng: rng.standard_normal(N), on_device=False)
