"""The Metal source on a device that flushes, reassociates and divides approximately."""

import numpy as np
import pytest
from oracle import everything, raw, words
from shader_table import SHADER_CALLS, admitted, all_operands, broken_promises, ordinary_share
from simulated_device import FUSED, build

import double32_dtype as d32
from double32_dtype.device import library

SELF_CHECK = {"self_check": "d32_from_float(float(d32_self_check(x.hi)))"}
MODES = {"fused": (FUSED, False), "unfused": ([], False), "exact": ([], True)}
SELDOM_IN_DOUBT = ["add", "sub", "mul", "div", "sqrt", "exp", "log", "sin", "cos"]


def faults_of(call):
    return int(call("self_check", [raw([1.0])] * 3)[0][0])


@pytest.mark.parametrize("mode", MODES)
def test_the_promises_hold_for_every_function(tmp_path, mode):
    flags, exact = MODES[mode]
    expressions = {name: admitted(name) for name in SHADER_CALLS} | SELF_CHECK
    call = build(tmp_path, d32.device_source("metal", exact=exact), expressions, *flags)
    for name in SHADER_CALLS:
        got, doubt = call(name, all_operands(name))
        assert not broken_promises(name, got, doubt, exact)
        assert ordinary_share(doubt) < 0.03 or name not in SELDOM_IN_DOUBT
    assert faults_of(call) == (0 if exact else 4)


def test_the_gradual_primitives_leave_no_tiny_value_in_doubt(tmp_path):
    expressions = {name: admitted(name) for name in SHADER_CALLS}
    call = build(tmp_path, library.source("metal", None, False, gradual=True), expressions)
    for name in SHADER_CALLS:
        assert not broken_promises(name, *call(name, all_operands(name)))
    tails = [
        np.exp(-np.random.default_rng(i).uniform(0, 105, 10**5).astype(d32.double32))
        for i in (0, 1)
    ]
    for name, x, y in [
        *((name, *tails) for name in ("add", "sub", "mul", "sqrt", "sin", "hypot")),
        ("div", tails[0], 1 + tails[1]),
        ("div", tails[0], tails[0] + tails[1] + 2.0**-149),
        ("log", tails[0] + 2.0**-149, tails[1]),
        ("exp", np.linspace(-400, 0, 10**5, dtype=d32.double32), tails[1]),
    ]:
        got, doubt = call(name, [x, y, y])
        assert got.tobytes() == SHADER_CALLS[name][1](x, y, y).tobytes(), name
        assert not doubt.any(), name


@pytest.mark.parametrize(
    ("name", "flags", "zero", "fault", "cure"),
    [
        ("add", ["-mllvm", "-inline-threshold=99999"], "0", "deleted error term", "d32_init"),
        ("mul", ["-DD32_FMA_IS_FUSED"], "zero", "unfused fma", "D32_FMA_IS_FUSED"),
        ("div", ["-DD32_DIVISION_IS_EXACT"], "zero", "approximate division", "DIVISION_IS_EXACT"),
        ("sqrt", ["-DD32_DIVISION_IS_EXACT"], "zero", "approximate division", "DIVISION_IS_EXACT"),
    ],
)
def test_each_cure_is_needed_and_named(tmp_path, name, flags, zero, fault, cure):
    source = d32.device_source("metal", [name, "self_check"])
    call = build(tmp_path, source, {name: admitted(name)} | SELF_CHECK, *flags, zero=zero)
    assert f"{name} differs in the range" in broken_promises(name, *call(name, all_operands(name)))
    with pytest.raises(FloatingPointError, match=f"{fault} [^;]*.*{cure}"):
        d32.self_check(faults_of(call))


@pytest.mark.parametrize("flags", [[], ["-DDEVICE_ROUNDS_WELL", "-DD32_DIVISION_IS_EXACT"]])
def test_a_zero_quotient_has_its_sign(tmp_path, flags):
    call = build(tmp_path, d32.device_source("metal", ["div"]), {"div": admitted("div")}, *flags)
    x, y = raw([0.0, 0.0, -0.0, -0.0]), raw([3.0, -3.0, 3.0, -3.0])
    got, doubt = call("div", [x, y, y])
    assert got.tobytes() == (x / y).tobytes()
    assert not doubt.any()


