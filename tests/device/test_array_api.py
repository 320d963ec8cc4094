"""The namespace beside array-api-strict, which has all of the standard and nothing else."""

import inspect
import operator

import numpy as np
import pytest
from lambda_cases import call_with, case_id
from programs import neighbour
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device

strict = neighbour("array_api_strict")
pytestmark = pytest.mark.filterwarnings("ignore::double32_dtype.device.FallbackWarning")


def operands(xp):
    x = xp.asarray([[0.5, -1.25, 3.0], [0.1, 0.5, -0.7], [2.5, 0.5, 0.3]])
    p, i = xp.abs(x) / 4, xp.asarray([[3, 1, 3], [2, 2, 7], [1, 5, 1]])
    odd = xp.asarray([0.0, xp.nan, -0.0, xp.inf, 1.0, xp.nan, -xp.inf])
    return {
        "xp": xp,
        "here": x.device,
        "x": x,
        "p": p,
        "v": x[1, :],
        "s": x @ x.mT,
        "i": i,
        "k": xp.asarray([2, 0, 2]),
        "m": x > 0.4,
        "z": x + 1j * p,
        "odd": odd,
    }


OF_P = """acos asin asinh atan atanh cos cosh exp expm1 log log1p log2 log10 reciprocal sin sinh
    sqrt tan tanh"""
OF_X = """abs ceil floor negative positive round sign square trunc argmax argmin count_nonzero
    flip max mean min nonzero ones_like prod std sum var zeros_like matrix_transpose
    tril triu unstack sort argsort from_dlpack"""
OF_TWO = """add atan2 copysign divide equal floor_divide greater greater_equal hypot less less_equal
    logaddexp maximum minimum multiply nextafter not_equal remainder subtract"""
OF_INTEGERS = "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift pow"
OF_MATRICES = """cholesky det diagonal eigvalsh inv matrix_norm matrix_rank matrix_transpose pinv
    slogdet svdvals trace vector_norm"""
