"""np.fft on device arrays. Run this file to print tests/digests/fft.txt."""

import hashlib
import os
import re
import sys
import tracemalloc
from dataclasses import replace
from unittest.mock import Mock

import mpmath
import numpy as np
import pytest
from complex_pairs import U2, bits, exact, full_width, joined
from programs import ROOT, neighbour, run
from replaying import replaying_device

import double32_dtype.numpy as xp
from double32_dtype import _core, device, double32
from double32_dtype.device.ops.fourier import TransformPass

PRECISION = 120
COPIES = {2**17: 4, 100_000: 5, 2**17 - 1: 7, 10 * 2**14 + 1: 8.5}  # the last is padded the most


def noise(where, shape, seed=0):
    draw = np.random.default_rng(seed)
    return joined(where, *(full_width(draw, draw.normal(size=shape)) for _ in range(2)))


def exact_spectrum(terms):
    """The definition, in integers of 120 bits."""
    n = len(terms)

    def scaled(numbers):
        return [
            np.array([int(mpmath.ldexp(getattr(z, part), PRECISION)) for z in numbers], object)
            for part in ("real", "imag")
        ]

    a, b = scaled(terms)
    c, d = scaled([mpmath.expjpi(mpmath.mpf(-2 * t) / n) for t in range(n)])

    def term(k):
        cosines, sines = (x[np.arange(n) * k % n] for x in (c, d))
        return mpmath.mpc(a @ cosines - b @ sines, a @ sines + b @ cosines) / 4**PRECISION

    return term


def worst_error(z, spectrum):
    """In u^2, as a share of the spectrum's rms. Long doubles only say where to look."""
    wide = [
        np.asarray(x.real, np.longdouble) + 1j * np.asarray(x.imag, np.longdouble)
        for x in (z, spectrum)
    ]
    suspects = np.argsort(abs(np.fft.fft(wide[0])[: len(spectrum)] - wide[1]))[-48:]
    with mpmath.workprec(2 * PRECISION):
        terms, gots = exact(z), exact(spectrum)
        want, rms = exact_spectrum(terms), mpmath.norm(terms)
        return float(max(abs(gots[k] - want(k)) for k in suspects) / rms) / U2


@pytest.mark.parametrize("n", [1, 2, 3, 7, 12, 16, 47, 4096, 2401, 4093, 4095, 4097, 4116, 5000])
def test_errors(host, n):
    z = noise(host, n)
    assert worst_error(z, np.fft.fft(z)) <= (16 if n & (n - 1) else 10)


@pytest.mark.parametrize("n", [2, 3, 11, 94, 1001, 1024, 1125, 1500, 2187, 2401, 4093])
def test_errors_of_real_transforms(host, n):
    x, bound = noise(host, n).real, 16 if n & (n - 1) else 10
    half = np.fft.rfft(x)
    assert worst_error(x + 0j, half) <= bound
    assert worst_error(np.fft.irfft(half, n) + 0j, half) <= bound


def test_every_short_length(host):
    for n in range(1, 131):
        z = noise(host, (2, n))
        np.testing.assert_allclose(np.asarray(np.fft.fft(z)), np.fft.fft(np.asarray(z)), 0, 1e-12)
        for function, x in (np.fft.rfft, z.real), (np.fft.irfft, z):
            want = function(np.asarray(x, x.dtype if x is z else float), n)
            np.testing.assert_allclose(np.asarray(function(x, n), want.dtype), want, 0, 1e-12)


CALLS = [
    *[
        (f, {})
        for f in [
            "fft",
            "ifft",
            "rfft",
            "irfft",
            "hfft",
            "ihfft",
            "fft2",
            "ifft2",
            "rfft2",
            "irfft2",
        ]
    ],
    *[(f, {}) for f in ["fftn", "ifftn", "rfftn", "irfftn", "fftshift", "ifftshift"]],
    *[(f, {"n": n, "axis": 1}) for f in ("fft", "rfft", "irfft", "hfft") for n in (1, 2, 3, 8, 11)],
    *[(f, {"norm": norm}) for f in ("fft", "ifft", "irfftn") for norm in ("ortho", "forward")],
    *[(f, {"s": (4, 7), "axes": (2, 0)}) for f in ("fftn", "rfftn", "irfftn")],
]


