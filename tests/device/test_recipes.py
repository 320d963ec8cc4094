"""A call that recurs is replayed from its recipe, and must do all that it did at first."""

import gc
import sys
import tracemalloc
import warnings

import numpy as np
import pytest
from device_programs import uniform
from lambda_cases import call_with, case_id
from random_programs import bits, check_random_program, order_of

import double32_dtype.numpy as xp
from double32_dtype import double32
from double32_dtype.device import Array, FallbackWarning

TURNS = 5  # the third call is traced


@pytest.fixture(params=["host", "small", "large"])
def place(request, open_device, monkeypatch):
    gpu = open_device("numpy" if request.param == "host" else "cuda")
    if request.param == "small":
        monkeypatch.setattr(gpu.queue, "small", 4096)
    with gpu:
        yield gpu
    gpu.synchronize()


def lowering_calls(function):
    """The result, and how often Python recorded a step or took a view on the way to it."""
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        result = function()
    finally:
        sys.setprofile(None)
    return result, names.count("record") + names.count("view_at")


def operands(turn):
    """Slices that move, with new values in each turn."""
    a, b, c = map(xp.array, np.random.default_rng(turn).uniform(-2, 2, (3, 12, 7)))
    rows = slice(turn, turn + 5)
    return {
        "x": a[rows],
        "y": b[::-1][rows],
        "z": (b + 1j * c)[rows],
        "k": (a * 3).astype(int)[rows],
        "m": (c > 0)[rows],
        "t": 0.3 + turn / 7,
    }


def assigned(target, key, value):
    target[key] = value
    return target


CALLS = [
    lambda x, y, t: t * x - y / 3 + x**2,
    lambda x, k, m: (x * k < 1) & m,
    lambda x, y: x[2, 3] * y[1] + x[:, ::-2].T.sum(),
    lambda x, z, t: abs(z * z + x) * xp.exp(z * t) / z,
    lambda x, y: xp.stack([x, y, x], 1).mean((0, 1)),
    lambda x: xp.roll(x, (1, -2), (0, 1)),
    lambda x, y: x @ y.T + xp.vdot(x, y),
    lambda x, y: xp.cross(x[:, :3], y[:, 4:]),
    lambda x, m: xp.where(m, x, 0.0).cumsum(1).argmax(0),
    lambda z: xp.fft.ifft2(xp.fft.fft(z[:4, :6])),
    lambda x: xp.meshgrid(x[0], x[1], copy=False)[1] + xp.sort(x[2]),
    lambda x: xp.array([x[0, 0], 2.5, x[1, 1]]) + xp.ones(3) * xp.arange(3),
    lambda x: divmod(x, 0.3)[1] + xp.frexp(x)[1],
    lambda z: (z**1).__iadd__(1),
    lambda x, y: xp.add(x, y, out=x),
    lambda x, y, m: xp.multiply(x, y, out=y, where=m),
    lambda x, y: assigned(x, np.s_[1:, 2], y[0, :4]),
    lambda x, t: x.__imul__(t),
    lambda x: x.reshape(-1),
    lambda x: x.swapaxes(0, 1),
]


@pytest.mark.parametrize("function", CALLS, ids=case_id)
def test_a_recipe_gives_what_lowering_does(place, function, monkeypatch):
    def outcome(turn):
        arrays = operands(turn)
        result, calls = lowering_calls(lambda: call_with(function, arrays))
        values = [np.asarray(x) for x in (result, *arrays.values())]
        owners = [result.base is getattr(x, "base", x) for x in arrays.values()]
        facts = type(result), result.strides, result.flags.writeable, owners
        return calls, (facts, [(x.dtype, x.shape, order_of(x), bits(x).tobytes()) for x in values])

    calls, replayed = zip(*map(outcome, range(TURNS)), strict=True)
    assert calls[-1] == 0
    monkeypatch.setattr(place.queue, "recipes", None)
    assert replayed == tuple(outcome(turn)[1] for turn in range(TURNS))
    assert outcome(0)[0] > 0 or place.queue.small  # where a tiny call may be left to NumPy


def test_small_calls_whose_shapes_change_take_the_same_values(lazy, monkeypatch):
    def outcomes():
        x, y = map(lazy.array, uniform(2, 12).astype(float) + 2)
        for n in range(1, 12):
            a, b = x[:n], y[::-1][:n]
            made = [3 / xp.log(a * b - 0.5), a % 0.7, a @ b, xp.array([a[0], 0.1, b[-1]]), a[a > b]]
            yield [(z.shape, type(z), z.dtype, np.asarray(z, double32).tobytes()) for z in made]

    by_steps = [*outcomes()]
    monkeypatch.setattr(lazy.queue, "small", 4096)
    monkeypatch.setattr(lazy.queue, "recipes", None)
    assert [*outcomes()] == by_steps