def test_the_compiler_cannot_prove_a_result_infinite_or_nan(tmp_path):
    source, flag = d32.device_source("metal", ["log"]), "-DCOMPILER_DROPS_KNOWN_NONFINITE"
    call = build(tmp_path, source, {"log": admitted("log")}, flag)
    assert not broken_promises("log", *call("log", all_operands("log")))


def test_flushing_needs_the_doubt_and_the_doubt_needs_admit(tmp_path):
    call = build(tmp_path, d32.device_source("metal", ["add"]), {"add": "d32_add(x, y)"})
    assert list(broken_promises("add", *call("add", all_operands("add")))) == [
        "add differs without doubt"
    ]


@pytest.mark.parametrize("flags", [FUSED, []], ids=["fused", "unfused"])
def test_how_far_off_a_result_in_doubt_can_be(tmp_path, flags):
    """The table of docs/shaders.md."""
    names = ["add", "sub", "mul", "div", "sqrt"]
    call = build(tmp_path, d32.device_source("metal"), {n: admitted(n) for n in names}, *flags)
    arguments = [everything(seed, 200_000) for seed in range(3)]
    for name in names:
        with np.errstate(all="ignore"):
            want = SHADER_CALLS[name][1](*arguments)
            sizes = abs(np.stack([*arguments[:2], want]))
            chosen = ((sizes > 2.0**-100) & (sizes < 2.0**100)).all(axis=0)
            error = abs(call(name, arguments)[0] - want)
        assert chosen.sum() > 50_000
        assert (error[chosen] <= abs(want[chosen]) * 2.0**-22).all(), name


PRIMITIVES = {
    "add": lambda a, b, _: a + b,
    "mul": lambda a, b, _: a * b,
    "div": lambda a, b, _: a / b,
    "sqrt": lambda a, *_: np.sqrt(a),
}


def hard_words(seed, count):
    """Any bits; or few bits at any place, so that ties and cancellation are common."""
    rng = np.random.default_rng(seed)
    bits = rng.integers(0, 2**32, count, np.uint32)
    sparse = bits & (rng.integers(0, 2**23, (3, count), np.uint32).prod(0, np.uint32) | 0xFF800000)
    near_one = bits & 0x80FFFFFF | 0x3F000000
    return np.choose(
        rng.integers(0, 5, count), [bits, sparse, near_one, bits >> 8, sparse | 0x7FFFF0]
    ).view(np.float32)


@pytest.mark.parametrize("kind", ["wary", "gradual", "exact"])
def test_the_primitives_round_as_ieee_754_does(tmp_path, kind):
    texts = {name: f"d32w_{name}(x.hi{', y.hi' * (name != 'sqrt')})" for name in PRIMITIVES}
    texts["fma"] = "d32w_fma(x.hi, y.hi, z.hi)"
    texts["scale2"] = "d32w_scale2(x.hi, (as_type<int>(y.hi) >> 3) % 320)"
    expressions = {
        name: f"(d32_admit(x), d32_admit(y), d32_admit(z), d32_from_float(d32_state.{text}))"
        for name, text in texts.items()
    }
    source = library.source("metal", None, kind == "exact", gradual=kind == "gradual")
    call = build(tmp_path, source, expressions)
    a, b, c = (hard_words(seed, 1_000_000) for seed in range(3))
    with np.errstate(all="ignore"):
        c[::3] = (-a * b)[::3]
        wanted = {name: function(a, b, c) for name, function in PRIMITIVES.items()}
        product = a.astype(float) * b  # exact, and so are the sum and its error
        total = product + c
        error = (product - (total - (total - product))) + (c - (total - product))
        odd = np.where(
            (error != 0) & (total.view(np.int64) % 2 == 0) & np.isfinite(total),
            np.nextafter(total, error * np.inf),
            total,
        )
        wanted["fma"] = odd.astype(np.float32)
        wanted["scale2"] = np.ldexp(a, np.fmod(b.view(np.int32) >> 3, 320))
    for name, want in wanted.items():
        got, doubt = call(name, [raw(a), raw(b), raw(c)])
        same = (words(got)[0].view(np.uint32) == want.view(np.uint32)) | (
            np.isnan(want) & np.isnan(got)
        )
        assert (same | doubt).all(), name
        assert doubt.mean() < (1e-9 if kind == "exact" else 0.9)
        if kind == "gradual":
            assert not doubt[np.isfinite([a, b, c]).all(axis=0)].any(), name
