"""float64 programs that leave the range of pairs. NumPy's float64 is the behaviour to match."""

import itertools
import pickle
import warnings

import numpy as np
import pytest

import double32_dtype.numpy as xp
from double32_dtype import device, double32
from double32_dtype.device.lower import foresight
from double32_dtype.device.ops import scale

M, HBAR = 9.1e-31, 1.05e-34


@pytest.fixture
def everywhere(any_device):
    with any_device:
        yield


@pytest.fixture
def without_drivers(eager_or_lazy):
    """For long tests of what no driver has a part in."""
    with eager_or_lazy:
        yield


def assert_close(got, want, scale_of=None):
    got, want = np.asarray(got), np.asarray(want)
    assert got.dtype == want.dtype
    atol = 0 if scale_of is None else 1e-12 * np.abs(scale_of).max()
    np.testing.assert_allclose(got, want, rtol=1e-12, atol=atol)


def guarded(np, n):
    x = np.arange(n) % 3 * 0.5
    s = 1 / (x + 1e-20)
    return np.exp(-s) * s**2


def some_zeros(np, n):
    return (np.arange(n) % 3 - 1) * 0.7


def data(np, n):
    return (2 + np.cos(np.arange(n))) * 1e-23


def spacing(np, n):
    x = np.linspace(0, 1e-9, n)
    dx = x[1] - x[0]
    return HBAR**2 / (2 * M * dx**2)


def filled_in(np, n):
    x = np.zeros(n)
    x[1], x[2:] = 3e-50, 1e-55
    x[3] += 1e-51
    x *= 1e50
    return x


def guarded_by_assignment(np, n):
    x = some_zeros(np, n)
    norm = abs(x)
    norm[norm == 0] = 1e-300
    return x / norm


def masked(np, n):
    x, chosen = data(np, n), some_zeros(np, n) > 0
    return np.multiply(x, x, where=chosen, out=np.zeros(n))[chosen] + x[chosen] ** 2


def with_fill(np, n, fill):
    x = data(np, n)
    x[::3] = fill
    return x


def after_zeros(np, n):
    x = data(np, n)
    return [((x * (x > bound)) ** 2).sum() for bound in (1, 1, 1, 0)]


def kinetic_energy_of_the_fast(np, n):
    v, mass = np.linspace(500, 1000, n), 4.65e-26
    return ((v[v > 750] * mass) ** 2 / (2 * mass)).mean()


def rescaled_by_rows(np, n):
    x = np.ones((3, n))
    for row in x:
        row *= 1e-24
    return x**2


def product_at_indices(np, n):
    x = np.ones(n)
    np.multiply.at(x, np.arange(2 * n) % n, data(np, 2 * n))
    return x