@pytest.mark.parametrize(("name", "options"), CALLS)
def test_each_function_is_numpys_and_stays_on_a_device(host, name, options):
    function, z = getattr(np.fft, name), noise(host, (3, 4, 6))
    operands = [z.real, (z.real * 9).astype(int), z.real.T]
    for x in operands + ([] if name.startswith(("r", "ih")) else [z, z[::-1, :, 1:]]):
        got = function(x, **options)
        want = function(np.asarray(x), **options)
        assert got.dtype == want.dtype
        np.testing.assert_allclose(np.asarray(got, want.dtype), want, 0, 1e-11, strict=True)
        assert bits(function(replaying_device().array(x), **options)) == bits(got)


def test_the_operand_is_left_alone_and_out_is_written(host):
    z, out = noise(host, 8), host.array(np.zeros(8, complex))
    before = bits(z)
    np.fft.fft(z[:1])[0] = 5
    assert np.fft.fft(z, out=out) is out
    assert (bits(z), bits(out)) == (before, bits(np.fft.fft(z)))
    assert not np.fft.rfft(z.real, 6).imag[::3].any()


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
@pytest.mark.parametrize("n", [1, 6, 7])
def test_frequencies(name, n):
    with replaying_device() as where:
        for spacing in (0.1, where.array([0.1])[0]):
            got = getattr(xp.fft, name)(n, spacing)
            assert (got.device, got.dtype) == (where, np.float64)
            np.testing.assert_allclose(np.asarray(got, float), getattr(np.fft, name)(n, 0.1), 3e-14)


@pytest.mark.parametrize(
    "call",
    [
        lambda fft, x: fft.fft(x, 0),
        lambda fft, x: fft.ifft(x, -1),
        lambda fft, x: fft.fft(x, 2.5),
        lambda fft, x: fft.fft(x[:0]),
        lambda fft, x: fft.fft(x[0]),
        lambda fft, x: fft.fft(x, axis=1),
        lambda fft, x: fft.fft(x, 4, axis=-2),
        lambda fft, x: fft.fft(x, norm="unit"),
        lambda fft, x: fft.irfft(x[:1]),
        lambda fft, x: fft.rfft(x * 1j),
        lambda fft, x: fft.fft2(x),
        lambda fft, x: fft.fftn(x, (2, 2), (0,)),
        lambda fft, x: fft.fft(x, out=x[:2] * 1j),
        lambda fft, x: fft.fftfreq(2.5),
        lambda fft, x: fft.fftfreq(0),
    ],
)
def test_bad_arguments_get_numpys_errors(host, call):
    with pytest.raises((ValueError, TypeError, IndexError, ZeroDivisionError)) as wanted:
        call(np.fft, np.ones(4))
    with host, pytest.raises(wanted.type) as got:
        call(xp.fft, xp.ones(4))
    assert str(got.value) == str(wanted.value)


def digests(where, lengths, names=("fft", "ifft", "rfft", "irfft")):
    for n in lengths:
        places = np.arange(2 * n).astype(double32)  # no generator, whose numbers might change
        z = joined(where, *(places * places % 1009 / 1009 - 0.5).reshape(2, n))
        for name in names:
            result = getattr(np.fft, name)(z.real if name == "rfft" else z, n)
            yield f"{name} of {n}: {hashlib.sha256(bits(result)).hexdigest()[:32]}"


PINNED = (1, 2, 3, 8, 12, 64, 101, 315, 1024, 1031, 4096, 70_000, 70_001)


def stored_digests():
    return (ROOT / "tests" / "digests" / "fft.txt").read_text().splitlines()


def test_the_bits_are_pinned(host):
    assert list(digests(host, PINNED)) == stored_digests()


def test_the_drivers_have_those_bits(gpu):
    assert set(digests(gpu, (64, 101), ["fft"])) <= set(stored_digests())


def test_every_instruction_set_has_those_bits():
    script = """from test_fft import *
print(*digests(device.Device("numpy"), (12, 101, 315, 70_000)), sep="\\n")"""
    for level in set(_core.simd_levels()) - {_core.simd_level()}:
        environment = {"DOUBLE32_SIMD": level, "PYTHONPATH": os.pathsep.join(sys.path)}
        printed = run(sys.executable, "-c", script, environment=environment).stdout
        assert len(set(printed.splitlines()) & set(stored_digests())) == 16


