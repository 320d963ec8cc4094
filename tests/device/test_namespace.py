"""Every function with a handler gives NumPy's result, and leaves nothing to the host."""

import numbers

import numpy as np
import pytest
from complex_pairs import bits, full_width
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device, double32
from double32_dtype.device.dispatch import TABLE

# Some functions, and arguments for them. A name with a dot before it is a method of the first.
# a and b have shape (3, 4), as have m, a mask, and n, which has NaN. M is square. u and v have 4
# elements, t increases, and i has indices.
CALLS = {
    """all any amax amin max min argmax argmin cumprod cumsum mean prod ptp std sum var average
    count_nonzero flip diff gradient trapezoid unwrap cov corrcoef .all .any .max .min .argmax
    .argmin .cumprod .cumsum .mean .prod .std .sum .var linalg.norm linalg.vector_norm""": "a",
    """all any max min argmax argmin cumprod cumsum cumulative_prod cumulative_sum mean prod ptp std
    sum var average flip diff gradient trapezoid unwrap unstack linalg.norm""": "a, axis=0",
    """nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmin nanprod nanstd nansum nanvar
    nan_to_num isneginf isposinf""": "n",
    """diagonal ndim ravel shape size squeeze trace transpose matrix_transpose atleast_1d atleast_2d
    atleast_3d fliplr flipud rot90 diag tril triu angle imag real iscomplex iscomplexobj isreal
    isrealobj sinc copy fix ones_like zeros_like result_type around round fft.fftshift fft.ifftshift
    linalg.diagonal linalg.matrix_norm linalg.matrix_transpose linalg.trace .ravel .flatten
    .transpose .squeeze .diagonal .view .copy .conj .conjugate .trace .round""": "a",
    """fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft fft.fft2 fft.ifft2 fft.rfft2
    fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn""": "a",
    "nonzero argwhere flatnonzero where .nonzero": "m",
    """append kron allclose array_equal isclose outer tensordot linalg.tensordot linalg.vecdot inner
    vdot broadcast_arrays shares_memory may_share_memory copyto linspace""": "a, b",
    "meshgrid polyval linalg.outer correlate convolve dot": "u, v",
    "correlate convolve": "u[:2], v, 'same'",
    "block column_stack dstack hstack stack vstack concatenate": "[a, b]",
    """around round .round repeat .repeat tile pad roll expand_dims array_split hsplit full_like
    .fill fill_diagonal""": "a, 2",
    "reshape .reshape resize": "a, (2, 6)",
    "swapaxes .swapaxes moveaxis rollaxis": "a, 1, 0",
    "split vsplit": "a, 3",
    "dsplit": "a[None], 2",
    "clip .clip": "a, -0.5, b",
    "compress": "m[0], a, 1",
    ".compress": "a, m[0], 1",
    "take .take": "a, i, 1",
    "take_along_axis": "a, i[None], 1",
    "put_along_axis": "a, i[None], 7, 1",
    "searchsorted .searchsorted": "t, a",
    "select": "[m, a > 0], [a, b], 2",
    "where": "m, a, 0.1",
    "putmask": "a, m, b",
    "vander": "u",
    "delete": "a, i[1:], 1",
    "digitize": "a, t",
    "extract": "m, a",
    "isscalar iterable": "u[0]",
    "cross linalg.cross": "u[:3], v[:3]",
    "cross": "a[:, :3], v[:3]",
    "linalg.matmul dot .dot": "a, M",
    "linalg.matrix_power": "M, 5",
    "linalg.multi_dot": "[a, M, M, u]",
    "einsum": "'ij,kj,k', a, b, u[:3]",
    "astype .astype can_cast": "a, int",
    "broadcast_to": "u, (2, 4)",
    "lib.stride_tricks.sliding_window_view": "u, 2",
    "bincount": "i, u[:3]",
    """sort argsort .argsort unique unique_all unique_counts unique_inverse unique_values median
    lexsort histogram histogram_bin_edges""": "a",
    "partition argpartition": "a, [0, 1, 2]",
    "quantile percentile": "a, 0.3, 1",
    "nanmedian": "n",
    "nanquantile nanpercentile": "n, 0.3",
    "isin union1d intersect1d setdiff1d setxor1d": "M, u",
    "histogram2d": "u, v, 3",
    "interp": "a, t, u",
    "empty_like": "a[:0]",
    ".setflags": "a, False",
    ".to_device": "a, 'cpu'",
}
CASES = [(name, arguments) for names, arguments in CALLS.items() for name in names.split()]
CASES += [("minmax", "a, 0")] * hasattr(np, "minmax")  # from NumPy 2.6


def function_named(name, module=np):
    found = module.ndarray if name[0] == "." else module
    for part in name.lstrip(".").split("."):
        found = getattr(found, part)
    return found


def operands(move):
    rng = np.random.default_rng(0)
    a, b, square = (full_width(rng, rng.normal(size=(rows, 4))) for rows in (3, 3, 4))
    names = {"a": a, "b": b, "M": square, "u": square[0], "v": square[1], "t": np.sort(square[2])}
    names |= {"m": a > b, "n": np.where(a > 1, np.nan, a), "i": np.array([3, 0, 1])}
    return {name: move(x.copy()) for name, x in names.items()}


def outcomes(name, arguments, module, move):
    """The results, and then `a`, which may have been written to."""
    names = operands(move)
    given, named = eval(f"(lambda *given, **named: (given, named))({arguments})", names)
    if name[0] == ".":
        found = getattr(given[0], name[1:])(*given[1:], **named)
    else:
        found = function_named(name, module)(*given, **named)
    return [*(found if isinstance(found, list | tuple) else [found]), names["a"]]


def test_every_handler_is_tried():
    handled = {function for function, x in TABLE.items() if x.handler and not x.creates}
    untried = handled - {function_named(name) for name, _ in CASES}
    # test_idioms tries the first two, and test_scatter the last.
    assert untried == {np.asmatrix, np.lib.stride_tricks.as_strided, np.histogramdd}


@pytest.mark.filterwarnings("ignore:numpy.fix is deprecated")
@pytest.mark.parametrize("module", [np, xp], ids=["numpy", "ours"])
@pytest.mark.parametrize(("name", "arguments"), CASES)
def test_a_handler_gives_numpys_result(host, module, name, arguments):
    wants = outcomes(name, arguments, np, lambda x: x)
    module = xp if name in ("atleast_1d", "atleast_2d") else module  # plain NumPy's fetch
    for where in (host, replaying_device()):  # a warning is an error
        with where:
            gots = outcomes(name, arguments, module, where.array)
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