ROWS = {
    "kinetic energy": lambda np, n: (HBAR * np.linspace(1e9, 2e9, n)) ** 2 / (2 * M),
    "norm": lambda np, n: np.linalg.norm(np.resize([3e-24, 4e-24], n)),
    "std": lambda np, n: data(np, n).std(),
    "average": lambda np, n: np.average(data(np, n), weights=data(np, n)),
    "cov": lambda np, n: np.cov(data(np, n), 2 * data(np, n)),
    "spacing": spacing,
    "numbers alone": lambda np, n: [np.sqrt(2 * M * 1.6e-19), np.exp(-200.0)],
    "there and back": lambda np, n: np.ones(n) * 1e-44 * 1e30,
    "Planck": lambda np, n: np.linspace(1e14, 1e16, n) ** 3 * 1e-34,
    "one large factor": lambda np, n: [np.full(n, 900.0) * 1e37, np.full(n, 0.001) * 3e-31],
    "select": lambda np, n: np.select([some_zeros(np, n) > 0], [data(np, n)]) ** 2,
    "remainder": lambda np, n: (data(np, n) % 1) ** 2,
    "small angle": lambda np, n: np.arctan2(data(np, n), 2) ** 2,
    "long product": lambda np, n: [np.where(np.arange(10**5) < 400, 0.5, 1).prod()],
    "drawn": lambda np, n: np.random.default_rng(0).uniform(1e-11, 2e-11, n) ** 5,
    "masses": lambda np, n: np.full(n, 2e30) * np.full(n, 6e24),
    "guard": guarded,
    "tiny guard": lambda np, n: some_zeros(np, n) / (abs(some_zeros(np, n)) + 1e-100),
    "guard under a root": lambda np, n: 1 / np.sqrt(some_zeros(np, n) ** 2 + 1e-200),
    "guard by maximum": lambda np, n: np.log(np.maximum(some_zeros(np, n), 1e-300)),
    "guard by assignment": guarded_by_assignment,
    "sentinel": lambda np, n: np.full(n, 1e99).min(),
    "sentinel by where": lambda np, n: np.where(some_zeros(np, n) > 0, 1e100, 2.0),
    "sentinel for infinity": lambda np, n: np.minimum(np.full(n, np.inf), 1e100),
    "small end": lambda np, n: np.linspace(1e-8, 1e-6, n) ** 5,
    "small slice": lambda np, n: np.array([1e-25] * n + [1.0] * 2 * n)[:n] ** 2,
    "list of constants": lambda np, n: [x**2 for x in np.array([3e8, 3e8, M, 1e-60])],
    "added to zeros": lambda np, n: (np.zeros(n) + data(np, n)) ** 2,
    "filled in": filled_in,
    "masked": masked,
    "scaled after a mask": kinetic_energy_of_the_fast,
    "std after a mask": lambda np, n: (data(np, n)[some_zeros(np, n) > 0] / 3e5).std(),
    "complex after a mask": lambda np, n: ((x := some_zeros(np, n))[x > 0] * 1e-25j) ** 2,
    "with NaN": lambda np, n: np.nanstd(with_fill(np, n, np.nan)),
    "with infinity": lambda np, n: with_fill(np, n, np.inf) ** 2,
    "NaN by where": lambda np, n: np.where(some_zeros(np, n) > 0, data(np, n), np.nan) ** 2,
    "running minimum": lambda np, n: np.minimum(np.full(n, np.inf), data(np, n)) ** 2,
    "fill masked out": lambda np, n: (x := with_fill(np, n, -999))[x > 0] ** 2,
    "std without the fill": lambda np, n: (x := with_fill(np, n, -999))[x > 0].std(),
    "fill indexed out": lambda np, n: (x := with_fill(np, n, -999))[np.nonzero(x > 0)] ** 2,
    "fill replaced": lambda np, n: np.where((x := with_fill(np, n, -999)) < 0, np.nan, x) ** 2,
    "fill clipped": lambda np, n: with_fill(np, n, -999).clip(0) ** 2,
    "small end of a long grid": lambda np, n: 1e-16 / np.linspace(1e-9, 3e-3, n) ** 5,
    "small end by decades": lambda np, n: 1e-16 / np.logspace(-9, -3, n) ** 5,
    "floor under negatives": lambda np, n: np.log(np.maximum(np.cos(np.arange(n)) - 2, 1e-300)),
    "floor by clip": lambda np, n: np.linspace(-1, -2, n).clip(1e-35, 5),
    "tiny ceiling": lambda np, n: np.minimum(np.linspace(1, 2, n), 1e-35),
    "edges": lambda np, n: np.histogram(data(np, n), 5)[1] ** 2,
    "column": lambda np, n: np.column_stack([np.ones(n), data(np, n)])[:, 1] ** 2,
    "std of a row": lambda np, n: np.stack([np.ones(n), data(np, n), np.ones(n)])[1].std(),
    "rescaled by rows": rescaled_by_rows,
    "magnitudes": lambda np, n: [(10 ** np.linspace(low, low + 1, n)).std() for low in (-27, 20)],
    "integer zeros": lambda np, n: (data(np, n) - np.zeros(n, int)) ** 2,
    "product at indices": product_at_indices,
    "small imaginary part": lambda np, n: (np.ones(n) + 1j * data(np, n)).imag ** 2,
    "after zeros": after_zeros,
    "complex": lambda np, n: (-1j * HBAR * np.exp(1j * np.arange(n))) ** 2,
    "arange": lambda np, n: np.arange(0, 1e-50, 1e-50 / n)[:-1],
    "huge integer": lambda np, n: np.ones(n) * 10**50,
    "joined": lambda np, n: np.concatenate([data(np, n), data(np, n) * 1e-30]) ** 2,
    "rate by Arrhenius": lambda np, n: 1e-17 * np.exp(-np.linspace(50, 60, n)) * np.full(n, 1e25),
    "powers of ten": lambda np, n: 10 ** np.linspace(-25, -23, n) * data(np, n),
    "from a table": lambda np, n: np.interp(np.linspace(0, 1, n), [0, 1], [1e-24, 2e-24]) ** 2,
    "clipped": lambda np, n: [np.clip(data(np, n), 0, 1) ** 2, np.maximum(-1, data(np, n)) ** 2],
    "raised to a bound": lambda np, n: (np.maximum(data(np, n), 1) * 1e30) ** 2,
    "with another sign": lambda np, n: np.copysign(data(np, n), -1) ** 2,
    "joined to an integer": lambda np, n: np.append(data(np, n), 0) ** 2,
    "spectrum of any length": lambda np, n: (abs(np.fft.fft(data(np, n))) ** 2).sum(),
    "solve": lambda np, n: np.linalg.det(np.eye(3) * 1e-20),
}


@pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")
@pytest.mark.parametrize("n", [7, 10_007])
@pytest.mark.parametrize("row", ROWS)
@pytest.mark.usefixtures("everywhere")
def test_a_program_in_any_units_gets_float64_s_answer(row, n):
    assert_close(ROWS[row](xp, n), ROWS[row](np, n))


FORMULAS = [
    lambda np, x, y: 0.5 * x * y**2,
    lambda np, x, y: x * y / (x * x + y * y) ** 1.5,
    lambda np, x, y: np.sqrt(np.sum(x**2 / y)),
    lambda np, x, y: [x.var(), np.mean(x * y), np.std(y), np.median(x), x @ y],
    lambda np, x, y: np.corrcoef(x, y),
    lambda np, x, y: x.reshape(8, 5) @ y.reshape(5, 8),
    lambda np, x, y: np.einsum("i,i,i", x, y, x),
    lambda np, x, y: np.cross(x[:3], y[:3]),
    lambda np, x, y: [x[:3].prod(), np.trapezoid(y, np.cumsum(x))],
    lambda np, x, y: np.gradient(y, x[0]),
    lambda np, x, y: abs(np.fft.fft(x + 1j * x[::-1])) ** 2 * y,
    lambda np, x, y: np.fft.irfft(np.fft.rfft(x) * np.fft.rfft(y)),
    lambda np, x, y: np.convolve(x, y),
    lambda np, x, y: (x + 1j * x) / (y - 2j * y) * np.sqrt(x + 0j),
    lambda np, x, y: np.sort(x)[np.argsort(y)] * np.roll(y, 3) * x.reshape(20, 2).max(1).repeat(2),
    lambda np, x, y: np.bincount(np.arange(40) % 3, x) ** 2 * np.interp(x[:3], np.sort(x), y),
]


@pytest.mark.parametrize("number", range(len(FORMULAS)))
@pytest.mark.usefixtures("without_drivers")
def test_formulas_at_every_scale(number):
    rng, formula = np.random.default_rng(number), FORMULAS[number]
    for powers in rng.integers(-60, 61, (24, 2)) // np.repeat([1, 2, 3], 8)[:, None]:
        x, y = (rng.uniform(1, 2, 40) * 10.0**power for power in powers)
        want = formula(np, x, y)
        got = formula(xp, xp.array(x), xp.array(y))
        for a, b in zip(got, want, strict=True) if isinstance(want, list) else [(got, want)]:
            assert_close(a, b, scale_of=b)


