"""The NumPy functions that we wrap: right for pairs, and NumPy's own for everything else."""

import mpmath
import numpy as np
import pytest
from oracle import assert_same, exact, operands, raw
from programs import python

import double32_dtype as d32
from double32_dtype import double32

RNG = np.random.default_rng(1)
RANK_ONE = [np.outer(*double32(RNG.normal(size=(2, 4)))) for _ in range(200)]
A, B = operands(1, 24, -2, 2).reshape(2, 3, 4)


def test_rounding_to_pairs_does_not_raise_the_rank():
    assert sum(np.linalg.matrix_rank(a.astype(float)) > 1 for a in RANK_ONE) > 10
    assert (np.linalg.matrix_rank(np.stack(RANK_ONE)) == 1).all()
    for a in RANK_ONE:
        assert np.linalg.matrix_rank(A=a) == np.linalg.matrix_rank([list(row) for row in a]) == 1
        for linalg in (np.linalg, d32.linalg):
            assert linalg.lstsq(a, a[0])[2] == linalg.lstsq(a, np.ones(4), rcond=None)[2] == 1
        with mpmath.workprec(200):
            values = d32.reference(a)
            want = (values.T / (values * values).sum()).astype(float)
        for inverse in (np.linalg.pinv(a), np.linalg.pinv(a, rtol=None)):
            assert abs(inverse - want).max() < 2.0**-44 * abs(want).max()


def test_a_given_cutoff_is_kept():
    a = double32([[1, 0], [0, 2.0**-50]])
    assert np.linalg.matrix_rank(a) == np.linalg.lstsq(a, a)[2] == 1
    assert np.linalg.matrix_rank(a, 0) == np.linalg.matrix_rank(a, rtol=0) == 2
    assert np.linalg.lstsq(a, a, 1e-20)[2] == 2
    assert np.linalg.pinv(a, 0)[1, 1] == np.linalg.pinv(a, rtol=0)[1, 1] == 2.0**50


@pytest.mark.parametrize("optimize", [False, True])
def test_einsum_is_ours(optimize):
    for arguments in [
        ("ij,kj", A, B),
        ("ij,ij,kj->k", A, B, np.ones((2, 4), np.float32)),
        (A, [0, ...], B, [1, ...]),
        ("i,i", list(A[0]), [1, 2, 3, 4]),
        ("ij->", A.astype(A.dtype.newbyteorder())),
    ]:
        want = d32.einsum(*arguments, optimize=optimize)
        assert want.dtype == double32
        assert_same(np.einsum(*arguments, optimize=optimize), want)
    whole, out = np.array([2**30, 1]), np.zeros((), double32)
    assert np.einsum("i,i", whole, whole, out=out, optimize=optimize) is out
    assert exact(out[()]) == exact(np.einsum("i,i", whole, whole, dtype=double32)) == 2**60 + 1


def test_einsum_promotes_and_gives_views():
    wide = B.astype(float)
    assert np.einsum("ij,ij", A, wide) == np.einsum("ij,ij", A.astype(float), wide)
    square = np.zeros((2, 2), double32)
    np.einsum("ii->i", square)[:] = 1
    assert_same(square, raw(np.eye(2)))


def test_ulps_are_those_of_a_pair():
    x = raw([1, 3, -1e-30, 0, np.inf, np.nan])
    y = np.concatenate([np.nextafter(np.nextafter(x[:4], 9), 9), x[4:]])
    assert np.testing.assert_array_max_ulp(x, y, 2).ravel().tolist() == [2, 2, 2, 2, 0, 0]
    with pytest.raises(AssertionError):
        np.testing.assert_array_max_ulp(x, y, 1)


def test_other_dtypes_get_numpys_own_results():
    python("""
import inspect, pickle
import numpy as np
from numpy import einsum
from numpy.linalg import lstsq, matrix_rank, pinv

FUNCTIONS = [einsum, matrix_rank, pinv, lstsq]

class Duck:
    def __array_function__(self, function, types, arguments, keywords):
        return FUNCTIONS.index(function), len(arguments), keywords

def outcome(function, *arguments, **keywords):
    try:
        with np.printoptions(floatmode="unique"):
            return repr(function(*arguments, **keywords))
    except Exception as error:
        return repr(error)

def outcomes():
    noisy = np.ones((4, 4)) + 2.0**-47 * np.eye(4)
    matrices = [noisy.astype(letter) for letter in "?qefdgDO"]
    for a in [*matrices, noisy.tolist(), noisy[0], [[1], [2, 3]], np.ma.array(noisy), Duck()]:
        for options in ({}, {"optimize": True}, {"dtype": "f4", "casting": "unsafe"}, {"x": 1}):
            yield outcome(np.einsum, "ij,jk", a, a, **options)
        yield outcome(np.einsum, a, [0, 1], a, [1, 0])
        for options in ({}, {"rtol": None}, {"rtol": 0.1}, {"hermitian": True}):
            yield outcome(np.linalg.matrix_rank, a, **options)
            yield outcome(np.linalg.pinv, a, **options)
        yield outcome(np.linalg.lstsq, a, noisy)
    yield outcome(np.einsum)
    yield [(inspect.signature(f), f.__doc__, pickle.dumps(f)) for f in FUNCTIONS]

before = list(outcomes())
from double32_dtype import double32
for old, new in zip(before, outcomes(), strict=True):
    assert old == new, (old, new)
assert FUNCTIONS == [np.einsum, np.linalg.matrix_rank, np.linalg.pinv, np.linalg.lstsq]
pairs = double32([[1, 1], [1, 1 + 2**-47]])
assert matrix_rank(pairs) == 1 and einsum("ij,ij", pairs, Duck()) == (0, 3, {})
""")
