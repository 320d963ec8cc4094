"""The same bits and the same exceptions on every instruction set."""

import operator
import platform
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracle import everything, operands, words
from programs import C_FILES, INCLUDE, ROOT, python, require, run
from ufunc_table import arguments_for, as_bytes

import double32_dtype as d32
from double32_dtype import _core
from double32_dtype._operations import OPERATIONS

DIGESTS = "import ufunc_table; ufunc_table.print_digests({})"
LAYERS = ["base", "bigint", "paths", "elementwise", "reduce", "matmul"]
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates other CPUs on x86-64")


def digests(level, count):
    check = f"import double32_dtype as d32; assert d32.simd_level() == '{level}'; "
    environment = {"DOUBLE32_SIMD": level}
    return python(
        check + DIGESTS.format(count), environment=environment, cwd=ROOT / "tests" / "support"
    ).stdout


@pytest.mark.parametrize("level", _core.simd_levels()[:-1])
def test_vector_path_agrees_with_the_scalar_one(level):
    assert digests(level, 30_001).splitlines() == digests("scalar", 30_001).splitlines()


@pytest.mark.parametrize("level", _core.simd_levels()[1:])
def test_quick_routes_on_the_slower_paths(level):
    files = [ROOT / "tests" / "paths" / f"test_{name}.py" for name in ("underflow", "narrow_axes")]
    pytest_command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    result = run(*pytest_command, *files, environment={"DOUBLE32_SIMD": level}, check=False)
    assert result.returncode == 0, result.stdout


def test_the_fastest_path_is_the_default():
    script = "import double32_dtype as d32; print(d32.simd_level())"
    assert (
        python(script, environment={"DOUBLE32_SIMD": ""}).stdout.strip() == _core.simd_levels()[0]
    )


@pytest.mark.parametrize("level", sorted({"avx2", "neon", "sse9"} - set(_core.simd_levels())))
def test_a_path_that_the_cpu_lacks_is_an_import_error(level):
    result = python("import double32_dtype", environment={"DOUBLE32_SIMD": level}, check=False)
    assert f"ImportError: DOUBLE32_SIMD={level} is not a path" in result.stderr
    assert "scalar" in result.stderr


@on_x86
@pytest.mark.emulated
def test_x86_without_fma():
    script = "import double32_dtype as d32; assert d32.simd_level() == 'scalar'; " + DIGESTS.format(
        501
    )
    emulator = [require("qemu-x86_64"), "-cpu", "SandyBridge"]
    environment = {"DOUBLE32_SIMD": "", "OPENBLAS_CORETYPE": "SandyBridge"}
    result = run(
        *emulator,
        sys.executable,
        "-c",
        script,
        cwd=ROOT / "tests" / "support",
        environment=environment,
    )
    assert result.stdout.splitlines() == digests("scalar", 501).splitlines()


@pytest.fixture(scope="module")
def on_neon(tmp_path_factory):
    """Runs a program of tests/c on the C loops, built for AArch64, and returns what it writes."""
    compiler, emulator = require("aarch64-linux-gnu-gcc"), require("qemu-aarch64")
    folder = tmp_path_factory.mktemp("neon")
    flags = ["-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-DD32_CONTRACTION_IS_OFF"]
    flags += ["-Wall", "-Wextra", "-Werror", INCLUDE]
    sources = [file for layer in LAYERS for file in (ROOT / "csrc" / layer).glob("*.c")]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda source: run(compiler, *flags, "-c", source, cwd=folder), sources))
    linked = [*folder.glob("*.o"), "-static", "-lm", "-pthread"]
    for program in ("run_loops", "run_reductions"):
        run(compiler, *flags, C_FILES / f"{program}.c", *linked, "-o", folder / program)

    def run_program(program, options, inputs):
        data = b"".join(x.tobytes() for x in inputs)
        output = run(emulator, folder / program, *options, input=data, text=False).stdout
        assert output.endswith(b"neon")
        return np.frombuffer(output[:-4], np.uint8)

    return run_program


@pytest.fixture
def neon(on_neon):
    return lambda name, x, stride=1: on_neon("run_loops", [name, x[0].size, stride], x)


@on_x86
@pytest.mark.emulated
@pytest.mark.parametrize("ufunc", OPERATIONS, ids=lambda ufunc: ufunc.__name__)
def test_neon(neon, ufunc):
    for count, stride in [(10_003, 1), (1003, 3)]:
        arguments = arguments_for(ufunc, count)
        with np.errstate(all="ignore"):
            want = as_bytes(ufunc, ufunc(*arguments))
        assert as_bytes(ufunc, neon(OPERATIONS[ufunc].name, arguments, stride)) == want


@on_x86
@pytest.mark.emulated
def test_neon_casts(neon):
    x = everything(1, 5003)
    singles, doubles = words(x)[0].copy(), x.astype(float) * 0.9
    assert neon("to_float64", [x]).tobytes() == x.astype(float).tobytes()
    assert neon("to_float32", [x]).tobytes() == singles.tobytes()
    assert neon("from_float64", [doubles]).tobytes() == doubles.astype(d32.double32).tobytes()
    assert neon("from_float32", [singles]).tobytes() == singles.astype(d32.double32).tobytes()
    assert not neon("self_check", [np.ones(20, np.float32)]).any()


@on_x86
@pytest.mark.emulated
def test_neon_casts_through_int32(neon):
    x, small = everything(1, 5003), operands(2, 5003, -3, 30)
    integers, halves = small.astype(np.int32), np.arange(2**16, dtype=np.int32)
    assert neon("to_int32", [small]).tobytes() == integers.tobytes()
    assert neon("from_int32", [integers]).tobytes() == integers.astype(d32.double32).tobytes()
    assert neon("to_boolean", [x]).tobytes() == x.astype(bool).tobytes()
    with np.errstate(all="ignore"):
        narrowed = x.astype(np.float16).view(np.uint16)
        widened = halves.astype(np.uint16).view(np.float16).astype(d32.double32)
    assert np.array_equal(neon("to_float16", [x]).view(np.int32), narrowed)
    assert neon("from_float16", [halves]).tobytes() == widened.tobytes()


@on_x86
@pytest.mark.emulated
@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_neon_comparisons_with_float64(neon, name):
    x = everything(1, 5003)
    doubles = x.astype(float)
    assert np.array_equal(
        neon(f"{name}_float64", [x, doubles]), getattr(operator, name)(x, doubles)
    )


@on_x86
@pytest.mark.emulated
@pytest.mark.parametrize("side", [9, 45])
def test_neon_reductions(on_neon, side):
    x = np.exp(operands(1, side * side, -9, -3))
    matrix = x.reshape(side, side)
    want = np.array([x.sum(), x.prod(), x.max(), x @ x, *(matrix @ matrix).flat])
    assert on_neon("run_reductions", [side], [x]).tobytes() == want.tobytes()
