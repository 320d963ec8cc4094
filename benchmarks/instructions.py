"""Counts the machine instructions of the generated CUDA kernels. It needs no GPU.

Usage: python benchmarks/instructions.py [--arch sm_89] [--show] [PROGRAM ...], with the `cuda`
extra, nvidia-cuda-cuobjdump and nvidia-cuda-nvdisasm installed.

The hot path is the shortest way from a kernel's start through its store to its end. Its overhead is
what is neither a load or store of an element, nor on the hot path of the library's own function.

With no PROGRAM, or with "chains", a second table gives what one more step adds to a long chain, and
the cost of a matrix product's term. It has WebGPU's kernels too, which NVRTC compiles as CUDA.
"""

import argparse
import operator
import os
import re
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))

import nvidia
import shader_as_cuda
from cuda_kernels import PROGRAMS, kernels, sources

from double32_dtype import device_source
from double32_dtype.device.runtime import nvrtc

TOOLS = os.pathsep.join(str(x) for folder in nvidia.__path__ for x in Path(folder).glob("*/bin"))
MOST_OVERHEAD, MOST_PER_TERM, MOST_PER_SHADER_TERM = 20, 13, 35
MOST_PER_STEP = {operator.add: 22, operator.mul: 14}

# The library's own call for a program, and the float64 instructions of NVIDIA's for the same.
BARE = {
    "copy": ("x", 0),
    "add": ("d32_add(x, y)", 1),
    "multiply": ("d32_mul(x, y)", 1),
    "divide": ("d32_div(x, y)", 8),
    "exp": ("d32_exp(x)", 18),
    "sin": ("d32_sin(x)", 17),
}
# Each thread has its own operands, or the compiler would know that no branch can diverge.
BARE_KERNEL = """
struct alignas(8) aligned { d32 value; };
extern "C" __global__ void run(aligned *p)
{
    p += 3 * threadIdx.x;
    aligned a = p[0], b = p[1];
    d32 x = a.value, y = b.value;
    p[2] = {%s};
}
"""


def disassembled(source, architecture):
    """The instructions by address, the registers, and the bytes of stack, where spills go."""
    with tempfile.TemporaryDirectory() as folder:
        (cubin := Path(folder) / "kernel.cubin").write_bytes(nvrtc.compiled(source, architecture))
        environment = os.environ | {"PATH": TOOLS + os.pathsep + os.environ["PATH"]}
        text = subprocess.check_output(
            ["cuobjdump", "-sass", "-res-usage", cubin], env=environment, text=True
        )
    code = {int(at, 16): line for at, line in re.findall(r"/\*([\da-f]{4,})\*/\s+(.*?)\s*;", text)}
    return code, *map(int, re.search(r"REG:(\d+) STACK:(\d+)", text).groups())


def target_of(line):
    found = re.search(r"\bBRA\b.*0x([\da-f]+)", line)
    return int(found[1], 16) if found else None


def hot_path(code):
    waiting, seen = deque([(0, [])]), set()
    while True:
        at, path = waiting.popleft()
        line, has_stored = code[at], count(path, "STG") > 0
        if has_stored and "EXIT" in line:
            return [*path, line]
        ends = re.match(r"EXIT|RET|BRA 0x", line)
        for following in {target_of(line), None if ends else at + 16} - {None}:
            if (following, has_stored) not in seen:
                seen.add((following, has_stored))
                waiting.append((following, [*path, line]))


def innermost_loops(code):
    loops = [
        (to, at) for at, line in code.items() if (to := target_of(line)) is not None and to < at
    ]
    inner = [
        (a, b)
        for a, b in loops
        if not any(a <= c and d <= b and (a, b) != (c, d) for c, d in loops)
    ]
    return [[code[at] for at in range(a, b + 16, 16)] for a, b in inner]


def count(lines, pattern):
    return sum(bool(re.search(pattern, line)) for line in lines)


def without_transfers(path):
    return len(path) - count(path, r"(LDG|STG)\.E\.64")


def bare_length(call, architecture):
    code = disassembled(device_source("cuda") + BARE_KERNEL % call, architecture)[0]
    return without_transfers(hot_path(code))


def term_length(code):
    """In the inner loop of a matrix product, where each term has three fmas."""
    loop = max(innermost_loops(code), key=lambda lines: count(lines, "FFMA"))
    return len(loop) / (count(loop, "FFMA") / 3)


def as_cuda(program):
    return sources(program)[0]


def as_shader(program):
    return shader_as_cuda.source(*next(kernels(program, shader_as_cuda.TARGET)))


def step_length(operation, source_of, architecture):
    """Each step takes the last two results, so that no work can be shared between steps."""

    def length(steps):
        def chain(x, y):
            for _ in range(steps):
                x, y = y, operation(x, y)
            return y

        return len(hot_path(disassembled(source_of(chain), architecture)[0]))

    return (length(50) - length(10)) / 40


def print_chains(architecture):
    print("\n| One more | CUDA | Shader |\n|---|---:|---:|")
    for operation, most in MOST_PER_STEP.items():
        cuda, shader = (step_length(operation, x, architecture) for x in (as_cuda, as_shader))
        print(f"| {operation.__name__} in a chain | {cuda:.1f} (at most {most}) | {shader:.1f} |")
    cuda, shader = (
        term_length(disassembled(x(PROGRAMS["matmul"]), architecture)[0])
        for x in (as_cuda, as_shader)
    )
    print(f"| term of a product | {cuda:.1f} | {shader:.1f} (at most {MOST_PER_SHADER_TERM}) |")


def notes(name, code, architecture):
    if name in BARE:
        call, in_float64 = BARE[name]
        own, path = bare_length(call, architecture) - bare_length("x", architecture), hot_path(code)
        overhead = without_transfers(path) - own
        yield f"hot path {len(path)}, arithmetic {own}"
        yield f"overhead {overhead} (at most {MOST_OVERHEAD})"
        if in_float64:
            yield f"estimated {64 * in_float64 / own:.1f} times float64's arithmetic at 1/64 rate"
    if name == "matmul":
        per_term = term_length(code)
        yield f"{per_term:.1f} for each term (at most {MOST_PER_TERM})"
        yield f"estimated {64 / per_term:.1f} times float64 at 1/64 rate"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", default="sm_89")
    parser.add_argument("--show", action="store_true", help="print the instructions too")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    print("| Program | Instructions | Registers | Spilled bytes | |\n|---|---:|---:|---:|---|")
    names = options.names or [*PROGRAMS, "chains"]
    for name in (name for name in names if name != "chains"):
        compiled = [disassembled(x, options.arch) for x in dict.fromkeys(sources(PROGRAMS[name]))]
        codes, registers, stacks = zip(*compiled, strict=True)
        sizes = " + ".join(str(len(code) - count(code.values(), "NOP")) for code in codes)
        remarks = "; ".join(notes(name, codes[0], options.arch))
        print(f"| {name} | {sizes} | {max(registers)} | {max(stacks)} | {remarks} |", flush=True)
        if options.show:
            print(*(f"{at:04x} {line}" for code in codes for at, line in code.items()), sep="\n")
    if "chains" in names:
        print_chains(options.arch)


if __name__ == "__main__":
    main()
