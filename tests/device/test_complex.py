"""Complex pairs: their errors, their special values, and that they behave as complex128 does."""

import copy
import itertools
import numbers
import pickle
import warnings

import mpmath
import numpy as np
import pytest
from complex_pairs import U2, bits, exact, full_width, joined
from lambda_cases import call_with, case_id
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import device, double32

rng = np.random.default_rng


@pytest.fixture
def replaying():
    return replaying_device()


def anywhere(seed, n, binades=6):
    draw = rng(seed)
    sizes = 2.0 ** draw.integers(-binades, binades, n)
    return [full_width(draw, draw.normal(size=n) * sizes) for _ in range(2)]


def on_circles(seed, n, radii, turns=1.0):
    draw = rng(seed)
    z = radii * np.exp(2j * np.pi * turns * draw.uniform(-1, 1, n))
    return full_width(draw, z.real), full_width(draw, z.imag)


def worst_error(function, reference, *operands):
    """In u^2, as a share of the result's modulus."""
    with mpmath.workprec(160):
        wants = map(reference, *map(exact, operands))
        pairs = zip(exact(function(*operands)), wants, strict=True)
        return max(float(abs(got - want) / abs(want)) for got, want in pairs) / U2


# The ufunc, its exact form, and the bound of docs/complex.md in u^2.
UNARY = [
    (np.absolute, abs, 2),
    (np.square, lambda z: z * z, 6),
    (np.reciprocal, lambda z: 1 / z, 3),
    (np.sign, mpmath.sign, 3),
    (np.sqrt, mpmath.sqrt, 3),
    (np.exp, mpmath.exp, 6),
    (np.log, mpmath.log, 3),
    (np.log2, lambda z: mpmath.log(z, 2), 3),
    (np.log10, mpmath.log10, 3),
    (np.log1p, mpmath.log1p, 6),
    (np.expm1, mpmath.expm1, 6),
    *[(getattr(np, f), getattr(mpmath, f), 6) for f in ("sin", "cos", "sinh", "cosh")],
    *[(getattr(np, f), getattr(mpmath, f), 6) for f in ("tan", "tanh")],
    *[
        (getattr(np, f"arc{f}"), getattr(mpmath, f"a{f}"), 6)
        for f in ("sin", "cos", "tan", "sinh", "cosh", "tanh")
    ],
]
BINARY = [(np.multiply, mpmath.fmul, 6), (np.divide, mpmath.fdiv, 3)]
COUNT = 601


@pytest.mark.parametrize(("ufunc", "reference", "bound"), UNARY + BINARY)
def test_errors(host, ufunc, reference, bound):
    operands = [joined(host, *anywhere(seed, COUNT, 4)) for seed in range(ufunc.nin)]
    assert worst_error(ufunc, reference, *operands) <= bound


@pytest.mark.parametrize("turns", [1, 1e-3, 1e-9])
def test_log_near_the_unit_circle(host, turns):
    offsets = rng(0).uniform(-0.6, 1, COUNT) * 2.0 ** -rng(1).integers(0, 45, COUNT)
    z = joined(host, *on_circles(2, COUNT, 1 + offsets, turns))
    assert worst_error(np.log, mpmath.log, z) <= 3


def test_tanh_at_its_poles_and_far_away(host):
    near = rng(0).normal(size=(2, 99)) * 2.0 ** -rng(1).integers(0, 40, (2, 99))
    z = host.array([*(near[0] + 1j * (near[1] + np.pi / 2)), 19 + 1j, -21 + 2j, 60 + 1j, 1e30 + 1j])
    assert worst_error(np.tanh, mpmath.tanh, z) <= 6