@pytest.mark.parametrize("seed", range(3))
def test_random_programs_that_recur(place, seed):
    for _ in range(4):
        check_random_program(place, seed)


def test_numbers_that_are_equal_as_keys_are_told_apart(place):
    x, k = xp.ones(3), xp.arange(3)
    for _ in range(TURNS):
        assert [np.signbit(np.asarray(x * zero)).all() for zero in (0.0, -0.0)] == [False, True]
        assert [bool(xp.signbit(xp.full(2, zero))[0]) for zero in (0.0, -0.0)] == [False, True]
        assert [(k + one).dtype for one in (1, 1.0, True, 1j)] == [int, float, int, complex]
        assert [xp.full(2, one).dtype for one in (1, 1.0, True)] == [int, float, bool]
        assert [float((x * 2 ** np.float32(n)).sum()) for n in (1, 2)] == [6, 12]


def test_no_two_results_share_a_constant(place):
    for _ in range(TURNS):
        for make in (
            lambda: xp.zeros(2),
            lambda: xp.array([0.0, 0.0]),
            lambda: xp.histogram(xp.ones(4), 1, (-1, 0))[1][1:],
        ):
            x = make()
            assert not x.any()
            x += 1


def test_a_write_that_overlaps_its_operand_is_not_replayed(place):
    x, y = xp.arange(6.0), xp.arange(6.0)
    for _ in range(TURNS):
        x[1:] = y[:-1]
    y[1:] = y[:-1]
    assert y.tolist() == [0, 0, 1, 2, 3, 4]


def test_a_replayed_write_reaches_all_that_mirrors_its_array(place):
    for _ in range(TURNS):
        plain = xp.ones(5)
        plain += 1
    host = np.ones(5)
    lent, source = xp.asarray(host), xp.ones(5)
    selection = source[source > 0]
    lent += 1
    source += 1
    assert (host.tolist(), selection.tolist()) == ([2] * 5, [1] * 5)
    plain.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        plain += 1


WARNINGS = [
    (lambda z: z.astype(float), np.exceptions.ComplexWarning),
    (lambda x: x.astype(np.float32) + 1e300, RuntimeWarning),
    (lambda x: x / (x - x), RuntimeWarning),
    (lambda x: xp.cov(x[:2, :3], ddof=3), RuntimeWarning),
    (lambda x: x.astype(double32) * 1e-60, RuntimeWarning),
]


@pytest.mark.parametrize(("function", "category"), WARNINGS, ids=case_id)
def test_every_call_warns_alike(place, function, category):
    found = []
    for _ in range(TURNS):
        arrays = operands(1)
        with warnings.catch_warnings(record=True, action="always") as caught:
            np.asarray(call_with(function, arrays))
        found.append({(x.category, str(x.message)) for x in caught})
    assert category in dict(found[0])
    assert found == found[:1] * TURNS


def test_a_fallback_runs_once_for_each_call(lazy):
    x = lazy.array(uniform(4, 4))
    for _ in range(TURNS):
        with pytest.warns(FallbackWarning) as caught:
            xp.linalg.inv(x)
        assert len(caught) == 1


def test_each_call_has_its_own_error_state(place):
    x = xp.zeros(3)
    for _ in range(TURNS):
        with np.errstate(divide="ignore"):
            np.asarray(1 / x)
        with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
            1 / x


def test_the_range_is_still_foreseen(place):
    for size in [1.0] * TURNS + [1e-25] * TURNS + [1.0]:
        x = xp.full(3, size)
        assert float((x * x)[0]) == pytest.approx(size**2, rel=1e-13, abs=0)


def test_a_new_array_is_made_on_the_current_device(lazy, host):
    for gpu in [lazy] * TURNS + [host] * TURNS + [lazy]:
        with gpu:
            assert xp.zeros(3).device is gpu


def test_a_recipe_frees_its_intermediate_results(host):
    def peak():
        tracemalloc.start()
        xp.arcsin(z)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    z = host.array(uniform(20_000) * 1j)
    peaks = [peak() for _ in range(TURNS)]
    assert peaks[-1] <= peaks[1]


def test_recording_leaks_nothing(place):
    def turns():
        for turn in range(200):
            x = xp.zeros((4, 3))
            x[turn % 4] = (x[1:, ::-1] * 0.5 + 1).sum(0)
            assert type(xp.roll(x, 1) * (x + 1j)) is Array
            with pytest.raises(IndexError):
                x[4]
        place.synchronize()
        gc.collect()
        return sys.getallocatedblocks()

    blocks = [turns() for _ in range(4)]
    assert blocks[-1] - blocks[-2] < 100


def test_calls_that_never_recur_take_bounded_memory(host):
    x = host.array(np.ones(3))
    for n in range(10_000):
        x.clip(0, n + 0.5)
    assert len(host.queue.recipes) <= 8192
