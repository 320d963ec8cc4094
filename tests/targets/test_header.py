"""double32.h gives NumPy's bits in C and C++, whatever the user's flags."""

import numpy as np
import pytest
from header_table import CALLS, COUNT, FULL_RANGE, OPERATOR_CALLS, hi, mismatches, switch
from oracle import raw
from programs import C_FILES, INCLUDE, require, run

import double32_dtype as d32

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
AGGRESSIVE = ["-O3", "-march=native", "-ffp-contract=fast"]

HOST_CALLS = {
    "from_double": (
        "d32_from_double(d32_to_double(x) * d32_to_double(y))",
        lambda x, y, _: (x.astype(float) * y.astype(float)).astype(d32.double32),
    ),
    "words of the caller's": (
        "d32_add(d32_pair(x.hi * y.hi, 0), z)",
        lambda x, y, z: raw(hi(x) * hi(y)) + z,
    ),
}


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", ["-std=c11", "-O1"]),
        ("gcc", ["-std=c11", *AGGRESSIVE]),
        ("clang", ["-std=c11", *AGGRESSIVE]),
        ("g++", ["-xc++", "-std=c++17", *AGGRESSIVE]),
        ("clang++", ["-xc++", "-std=c++17", *AGGRESSIVE]),
    ],
)
def test_the_same_bits_as_the_ufuncs(tmp_path, compiler, flags):
    calls = CALLS | HOST_CALLS | (OPERATOR_CALLS if "++" in compiler else {})
    (tmp_path / "apply.h").write_text(switch(calls))
    sizes = [f"-DCOUNT={COUNT}", f"-DCALLS={len(calls)}"]
    run(
        require(compiler),
        *flags,
        *STRICT,
        *sizes,
        INCLUDE,
        "-I.",
        C_FILES / "apply.c",
        "-lm",
        cwd=tmp_path,
    )
    output = run(tmp_path / "a.out", input=np.stack(FULL_RANGE).tobytes(), text=False).stdout
    results = np.frombuffer(output, d32.double32).reshape(len(calls), COUNT)
    assert not mismatches(calls, FULL_RANGE, lambda which: results[which])


def test_a_double_operand_is_refused_in_cpp():
    def compiles(number):
        source = f"#include <double32.h>\nd32 scaled(d32 x) {{ return x * {number}; }}"
        return not run(
            require("g++"), "-xc++", "-fsyntax-only", INCLUDE, "-", input=source, check=False
        ).returncode

    assert compiles("0.1f")
    assert not compiles("0.1")