@pytest.mark.parametrize(
    ("ufunc", "reference", "radii"),
    [
        (np.multiply, mpmath.fmul, [2.0**64 * 1.15, 2.0**64]),
        (np.divide, mpmath.fdiv, [3.3e38, 3.3e38]),
        (np.divide, mpmath.fdiv, [1e-40, 1e-41]),
        (np.divide, mpmath.fdiv, [1e-36, 1e-14]),
        (np.sqrt, mpmath.sqrt, [3.3e38]),
        (np.sqrt, mpmath.sqrt, [1e-41]),
        (np.log, mpmath.log, [3.3e38]),
        (np.log, mpmath.log, [1e-41]),
        (np.sign, mpmath.sign, [1e-41]),
        (np.arcsin, mpmath.asin, [3.3e38]),
        (np.arctanh, mpmath.atanh, [1e30]),
    ],
)
def test_the_ends_of_the_range(host, ufunc, reference, radii):
    operands = [joined(host, *on_circles(i, 200, radius)) for i, radius in enumerate(radii)]
    wanted = ufunc(*map(np.asarray, operands))
    in_range = np.maximum(abs(wanted.real), abs(wanted.imag)) < 3.4e38
    assert in_range.sum() > 20
    assert worst_error(ufunc, reference, *(z[in_range] for z in operands)) <= 6


def test_a_modulus_may_overflow_where_the_parts_do_not(host):
    z = host.array([88.9 + 0.8j, 89.5 + 0.8j, 3e38 + 3e38j])
    assert worst_error(np.exp, mpmath.exp, z[:1]) <= 6
    assert worst_error(np.sinh, mpmath.sinh, z[1:2]) <= 6
    assert worst_error(np.sqrt, mpmath.sqrt, z[2:]) <= 6


def test_powers(host):
    z, w = (
        joined(host, *on_circles(0, 201, np.geomspace(0.3, 3, 201))),
        joined(host, *on_circles(1, 201, 1.9)),
    )
    assert worst_error(np.power, mpmath.power, z, w) <= 16
    for n in (-5, -1, 3, 4.0, 17):
        assert worst_error(lambda z, n=n: z**n, lambda z, n=n: z**n, z) <= 6 * abs(n)
    assert (1j ** host.array(np.arange(-2, 6))).tolist() == [-1, -1j, 1, 1j] * 2


EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -2.0, 2.0, np.inf, -np.inf, np.nan]
SPECIAL = np.array([complex(x, y) for x in EDGES for y in EDGES])
OTHERS = "negative conjugate rint isnan isinf isfinite logical_not exp2 angle"


def outcome(function, *operands):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = np.asarray(function(*operands))
    return result, {str(w.message).partition(" encountered")[0] for w in caught}


def assert_alike(got, want, signed_zeros=True):
    assert (got.shape, got.dtype.kind == "c") == (want.shape, want.dtype.kind == "c")
    for a, b in (
        (part(got).astype(float), part(want).astype(float)) for part in (np.real, np.imag)
    ):
        sizes = np.nan_to_num(abs(want.astype(complex)), posinf=0)
        assert np.isclose(a, b, 1e-12, 1e-12 * np.maximum(1, sizes), equal_nan=True).all(), (a, b)
        zeros = (a == 0) & (b == 0) & signed_zeros
        assert np.array_equal(np.signbit(a[zeros]), np.signbit(b[zeros]))


@pytest.mark.parametrize("name", [row[0].__name__ for row in UNARY] + OTHERS.split())
def test_cuts_zeros_infinities_and_warnings(host, name):
    function = getattr(np, name)
    for values in (SPECIAL, SPECIAL[np.isfinite(SPECIAL)], SPECIAL[abs(SPECIAL) > 2][:1]):
        (got, warned), (want, allowed) = (
            outcome(function, x) for x in (host.array(values), values)
        )
        assert_alike(got, want)
        assert warned == allowed


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "divide", "power", "equal"])
def test_special_values_of_two_operands(host, name):
    ufunc, z, x = getattr(np, name), SPECIAL[:, None], np.array(EDGES)
    numbers = [(z, y) for y in (0, 1, 2, 3, 4, -1, -2, 0.5, 1j)]
    for a, b in [(z, SPECIAL), (z, x), (x, z), (1j, x), *numbers]:
        moved = (host.array(y) if np.ndim(y) else y for y in (a, b))
        (got, warned), (want, allowed) = outcome(ufunc, *moved), outcome(ufunc, a, b)
        assert_alike(got, want, signed_zeros=name != "power" or isinstance(b, int))
        assert warned <= allowed


