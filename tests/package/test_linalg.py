import inspect

import mpmath
import numpy as np
import pytest
from oracle import assert_same

import double32_dtype as d32
from double32_dtype import double32, linalg

MATRIX = double32(np.random.default_rng(1).normal(size=(4, 4)))
DEFINITE = MATRIX @ MATRIX.T + np.eye(4, dtype=double32)


IN_PAIRS = {"cross", "diagonal", "matmul", "matrix_transpose", "multi_dot", "outer", "tensordot"}
IN_PAIRS |= {"trace", "vecdot", "matrix_power"}


def arguments_of(name):
    if name == "tensorinv":
        return [DEFINITE.reshape(4, 2, 2).T]
    return [DEFINITE, MATRIX[0]] if name in ("solve", "lstsq", "tensorsolve") else [DEFINITE]


def test_it_has_all_of_numpys_names():
    assert sorted(linalg.__all__) == sorted(np.linalg.__all__)


def test_products_keep_the_low_word():
    x = np.eye(3, dtype=double32) * double32(1, 2.0**-100)
    squares = [linalg.matmul(x, x), linalg.multi_dot([x, x]), linalg.matrix_power(x, 2)]
    squares += [linalg.tensordot(x, x, axes=1), linalg.outer(x[0], x[0]), linalg.vecdot(x, x)]
    squares += [linalg.cross(x[1], x[2])]
    assert [square.flat[0] for square in squares] == [double32(1, 2.0**-99)] * 7
    assert linalg.trace(x[:1]) == linalg.diagonal(x)[0] == linalg.matrix_transpose(x)[0, 0] != 1
    assert_same(linalg.matrix_power(DEFINITE, -1), linalg.inv(DEFINITE))


@pytest.mark.parametrize("name", sorted(set(linalg.__all__) - IN_PAIRS - {"LinAlgError"}))
def test_numpys_own_functions_give_their_float64_results(name):
    function, arguments = getattr(np.linalg, name), arguments_of(name)
    got, want = function(*arguments), function(*(x.astype(float) for x in arguments))
    for got_part, want_part in (
        zip(got, want, strict=True) if isinstance(want, tuple) else [(got, want)]
    ):
        if name.endswith("norm"):  # these need no LAPACK, and work in pairs
            assert d32.ulp_error(got_part, want_part) < 2
        else:
            np.testing.assert_array_equal(got_part, want_part, strict=True)


@pytest.mark.parametrize("name", sorted(set(linalg.__all__) - IN_PAIRS - {"LinAlgError"}))
def test_results_are_numpys_rounded_once(name):
    ours, theirs = getattr(linalg, name), getattr(np.linalg, name)
    assert inspect.signature(ours) == inspect.signature(theirs)
    arguments = arguments_of(name)
    got, want = ours(*arguments), theirs(*(x.astype(float) for x in arguments))
    if isinstance(want, tuple):
        assert type(got) is type(want)
    else:
        got, want = [got], [want]
    for ours_part, their_part in zip(got, want, strict=True):
        if their_part.dtype == np.float64:
            assert_same(ours_part, their_part.astype(double32))
        else:
            assert np.array_equal(ours_part, their_part)


def test_solve_against_exact_arithmetic():
    with mpmath.workprec(200):
        want = mpmath.lu_solve(d32.reference(DEFINITE).tolist(), d32.reference(MATRIX[0]).tolist())
        assert d32.ulp_error(linalg.solve(DEFINITE, b=MATRIX[0]), list(want)).max() < 4


def test_errors_are_numpys():
    with pytest.raises(np.linalg.LinAlgError, match="Singular"):
        linalg.inv(np.ones((2, 2), double32))
    with pytest.raises(linalg.LinAlgError, match="square"):
        linalg.det(MATRIX[:2])
    with pytest.raises(linalg.LinAlgError, match="positive definite"):
        linalg.cholesky(-DEFINITE)


def test_promotion():
    assert linalg.solve(DEFINITE, np.ones(4)).dtype == np.float64
    assert linalg.solve(DEFINITE, [1, 2, 3, 4]).dtype == double32
    assert linalg.inv(np.eye(2, dtype=np.float32)).dtype == np.float32
    assert linalg.norm(MATRIX, 3, axis=1).dtype == double32


def test_rounding_to_double32_does_not_raise_the_rank():
    rng = np.random.default_rng(2)
    for _ in range(100):
        a = np.outer(*double32(rng.normal(size=(2, 3))))
        assert linalg.lstsq(a, a[0])[2] == linalg.matrix_rank(a) == 1
        assert linalg.norm(linalg.pinv(a)) * linalg.norm(a) < 1.001
        assert linalg.norm(linalg.pinv(a, rtol=None)) * linalg.norm(a) < 1.001
