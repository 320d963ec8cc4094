"""Every function with a handler gives NumPy's result, and leaves nothing to the host."""

import numbers
import pickle

import numpy as np
import pytest
from complex_pairs import bits, full_width
from lambda_cases import call_with, case_id
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device, double32
from double32_dtype.device.dispatch import TABLE

# Some functions, and how to call each as f. A name with a dot is a method of the first argument.
# a and b have shape (3, 4), as have m, a mask, and n, which has NaN. M is square. u and v have 4
# elements, t increases, and i has indices.
CALLS = {
    """all any amax amin max min argmax argmin cumprod cumsum mean prod ptp std sum var average
    count_nonzero flip diff gradient trapezoid unwrap cov corrcoef .all .any .max .min .argmax
    .argmin .cumprod .cumsum .mean .prod .std .sum .var linalg.norm linalg.vector_norm
    """: lambda f, a: f(a),
    """all any max min argmax argmin cumprod cumsum cumulative_prod cumulative_sum mean prod ptp std
    sum var average flip diff gradient trapezoid unwrap unstack linalg.norm
    """: lambda f, a: f(a, axis=0),
    """nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmin nanprod nanstd nansum nanvar
    nan_to_num isneginf isposinf""": lambda f, n: f(n),
    """diagonal ndim ravel shape size squeeze trace transpose matrix_transpose atleast_1d atleast_2d
    atleast_3d fliplr flipud rot90 diag tril triu angle imag real iscomplex iscomplexobj isreal
    isrealobj sinc copy fix ones_like zeros_like result_type around round fft.fftshift fft.ifftshift
    linalg.diagonal linalg.matrix_norm linalg.matrix_transpose linalg.trace .ravel .flatten
    .transpose .squeeze .diagonal .view .copy .conj .conjugate .trace .round""": lambda f, a: f(a),
    """fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft fft.fft2 fft.ifft2 fft.rfft2
    fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn""": lambda f, a: f(a),
    "nonzero argwhere flatnonzero where .nonzero": lambda f, m: f(m),
    """append kron allclose array_equal isclose outer tensordot linalg.tensordot linalg.vecdot inner
    vdot broadcast_arrays shares_memory may_share_memory copyto linspace
    """: lambda f, a, b: f(a, b),
    "meshgrid polyval linalg.outer correlate convolve dot": lambda f, u, v: f(u, v),
    "correlate convolve": lambda f, u, v: f(u[:2], v, "same"),
    "block column_stack dstack hstack stack vstack concatenate": lambda f, a, b: f([a, b]),
    """around round .round repeat .repeat tile pad roll expand_dims array_split hsplit full_like
    .fill fill_diagonal""": lambda f, a: f(a, 2),
    "reshape .reshape resize": lambda f, a: f(a, (2, 6)),
    "swapaxes .swapaxes moveaxis rollaxis": lambda f, a: f(a, 1, 0),
    "split vsplit": lambda f, a: f(a, 3),
    "dsplit": lambda f, a: f(a[None], 2),
    "clip .clip": lambda f, a, b: f(a, -0.5, b),
    "compress": lambda f, m, a: f(m[0], a, 1),
    ".compress": lambda f, a, m: f(a, m[0], 1),
    "take .take": lambda f, a, i: f(a, i, 1),
    "take_along_axis": lambda f, a, i: f(a, i[None], 1),
    "put_along_axis": lambda f, a, i: f(a, i[None], 7, 1),
    "searchsorted .searchsorted": lambda f, t, a: f(t, a),
    "piecewise": lambda f, m, a: f(a, [m, a > 0.5], [np.sin, 3, lambda x: -x]),
    "select": lambda f, m, a, b: f([m, a > 0], [a, b], 2),
    "where": lambda f, m, a: f(m, a, 0.1),
    "putmask": lambda f, a, m, b: f(a, m, b),
    "vander": lambda f, u: f(u),
    "delete": lambda f, a, i: f(a, i[1:], 1),
    "digitize": lambda f, a, t: f(a, t),
    "extract": lambda f, m, a: f(m, a),
    "isscalar iterable": lambda f, u: f(u[0]),
    "cross linalg.cross": lambda f, u, v: f(u[:3], v[:3]),
    "cross": lambda f, a, v: f(a[:, :3], v[:3]),
    "linalg.matmul dot .dot": lambda f, a, M: f(a, M),
    "linalg.matrix_power": lambda f, M: f(M, 5),
    "linalg.multi_dot": lambda f, a, M, u: f([a, M, M, u]),
    "einsum": lambda f, a, b, u: f("ij,kj,k", a, b, u[:3]),
    "astype .astype can_cast": lambda f, a: f(a, int),
    "broadcast_to": lambda f, u: f(u, (2, 4)),
    "lib.stride_tricks.sliding_window_view": lambda f, u: f(u, 2),
    "bincount": lambda f, i, u: f(i, u[:3]),
    """sort argsort .argsort unique unique_all unique_counts unique_inverse unique_values median
    lexsort histogram histogram_bin_edges""": lambda f, a: f(a),
    "partition argpartition": lambda f, a: f(a, [0, 1, 2]),
    "quantile percentile": lambda f, a: f(a, 0.3, 1),
    "nanmedian": lambda f, n: f(n),
    "nanquantile nanpercentile": lambda f, n: f(n, 0.3),
    "isin union1d intersect1d setdiff1d setxor1d": lambda f, M, u: f(M, u),
    "histogram2d": lambda f, u, v: f(u, v, 3),
    "interp": lambda f, a, t, u: f(a, t, u),
    "empty_like": lambda f, a: f(a[:0]),
    ".setflags": lambda f, a: f(a, False),
    ".to_device": lambda f, a: f(a, "cpu"),
}
CASES = [(name, call) for names, call in CALLS.items() for name in names.split()]
CASES += [("minmax", lambda f, a: f(a, 0))] * hasattr(np, "minmax")  # from NumPy 2.6