def test_errors_are_raised_as_errstate_says(host):
    z = host.array([100 + 1j, 0j])
    for function, words in [(np.exp, "overflow"), (np.log, "divide"), (lambda z: z / z, "invalid")]:
        with np.errstate(all="raise"), pytest.raises(FloatingPointError, match=words):
            function(z)


# z and w are complex, x is real, and m is a mask: all of shape (3, 4). i has indices of columns.


def assign_to_elements(z, w, i, x, m):
    z[0] = w[1]
    z[1, ::2] = 2j
    z[:, i] = x[:, :3]
    z[m] = 1 - 1j
    z[2, 3] = w[0, 0]
    return z


def assign_to_parts(z, x, w):
    z.real[0] = 5
    z.imag[:, 1] *= 2
    z[1:].real = x[1:]
    w.imag = 0
    return z, w


def update_in_place(z, w):
    v = z.imag
    z *= w
    z += 1
    z /= w
    return v, z


def assign_a_part_to_the_whole(z, w):
    z[...] = z.real
    w[...] = w.imag[::-1]
    return z, w


def assign_with_overlap(z, w):
    z[1:] = z[:-1] * 1j
    w[:, 1:] += w[:, :-1]
    return z, w


def swap_elements(z, w):
    z[0, 0], z[1, 1] = z[1, 1], z[0, 0]
    s = t = w[0, 0]
    s += 1
    w[0, 0] = 0
    return z, s, t


def write_to_results(z, x):
    y = z + x
    y[0] = 0
    u = z.conj()
    u[1] = 0
    v = +z
    v[2] = 0
    return z, x, y, u, v


def write_to_out(np, z, w, m, x):
    np.multiply(z, w, out=w, where=m)
    np.sqrt(abs(x), out=z)
    np.abs(w, out=x)
    return z, w, x


def ufunc_methods(np, z, i, w, x):
    np.add.at(z, (0, i * 0), w[0, :3])
    return z, np.add.reduceat(w, [0, 2], 1), np.subtract.outer(z, x)


def fill_and_copy(np, z, w, m):
    np.fill_diagonal(z, 1j)
    np.copyto(w, z, where=m)
    return z, w, np.shares_memory(z, z.imag)


def sort_and_put(np, z, w):
    z.sort()
    np.put(w, [1], 1j)
    return z, w, z.sum(1, initial=1j)