@pytest.mark.parametrize(
    "vanishes",
    [
        lambda: xp.prod(xp.full(200, 0.3)),
        lambda: xp.exp(xp.full(9, -200.0)),
        lambda: (3 * xp.exp(xp.full(9000, -200.0))).sum(),
        lambda: xp.full(9, 0.3) ** 200,
        lambda: xp.ldexp(xp.ones(9), -200),
        lambda: xp.exp(xp.full(9, -55.0)) ** 3,
        lambda: xp.exp(xp.full(9, -200.0)) * 1e-30,
        lambda: xp.exp(xp.full(9, -200.0 + 1j)),
        lambda: xp.full(99, 1e26) * xp.exp(-xp.linspace(98, 105, 99)),
    ],
)
@pytest.mark.usefixtures("everywhere")
def test_an_underflow_that_cannot_be_foreseen_is_loud(vanishes):
    with pytest.warns(RuntimeWarning, match="underflow"):
        vanishes().tolist()
    with np.errstate(all="ignore"):
        vanishes().tolist()


@pytest.mark.usefixtures("everywhere")
def test_zeros_and_tails_are_quiet():
    bell = xp.exp(-(xp.linspace(-30, 30, 5001) ** 2))
    zeros = [bell[0], (bell - bell).max(), xp.prod(xp.arange(5.0)), xp.exp(0j * bell).imag.sum()]
    assert [float(x) for x in zeros] == [0] * 4


@pytest.mark.usefixtures("everywhere")
def test_a_grid_that_only_avoids_zero_and_an_empty_selection_are_quiet():
    r = xp.linspace(1e-12, 10, 5001)
    assert_close((r**4)[1:], np.linspace(1e-12, 10, 5001)[1:] ** 4)
    weights = xp.exp(-r)
    assert (weights[weights > 2] * 1e20).tolist() == []


def test_large_work_in_float64_says_to_rescale_and_comes_back(lazy):
    x = xp.ones(5000, device=lazy) * 1e-20
    with pytest.warns(device.FallbackWarning, match="Rescale") as caught:
        back = x * x * 1e40
    assert caught[0].filename == __file__
    assert_close(back * 2, np.full(5000, 2.0))


@pytest.mark.usefixtures("everywhere")
def test_a_number_out_of_range_stays_on_the_device_where_it_changes_nothing():
    def program(np):
        x = np.linspace(1, 2, 5000)
        yield from (x * 1e25 * 1e-44, 1e-44 / (x * 1e-30), x * 1e-20 / 1e-44, x / (x + 1e-300))
        yield from (np.minimum(x, 1e100), np.clip(x, -1e300, 1e300), np.maximum(x, 1e-300))
        edges = np.resize([0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 3e38], 5000)
        for number in (1e100, -1e100, 1e-300, -1e-300):
            yield from (edges < number, edges <= number, number < edges, number <= edges)
            yield from (edges == number, edges != number, np.less(number, edges))

    for got, want in zip(program(xp), program(np), strict=True):
        assert_close(got, want)


@pytest.mark.usefixtures("everywhere")
def test_values_out_of_range_survive_every_way_in_and_out(any_device, host):
    values = np.array([1e-200, 3.0, -1e200])
    x = xp.array(values)
    copies = [x, x.copy(), pickle.loads(pickle.dumps(x)), x.to_device(host)]
    for copy in [*copies, any_device.jit(lambda y: y * 1)(values), xp.asarray(values)[::-1][::-1]]:
        assert np.asarray(copy).tobytes() == values.tobytes()
    any_device.jit(lambda y: np.multiply(y, 2, out=y))(values)
    assert values.tolist() == [2e-200, 6, -2e200]
    assert bool(x[0])
    assert float(x[2]) == -1e200


@pytest.mark.usefixtures("everywhere")
def test_double32_keeps_the_range_of_float32():
    x = xp.full(5, 1e-25, double32)
    assert not np.asarray(x * x).any()
    assert (x * xp.full(5, 1e50)).dtype == double32
    assert_close((x * xp.full(5, 1e50)).astype(float), np.full(5, 1e25))
    with warnings.catch_warnings(action="ignore"):
        assert np.isinf(np.asarray(1 / x / x)).all()