def function_named(name, module=np):
    found = module.ndarray if name[0] == "." else module
    for part in name.lstrip(".").split("."):
        found = getattr(found, part)
    return found


def caller_of(name, module):
    if name[0] == ".":
        return lambda x, *args, **kwargs: getattr(x, name[1:])(*args, **kwargs)
    return function_named(name, module)


def operands(move):
    rng = np.random.default_rng(0)
    a, b, square = (full_width(rng, rng.normal(size=(rows, 4))) for rows in (3, 3, 4))
    names = {"a": a, "b": b, "M": square, "u": square[0], "v": square[1], "t": np.sort(square[2])}
    names |= {"m": a > b, "n": np.where(a > 1, np.nan, a), "i": np.array([3, 0, 1])}
    return {name: move(x.copy()) for name, x in names.items()}


def outcomes(name, call, module, move):
    """The results, and then `a`, which may have been written to."""
    names = operands(move)
    found = call_with(call, names | {"f": caller_of(name, module)})
    return [*(found if isinstance(found, list | tuple) else [found]), names["a"]]


def test_every_handler_is_tried():
    handled = {function for function, x in TABLE.items() if x.handler and not x.creates}
    untried = handled - {function_named(name) for name, _ in CASES}
    # test_idioms tries the first two, and test_scatter the last.
    assert untried == {np.asmatrix, np.lib.stride_tricks.as_strided, np.histogramdd}


@pytest.mark.filterwarnings("ignore:numpy.fix is deprecated")
@pytest.mark.parametrize("module", [np, xp], ids=["numpy", "ours"])
@pytest.mark.parametrize(("name", "call"), CASES, ids=case_id)
def test_a_handler_gives_numpys_result(host, module, name, call):
    wants = outcomes(name, call, np, lambda x: x)
    module = xp if name in ("atleast_1d", "atleast_2d") else module  # plain NumPy's fetch
    for where in (host, replaying_device()):  # a warning is an error
        with where:
            gots = outcomes(name, call, module, where.array)
        for got, want in zip(gots, wants, strict=True):
            assert isinstance(got, device.Array) or not isinstance(want, np.ndarray)
            if not isinstance(want, np.ndarray | np.generic):
                assert got == want
            elif want.dtype in (float, complex) or name.endswith("fft"):  # by way of float64
                assert got.shape == want.shape
                error = abs(np.asarray(got, complex) - want).max()
                assert error <= 8 * 2.0**-47 * abs(want).max()
            else:
                assert (np.shape(got), np.asarray(got).dtype) == (want.shape, want.dtype)
                assert bits(got) == bits(want)


def test_a_scalar_is_an_instance_of_what_numpys_is(host):
    kinds = np.generic, np.floating, np.integer, np.bool_, double32, complex, float, int
    kinds += numbers.Number, numbers.Complex, numbers.Real, numbers.Integral
    for dtype in (double32, np.float32, int, bool, complex):
        got, want = host.array([1], dtype)[0], np.ones(1, dtype)[0]
        assert isinstance(got, device.Array)
        assert [isinstance(got, kind) for kind in kinds] == [isinstance(want, k) for k in kinds]


def test_numbers_are_unequal_to_text(host):
    x = host.array([1.0, 2.0])
    assert ((x == "1").tolist(), (x != b"1").tolist()) == ([False, False], [True, True])
    assert x[0] != "auto"


def test_an_ellipsis_for_out_gives_an_array(host):
    s = host.array([1.0])[0]
    total = xp.add(s, s, out=...)
    total[...] = 5
    assert (total, s) == (5, 1)


def test_an_array_of_a_type_without_kernels_can_be_copied():
    x = replaying_device().array(np.arange(6, dtype=np.uint8).reshape(2, 3).T)
    y = x.__copy__()
    assert (y.tolist(), y.strides) == (x.tolist(), x.strides)
    assert not np.shares_memory(x, y)


def test_a_ufunc_is_unpickled_from_this_release_and_the_last(host):
    stored = b"cdouble32_dtype.numpy.namespace\nUfunc\n(cnumpy\nsqrt\ntR."
    for sqrt in map(pickle.loads, (pickle.dumps(xp.sqrt), stored)):
        with host:
            assert sqrt([4.0]).device is host