# Some functions, and how to call each as f.
FAMILIES = [
    ("", OF_P, lambda f, p: f(p)),
    ("", OF_X, lambda f, x: f(x)),
    ("", "empty_like", lambda f, x: f(x).shape),
    ("", OF_TWO, lambda f, x, p: (f(x, p), f(x, 0.75))),
    ("", OF_INTEGERS, lambda f, i, k: (f(i, k), f(i, 2))),
    ("logical_", "and or xor", lambda f, m: f(m, m.T)),
    ("", "isfinite isinf isnan", lambda f, odd: f(odd)),
    ("unique_", "all counts inverse", lambda f, i: f(i)),
    ("linalg.", OF_MATRICES, lambda f, s: f(s)),
    ("fft.", "fft ifft fftn ifftn hfft", lambda f, z: f(z, norm="ortho")),
    ("fft.", "rfft rfftn ihfft fftshift ifftshift", lambda f, x: f(x)),
]
OTHER_CALLS = [
    lambda xp, z: (xp.fft.irfft(z, n=5), xp.fft.irfftn(z, s=(3, 4), axes=(0, 1))),
    lambda xp, here: (
        xp.fft.fftfreq(5, d=0.1, dtype=xp.float32),
        xp.fft.rfftfreq(4, dtype=xp.float32, device=here),
    ),
    lambda xp, p, x, m, i: (
        xp.acosh(p + 1),
        xp.signbit(x),
        xp.logical_not(m),
        xp.bitwise_invert(i),
        xp.pow(p, x),
    ),
    lambda xp, z: (
        xp.conj(z),
        xp.real(z),
        xp.imag(z),
        xp.abs(z),
        xp.sign(z),
        xp.sqrt(z),
        xp.sum(z, axis=0),
    ),
    lambda xp, m: (xp.all(m, axis=0), xp.any(m, axis=(0, 1), keepdims=True)),
    lambda xp, here: (xp.arange(1, 7, 2, device=here), xp.arange(0.5, 3, dtype=xp.float32)),
    lambda xp, here: (
        xp.linspace(0, 1, 4, endpoint=False, device=here),
        xp.eye(2, 3, k=1, device=here),
    ),
    lambda xp, here: (
        xp.zeros(2, device=here),
        xp.ones((1, 2), dtype=xp.int8, device=here),
        xp.empty(2).shape,
    ),
    lambda xp, here, i: (
        xp.full(2, True, device=here),
        xp.full_like(i, 2, device=here),
        xp.asarray(1.5, device=here),
    ),
    lambda xp, v: (xp.meshgrid(v, v[:2]), xp.meshgrid(v, v[:2], indexing="ij")),
    lambda xp, x, here: (
        xp.astype(x, xp.int32, device=here),
        xp.astype(x, x.dtype, copy=False) is x,
    ),
    lambda xp, x, here: (
        xp.asarray(x, copy=False),
        xp.asarray(x, copy=True) is x,
        x.to_device(here),
    ),
    lambda xp, i, x: (
        xp.can_cast(i, xp.int32),
        xp.can_cast(xp.int8, xp.int16),
        xp.isdtype(x.dtype, "numeric"),
    ),
    lambda xp, x, i: (
        xp.result_type(x, xp.float32, 1.0) == xp.float64,
        xp.iinfo(i).max,
        xp.iinfo(xp.int8).min,
    ),
    lambda xp, x, z: (
        type(xp.finfo(x).eps) is float,
        xp.finfo(z).bits,
        float(xp.finfo(xp.float32).eps),
    ),
    lambda xp, x, v: (xp.broadcast_arrays(x, v), xp.broadcast_to(v, (2, 3))),
    lambda xp, x, p, v: (
        xp.concat([x, p], axis=None),
        xp.stack([x, p], axis=1),
        xp.tile(v, (2, 2)),
    ),
    lambda xp, x: (xp.expand_dims(x, axis=1), xp.squeeze(x[:1, :], axis=0), xp.moveaxis(x, 0, 1)),
    lambda xp, x: (
        xp.permute_dims(x, (1, 0)),
        xp.reshape(x, (-1,), copy=True),
        xp.roll(x, 1, axis=0),
    ),
    lambda xp, v, k, x, p: (
        xp.repeat(v, k),
        xp.repeat(x, 2, axis=1),
        xp.diff(x, axis=0, prepend=p),
    ),
    lambda xp, x, k, i, m: (
        xp.take(x, k, axis=1),
        xp.take_along_axis(x, i % 3, axis=0),
        x[m],
        x[k, k],
        x[..., None],
    ),
    lambda xp, x, p, i: (xp.clip(x, min=0.0), xp.clip(x, max=p), xp.clip(x), xp.clip(i, 2, 3)),
    lambda xp, m, x, v: (xp.where(m, x, 0.0), xp.searchsorted(xp.sort(v), x, side="right")),
    lambda xp, x, v: (xp.cumulative_sum(x, axis=1, include_initial=True), xp.cumulative_prod(v)),
    lambda xp, x, i: (
        xp.std(x, axis=0, correction=1),
        xp.var(x, correction=0.5),
        xp.sum(i, dtype=xp.float64),
    ),
    lambda xp, x, i: (
        xp.sort(x, axis=0, descending=True),
        xp.sort(i, descending=True, stable=False),
    ),
    lambda xp, i, x: (
        xp.argsort(i, descending=True),
        xp.argsort(x, axis=0, descending=True, stable=True),
    ),
    lambda xp: (xp.argsort(xp.arange(50) % 3, descending=True), xp.argsort(xp.arange(50) % 3)),
    lambda xp, odd: (
        xp.unique_values(xp.arange(50, 0, -1) % 7) == xp.arange(7),
        xp.unique_values(odd).shape,
    ),
    lambda xp, x, v, p, z: (xp.matmul(x, v), xp.tensordot(x, p, axes=1), xp.vecdot(z, z, axis=-2)),
    lambda xp, x, p, v, s: (
        xp.linalg.cross(x, p),
        xp.linalg.outer(v, v),
        xp.linalg.solve(s, v),
        xp.linalg.matmul(x, p),
    ),
    lambda xp, x, p: (
        xp.linalg.matrix_power(x, -2),
        xp.linalg.tensordot(x, p),
        xp.linalg.vecdot(x, p),
    ),
    lambda xp, s, x: (
        xp.linalg.eigh(s).eigenvalues,
        xp.linalg.qr(x).R,
        xp.linalg.svd(x, full_matrices=False).S,
    ),
    lambda xp, s: (xp.linalg.cholesky(s, upper=True), xp.linalg.pinv(s, rtol=0.1)),
    lambda xp, s, x: (
        xp.linalg.matrix_rank(s, rtol=0.1),
        xp.linalg.vector_norm(x, axis=(0, 1), ord=1),
    ),
    lambda xp, x: (t := xp.sum(x)).__setitem__(..., 2.0) or t,
    lambda xp, x, z: (
        (t := xp.sum(x)).__setitem__(t > 0, 2.0) or t,
        (u := xp.sum(z)).__setitem__(t < 0, 2) or u,
    ),
    lambda xp, x, v, k: (
        xp.e,
        xp.pi,
        xp.inf,
        xp.newaxis is None,
        x.size,
        x.ndim,
        float(v[0]),
        int(k[0]),
    ),
]
CASES = [(prefix + name, call) for prefix, names, call in FAMILIES for name in names.split()]
CASES += [(None, call) for call in OTHER_CALLS]


