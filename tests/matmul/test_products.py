"""Dot products, matrix products and einsum."""

import itertools
import sys
from operator import mul

import numpy as np
import pytest
from oracle import U, assert_canonical, assert_same, exact, operands, raw, with_exceptions
from programs import python

import double32_dtype as d32
from double32_dtype import double32


def integers(seed, *shape):
    """Small enough that every product here is exact, and too large for float32."""
    return np.random.default_rng(seed).integers(-(2**17), 2**17, shape)


def positive(seed, *shape):
    return double32(np.random.default_rng(seed).uniform(0, 1, shape))


def error_in_u2(got, x, y):
    truth = sum(map(mul, *([int(v * 2**149) for v in exact(z)] for z in (x, y))))
    return abs(exact(got) * 2**298 / truth - 1) / U**2


def test_dot_of_random_data():
    x, y = positive(1, 300_000), positive(2, 300_000)
    assert error_in_u2(np.dot(x, y), x, y) <= 16
    assert x @ y == np.vdot(x, y) == np.inner(x, y) == np.vecdot(x, y) == np.dot(x, y)


def test_dot_of_constant_data():
    for a, b in positive(3, 30, 2):
        got = np.dot(np.full(300_000, a), np.full(300_000, b))
        assert abs(exact(got) / (300_000 * exact(a) * exact(b)) - 1) <= 64 * U**2


@pytest.mark.parametrize("shape", [(5, 9), (1, 9), (9, 1)])
def test_matmul_of_random_data(shape):
    a, b = positive(4, shape[0], 4096), positive(5, 4096, shape[1])
    product = a @ b
    assert_canonical(product)
    assert max(error_in_u2(product[i, j], a[i], b[:, j]) for i, j in np.ndindex(shape)) <= 16


def test_matmul_of_constant_data():
    rows, columns = positive(6, 100), positive(7, 100)
    product = np.tile(rows, (4096, 1)).T @ np.tile(columns, (4096, 1))
    truths = [4096 * a * b for a in exact(rows) for b in exact(columns)]
    assert max(abs(got / v - 1) for got, v in zip(exact(product), truths, strict=True)) <= 64 * U**2


def layouts(x):
    yield x
    yield np.asfortranarray(x)
    yield np.repeat(x[::-1], 2, axis=1)[::-1, ::2]


@pytest.mark.parametrize(
    ("rows", "inner", "columns"),
    [
        (1, 1, 1),
        (3, 3, 3),
        (2, 600, 2),
        (1, 300, 70),
        (70, 300, 1),
        (5, 17, 33),
        (261, 5, 3),
        (258, 270, 259),
        (4, 0, 9),
        (0, 3, 2),
    ],
)
def test_matmul_for_every_shape_and_layout(rows, inner, columns):
    a, b = integers(1, rows, inner), integers(2, inner, columns)
    want = double32(a @ b)
    for x, y in itertools.product(layouts(double32(a)), layouts(double32(b))):
        assert_same(x @ y, want)
    for out in layouts(np.full((rows, columns), np.nan, double32)):
        assert_same(np.matmul(double32(a), b, out=out), want)


@pytest.mark.parametrize(
    ("rows", "inner", "columns"), [(3, 3, 3), (1, 16, 1), (2, 5, 2), (2, 0, 2)]
)
def test_a_stack_of_small_products_gives_the_bits_of_each(rows, inner, columns):
    a, b = positive(1, 600, rows, inner) - 0.5, positive(2, 600, inner, columns)
    a[7, 0] = np.inf
    assert_same(a @ b, np.array(list(map(np.matmul, a, b))))
    assert_same(np.vecdot(a[:, 0], b[..., 0]), (a @ b)[:, 0, 0])


def test_the_identity_changes_nothing():
    a = operands(1, 40 * 300).reshape(40, 300)
    assert_same(a @ np.eye(300, dtype=np.float32), a)


