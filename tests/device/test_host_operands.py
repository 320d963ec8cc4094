"""A list or an array on the host, beside device arrays."""

import math
from fractions import Fraction

import numpy as np
import pytest
from complex_pairs import bits
from lambda_cases import call_with, case_id, parameters_of
from programs import neighbour
from replaying import replaying_device
from test_namespace import CASES, caller_of

import double32_dtype.numpy as xp
from double32_dtype import device

pytestmark = pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")

COMPARING = [
    *[
        (name, lambda f, t, u: f(t, u))
        for name in ("isin", "intersect1d", "setdiff1d", "setxor1d", "union1d")
    ],
    *[(name, lambda f, t, u: f(t, u)) for name in ("searchsorted", ".searchsorted")],
    *[(name, lambda f, u, t: f(u, t)) for name in ("histogram", "digitize")],
    ("histogram2d", lambda f, u, t: f(u, u, [t, t])),
    ("array_equiv", lambda f, u, w: f(u, w)),
    ("add.at", lambda f, a, i, b: f(a, i, b)),
    ("divmod", lambda f, a, b, m: f(a, b, out=(m * 0.0, m * 0.0))),
]
WRITERS = "copyto", "putmask", "add.at"


def decimals():
    """No float64 among them is a pair."""
    rng = np.random.default_rng(0)
    a, b, square = (rng.integers(1, 49, (rows, 4)) / 97 for rows in (3, 3, 4))
    u, v = square[:2]
    return {"a": a, "b": b, "M": square, "u": u, "v": v, "w": u.copy(), "t": np.sort([*u[:3], 0.9])}


def results(where, name, call, left=None, form=None):
    names = {k: form(x) if k == left else where.array(x) for k, x in decimals().items()}
    names |= {"m": where.array(decimals()["a"] > 0.2), "i": where.array([2, 0, 2])}
    with where:
        found = call_with(call, names | {"f": caller_of(name, xp)})
    found = names["a"] if name in WRITERS else found
    return [bits(x) for x in (found if isinstance(found, list | tuple) else [found])]


MIXED = [
    (name, call, left)
    for name, call in CASES + COMPARING
    for names in [[x for x in parameters_of(call) if x in decimals()]]
    if len(names) > 1 and name not in ("broadcast_arrays", "shares_memory", "may_share_memory")
    for left in names[name in WRITERS or name[0] == "." :]
]


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
@pytest.mark.parametrize(("name", "call", "left"), MIXED, ids=case_id)
def test_a_float64_operand_is_rounded_first(host, name, call, left, form):
    want = results(host, name, call)
    # To block, a list is no operand. The other two cases need an array's slices or operators.
    form = np.array if name in ("block", "cross", "select") else form
    for where in (host, replaying_device()):
        assert results(where, name, call, left, form) == want


def test_a_python_float_is_found_among_its_pairs(eager_or_lazy):
    listed = [0.1, 0.2, 0.3, 0.7]
    with eager_or_lazy:
        x, totals = xp.array(listed), xp.zeros(4)
        assert xp.isin(x, 0.1).tolist() == [True, False, False, False]
        assert [x.searchsorted(value) for value in listed] == [0, 1, 2, 3]
        assert xp.histogram(x, 1, range=(0.1, 0.7))[0].tolist() == [4]
        assert xp.histogram(x, [-np.inf, 0.2, np.inf])[0].tolist() == [1, 3]
        assert not xp.isin(totals, [1e-300, 1e300]).any()
        assert xp.isin(x, np.array([0.1, 1e300])).tolist() == [True, False, False, False]
        xp.add.at(totals, [0, 0, 0], 0.1)
        assert totals[0] == x[0] + x[0] + x[0]


@pytest.mark.parametrize(
    "view",
    [
        lambda np, a: np.reshape(a, -1),
        lambda np, a: np.transpose(a),
        lambda np, a: np.atleast_3d(a),
        lambda np, a: np.split(a, 2)[1],
        lambda np, a: np.trim_zeros(a),
    ],
    ids=case_id,
)
def test_a_view_of_a_hosts_array_writes_to_it(eager_or_lazy, view):
    got, want = np.ones((2, 2)), np.ones((2, 2))
    with eager_or_lazy:
        for module, a in (xp, got), (np, want):
            view(module, a)[...] = 5
        assert isinstance(xp.cumsum(got), device.Array)
    assert got.tolist() == want.tolist()


@pytest.mark.parametrize("stop", [1, 2, 0.3, 10])
@pytest.mark.parametrize("step", [0.1, 0.05, 0.02, 0.01, 0.001, 0.3, 0.07])
def test_a_pair_as_a_step_adds_no_element(eager_or_lazy, stop, step):
    want = math.ceil(Fraction(str(stop)) / Fraction(str(step)))
    with eager_or_lazy:
        by = xp.array([step])[0]
        assert len(xp.arange(0, stop, by)) == len(xp.arange(stop, 0, -by)) == want
        assert len(xp.arange(0, stop, by, np.float32)) == want


@pytest.mark.parametrize("ends", [(1e14, 1e14 + 3), (2.0**46, 2.0**46 + 2), (2e9, 2e9 + 1, 2**-16)])
def test_pairs_far_from_zero_lose_no_element(eager_or_lazy, ends):
    with eager_or_lazy:
        assert len(xp.arange(*xp.array(ends))) == len(np.arange(*ends))


def test_a_series_meets_a_device_array_as_it_does_numpys(eager_or_lazy):
    frame = neighbour("pandas").DataFrame({"a": [1.0, np.nan, 3.0], "b": [4.0, 5.0, 6.0]})

    def program(np):
        x, y = np.zeros(3), np.ones(3)
        x[:] = frame.a
        y += frame.b
        y = np.asarray(y)  # NumPy has made it a Series
        mask, place = np.isfinite(x), np.argmax(y)
        yield from (x, y, np.column_stack([y, frame.b]), np.where(frame.a > 1, y, 0), y * frame.a)
        yield from (np.dot(frame, y[:2]), frame[mask], frame.loc[mask, "b"], frame.a[mask])
        tenths = np.array((frame.b / 10).tolist())
        yield from (np.maximum(y, frame.a), np.searchsorted(tenths, frame.b / 10))
        yield from (np.isin(tenths, frame.b / 10), np.array_equal(tenths, frame.b / 10))
        yield from (frame.iloc[place], frame.b[place], frame.iloc[place, 0])

    with eager_or_lazy:
        for got, want in zip(program(xp), program(np), strict=True):
            assert hasattr(got, "index") == hasattr(want, "index")
            np.testing.assert_array_equal(np.asarray(got, float), want)
