"""The kernels' source text, for other compilers."""

import functools
from collections.abc import Iterable, Sequence

from ..._operations import OPERATIONS
from .snippets import Snippet, included, needed_for, sections

# For each target, the header of target/device that has its usual primitives.
TARGETS = {
    "cuda": "cuda",
    "opencl": "opencl_float",
    "glsl": "glsl_float",
    "wgsl": "wary",
    "metal": "wary",
}
DOUBT = ["d32_init", "d32_admit", "d32_in_doubt"]
CONVERSIONS = ["d32_from_float", "d32_from_words", "d32_to_float", "d32_to_odd_hi"]
FUNCTIONS = sorted({row.function for row in OPERATIONS.values()} | {*CONVERSIONS, "d32_self_check"})


def joined(snippets: Iterable[Snippet]) -> str:
    return "".join(snippet.text for snippet in snippets)


@functools.cache
def c_snippets(target: str, primitives: str) -> tuple[list[Snippet], ...]:
    """The target's setup, primitives, kernels, what only arrays need, and C++'s operators."""
    has_doubt = target == "metal"
    parts = [
        [f"target/device/{target}.h"],
        ["target/device/barrier.h"] * has_doubt + [f"target/device/{primitives}.h"],
        ["library.h"] + ["admit.h"] * has_doubt,
        ["arrays.h"],
        ["core/operators.h"] * (target == "cuda"),
    ]
    seen: set[str] = set()
    return tuple(list(included(headers, seen)) for headers in parts)


def in_metal_struct(snippets: Sequence[Snippet]) -> str:
    """The functions and their state go into a struct, which the macros at the end hide."""
    defined = {snippet.name for snippet in snippets}
    public = [name for name in [*FUNCTIONS, *DOUBT[1:], "d32_function"] if name in defined]
    return "".join(
        [
            *(snippet.text for snippet in snippets if snippet.is_global),
            "struct d32_library {\n",
            *(snippet.text for snippet in snippets if not snippet.is_global),
            "};\n\n#define d32_init(zero) d32_library d32_state; d32_state.d32_init(zero)\n",
            *(f"#define {name} d32_state.{name}\n" for name in public),
        ]
    )


@functools.cache
def wgsl_snippets(
    primitives: str, for_arrays: bool, fused: bool | None, large_angles: bool
) -> list[Snippet]:
    """With `fused`, some functions give way to shorter variants.

    The "fused" and "unfused" variants have no branch on the kind of fma. In those of "hot_paths",
    the cold path only raises the doubt. A driver would get to the same code, but only after
    inlining all that it then drops. Large angles are everyday work, so their cold path can stay.
    """
    wgsl = sections("wgsl")
    kernels = wgsl["kernels"] + wgsl["arrays"] * for_arrays
    variants: list[Snippet] = []
    if primitives == "gradual":
        # Only a sum's cold path has no use for tiny values. The primitives have their own scale2.
        variants += [snippet for snippet in wgsl["hot_paths"] if snippet.name == "d32_guard_sum"]
        variants += [snippet for snippet in wgsl["fused"] if snippet.name == "d32_two_prod"]
        kernels = [snippet for snippet in kernels if snippet.name != "d32w_scale2"]
    elif primitives == "wary" and fused is not None:
        variants += wgsl["hot_paths"] + wgsl["fused" if fused else "unfused"]
        if large_angles:
            variants = [snippet for snippet in variants if snippet.name != "d32_reduce_angle"]
    by_name = {snippet.name: snippet for snippet in variants}
    return [by_name.get(snippet.name, snippet) for snippet in wgsl[primitives] + kernels]


def source(
    target: str,
    roots: Iterable[str] | None,
    exact: bool,
    function: str = "",
    fused: bool | None = None,
    large_angles: bool = False,
    gradual: bool = False,
    struct: str = "",
) -> str:
    """The text that defines these C names, private ones included, or all; and then `function`.

    `struct` defines the type that the function returns. With `gradual`, a shader gets the
    primitives of target/device/gradual.h.
    """
    names = None if roots is None else [*roots, *CONVERSIONS, *DOUBT]
    kind = "integer" if exact else "gradual" if gradual else TARGETS[target]
    ending = (
        [Snippet(struct, is_global=True), Snippet(function, "d32_function")] if function else []
    )
    if target == "wgsl":
        snippets = wgsl_snippets(kind, names is not None, fused, large_angles)
        return joined((needed_for(names, snippets) if names else snippets) + ending)
    setup, primitives, kernels, for_arrays, operators = c_snippets(target, kind)
    if names:  # The primitives are all kept, and some call the software fma.
        kernels, operators = needed_for([*names, "d32w_software_fma"], kernels + for_arrays), []
    snippets = primitives + kernels + ending + operators
    if target == "glsl":
        return "".join(snippet.glsl or snippet.text for snippet in setup + snippets)
    return joined(setup) + (in_metal_struct(snippets) if target == "metal" else joined(snippets))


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