PROGRAMS = [
    lambda np, z, x, w, i: (
        z * x + 2 * w - x / z + z / 3 - 1j * i[0],
        z * np.complex128(2j),
        z + np.ones(4, np.float32),
    ),
    lambda z, m, i: (
        z[1],
        z[::-1, 1::2],
        z[m],
        z[:, i],
        z[1, 2],
        z.T,
        z.T.reshape(-1),
        z.flat[3:7],
        z.take(i, 1),
    ),
    assign_to_elements,
    assign_to_parts,
    update_in_place,
    assign_a_part_to_the_whole,
    assign_with_overlap,
    swap_elements,
    write_to_results,
    write_to_out,
    lambda np, x, z, w: (
        np.sqrt(x, dtype=complex),
        x.astype(complex),
        z.astype(bool),
        z == w,
        z != z[0],
    ),
    lambda np, z: (
        np.zeros(3, complex),
        np.ones_like(z),
        np.full((2, 2), 1j),
        np.eye(2, dtype=np.complex128),
    ),
    lambda np, z, x: (
        np.array([[z[0, 0], 1], [2j, x[0, 0]]]),
        np.array([z[0], x[0]]),
        np.linspace(0, 1j, 5),
    ),
    lambda np, z: (z.sum(), z.sum(0), z.cumsum(1), z.trace(), z.any(), np.count_nonzero(z)),
    lambda np, z, x: (
        z.mean(),
        z.mean(0),
        z.var(),
        z.std(1, ddof=1),
        np.average(z, weights=abs(x)),
        np.nanvar(z),
    ),
    ufunc_methods,
    lambda np, z, w, x: (
        z @ w.T,
        z @ x.T,
        x @ w[0],
        z[0] @ w[0],
        np.vdot(z, w),
        np.vecdot(z, w),
        np.vecmat(z[:, 0], w),
    ),
    lambda np, z, w, x: (
        np.dot(z, w.T),
        np.inner(z, w),
        np.outer(z, w),
        np.kron(z, x),
        np.tensordot(z, w),
        z.dot(2j),
    ),
    lambda np, z, x, w: (
        np.einsum("ij,kj->ik", z, x),
        np.einsum("ij,ij", z, w),
        np.einsum("ij->j", z),
    ),
    lambda np, z, w: (
        np.linalg.norm(z),
        np.linalg.norm(z, axis=0),
        np.linalg.norm(z[0], 1),
        np.cross(z.T, w.T),
    ),
    lambda np, z, w: (
        np.linalg.matrix_power(z[:, :3], 3),
        np.polyval(z[0], w),
        np.cov(z),
        np.corrcoef(z),
    ),
    lambda np, z, w, x: (
        np.convolve(z[0], w[0, :3]),
        np.correlate(z[0, :2], w[0], "full"),
        np.correlate(x[0], z[0]),
    ),
    lambda np, z, w: (
        np.isclose(z, z + 1e-9),
        np.allclose(z, w),
        np.isreal(z),
        np.iscomplexobj(z),
        np.angle(z, True),
    ),
    lambda np, z: (
        np.pad(z, 1),
        np.pad(z, 1, "wrap"),
        np.roll(z, 1, 1),
        np.tile(z, 2),
        z.repeat(2, 0),
        np.triu(z),
    ),
    lambda np, z, x, w, m: (
        np.concatenate([z, x]),
        np.stack([z, w], -1),
        np.where(m, z, x),
        np.where(m, 1j, 0),
        np.diag(z[0]),
    ),
    lambda np, z, x: (
        np.diff(z),
        np.gradient(z),
        np.trapezoid(z),
        z.round(1),
        np.nan_to_num(z),
        np.nansum(z),
        x.imag,
    ),
    lambda np, x, z: (
        np.interp(x, np.arange(4.0), z[0], left=1j),
        z.view(float),
        x.view(complex),
        np.sinc(z),
    ),
    fill_and_copy,
]
ON_THE_HOST = [
    lambda np, z, w: (
        np.linalg.inv(z[:, :3]),
        np.sort(z),
        z.prod(),
        z.max(),
        z > w,
        z * np.ones(4, np.complex64),
    ),
    sort_and_put,
]


def results(program, module, move):
    draw = rng(0)
    z, w = draw.normal(size=(2, 3, 4)) + 1j * draw.normal(size=(2, 3, 4))
    x, i = draw.normal(size=(3, 4)), np.array([3, 0, 1])
    names = {k: move(v) for k, v in {"z": z, "w": w, "x": x, "m": x > 0, "i": i}.items()}
    return list(leaves(call_with(program, names | {"np": module})))


def leaves(found):
    if isinstance(found, tuple):
        for item in found:
            yield from leaves(item)
    else:
        yield found


@pytest.mark.parametrize("program", PROGRAMS + ON_THE_HOST, ids=case_id)
def test_programs_give_what_complex128_gives(host, program):
    with host:
        gots = results(program, xp, host.array)
    for got, want in zip(gots, results(program, np, np.array), strict=True):
        assert isinstance(got, device.Array | np.generic | bool)
        assert_alike(np.asarray(got), np.asarray(want), signed_zeros=False)


@pytest.mark.parametrize("program", PROGRAMS, ids=case_id)
def test_programs_stay_on_a_device(replaying, program):
    with replaying:
        gots = results(program, xp, replaying.array)
    with device.Device("numpy") as host:
        assert list(map(bits, gots)) == list(map(bits, results(program, xp, host.array)))


