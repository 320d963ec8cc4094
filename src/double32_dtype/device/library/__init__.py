"""The kernels' source text, for other compilers."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ..._operations import OPERATIONS
from .definitions import (
    C_DEFINITION,
    WGSL_DEFINITION,
    by_name,
    only_what_is_needed,
    with_replacements,
)

HERE = Path(__file__).parent
INCLUDE = HERE.parents[1] / "include"
HEADERS = INCLUDE / "double32"
ARRAY_HEADERS = [HERE / f"{name}.h" for name in ("exact", "lifted", "pcg64", "tiles", "unguarded")]

# The headers of target/device that set a target up, and the one that has its usual primitives.
TARGETS = {
    "cuda": (["cuda.h"], "cuda"),
    "opencl": (["opencl.h"], "opencl_float"),
    "glsl": (["glsl.h"], "glsl_float"),
    "wgsl": (["wgsl.h", "barrier.h"], "wary"),
    "metal": (["metal.h", "barrier.h"], "wary"),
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
def c_text(target: str, primitives: str) -> tuple[str, str, str, str]:
    """The target's primitives, the kernels, what only arrays need, and C++'s operators."""
    setup = TARGETS[target][0]
    seen = {(HEADERS / "target" / "target.h").resolve()}

    def joined(names: list[str]) -> str:
        return "".join(with_includes(HEADERS / "target" / "device" / name, seen) for name in names)

    first = joined([*setup, f"{primitives}.h"])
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
def wgsl_file(name: str) -> str:
    return (HERE / f"{name}.wgsl").read_text(encoding="utf-8")


@functools.cache
def wgsl_text(primitives: str, for_arrays: bool, fused: bool | None, large_angles: bool) -> str:
    """With `fused`, some functions give way to shorter variants, which tools/wgsl.py has made.

    Those of fused.wgsl and unfused.wgsl have no branch on the kind of fma. In those of
    hot_paths.wgsl, the cold path only raises the doubt. A driver would get to the same code, but
    only after inlining all that it then drops. Large angles are everyday work, so theirs can stay.
    """

    def definitions_in(name: str) -> dict[str, str]:
        return by_name(wgsl_file(name), WGSL_DEFINITION)

    text = "\n".join(map(wgsl_file, ["kernels", "arrays"] if for_arrays else ["kernels"]))
    hot_paths, variants = definitions_in("hot_paths"), {}
    if primitives == "gradual":
        # Only a sum's cold path has no use for tiny values. The primitives have their own scale2.
        variants = {"d32_guard_sum": hot_paths["d32_guard_sum"], "d32w_scale2": ""}
        variants["d32_two_prod"] = definitions_in("fused")["d32_two_prod"]
        return f"{wgsl_file(primitives)}\n{with_replacements(text, WGSL_DEFINITION, variants)}"
    if primitives == "wary" and fused is not None:
        variants = hot_paths | definitions_in("fused" if fused else "unfused")
        if large_angles:
            del variants["d32_reduce_angle"]
    return with_replacements(f"{wgsl_file(primitives)}\n{text}", WGSL_DEFINITION, variants)


def source(
    target: str,
    roots: Iterable[str] | None,
    exact: bool,
    function: str = "",
    fused: bool | None = None,
    large_angles: bool = False,
    gradual: bool = False,
) -> str:
    """The text that defines these C names, private ones included, or all; and then `function`.

    With `gradual`, a shader gets the primitives of target/device/gradual.h.
    """
    names = None if roots is None else [*roots, *CONVERSIONS, *DOUBT]
    kind = "integer" if exact else "gradual" if gradual else TARGETS[target][1]
    if target == "wgsl":
        text = wgsl_text(kind, names is not None, fused, large_angles)
        return (only_what_is_needed(text, WGSL_DEFINITION, names) if names else text) + function
    primitives, kernels, for_arrays, operators = c_text(target, kind)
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
