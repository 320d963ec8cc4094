"""Device arrays in libraries that take any array, and in pandas and scikit-learn as they come."""

import numpy as np
import pytest
from programs import ROOT, neighbour, python
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device

SETUP = """
rng = np.random.default_rng(1)
label = rng.integers(0, 2, 64)
X = rng.normal(size=(64, 4)) + 2 * label[:, None]
x, p = X[:, 0].copy(), rng.uniform(0.1, 0.9, 64)
"""


def evaluate(call, namespace, **names):
    exec(f"{SETUP}result = {call}", names := names | {"np": namespace})
    return names["result"]


def compare(call, **names):
    with replaying_device():
        found = evaluate(call, xp, **names)
    np.testing.assert_allclose(np.asarray(found), evaluate(call, np, **names), 1e-9, 1e-12)
    return found


@pytest.mark.parametrize(
    "call",
    [
        "da.from_array(X, 32).std(axis=0).compute()",
        "(p + da.from_array(x, 32)).compute()",
        "einops.rearrange([x, p], 'a (b c) -> c (a b)', b=8)",
        "einops.reduce(X, '(a b) c -> a c', 'mean', a=8)",
        "einops.repeat(x, 'a -> a b', b=2)",
        "(x * units.m / (p * units.s)).to('km/h').mean().magnitude",
        "(x - p * units.percent).magnitude",
        "np.sqrt(units.Quantity(p, 'm**2')).to('cm').magnitude",
    ],
)
def test_a_result_stays_on_the_device(call):
    libraries = {"da": neighbour("dask.array"), "einops": neighbour("einops")}
    units = neighbour("pint").UnitRegistry() if "units" in call else None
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
        "(s := pd.Series(x)).__setitem__(0, 5.0) or s",
        "(df := pd.DataFrame(X, copy=False)).iloc.__setitem__((0, 0), 5.0) or df",
        "(df := pd.DataFrame({'t': np.linspace(0, 1, 11)}))[df.t == 0.1]",
        "pd.Series(x).groupby(label).mean()",
        "pd.DataFrame(X).groupby([label, p > 0.5]).sum()",
        "pd.DataFrame(X).set_index(p).index",
        "[pd.unique(label)[0], *pd.factorize(label)[0]]",
        "[pd.Series([x.sum()]).dtype == float, pd.Index([x[0], x[1]]).dtype == float]",
        "pd.DataFrame([{'mean': x.mean(), 'count': label.sum()}]).dtypes == [float, int]",
    ],
)
def test_pandas(call):
    compare(call, pd=neighbour("pandas"))


@pytest.mark.parametrize(
    "call",
    [
        "cluster.KMeans(2, random_state=0).fit(X).cluster_centers_",
        "linear_model.Lasso(0.01).fit(X, p).coef_",
        "preprocessing.StandardScaler().fit_transform(X)",
    ],
)
def test_scikit_learn_may_write_to_what_it_takes_for_its_own_copy(call):
    modules = "cluster", "linear_model", "preprocessing"
    compare(call, **{name: neighbour(f"sklearn.{name}") for name in modules})


DISPATCHED = [
    "stats.zscore(x)",
    "stats.entropy(p)",
    "stats.pearsonr(x, p).statistic",
    "stats.rankdata(x)",
    "fft.fft(x, overwrite_x=True)",
    "fft.rfft(x.astype('double32'))",
    "special.softmax(X, axis=1)",
    "special.gammaln(p)",
    "integrate.cumulative_trapezoid(p, x)",
    "integrate.tanhsinh(lambda u: np.exp(-u), np.zeros(2), np.ones(2)).integral",
    "Rotation.from_rotvec(X[:, :3]).as_euler('xyz')",
    "preprocessing.StandardScaler().fit_transform(X)",
    "linear_model.LogisticRegression(tol=1e-10).fit(X, label).predict_proba(X)",
    "signal.sosfilt(np.asarray([[1, 0.5, 0, 1, 0.1, 0]]), x)",  # which is fetched, and comes back
]


def test_scipy_and_scikit_learn_dispatch_to_the_namespace():
    """SciPy reads its setting as it is imported, so this takes a process of its own."""
    neighbour("scipy"), neighbour("sklearn")
    script = f"""
import sys, warnings
sys.path.append({str(ROOT / "tests" / "support")!r})
import numpy, sklearn, double32_dtype.numpy as xp
from double32_dtype.device import Array
from replaying import replaying_device
from scipy import fft, integrate, signal, special, stats
from scipy.spatial.transform import Rotation
from sklearn import linear_model, preprocessing

sklearn.set_config(array_api_dispatch=True)
# StandardScaler divides 0 by 0 and discards the result, but hides that only for NumPy's arrays.
warnings.filterwarnings("ignore", "invalid value", module="sklearn.utils.extmath")
fetched, original = [], Array.__array__
Array.__array__ = lambda x, *args, **kwargs: fetched.append(x.size) or original(x, *args, **kwargs)

def evaluate(call, np):
    exec({SETUP!r} + "result = " + call, names := globals() | {{"np": np}})
    return names["result"]

for call in {DISPATCHED}:
    fetched.clear()
    with replaying_device():
        found = evaluate(call, xp)
    assert isinstance(found, Array) and max(fetched, default=0) < 64, call
    wanted = evaluate(call.replace("'double32'", "float"), numpy)
    numpy.testing.assert_allclose(numpy.asarray(found), wanted, 1e-7, 1e-12, err_msg=call)
"""
    python(script, environment={"SCIPY_ARRAY_API": "1"})
