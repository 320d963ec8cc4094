"""The kernels' source text, for other compilers."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..._operations import OPERATIONS
from .definitions import C_DEFINITION, WGSL_DEFINITION, only_what_is_needed

HERE = Path(__file__).parent
INCLUDE = HERE.parents[1] / "include"
HEADERS = INCLUDE / "double32"
ARRAY_HEADERS = [HERE / name for name in ("exact.h", "lifted.h", "unguarded.h", "pcg64.h")]

# The headers of target/device that set a target up, and that supply its float primitives.
TARGETS = {
    "cuda": (["cuda.h"], []),
    "opencl": (["opencl.h"], ["opencl_float.h"]),
    "glsl": (["glsl.h"], ["glsl_float.h"]),
    "wgsl": (["wgsl.h", "barrier.h"], ["wary.h"]),
    "metal": (["metal.h", "barrier.h"], ["wary.h"]),
}
DOUBT = ["d32_init", "d32_admit", "d32_in_doubt"]
CONVERSIONS = ["d32_from_float", "d32_from_words", "d32_to_float", "d32_to_odd_hi"]
FUNCTIONS = sorted({row.function for row in OPERATIONS.values()} | {*CONVERSIONS, "d32_self_check"})


def with_includes(path: Path, seen: set[Path]) -> str:
    """The header with those that it includes, each once and without its guard."""
    if path.resolve() in seen:
        return ""
    seen.add(path.resolve())
    text = path.read_text(encoding="utf-8")
    text = re.sub(r"#ifndef \w+\n#define \w+\n(.*)#endif\n", r"\1", text, count=1, flags=re.S)
    return re.sub(r'#include "(.*)"\n', lambda m: with_includes(path.parent / m[1], seen), text)


@functools.cache
def c_text(target: str, exact: bool) -> tuple[str, str, str, str]:
    """The target's primitives, the kernels, what only arrays need, and C++'s operators."""
    setup, primitives = TARGETS[target]
    seen = {(HEADERS / "target" / "target.h").resolve()}

    def joined(names: list[str]) -> str:
        return "".join(with_includes(HEADERS / "target" / "device" / name, seen) for name in names)

    first = joined([*setup, *(["integer.h"] if exact else primitives)])
    return (
        first,
        joined(["../../library.h", *(["../../admit.h"] if "barrier.h" in setup else [])]),
        "".join(with_includes(path, seen) for path in ARRAY_HEADERS),
        joined(["../../core/operators.h"]),
    )


def with_decimal_floats(text: str) -> str:
    """GLSL has no hexadecimal ones, nor has C++ before 17. Nine digits name any float32."""

    def decimal(literal: re.Match[str]) -> str:
        return np.format_float_scientific(float.fromhex(literal[1]), 8, unique=False) + "f"

    return re.sub(r"\b(0x[\da-f.]+p-?\d+)f\b", decimal, text)


def as_glsl(text: str) -> str:
    return re.sub(r"typedef struct (\{.*?\}) (\w+);", r"struct \2 \1;", text, flags=re.S)


def as_metal(text: str) -> str:
    """The functions and their state go into a struct, which the macros at the end hide."""
    setup, state, rest = text.partition("/* The state of one invocation")
    outside = re.compile(r"^typedef struct \{.*?\} \w+;\n|^#define [^\n]*\\\n.*?;\n", re.M | re.S)
    public = [name for name in [*FUNCTIONS, *DOUBT[1:], "d32_function"] if f" {name}(" in rest]
    return "".join(
        [
            setup,
            *outside.findall(rest),
            f"\nstruct d32_library {{\n{state}{outside.sub('', rest)}}};\n\n",
            "#define d32_init(zero) d32_library d32_state; d32_state.d32_init(zero)\n",
            *(f"#define {name} d32_state.{name}\n" for name in public),
        ]
    )


@functools.cache
def wgsl_text(exact: bool, for_arrays: bool, fused: bool | None, large_angles: bool) -> str:
    """With `fused`, the branches on it are settled here, and each cold path only raises the doubt.
    A driver would get to the same code, but only after inlining all that it then drops. That of
    large angles can stay, since those are everyday work."""
    files = ["integer.wgsl" if exact else "wary.wgsl", "kernels.wgsl"]
    files += ["arrays.wgsl"] if for_arrays else []
    text = "\n".join((HERE / name).read_text(encoding="utf-8") for name in files)
    if fused is None or exact:
        return text

    def as_doubt(cold_path: re.Match[str]) -> str:
        stays = large_angles and "d32_reduce_far" in cold_path[0]
        return cold_path[0] if stays else cold_path.expand(r"\1d32_doubt_if\2;")

    text = re.sub(r"^( +)if d32_is_cold(\(.*\)) \{\n(?s:.*?)^\1\}$", as_doubt, text, flags=re.M)
    unfused = r"^    if !(?:D32_FMA_IS_FUSED|d32_has_fma\(\)) \{\n    (.*\n)    \}\n((?s:.*?))^\}"
    return re.sub(unfused, r"\2}" if fused else r"\1}", text, flags=re.M)


def source(
    target: str,
    roots: Iterable[str] | None,
    exact: bool,
    function: str = "",
    fused: bool | None = None,
    large_angles: bool = False,
) -> str:
    """The text that defines these C names, private ones included, or all; and then `function`."""
    names = None if roots is None else [*roots, *CONVERSIONS, *DOUBT]
    if target == "wgsl":
        text = wgsl_text(exact, names is not None, fused, large_angles)
        return (only_what_is_needed(text, WGSL_DEFINITION, names) if names else text) + function
    primitives, kernels, for_arrays, operators = c_text(target, exact)
    if names is not None:
        names.append("d32w_software_fma")
        kernels = only_what_is_needed(kernels + for_arrays, C_DEFINITION, names)
    text = (
        primitives + kernels + function + (operators if target == "cuda" and names is None else "")
    )
    if target == "opencl":
        return text
    return {"glsl": as_glsl, "metal": as_metal}.get(target, str)(with_decimal_floats(text))


def device_source(target: str, functions: Iterable[str] | None = None, exact: bool = False) -> str:
    """Return the library as source text for "cuda", "opencl", "glsl", "wgsl" or "metal".

    Put it before your own code, and in GLSL after the `#version` line. `functions`, such as
    `["add", "exp"]`, keeps only those, the conversions and what they need. With `exact`, the
    primitives are integer arithmetic: slow, and NumPy's bits for every operand on any device.
    CUDA's always are, so there it changes nothing.
    """
    if target not in TARGETS:
        raise ValueError(f"unknown target {target!r}: choose from {', '.join(map(repr, TARGETS))}")
    if isinstance(functions, str):
        raise TypeError(f"functions must be a list of names, such as [{functions!r}]")
    names = None if functions is None else [f"d32_{name}" for name in functions]
    if unknown := [name[4:] for name in names or [] if name not in FUNCTIONS]:
        choices = ", ".join(repr(name[4:]) for name in FUNCTIONS)
        raise ValueError(f"unknown function {unknown[0]!r}: choose from {choices}")
    return source(target, names, exact and target != "cuda")