@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("matmul", (3, 1, 9, 20), (4, 20, 11)),
        ("matmul", (20,), (4, 20, 11)),
        ("dot", (3, 9, 20), (20, 11)),
        ("inner", (9, 600), (11, 600)),
        ("vdot", (9, 20), (20, 9)),
        ("tensordot", (3, 9, 20), (9, 20, 2)),
        ("convolve", (700,), (5,)),
        ("correlate", (700,), (600,)),
        ("vecdot", (2, 70, 40), (40,)),
        ("matvec", (2, 70, 200), (2, 200)),
        ("vecmat", (2, 70), (70, 40)),
    ],
)
def test_other_products(name, left, right):
    a, b, product = integers(3, *left), integers(4, *right), getattr(np, name)
    assert_same(product(double32(a), double32(b)), double32(product(a, b)))


def test_a_dot_that_cancels():
    a, b = raw([1, -1], [2.0**-30, 0]), raw([1, 1])
    assert_same(np.dot(a, b), raw(2.0**-30))
    assert_same(d32.einsum("i,i->", a, b), raw(2.0**-30))
    assert_same(np.einsum("i,i->", a, b), raw(2.0**-30))


@pytest.mark.parametrize("columns", [1, 40])
@pytest.mark.parametrize(
    ("a_value", "b_value", "want", "expected"),
    [
        (np.inf, 1, np.inf, set()),
        (np.nan, 1, np.nan, set()),
        (np.inf, 0, np.nan, {"invalid value"}),
        (1e30, -1e30, -np.inf, {"overflow"}),
    ],
)
def test_special_values_stay_in_their_row(columns, a_value, b_value, want, expected):
    a, b = np.ones((9, 700), double32), np.ones((700, columns), double32)
    a[3, 300], a[:, 300][np.arange(9) != 3], b[300] = a_value, 0, b_value
    got, seen = with_exceptions(np.matmul, a, b)
    assert_same(got, raw(np.where(np.arange(9)[:, None] == 3, np.full(columns, want), 699)))
    assert seen == expected


LARGE_PRODUCT = """
import hashlib, os, threading
import numpy as np
from double32_dtype import double32
a = double32(np.random.default_rng(1).normal(size=(600, 600)))
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def test_the_same_bits_for_any_number_of_threads():
    script = LARGE_PRODUCT + "print(hashlib.sha256((a @ a.T).tobytes()).hexdigest())"
    assert len({python(script, environment={"OMP_NUM_THREADS": n}).stdout for n in "1237"}) == 1


@on_linux
@pytest.mark.parametrize("threads", [1, 3])
def test_the_number_of_threads_is_obeyed(threads):
    script = """
before, most = len(os.listdir("/proc/self/task")), 0
caller = threading.Thread(target=np.matmul, args=(np.tile(a, (8, 1)), a))
caller.start()
while caller.is_alive():
    most = max(most, len(os.listdir("/proc/self/task")))
print(most - before)
"""
    assert (
        int(python(LARGE_PRODUCT + script, environment={"OMP_NUM_THREADS": str(threads)}).stdout)
        == threads
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_products_survive_a_fork():
    script = """
want = a @ a
if os.fork() == 0:
    os._exit(0 if (a @ a == want).all() else 1)
assert os.wait()[1] == 0
"""
    python(
        LARGE_PRODUCT + script, environment={"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    )


@on_linux
@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    ("call", "spare_kib", "outcome"),
    [
        ("np.matmul(a, a, out=out)", 200, "MemoryError"),
        ("np.matmul(a, a, out=out)", 1000, "done"),
        ("a.ravel().argsort()", 4000, "MemoryError"),
        ("a.ravel().argsort()", 6500, "done"),
        ("a.ravel().sort()", 200, "done"),
    ],
)
def test_scratch_memory_is_small_and_its_lack_is_an_error(call, spare_kib, outcome):
    script = f"""
import resource
out = np.empty_like(a)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {spare_kib} * 1024, -1))
try:
    {call}
    print("done")