def each_transform(z):
    """Along the middle axis, of a view that has gaps and an offset."""
    z = z[1:, :, ::2]
    n = z.shape[1]
    return [np.fft.ifft(z, axis=1), np.fft.rfft(z.real, axis=1), np.fft.irfft(z, n, axis=1)]


@pytest.mark.parametrize("n", [2, 90, 405, 1024])
@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_stages_that_share_a_pass_keep_their_bits(host, open_device, backend, n):
    z = noise(host, (3, n, 5))
    got = each_transform(open_device(backend).array(z))
    assert list(map(bits, got)) == list(map(bits, each_transform(z)))


@pytest.mark.parametrize("n", [96, 405])
def test_the_host_does_only_the_threads_that_are_in_doubt(host, new_device, n):
    gpu = new_device(
        "cuda", lambda x: setattr(x, "target", replace(x.target, doubts_nonfinite=True))
    )
    z = noise(host, (3, n, 5))
    z[2, 77, 2] = np.nan
    got = each_transform(gpu.array(z))
    assert list(map(bits, got)) == list(map(bits, each_transform(z)))
    assert 0 < gpu.queue.tally.redone < gpu.queue.tally.work / 5


def test_the_host_gives_the_same_bits_for_any_threads_of_a_halved_pass(
    host, new_device, monkeypatch
):
    """A NaN would hide a wrong twiddle, so here some threads with finite values are in doubt."""

    def doubt_some(self, k, *conditions):
        k.doubt_if((k.thread & 3).differs(1))

    monkeypatch.setattr(TransformPass, "watch_for_overflow", doubt_some)
    gpu, x = new_device("cuda"), noise(host, (2, 3**5 * 5, 2)).real
    assert bits(np.fft.rfft(gpu.array(x), axis=1)) == bits(np.fft.rfft(x, axis=1))
    assert gpu.queue.tally.redone > gpu.queue.tally.work / 2


@pytest.mark.parametrize("n", [45, 47])
def test_a_real_signal_does_not_affect_the_others(host, n):
    z = noise(host, (4, n))
    z[0, 3], z[2] = np.nan, z[2] * 1e20
    for function, x in (np.fft.rfft, z.real), (np.fft.irfft, z):
        assert bits(function(x, n)[1]) == bits(function(x[1], n))
        assert np.isnan(function(x, n)[0]).all()


def test_so_does_it_for_finite_values_on_webgpu(host, new_device):
    """One tiny word puts a thread in doubt, whose results are ordinary numbers."""
    draw = np.random.default_rng(0)
    parts = full_width(draw, draw.normal(size=(2, 2, 32, 1)))
    parts[0, 1, 5] = 1e-40  # as a pair, since a complex array would keep it in float64 on the host
    gpu, z = new_device("webgpu"), joined(host, *parts)
    assert list(map(bits, each_transform(gpu.array(z)))) == list(map(bits, each_transform(z)))
    assert gpu.queue.tally.redone > 0


@pytest.mark.parametrize("part", ["real", "imag"])
def test_either_part_can_be_stored_alone(host, lazy, part):
    z = noise(host, (2, 45))
    with np.errstate(all="ignore"):  # or the other would be stored, for the sake of its warnings
        got = getattr(np.fft.fft(lazy.array(z)), part) + 1
    assert bits(got) == bits(getattr(np.fft.fft(z), part) + 1)


def test_a_small_transform_stays_on_the_host_after_a_large_one_took_its_tables(new_device):
    gpu = new_device("opencl")
    gpu.queue.small = 4096
    z = gpu.array(np.ones((3, 4096), complex))
    np.asarray(np.fft.fft(z))
    launches = gpu.queue.driver.counts.launches
    assert np.fft.fft(gpu.array(np.ones(4096, complex)))[0] == 4096
    assert gpu.queue.driver.counts.launches == launches > 0


def test_an_overflow_warns_and_a_nan_does_not(eager_or_lazy):
    with pytest.warns(RuntimeWarning, match="overflow encountered in fft"):
        assert np.isnan(np.fft.fft(eager_or_lazy.array(np.full(16, 1e38, double32)))[0])
    assert np.isnan(np.fft.fft(eager_or_lazy.array([1, np.nan] * 8))).all()