def orbit(n):
    angles = xp.linspace(0, 6, n)[:, None] + xp.array([0, np.pi / 2])
    x, v = 1.496e11 * xp.cos(angles), -2.98e4 * xp.sin(angles)
    while True:
        r = xp.sqrt((x**2).sum(1, keepdims=True))
        v = v - 6.674e-11 * 1.989e30 * x / r**3 * 3600.0
        x = x + v * 3600.0
        yield x


def orbit_as_one_state(n):
    """Positions and velocities share an array, and so an estimate."""

    def slope(y):
        r = y[:, :2]
        return xp.hstack([y[:, 2:], -1.327e20 * r / xp.linalg.norm(r, axis=1)[:, None] ** 3])

    y = xp.tile(xp.array([1.496e11, 1e3, 0, 2.98e4]), (n, 1))
    while True:
        y = y + 86400.0 * slope(y + 43200.0 * slope(y))
        yield y


def satellites(n):
    r, v = xp.full((n, 3), 9000.0), xp.full((n, 3), 1.0)
    while True:
        r, v = r + 3 * v, v - 3 * 398600.0 * r / xp.linalg.norm(r, axis=1, keepdims=True) ** 3
        yield r


def absorbed_wave(n):
    x = np.linspace(-40, 40, n)
    u, before = xp.array(np.exp(-x * x)), xp.array(np.exp(-((x + 0.01) ** 2)))
    damping = xp.exp(-0.1 * xp.maximum(abs(xp.array(x)) - 30, 0) ** 2)
    while True:
        new = xp.zeros(n)
        new[1:-1] = 2 * u[1:-1] - before[1:-1] + 0.25 * (u[2:] - 2 * u[1:-1] + u[:-2])
        new[0] = u[1] - (new[1] - u[0]) / 3
        before, u = u * damping, new * damping
        yield u


def converging(n):
    r = xp.exp(-(xp.linspace(-3, 3, n) ** 2))
    p, size = r, r @ r
    while True:
        q = 2.5 * p - xp.roll(p, 1) - xp.roll(p, -1)
        r = r - size / (p @ q) * q
        size, before = r @ r, size
        p = r + size / before * p
        yield r


@pytest.mark.parametrize(
    ("loop", "turns", "most"),
    [
        (orbit, 1000, 20),
        (orbit_as_one_state, 1000, 20),
        (satellites, 100, 0),
        (absorbed_wave, 100, 0),
        (converging, 40, 0),
    ],
)
@pytest.mark.usefixtures("without_drivers")
def test_loops_that_stay_in_range_seldom_measure(loop, turns, most, monkeypatch):
    fetched, fetch = [], foresight.values_of
    monkeypatch.setattr(foresight, "values_of", lambda x: fetched.append(x.size) or fetch(x))
    *_, last = itertools.islice(loop(100), turns)
    assert not last.is_wide
    assert sum(size > 1 for size in fetched) <= most  # the numbers are on the host


@pytest.mark.parametrize(
    "view", [lambda x: x, lambda x: x[::-1, 1::2].T, lambda x: x[60:], lambda x: x[:50]]
)
@pytest.mark.usefixtures("everywhere")
def test_a_large_operand_is_measured_without_a_fetch(view):
    rng = np.random.default_rng(0)
    values = np.ldexp(rng.uniform(-1.9, 1.9, (120, 100)), np.arange(120)[:, None] - 70)
    values[:50] = 0
    values[[3, 4, 70, 71], [5, 7, 9, 11]] = np.inf, np.nan, -np.inf, np.nan
    x = xp.array(values)
    x.device.synchronize()
    with device.profile() as report:
        found = foresight.measure(view(-x))
    assert found == scale.measured(view(values))
    assert report.total["bytes"] < x.nbytes + 1000  # the upload alone
