"""SciPy, in a program that has changed only its import of NumPy."""

import importlib

import numpy as np
import pytest
from programs import neighbour

import double32_dtype.numpy as xp

SETUP = """
t = np.linspace(0, 0.7, 40)
y, m = np.sin(9 * t), np.eye(4) * 3 + np.arange(16).reshape(4, 4) / 17
loss, slope = lambda p: np.sum((p - t[:2]) ** 2), lambda p: 2 * (p - t[:2])
"""
CALLS = [
    "optimize.minimize(loss, np.ones(2), jac=slope).x",
    "optimize.minimize(loss, np.ones(2), jac=slope, method='L-BFGS-B').x",
    "optimize.minimize(loss, np.ones(2), jac=slope, method='SLSQP').x",
    "optimize.brentq(np.cos, t[1], 2)",
    "integrate.solve_ivp(lambda t, u: -np.sin(u), (0, 0.7), np.ones(1), t_eval=t).y",
    "integrate.solve_ivp(lambda t, u: -u, (0, 0.1), [1], t_eval=np.linspace(0, 0.1, 3)).y",
    "integrate.solve_ivp(lambda t, u: -u, (0, 0.2), [1], t_eval=np.linspace(0, 0.2, 3)).y",
    "integrate.solve_ivp(lambda t, u: -u, (0, 0.1), [1], first_step=0.1, t_eval=[t[0] + 0.1]).t",
    "linalg.lstsq(np.column_stack([t * 0 + 1, t, 0.1 + 0.3 * t]), y)[0]",
    "[linalg.orth(np.outer(y[i : i + 3], t[i : i + 3])).shape for i in range(20)]",
    "special.xlogy(np.ones(2), linalg.toeplitz([1e-60, 1]))",
    "spatial.transform.Rotation.from_rotvec(y[:3]).apply(m[:, :3])",
    "spatial.transform.Rotation.from_quat(m).as_matrix()",
    "sparse.csr_array((y[:2], np.arange(2), np.arange(3))).__imul__(2).toarray()",
    "spatial.transform.Rotation.from_mrp(y[:3]).as_quat()",
    "spatial.transform.RigidTransform.from_exp_coords(y[:6]).as_matrix()",
    "sparse.coo_array((y[:2], [np.arange(2), np.arange(2)])).__imul__(2).toarray()",
    "sparse.dia_array((m[:2], np.arange(2)), shape=(4, 4)).__imul__(2).toarray()",
    "sparse.bsr_array((m[None], np.arange(1), np.arange(2))).__imul__(2).toarray()",
    "[sparse.csr_array(m) + m, 2 * m - sparse.csc_array(m), sparse.coo_array(m) - 2 * m]",
    "sparse.linalg.cg(m + m.T, y[:4], rtol=1e-13)[0]",
    "interpolate.RegularGridInterpolator([t[:4], t[:4]], m).values.__imul__(2).data",
    "interpolate.RegularGridInterpolator((np.linspace(0, 0.1, 4), t[:4]), m)([0.1, t[3]])",
    "[abs(fft.fft(y + 1j, overwrite_x=True)), fft.dct(y + 0, 2, None, -1, None, True)]",
    "fftpack.rfft(y + 0, overwrite_x=True)",
    "signal.detrend(y + 0, overwrite_data=True)",
    "signal.sosfilt(np.array([[1, 0.5, 0, 1, 0.1, 0]]), y)",
    "signal.sosfiltfilt(np.array([[1, 0.5, 0, 1, 0.1, 0]]), y)",
    "linalg.det(m)",
    "linalg.expm(m)",
    "signal.lfilter(t[:3], 1, y)",
    "signal.decimate(y, 2, 2)",
    "signal.convolve2d(m, m)",
    "ndimage.gaussian_filter(m, 1)",
    "spatial.distance.cdist(m, m)",
    "sparse.csr_array(m) @ y[:4]",
    "y[:4] @ sparse.csr_array(m)",
    "sparse.linalg.spsolve(sparse.csr_array(m), y[:4])",
    "(ndimage.uniform_filter(m, 2, output=(out := np.zeros((4, 4)))), out)[1]",
    "(ndimage.binary_dilation(m > 3, output=(out := np.zeros((4, 4), bool))), out)[1]",
    "(ndimage.label(m > 3, None, out := np.zeros((4, 4), int)), out)[1]",
]


@pytest.mark.filterwarnings("ignore:xlogy ran on the host")
@pytest.mark.parametrize("call", CALLS)
def test_it_gives_what_it_does_for_float64(eager_or_lazy, call):
    neighbour("scipy")
    modules = "optimize", "integrate", "linalg", "signal", "ndimage", "spatial", "sparse"
    modules += "special", "interpolate", "fft", "fftpack"

    def result(module):
        names = {name: importlib.import_module(f"scipy.{name}") for name in modules}
        exec(SETUP + f"result = {call}", names := names | {"np": module})
        return np.asarray(names["result"], float)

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
