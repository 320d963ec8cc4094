"""The kernels' source text, for other compilers."""

import re
import struct
from pathlib import Path

INCLUDE = Path(__file__).with_name("include")

HEX_FLOAT = re.compile(r"\b(0x[\da-f.]+p-?\d+)f\b")

FILES = {
    "cuda": ["target/device/cuda.h", "library.h", "core/operators.h"],
    "opencl": ["target/device/opencl.h", "library.h"],
    "glsl": ["target/device/glsl.h", "library.h"],
}


def get_include() -> str:
    """Return the folder that holds `double32.h`, for a C, C++ or CUDA compiler's `-I`."""
    return str(INCLUDE)


def with_includes(path: Path, seen: set[Path]) -> str:
    if path.resolve() in seen:
        return ""
    seen.add(path.resolve())
    text = path.read_text(encoding="utf-8")
    return re.sub(
        r'^#include "(.*)"\n',
        lambda line: with_includes(path.parent / line[1], seen),
        text,
        flags=re.M,
    )


def as_glsl(text: str) -> str:
    def by_bits(literal: re.Match[str]) -> str:
        return f"uintBitsToFloat(0x{struct.pack('>f', float.fromhex(literal[1])).hex()}u)"

    text = re.sub(r"typedef struct (\{.*?\}) (\w+);", r"struct \2 \1;", text, flags=re.S)
    return HEX_FLOAT.sub(by_bits, text)


def as_cuda(text: str) -> str:
    """NVRTC reads hexadecimal floats only from C++17 on, and its callers may ask for C++11."""
    return HEX_FLOAT.sub(lambda literal: f"{float.fromhex(literal[1])!r}f", text)


def device_source(target: str) -> str:
    """Return the whole library as source text for "cuda", "opencl" or "glsl".

    It includes no other file. Put it before your own code, and in GLSL after the `#version` line.
    """
    if target not in FILES:
        raise ValueError(f"unknown target {target!r}: choose from {', '.join(map(repr, FILES))}")
    seen = {(INCLUDE / "double32/target/target.h").resolve()}
    text = "\n".join(with_includes(INCLUDE / "double32" / name, seen) for name in FILES[target])
    if target == "cuda":
        return as_cuda(text)
    return as_glsl(text) if target == "glsl" else text