def work_of(gpu, function, x):
    gpu.synchronize()
    before, result = gpu.queue.tally.work, function(x)
    gpu.synchronize()  # which works out only what some array still holds
    del result
    return gpu.queue.tally.work - before


def test_a_real_transform_takes_about_half_the_work(open_device):
    gpu = open_device("opencl")
    z = noise(gpu, 2**13).copy()
    whole, half = work_of(gpu, np.fft.fft, z), np.fft.rfft(z.real)
    assert whole == 4 * z.size  # each pass makes both parts, and nothing is copied
    assert work_of(gpu, np.fft.rfft, z.real) <= 0.51 * whole
    assert work_of(gpu, np.fft.irfft, half) <= 0.51 * whole


@pytest.mark.parametrize(("n", "share"), [(3**7, 0.65), (10_007, 0.7)])
def test_a_real_transform_of_an_odd_length_saves_work_too(open_device, n, share):
    gpu = open_device("opencl")
    z = noise(gpu, n).copy()
    assert work_of(gpu, np.fft.rfft, z.real) <= share * work_of(gpu, np.fft.fft, z)


@pytest.mark.parametrize(
    ("kind", "twiddles", "lengths"),
    [
        (3, 8, (6, 4)),
        (4, 12, (8, 6)),
        (4, 6, (8, 4)),
        (4, 24, (8, 8)),
        (4, 0, (8, 8)),
        (6, 10, (6, 6)),
        (-1, 8, (4, 5)),
    ],
)
def test_a_stage_on_the_host_refuses_arrays_that_do_not_fit(kind, twiddles, lengths):
    source, target = (np.zeros((2, 1, n, 1), double32) for n in lengths)
    with pytest.raises(ValueError, match="do not fit"):
        _core.fft_stage(kind, np.zeros(twiddles, double32), *source, *target, None)


def test_other_lengths_need_no_other_kernels(open_device):
    gpu = open_device("opencl")
    counts = gpu.queue.driver.counts

    def cost(n):
        z, before = noise(gpu, n), (counts.compiles, counts.launches)
        np.asarray(np.fft.fft(z))
        return counts.compiles - before[0], counts.launches - before[1]

    assert sum(cost(n)[0] for n in (128, 512, 1890, 101)) <= 15
    for lengths, transforms in ((9, 16, 25, 512, 2**14, 1000, 2401), 1), ((13, 4097, 10_007), 6):
        for n in lengths:
            compiles, launches = cost(n)
            assert not compiles
            assert launches <= transforms * (2 * n.bit_length() + 4)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(("n", "copies"), COPIES.items())
def test_memory_is_a_few_copies(host, n, copies):
    z = noise(host, n)
    tracemalloc.start()
    np.fft.fft(z)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= copies * z.nbytes


@pytest.mark.parametrize(("n", "copies"), COPIES.items())
def test_so_is_a_devices_memory(open_device, n, copies):
    gpu = open_device("opencl")
    z, pool = noise(gpu, n).copy(), gpu.queue.pool
    gpu.synchronize()
    pool.free_all_idle()
    before = pool.allocated
    spectrum = np.fft.fft(z)
    gpu.queue.submit()
    assert spectrum.nbytes <= pool.allocated - before <= copies * z.nbytes


def test_a_table_that_was_lost_is_not_kept(new_device, monkeypatch):
    gpu = new_device("opencl")
    z = gpu.array(np.ones(8, complex))
    with monkeypatch.context() as patch:
        patch.setattr(gpu.queue.driver, "read", Mock(side_effect=RuntimeError("lost")))
        with pytest.raises(RuntimeError, match="lost"):
            np.fft.fft(z).tolist()
    assert np.fft.fft(z).tolist() == [8, 0, 0, 0, 0, 0, 0, 0]


def test_the_wave_packet_example(tmp_path):
    neighbour("matplotlib")
    options = ["--backend=numpy", "--points=256", "--steps=200", tmp_path / "w.png"]
    printed = run(sys.executable, ROOT / "examples" / "wave_packet.py", *options).stdout
    single, pair = map(float, re.findall(r"up to (\S+)", printed))
    assert pair < 1e-11 < 1e-7 < single
    assert (tmp_path / "w.png").stat().st_size > 10_000


if __name__ == "__main__":
    print(*digests(device.Device("numpy"), PINNED), sep="\n")
