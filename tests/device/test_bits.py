"""Each thing that can be traced, on operands of every size. The host alone runs each kernel's
redo on the "numpy" device, when it is given arrays that are on it."""

import numpy as np
import pytest
from device_programs import assert_same_bits, check
from oracle import everything, words
from pinned import full_width
from ufunc_table import arguments_for, as_bytes

from double32_dtype import device, double32
from double32_dtype._operations import OPERATIONS


def terms(*shape):
    return full_width("terms", int(np.prod(shape))).reshape(shape)


def check_directly(gpu, function, *arguments):
    if gpu.backend != "numpy":
        return check(gpu, function, *arguments)
    with np.errstate(all="ignore"):
        return assert_same_bits(function(*map(gpu.array, arguments)), function(*arguments))


@pytest.mark.parametrize("backend", ["numpy", "opencl"])
def test_every_ufunc_that_has_a_device_function(open_device, backend):
    ufuncs, gpu = list(OPERATIONS), open_device(backend)
    x, y, z = arguments_for(np._core.umath.clip, 2000)
    n = np.random.default_rng(0).integers(-300, 300, 2000, np.int32)

    def every(x, y, z, n):
        given = {"P": (x, y, z), "W": [v.astype(np.float32) for v in (x, y, z)], "L": (n, n)}
        return [u(*(given[k][i] for i, k in enumerate(OPERATIONS[u].inputs))) for u in ufuncs]

    def flat(*arguments):
        return tuple(x for r in every(*arguments) for x in (r if isinstance(r, tuple) else [r]))

    with np.errstate(all="ignore"):
        got = iter(
            gpu.jit(flat)(x, y, z, n) if gpu._driver else flat(*map(gpu.array, (x, y, z, n)))
        )
        for ufunc, want in zip(ufuncs, every(x, y, z, n), strict=True):
            assert as_bytes(ufunc, [next(got) for _ in range(ufunc.nout)]) == as_bytes(
                ufunc, want
            ), ufunc


def test_other_types(any_device):
    def mixed(x, single, n, truth):
        pairs = x * single, n + x, np.where(truth, single, x), single.astype(double32), truth * x
        logic = ~truth & (n > 0) | (single < 0.1) ^ np.logical_and(x, n)
        return *pairs, logic, x.astype(np.float32), n * n + truth, np.clip(x, -1, single), x < n

    x, y = everything(1, 3000), everything(2, 3000)
    n = (
        np.random.default_rng(0).integers(-(2**31), 2**31, 3000, np.int32)
        >> np.arange(3000, dtype="i4") % 32
    )
    check_directly(any_device, mixed, x, -words(y)[0], n, y > 0)


@pytest.mark.parametrize("length", [0, 1, 5, 20, 33, 64, 65, 530, 560, 8200, 20_011])
def test_sums(any_device, length):
    x = terms(4, length)
    x[1, ::9], x[2] = everything(1, length)[::9], -0.0
    check_directly(any_device, lambda x: x.sum(axis=1), x)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: (x.sum(axis=0), x.mean(axis=1, keepdims=True), x.sum(axis=(0, 1))),
        lambda x: ((x.T * 2).sum(axis=0), x.transpose(1, 0, 2).sum(), x[:, 2, ::-1].sum(axis=0)),
        lambda x: (x[1:, 1:].sum(), x[:, 0, 1:].mean(), x.astype(np.float32).sum(dtype=double32)),
        lambda x: (x.max(), x.min(axis=0), x.max(axis=1), np.amin(x, axis=(1, 2))),
    ],
)
def test_reductions_in_numpy_s_order(any_device, function):
    check_directly(any_device, function, terms(2100, 3, 11))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((17, 530), (530, 9)),
        ((2, 8, 3), (3, 20)),
        ((8, 8300), (8300, 8)),
        ((3, 1100), (1100,)),
        ((5,), (2, 5, 3)),
        ((9, 0), (0, 2)),
        ((0, 9), (9, 9)),
    ],
)
def test_products(any_device, left, right):
    a, b = terms(*left), -terms(*right)[::-1].copy()
    if a.size > 50:
        a.flat[:3], a.flat[-1], b.flat[5] = [3e38, 1e-40, -3e38], np.inf, np.nan
    check_directly(any_device, lambda a, b: (a * 3) @ b, a, b)


def test_dot_of_stacks(host):
    check_directly(host, np.dot, terms(2, 3, 40), terms(4, 40, 5))


def test_a_loop_with_doubt_in_it(any_device):
    def orbit(c):
        def step(z, count):
            return z * z + c, count + (z < 2)

        return device.repeat(30, step, (c, np.zeros_like(c, dtype=np.int32)))

    check_directly(any_device, orbit, everything(3, 500))


UNARY = [np.negative, np.abs, np.floor, np.square, lambda x: 0.1 - x, lambda x: np.sqrt(abs(x))]
BINARY = [
    np.add,
    np.subtract,
    np.multiply,
    np.divide,
    np.copysign,
    lambda x, y: np.where(x < y, x, y),
]


def random_expression(seed):
    def expression(x, y):
        rng = np.random.default_rng(seed)
        for _ in range(7):
            axis = int(rng.integers(x.ndim)) if x.ndim else None
            kind = rng.integers(8) if x.ndim else 0
            if kind == 0:
                x = rng.choice(UNARY)(x)
            elif kind <= 2:
                x = rng.choice(BINARY)(
                    x, np.roll(x, 1, axis) if kind == 1 else y.ravel()[: x.shape[-1]]
                )
            elif kind == 3:
                x = x.transpose(rng.permutation(x.ndim).tolist())
            elif kind == 4:
                part = slice(*rng.choice([None, 1, -2], 2), rng.choice([1, 1, 2, -1]))
                x = x[(*[slice(None)] * axis, part, *[None] * int(rng.integers(2)))]
            elif kind == 5:
                x = x.reshape(x.shape[::-1])
            elif kind == 6:
                x = x.sum(axis=axis, keepdims=bool(rng.integers(2)))
            else:
                x = x @ y.ravel()[: x.shape[-1]]
        return x

    return expression


@pytest.mark.parametrize("seed", range(16))
def test_random_expressions(any_device, seed):
    for one in range(seed, 400 if any_device.backend == "numpy" else 16, 16):
        rng = np.random.default_rng(one)
        x = terms(*rng.choice([1, 2, 3, 7, 12, 40, 70], rng.integers(1, 4)))
        x = np.where(
            rng.random(x.shape) < one % 3 * 0.02, everything(one, x.size).reshape(x.shape), x
        )
        check_directly(any_device, random_expression(one), x, terms(100))