@pytest.fixture(autouse=True)
def same_version():
    with strict.ArrayAPIStrictFlags(api_version=xp.__array_api_version__):
        yield


def flat(result):
    return [y for x in result for y in flat(x)] if isinstance(result, tuple | list) else [result]


def results(namespace, name, call):
    function = name and operator.attrgetter(name)(namespace)
    return flat(call_with(call, operands(namespace) | {"f": function}))


@pytest.mark.parametrize(("name", "call"), CASES, ids=case_id)
@pytest.mark.parametrize("gpu", [device.Device("numpy"), replaying_device()], ids=["host", "steps"])
def test_a_call_gives_what_the_standard_says(gpu, name, call):
    with gpu:
        found = results(xp, name, call)
    for got, want in zip(found, results(strict, name, call), strict=True):
        if hasattr(want, "__array_namespace__"):
            assert got.__array_namespace__() is xp
            assert got.device is gpu
            got, want = np.from_dlpack(got), np.from_dlpack(want)
        np.testing.assert_allclose(got, want, 1e-11, 1e-13, strict=True)


def test_every_function_of_the_standard_is_tried():
    text = " ".join(f"xp.{name}(" if name else case_id(call) for name, call in CASES)
    later = {"broadcast_shapes", "isin", "linalg.eig", "linalg.eigvals"}  # than NumPy's version
    for prefix, module in ("", strict), ("linalg.", strict.linalg), ("fft.", strict.fft):
        for name in module.__all__:
            is_function = inspect.isfunction(getattr(module, name))
            if is_function and not ("strict" in name or name[0] == "_" or prefix + name in later):
                assert f"xp.{prefix}{name}(" in text


def test_inspection():
    info, theirs = xp.__array_namespace_info__(), strict.__array_namespace_info__()
    with replaying_device() as gpu:
        assert info.default_device() is gpu
        assert {gpu, device.Device("numpy")} <= set(info.devices())
    assert info.capabilities() == theirs.capabilities()
    assert info.default_dtypes(device=gpu)["real floating"] == xp.float64
    assert info.dtypes(device=gpu, kind="integral").keys() == theirs.dtypes(kind="integral").keys()
    with pytest.raises(ValueError, match="not a device"):
        info.dtypes(device="elsewhere")
    with pytest.raises(ValueError, match="1999"):
        gpu.array([1]).__array_namespace__(api_version="1999.12")


def test_a_write_to_a_computed_scalar_changes_no_other(eager_or_lazy):
    x = eager_or_lazy.array([1.5, 2.0])
    total = x.sum()
    others = [total.copy(), total[()], total.sum(), +total, total.astype(float), xp.asarray(total)]
    later = total + 0
    total[...] = 7
    assert [float(y) for y in (total, later, *others)] == [7] + [3.5] * 7
    for other in others:
        other[other > 0] = 1
    assert total == 7
    for element in x[0], x[x.argmin()]:
        with pytest.raises(TypeError, match="item assignment"):
            element[...] = 0
    with pytest.raises(TypeError, match="item assignment"):
        total[0] = 0


def test_dlpack_gives_real_float64_and_loses_no_write(eager_or_lazy):
    x = eager_or_lazy.array([[0.1, 2.0], [3.0, 4.0]]).T + 0
    assert np.from_dlpack(x).tolist() == [[0.1, 3], [2, 4]]
    assert not np.from_dlpack(x).flags.writeable
    assert np.from_dlpack(x, copy=True).flags.writeable
    with pytest.raises(BufferError, match="without a copy"):
        np.from_dlpack(x, copy=False)
    host = np.arange(3.0)
    with pytest.raises(BufferError, match="without a copy"):
        xp.from_dlpack(host, copy=False)
    xp.from_dlpack(host, device=eager_or_lazy)[0] = 5
    xp.from_dlpack(host, device=eager_or_lazy, copy=True)[1] = 5
    assert host.tolist() == [5, 1, 2]


@pytest.mark.parametrize("name", xp.special.__all__)
def test_special_functions_have_scipys_names(name):
    theirs = getattr(neighbour("scipy.special"), name)
    operands = [np.array([-0.5, 0, 0.25, 1, 3, np.nan, np.inf])] * theirs.nin
    result = getattr(xp.special, name)(*map(replaying_device().array, operands))
    assert result.device is replaying_device()
    np.testing.assert_allclose(np.asarray(result), theirs(*operands), 1e-13)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [bool, np.int32, np.int64, np.uint64])
def test_integer_labels_are_checked_for_nan_on_the_device(lazy, dtype):
    labels = lazy.array([0, 1, 7], dtype)
    found = xp.stack([xp.isnan(labels), xp.isinf(labels), xp.isfinite(labels)])
    assert found.tolist() == [[False] * 3, [False] * 3, [True] * 3]