except MemoryError:
    print("MemoryError")
"""
    environment = {"OMP_NUM_THREADS": "1", "MALLOC_MMAP_THRESHOLD_": "65536"}
    assert python(LARGE_PRODUCT + script, environment=environment).stdout.strip() == outcome


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("ij,jk->ik", [(3, 40), (40, 5)]),
        ("ij,jk", [(3, 4), (4, 5)]),
        ("ji", [(3, 4)]),
        ("Ba,aA", [(3, 4), (4, 5)]),
        ("i,i", [(70,), (70,)]),
        ("ii", [(4, 4)]),
        ("ii->i", [(4, 4)]),
        ("iji,j->ji", [(4, 3, 4), (3,)]),
        ("i,j", [(3,), (4,)]),
        (",ij", [(), (3, 4)]),
        ("ij->", [(3, 4)]),
        ("bij, bjk -> kbi", [(2, 3, 4), (2, 4, 5)]),
        ("...ij,...jk", [(2, 1, 3, 4), (6, 4, 5)]),
        ("i...,i...->...", [(3, 2), (3, 5, 1)]),
        ("ij,ij->i", [(3, 1), (1, 4)]),
        ("ij,jk,kl,m->li", [(3, 4), (4, 5), (5, 2), (3,)]),
        ("ij,jk->ik", [(3, 0), (0, 5)]),
    ],
)
@pytest.mark.parametrize("optimize", [False, True, "optimal"])
def test_einsum(subscripts, shapes, optimize):
    whole = [
        integers(seed, *shape) // (1 if len(shapes) < 3 else 500)
        for seed, shape in enumerate(shapes)
    ]
    got = d32.einsum(subscripts, *map(double32, whole), optimize=optimize)
    assert_same(got + 0, double32(np.einsum(subscripts, *whole)))


def test_einsum_takes_no_diagonal_of_a_row():
    with pytest.raises(ValueError, match="unequal axes"):
        d32.einsum("ii", np.ones((1, 3), double32))


def test_einsum_arguments():
    a, b = integers(1, 3, 4), integers(2, 4, 5)
    want, out = double32(a @ b), np.empty((3, 5), double32)
    assert_same(d32.einsum(double32(a), [0, 1], b, [1, 2]), want)
    assert_same(d32.einsum(double32(a), [..., 1], b, [1, 2], [2, ...]), want.T)
    assert_same(d32.einsum("ij,jk", a, b, dtype=double32), want)
    assert d32.einsum("ij,jk", a, b, out=out) is out
    assert_same(out, want)
    assert d32.einsum("ij,jk", double32(a), b, order="F").flags.f_contiguous
    assert d32.einsum("ij,jk", double32(a), b.astype(float)).dtype == np.float64
    assert isinstance(d32.einsum("ij->", double32(a)), double32)
    d32.einsum("ii->i", out[:, :3])[:] = 7
    assert (out.diagonal() == 7).all()


@pytest.mark.parametrize(
    "subscripts", ["ij,jk->il", "ij", "i,jk", "ij,ik", "ii,jk", "i1,jk", "ij,jk->ii"]
)
def test_einsum_refuses_what_numpy_refuses(subscripts):
    with pytest.raises(ValueError):  # noqa: PT011 (the wording is NumPy's)
        d32.einsum(subscripts, np.ones((3, 4), double32), np.ones((4, 5), double32))


@pytest.mark.parametrize("length", [16, 17, 32, 33, 400, 511, 513, 1000])
def test_dot_of_a_part_filled_leaf(length):
    x, y = positive(length, 2, length)
    assert_canonical(x @ y)
    assert error_in_u2(x @ y, x, y) <= 16
    assert_same(np.dot(np.repeat(x, 2)[::2], y), x @ y)
    for a, b in positive(length, 30, 2):
        got = np.dot(np.full(length, a), np.full(length, b))
        assert abs(exact(got) / (length * exact(a) * exact(b)) - 1) <= 64 * U**2