def test_the_drivers_give_the_same_bits_and_warnings(gpu, host):
    def work(where):
        z = np.concatenate([joined(host, *anywhere(0, 203)), host.array(SPECIAL)])
        z, w = where.array(z), where.array(z[::-1])
        with np.errstate(all="ignore"):
            found = [bits(f()) for f in (lambda: z * w / (z + 1), lambda: np.log(np.exp(z)))]
        with pytest.warns(RuntimeWarning, match="divide by zero encountered in log"):
            bits(np.log(z[203:204]))
        return found

    assert work(gpu) == work(host)


def test_a_chain_is_one_launch_and_so_is_a_loop(open_device, host):
    gpu = open_device("opencl")

    def orbit(where):
        c = joined(where, *on_circles(0, 77, 0.2))
        return device.repeat(50, lambda z: (z * z + c,), (c,))[0]

    z, counts = gpu.array(SPECIAL[:5]), gpu.queue.driver.counts
    gpu.synchronize()
    before = counts.launches
    np.asarray((z * z.conj() + 1j) * 2)
    assert counts.launches - before == 1
    assert bits(orbit(gpu)) == bits(orbit(host))
    assert counts.launches - before < 12


def test_dropping_the_imaginary_part_warns(host):
    z, x = host.array([1 + 2j, 3 + 4j]), host.array([0.0, 0.0])
    for drop in (
        lambda: z.astype(float),
        lambda: x.__setitem__(..., z),
        lambda: x.__setitem__([0, 1], z),
        lambda: host.array(z, double32),
        lambda: xp.array([z[0], z[1]], float),
        lambda: float(z[0]),
    ):
        with pytest.warns(np.exceptions.ComplexWarning):
            drop()
    assert x.tolist() == [1, 3]
    with pytest.raises(TypeError):
        x += z
    with pytest.raises(TypeError):
        x[0] = 1j


def test_no_bits_are_lost_to_complex128(host, replaying):
    wide = np.full(3, double32(1, 2.0**-90))
    z = joined(host, wide, -wide)
    moved = pickle.loads(pickle.dumps(z)), copy.deepcopy(z), replaying.array(z), xp.array(list(z))
    assert {*map(bits, (*moved, np.roll(z, 1), z[[2, 0, 1]], z.take([0, 0, 1])))} == {bits(z)}
    np.put(z, [0], 1j)
    assert z.real[1] == wide[1] != 1


def test_scalars_and_printing(host):
    z = host.array([[1.5 - 2j, 0.25j]])
    s = z[0, 0]
    assert (repr(z), str(s), f"{s:.1f}") == (repr(np.asarray(z)), "(1.5-2j)", "1.5-2.0j")
    assert (z.dtype, z.strides[1], z.real.dtype) == (np.complex128, 16, np.float64)
    assert np.isscalar(s)
    assert isinstance(pickle.loads(pickle.dumps(s)), numbers.Complex)
    assert {1.5 - 2j: "found"}[s] == "found"
    assert (complex(s), s.real, s.imag, abs(s)) == (1.5 - 2j, 1.5, -2, 2.5)
    with pytest.raises(TypeError):
        s.imag = 0


def test_jit_writes_back_only_what_was_written(host, replaying):
    def step(z, tail):
        z.imag[0] = 7
        tail[1] *= 1j
        return z[1:] * 2, z.sum()

    for where in (host, replaying):
        got, want = (np.array([1 / 3 + 1j, 1 / 7 + 1j / 3, 2 + 3j]) for _ in range(2))
        pairs = zip(where.jit(step)(got, got[1:]), step(want, want[1:]), strict=True)
        for a, b in pairs:
            assert type(a) is type(b)
            assert_alike(a, b)
        assert np.array_equal(got, want)


def test_complex128_keeps_its_range(host):
    for size, enter in itertools.product([1e39, 1e-39], [host.array, host.jit(np.positive)]):
        assert enter(np.array([1j * size])).tolist() == [1j * size]
    assert host.array(np.array([1 + 1e-60j]))[0] == 1
    assert (host.array([1.0]) * 1e-60j).tolist() == [1e-60j]
