"""Other libraries. They are test dependencies only."""

import sys
from fractions import Fraction

import numpy as np
import pytest
from oracle import assert_same, exact, operands, raw, round_to
from programs import ROOT, neighbour, python, run

from double32_dtype import double32

X = raw(np.arange(12), 2.0**-40 * np.arange(12)).reshape(3, 4)


@pytest.mark.parametrize("imports", ["ml_dtypes, double32_dtype", "double32_dtype, ml_dtypes"])
def test_bfloat16_in_either_import_order(imports):
    neighbour("ml_dtypes")
    python(f"""
import numpy as np, {imports}
pair, brain = double32_dtype.double32, ml_dtypes.bfloat16
assert np.can_cast(brain, pair) and not np.can_cast(pair, brain)
assert np.can_cast(pair, brain, "same_kind")
assert (np.ones(2, brain) + np.ones(2, pair)).dtype == np.result_type(brain, pair) == pair
assert pair(brain(1.5)) == 1.5 and pair(1) * brain(2) == brain(2) * pair(1) == 2
""")


@pytest.mark.parametrize(
    "imports", ["numpy_quaddtype, double32_dtype", "double32_dtype, numpy_quaddtype"]
)
def test_promotion_beside_a_promoter_for_all_dtypes(imports):
    neighbour("numpy_quaddtype")
    python(
        f"""
import numpy as np, {imports}
from ufunc_table import UFUNCS, ufuncs_of
pair = double32_dtype.double32
x = np.ones(3, pair)
for ufunc in {{u for u in UFUNCS if u.nin == 2}} & set(ufuncs_of(np)) - {{np.ldexp}}:
    for other in (1, 1.0, np.ones(3, "f4")):
        assert repr(ufunc(x, other)) == repr(ufunc(other, x)) == repr(ufunc(x, x)), ufunc
assert (x + np.ones(3)).dtype == float
try:
    print(x + np.ones(3, numpy_quaddtype.QuadPrecDType()))
except TypeError:
    pass
assert x.sum().dtype == (x @ np.ones(3, "f4")).dtype == pair
assert np.ones(3, "f4").sum(dtype=pair).dtype == pair
""",
        cwd=ROOT / "tests" / "support",
    )


def test_bfloat16_widens_exactly_and_narrows_once():
    bfloat16 = neighbour("ml_dtypes").bfloat16
    below = np.arange(0x7F80, dtype=np.uint16)
    singles = (below.astype(np.uint32) << 16).view(np.float32)
    assert_same(below.view(bfloat16).astype(double32), raw(singles))
    ties = (singles.view(np.uint32) + 0x8000).view(np.float32)
    for lo, want in [(2.0**-149, below + 1), (-(2.0**-149), below), (0, below + below % 2)]:
        with np.errstate(over="ignore"):
            assert np.array_equal(raw(ties, lo).astype(bfloat16).view(np.uint16), want)
    x = operands(1, 2000, -149, 126)
    assert [Fraction(float(v)) for v in x.astype(bfloat16)] == [round_to(v, 8) for v in exact(x)]


def test_dask_on_worker_processes():
    neighbour("distributed")
    script = """
import dask.array as da, numpy as np
from distributed import Client, LocalCluster
import double32_dtype as d32
from double32_dtype import double32
whole = np.arange(1600).reshape(40, 40) + 2**19
x = double32(whole)
options = dict(n_workers=2, processes=True, host="127.0.0.1", dashboard_address=None)
with LocalCluster(preload=["double32_dtype"], **options) as cluster, Client(cluster) as client:
    fine = x + 2.0**-100
    assert client.scatter(fine).result().tobytes() == fine.tobytes()
    a = da.from_delayed(client.scatter(x), x.shape, x.dtype).rechunk(15)
    for got, want in [
        (da.exp(a / 2**20) + 0.1, np.exp(x / 2**20) + 0.1),
        (a.map_blocks(d32.fma, a, a, dtype=double32), d32.fma(x, x, x)),
        (a.sum(), double32(whole.sum())),
        (a.mean(axis=0), x.mean(axis=0)),
        (a @ a, double32(whole @ whole)),
    ]:
        got = got.compute()
        assert got.dtype == double32 and (got == want).all()
"""
    run(sys.executable, "-c", script)


def test_the_dask_example():
    neighbour("distributed")
    assert run(sys.executable, ROOT / "examples" / "dask_cluster.py").stdout.count("True") == 2


def test_xarray():
    data = neighbour("xarray").DataArray(X, dims=["row", "column"])
    assert_same(data.sum("row").values, X.sum(axis=0))
    assert_same(data.mean("column").values, X.mean(axis=1))
    assert_same(np.sqrt(data * 0.1).values, np.sqrt(X * 0.1))
    assert_same(data.where(data > 1).max().values, X.max())
    assert "double32" in repr(data)


def test_pandas_columns():
    frame = neighbour("pandas").DataFrame({"key": np.arange(12) % 2, "value": X.ravel()[::-1]})
    assert_same(frame["value"].sum(), X.sum())
    assert_same((frame["value"] * 3).to_numpy(), X.ravel()[::-1] * 3)
    assert_same(frame.sort_values("value")["value"].to_numpy(), X.ravel())
    assert_same(frame[frame["value"] > 11]["value"].to_numpy(), X[2, 3:])
    assert "11.0" in str(frame)
