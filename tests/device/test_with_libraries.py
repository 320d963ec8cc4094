"""Device arrays in libraries that take any array, and in pandas and scikit-learn as they come."""

import sys
import warnings

import numpy as np
import pytest
from lambda_cases import call_with, case_id, parameters_of
from programs import neighbour, python
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device


def evaluate(call, namespace, **names):
    rng = namespace.random.default_rng(1)
    label = rng.integers(0, 2, 64)
    X = rng.normal(size=(64, 4)) + 2 * label[:, None]
    operands = {"label": label, "X": X, "x": X[:, 0].copy(), "p": rng.uniform(0.1, 0.9, 64)}
    return call_with(call, operands | names | {"np": namespace})


def compare(call, **names):
    with replaying_device():
        found = evaluate(call, xp, **names)
    np.testing.assert_allclose(np.asarray(found), evaluate(call, np, **names), 1e-9, 1e-12)
    return found


@pytest.mark.parametrize(
    "call",
    [
        lambda da, X: da.from_array(X, 32).std(axis=0).compute(),
        lambda p, da, x: (p + da.from_array(x, 32)).compute(),
        lambda einops, x, p: einops.rearrange([x, p], "a (b c) -> c (a b)", b=8),
        lambda einops, X: einops.reduce(X, "(a b) c -> a c", "mean", a=8),
        lambda einops, x: einops.repeat(x, "a -> a b", b=2),
        lambda x, units, p: (x * units.m / (p * units.s)).to("km/h").mean().magnitude,
        lambda x, p, units: (x - p * units.percent).magnitude,
        lambda np, units, p: np.sqrt(units.Quantity(p, "m**2")).to("cm").magnitude,
    ],
    ids=case_id,
)
def test_a_result_stays_on_the_device(call):
    libraries = {"da": neighbour("dask.array"), "einops": neighbour("einops")}
    units = neighbour("pint").UnitRegistry() if "units" in parameters_of(call) else None
    with neighbour("dask").config.set(scheduler="synchronous"):
        assert isinstance(compare(call, units=units, **libraries), device.Array)


def test_units_are_attached_with_no_wait(lazy):
    units, x = neighbour("pint").UnitRegistry(), lazy.array([1.0, 2.0]) + 1
    with device.profile() as report:
        speed = x / units.s * units.km + x / (2 * units.s) * units.m
    assert not report.total["waits"]
    assert speed.to("m/s").magnitude.tolist() == pytest.approx([2001, 3001.5])


def test_dasks_tokens_follow_the_values_and_fetch_nothing(eager_or_lazy):
    tokenize = neighbour("dask.base").tokenize
    neighbour("dask.array")
    x = eager_or_lazy.array([1.0, 2.0, 3.0]) + 1
    tokens = [tokenize(x), tokenize(x[1:]), tokenize(x[:2]), tokenize(x + 1j), tokenize(x + 2j)]
    assert tokenize(x) == tokens[0]
    x += 1
    assert len({*tokens, tokenize(x)}) == 6
    assert eager_or_lazy.backend == "numpy" or x.cell.node.host is None


@pytest.mark.parametrize(
    "call",
    [
        lambda pd, x: (s := pd.Series(x)).__setitem__(0, 5.0) or s,
        lambda pd, X: (df := pd.DataFrame(X, copy=False)).iloc.__setitem__((0, 0), 5.0) or df,
        lambda np, pd: (df := pd.DataFrame({"t": np.linspace(0, 1, 11)}))[df.t == 0.1],
        lambda pd, x, label: pd.Series(x).groupby(label).mean(),
        lambda pd, X, label, p: pd.DataFrame(X).groupby([label, p > 0.5]).sum(),
        lambda pd, X, p: pd.DataFrame(X).set_index(p).index,
        lambda pd, label: [pd.unique(label)[0], *pd.factorize(label)[0]],
        lambda pd, x: [pd.Series([x.sum()]).dtype == float, pd.Index([x[0], x[1]]).dtype == float],
        lambda pd, x, label: (
            pd.DataFrame([{"mean": x.mean(), "count": label.sum()}]).dtypes == [float, int]
        ),
    ],
    ids=case_id,
)
def test_pandas(call):
    compare(call, pd=neighbour("pandas"))


@pytest.mark.parametrize(
    "call",
    [
        lambda cluster, X: cluster.KMeans(2, random_state=0).fit(X).cluster_centers_,
        lambda linear_model, X, p: linear_model.Lasso(0.01).fit(X, p).coef_,
        lambda preprocessing, X: preprocessing.StandardScaler().fit_transform(X),
    ],
    ids=case_id,
)
def test_scikit_learn_may_write_to_what_it_takes_for_its_own_copy(call):
    modules = "cluster", "linear_model", "preprocessing"
    compare(call, **{name: neighbour(f"sklearn.{name}") for name in modules})


DISPATCHED = [
    lambda stats, x: stats.zscore(x),
    lambda stats, p: stats.entropy(p),
    lambda stats, x, p: stats.pearsonr(x, p).statistic,
    lambda stats, x: stats.rankdata(x),
    lambda fft, x: fft.fft(x, overwrite_x=True),
    lambda fft, x, pairs: fft.rfft(x.astype(pairs)),
    lambda special, X: special.softmax(X, axis=1),
    lambda special, p: special.gammaln(p),
    lambda integrate, p, x: integrate.cumulative_trapezoid(p, x),
    lambda np, integrate: (
        integrate.tanhsinh(lambda u: np.exp(-u), np.zeros(2), np.ones(2)).integral
    ),
    lambda transform, X: transform.Rotation.from_rotvec(X[:, :3]).as_euler("xyz"),
    lambda preprocessing, X: preprocessing.StandardScaler().fit_transform(X),
    lambda linear_model, X, label: (
        linear_model.LogisticRegression(tol=1e-10).fit(X, label).predict_proba(X)
    ),
    lambda np, signal, x: signal.sosfilt(
        np.asarray([[1, 0.5, 0, 1, 0.1, 0]]), x
    ),  # which is fetched, and comes back
]


def check_dispatch():
    import sklearn
    from scipy import fft, integrate, signal, special, stats
    from scipy.spatial import transform
    from sklearn import linear_model, preprocessing

    modules = fft, integrate, signal, special, stats, transform, linear_model, preprocessing
    names = {module.__name__.rpartition(".")[2]: module for module in modules}
    sklearn.set_config(array_api_dispatch=True)
    # StandardScaler divides 0 by 0 and discards the result, but hides that only for NumPy's arrays.
    warnings.filterwarnings("ignore", "invalid value", module="sklearn.utils.extmath")
    fetched, original = [], device.Array.__array__

    def counting_fetch(x, *args, **kwargs):
        fetched.append(x.size)
        return original(x, *args, **kwargs)

    device.Array.__array__ = counting_fetch
    for call in DISPATCHED:
        fetched.clear()
        with replaying_device():
            found = evaluate(call, xp, pairs="double32", **names)
        assert isinstance(found, device.Array), case_id(call)
        assert max(fetched, default=0) < 64, case_id(call)
        wanted = evaluate(call, np, pairs=float, **names)
        np.testing.assert_allclose(np.asarray(found), wanted, 1e-7, 1e-12, err_msg=case_id(call))


def test_scipy_and_scikit_learn_dispatch_to_the_namespace():
    """SciPy reads its setting as it is imported, so this takes a process of its own."""
    neighbour("scipy"), neighbour("sklearn")
    script = f"""
import sys; sys.path[:] = {sys.path!r}
from test_with_libraries import check_dispatch
check_dispatch()
"""
    python(script, environment={"SCIPY_ARRAY_API": "1"})
