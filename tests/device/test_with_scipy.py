"""SciPy, in a program that has changed only its import of NumPy."""

import importlib

import numpy as np
import pytest
from lambda_cases import call_with, case_id
from programs import neighbour

import double32_dtype.numpy as xp


def operands(np):
    t = np.linspace(0, 0.7, 40)
    return {
        "np": np,
        "t": t,
        "y": np.sin(9 * t),
        "m": np.eye(4) * 3 + np.arange(16).reshape(4, 4) / 17,
        "loss": lambda p: np.sum((p - t[:2]) ** 2),
        "slope": lambda p: 2 * (p - t[:2]),
    }


CALLS = [
    lambda np, optimize, loss, slope: optimize.minimize(loss, np.ones(2), jac=slope).x,
    lambda np, optimize, loss, slope: (
        optimize.minimize(loss, np.ones(2), jac=slope, method="L-BFGS-B").x
    ),
    lambda np, optimize, loss, slope: (
        optimize.minimize(loss, np.ones(2), jac=slope, method="SLSQP").x
    ),
    lambda np, optimize, t: optimize.brentq(np.cos, t[1], 2),
    lambda np, integrate, t: (
        integrate.solve_ivp(lambda _, u: -np.sin(u), (0, 0.7), np.ones(1), t_eval=t).y
    ),
    lambda np, integrate: (
        integrate.solve_ivp(lambda _, u: -u, (0, 0.1), [1], t_eval=np.linspace(0, 0.1, 3)).y
    ),
    lambda np, integrate: (
        integrate.solve_ivp(lambda _, u: -u, (0, 0.2), [1], t_eval=np.linspace(0, 0.2, 3)).y
    ),
    lambda integrate, t: (
        integrate.solve_ivp(lambda _, u: -u, (0, 0.1), [1], first_step=0.1, t_eval=[t[0] + 0.1]).t
    ),
    lambda np, linalg, t, y: linalg.lstsq(np.column_stack([t * 0 + 1, t, 0.1 + 0.3 * t]), y)[0],
    lambda np, linalg, y, t: [
        linalg.orth(np.outer(y[i : i + 3], t[i : i + 3])).shape for i in range(20)
    ],
    lambda np, special, linalg: special.xlogy(np.ones(2), linalg.toeplitz([1e-60, 1])),
    lambda spatial, y, m: spatial.transform.Rotation.from_rotvec(y[:3]).apply(m[:, :3]),
    lambda spatial, m: spatial.transform.Rotation.from_quat(m).as_matrix(),
    lambda np, sparse, y: (
        sparse.csr_array((y[:2], np.arange(2), np.arange(3))).__imul__(2).toarray()
    ),
    lambda spatial, y: spatial.transform.Rotation.from_mrp(y[:3]).as_quat(),
    lambda spatial, y: spatial.transform.RigidTransform.from_exp_coords(y[:6]).as_matrix(),
    lambda np, sparse, y: (
        sparse.coo_array((y[:2], [np.arange(2), np.arange(2)])).__imul__(2).toarray()
    ),
    lambda np, sparse, m: (
        sparse.dia_array((m[:2], np.arange(2)), shape=(4, 4)).__imul__(2).toarray()
    ),
    lambda np, sparse, m: (
        sparse.bsr_array((m[None], np.arange(1), np.arange(2))).__imul__(2).toarray()
    ),
    lambda sparse, m: [
        sparse.csr_array(m) + m,
        2 * m - sparse.csc_array(m),
        sparse.coo_array(m) - 2 * m,
    ],
    lambda sparse, m, y: sparse.linalg.cg(m + m.T, y[:4], rtol=1e-13)[0],
    lambda interpolate, t, m: (
        interpolate.RegularGridInterpolator([t[:4], t[:4]], m).values.__imul__(2).data
    ),
    lambda np, interpolate, t, m: interpolate.RegularGridInterpolator(
        (np.linspace(0, 0.1, 4), t[:4]), m
    )([0.1, t[3]]),
    lambda fft, y: [
        abs(fft.fft(y + 1j, overwrite_x=True)),
        fft.dct(y + 0, 2, None, -1, None, True),
    ],
    lambda fftpack, y: fftpack.rfft(y + 0, overwrite_x=True),
    lambda signal, y: signal.detrend(y + 0, overwrite_data=True),
    lambda np, signal, y: signal.sosfilt(np.array([[1, 0.5, 0, 1, 0.1, 0]]), y),
    lambda np, signal, y: signal.sosfiltfilt(np.array([[1, 0.5, 0, 1, 0.1, 0]]), y),
    lambda linalg, m: linalg.det(m),
    lambda linalg, m: linalg.expm(m),
    lambda signal, t, y: signal.lfilter(t[:3], 1, y),
    lambda signal, y: signal.decimate(y, 2, 2),
    lambda signal, m: signal.convolve2d(m, m),
    lambda ndimage, m: ndimage.gaussian_filter(m, 1),
    lambda spatial, m: spatial.distance.cdist(m, m),
    lambda sparse, m, y: sparse.csr_array(m) @ y[:4],
    lambda y, sparse, m: y[:4] @ sparse.csr_array(m),
    lambda sparse, m, y: sparse.linalg.spsolve(sparse.csr_array(m), y[:4]),
    lambda np, ndimage, m: (ndimage.uniform_filter(m, 2, output=(out := np.zeros((4, 4)))), out)[1],
    lambda np, ndimage, m: (
        ndimage.binary_dilation(m > 3, output=(out := np.zeros((4, 4), bool))),
        out,
    )[1],
    lambda np, linalg, m: (linalg.blas.daxpy(m[0], y := np.ones(4), a=2), y)[1],
    lambda np, linalg, m: (linalg.blas.dscal(3, (y := m.copy())[1]), y)[1],
    lambda np, linalg, m: (linalg.blas.dger(2, m[0], m[1], a=(y := m.copy()).T, overwrite_a=1), y)[
        1
    ],
    lambda np, ndimage, m: (ndimage.label(m > 3, None, out := np.zeros((4, 4), int)), out)[1],
]


@pytest.mark.filterwarnings("ignore:xlogy ran on the host")
@pytest.mark.parametrize("call", CALLS, ids=case_id)
def test_it_gives_what_it_does_for_float64(eager_or_lazy, call):
    neighbour("scipy")
    modules = "optimize", "integrate", "linalg", "signal", "ndimage", "spatial", "sparse"
    modules += "special", "interpolate", "fft", "fftpack"

    def result(module):
        names = {name: importlib.import_module(f"scipy.{name}") for name in modules}
        return np.asarray(call_with(call, names | operands(module)), float)

    with eager_or_lazy:
        np.testing.assert_allclose(result(xp), result(np), 1e-11, 1e-12, strict=True)


def test_a_function_that_it_calls_back_still_computes_on_the_device(eager_or_lazy):
    x, seen = eager_or_lazy.array([1.0, 2.0]), set()

    def integrand(t):
        seen.update([(x[0] * t).device, np.sum(x).device])
        return x.sum() * t

    neighbour("scipy")
    assert importlib.import_module("scipy.integrate").quad(integrand, 0, 1)[0] == pytest.approx(1.5)
    assert seen == {eager_or_lazy}


def test_a_write_that_would_be_lost_is_refused(eager_or_lazy):
    neighbour("scipy")
    points, out = eager_or_lazy.array(np.eye(3)), eager_or_lazy.array(np.zeros(3))
    with pytest.raises(ValueError, match=r"writ|read-only"):
        importlib.import_module("scipy.spatial").distance.pdist(points, out=out)
