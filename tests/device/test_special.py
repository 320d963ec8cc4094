"""The ufuncs of scipy.special that stay on the device."""

import mpmath
import numpy as np
import pytest
from function_table import near, sized, uniform
from oracle import assert_same, raw, with_exceptions
from programs import neighbour

import double32_dtype as d32
from double32_dtype import device, double32

special = neighbour("scipy.special")

OURS, COMPOSED = ["erf", "erfc", "ndtr", "gammaln"], ["expit", "logit", "xlogy"]
EDGES = np.array([0, -0.0, 0.25, 0.5, 1, 2, -1, 200, -200, 2.0**-140, np.inf, -np.inf, np.nan])


def joined(*samplers):
    return np.concatenate([sample(seed, 300)[0] for seed, sample in enumerate(samplers)])


@pytest.mark.parametrize("name", OURS)
def test_they_have_the_host_s_bits(any_device, name):
    x = np.concatenate([joined(uniform(-15, 15), sized(-30, 30)), raw(EDGES)])
    got = getattr(special, name)(any_device.array(x))
    assert_same(np.asarray(got), getattr(d32, name)(x))


# The bounds are in ulp48, and are those of docs/accuracy.md.
BOUNDS = {
    "expit": (2, lambda x: 1 / (1 + mpmath.exp(-x)), [joined(uniform(-70, 40), sized(-60, 3))]),
    "logit": (
        1,
        lambda p: mpmath.log(p / (1 - p)),
        [joined(uniform(0, 1), sized(-149, -1, False), near([0.25, 0.5, 0.75]), near([1]))],
    ),
    "xlogy": (
        3,
        lambda x, y: x * mpmath.log(y),
        [joined(sized(-9, 9), sized(20, 60)), joined(sized(-149, 127, False), near([1]))],
    ),
}


@pytest.mark.parametrize("name", COMPOSED)
def test_composed_functions_keep_their_bounds(host, lazy, name):
    bound, exact, operands = BOUNDS[name]
    operands = [x[x < 1] for x in operands] if name == "logit" else operands
    got, on_host = (getattr(special, name)(*map(x.array, operands)) for x in (lazy, host))
    assert_same(np.asarray(got), np.asarray(on_host))
    with mpmath.workprec(300):
        want = [exact(*row) for row in zip(*map(d32.reference, operands), strict=True)]
        assert d32.ulp_error(np.asarray(got), want).max() < bound


@pytest.mark.parametrize("name", [*OURS, *COMPOSED])
def test_special_values_are_scipy_s_and_as_silent(eager_or_lazy, name):
    ufunc = getattr(special, name)
    operands = [EDGES, EDGES[:, None]][: ufunc.nin]
    got, want = np.asarray(ufunc(*map(eager_or_lazy.array, operands))), ufunc(*operands)
    np.testing.assert_allclose(got, want, 1e-13, 1e-44, strict=True)
    assert (np.signbit(got) == np.signbit(want))[want == 0].all()


@pytest.mark.parametrize("name", ["gammaln", "logit"])
def test_a_shader_leaves_no_ordinary_operand_to_the_host(open_device, name):
    gpu, p = open_device("webgpu"), np.random.default_rng(1).random(5000)
    gpu.synchronize()
    redone = gpu.queue.tally.redone
    np.asarray(getattr(special, name)(gpu.array(p if name == "logit" else 16 * p - 8)))
    assert gpu.queue.tally.redone == redone


def test_an_overflow_of_gammaln_is_reported(eager_or_lazy):
    x = eager_or_lazy.array([1, 1e38])
    assert with_exceptions(lambda: np.asarray(special.gammaln(x)))[1] == {"overflow"}


@pytest.mark.parametrize("name", ["ndtr", "expit"])
def test_types_and_outputs(lazy, name):
    ufunc, x = getattr(special, name), np.arange(-3, 3)
    for operand in x, x * 0.5:
        np.testing.assert_allclose(ufunc(lazy.array(operand)), ufunc(operand), 1e-13, strict=True)
    assert ufunc(lazy.array(x.astype(double32))).dtype == double32
    assert type(ufunc(lazy.array(x)[0])) is type(lazy.array(x)[0])
    out = lazy.array(np.zeros((2, 6)))
    assert ufunc(lazy.array(x), out=out) is out
    np.testing.assert_allclose(out, [ufunc(x)] * 2, 1e-13)
    with pytest.warns(device.FallbackWarning):
        got = ufunc(lazy.array(x.astype(np.float32)))
    np.testing.assert_array_equal(got, ufunc(x.astype(np.float32)), strict=True)


def test_xlogy_takes_numbers_and_host_arrays(lazy):
    x = np.array([0, 0.5, 3])
    for other in 0, 2, 0.5, x[::-1], np.arange(3):
        np.testing.assert_allclose(special.xlogy(other, lazy.array(x)), special.xlogy(other, x))
    np.testing.assert_allclose(special.xlogy(lazy.array(x), 1e-300), special.xlogy(x, 1e-300))
