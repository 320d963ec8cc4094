"""Writes a kernel out whole, in WGSL or in OpenCL C."""

import re
from typing import Any

from ._graph import BOOL, TYPE_NAMES, Node, parts
from ._kernel import Kernel
from ._memory import stored_type
from ._sources import source

# `given` holds a zero, the first thread, start, count, and two words for each scalar.
START = """d32_init(u32(given[0]));
    let thread: i32 = given[1] + i32(global_id);
    let local: i32 = i32(local_id);
    let start: i32 = given[2];
    let count: i32 = given[3];
    var doubt: bool = false;"""

# OpenCL has no doubt of its own: it is strict, or made so.
OPENCL_NAMES = """
#define d32_init(zero)
#define d32_admit(x) (x)
#define d32w_admit(x) (x)
#define u32(x) (x)
#define i32(x) ((int)(x))
#define local local_number
#define workgroupBarrier() barrier(CLK_LOCAL_MEM_FENCE)
#define report(place) if (doubt) doubts[1 + atomic_inc(doubts)] = place
"""


def c_type(name: str) -> str:
    return {"f32": "float", "i32": "int"}.get(name, name)


def as_c(text: str) -> str:
    return re.sub(r"\b(?:let|var) (\w+): (\w+)", lambda m: f"{c_type(m[2])} {m[1]}", text)


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("    " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def with_library(target: str, text: str, backend: Any) -> str:
    names = set(re.findall(r"\bd32\w+", text))
    return source(target, names, backend.exact, fused=backend.fused) + indented(text)


def accessors(name: str, node: Node, piece: int) -> tuple[list[str], str, str]:
    """The buffers of an array, and the statements that read its element `i` and write `x` there."""
    buffers = [f"{name}_{k}" for k in range(parts(node.size, piece))]
    reads = writes = ""
    for k, buffer in enumerate(buffers):
        test = f"if (i < {(k + 1) * piece}) " * (buffer != buffers[-1])
        place = f"{buffer}[i - {k * piece}]" if k else f"{buffer}[i]"
        stored = "d32i_select(x, 1, 0)" if node.dtype == BOOL else "x"
        reads += f"{test}{{ return {place}{' != 0' * (node.dtype == BOOL)}; }}\n"
        writes += f"{test}{{ {place} = {stored}; return; }}\n"
    return buffers, reads, writes


def arrays_of(kernel: Kernel) -> list[tuple[str, Node]]:
    reads = [(f"read_{i}", node) for node, i in kernel.inputs.arrays.items()]
    return reads + [(f"write_{i}", node) for i, node in enumerate(kernel.outputs)]


def wgsl(kernel: Kernel, backend: Any) -> str:
    bindings = ["<storage> given: array<i32>", "<storage, read_write> doubts: array<atomic<i32>>"]
    functions = [f"var<workgroup> {name}: array<d32, {n}>;" for name, n in kernel.shared.items()]
    for name, node in arrays_of(kernel):
        buffers, reads, writes = accessors(name, node, backend.piece)
        kind, is_read = TYPE_NAMES[node.dtype], name.startswith("read")
        access = "<storage>" if is_read else "<storage, read_write>"
        bindings += [f"{access} {b}: array<{TYPE_NAMES[stored_type(node.dtype)]}>" for b in buffers]
        functions.append(
            f"fn {name}(i: i32) -> {kind} {{\n{reads}}}"
            if is_read
            else f"fn {name}(i: i32, x: {kind}) {{\n{writes}}}"
        )
    declarations = [f"@group(0) @binding({i}) var{text};" for i, text in enumerate(bindings)]
    main = f"""
        fn report_if(doubt: bool, place: i32) {{
            if (doubt | d32_in_doubt()) {{
                atomicStore(&doubts[1 + atomicAdd(&doubts[0], 1)], place);
            }}
        }}
        @compute @workgroup_size({kernel.group})
        fn main(@builtin(global_invocation_id) id: vec3u,
                @builtin(local_invocation_index) local_id: u32) {{
            let global_id = id.x;
            {START}
            {kernel.text.replace("report(", "report_if(doubt, ")}
        }}"""
    return with_library("wgsl", "\n".join([*declarations, *functions, main]), backend)


def opencl(kernel: Kernel, backend: Any) -> str:
    """A function cannot see the kernel's buffers, so a macro hands them to it."""
    parameters, functions = ["__global const int *given", "volatile __global int *doubts"], []
    for name, node in arrays_of(kernel):
        buffers, reads, writes = accessors(name, node, backend.piece)
        kind, stored = (c_type(TYPE_NAMES[x]) for x in (node.dtype, stored_type(node.dtype)))
        own = [f"__global {stored} *{buffer}" for buffer in buffers]
        parameters += own
        head, rest, body = (kind, "", reads) if name.startswith("read") else ("void", ", x", writes)
        listed = f"{', '.join(own)}, int i{rest.replace('x', f'{kind} x')}"
        functions += [
            f"D32_FN {head} {name}_in({listed}) {{\n{body}}}",
            f"#define {name}(i{rest}) {name}_in({', '.join(buffers)}, i{rest})",
        ]
    shared = "".join(f"__local d32 {name}[{n}];\n" for name, n in kernel.shared.items())
    main = f"""__kernel void run({", ".join(parameters)}) {{
        {shared}int global_id = get_global_id(0), local_id = get_local_id(0);
        {as_c(START + kernel.text)}
        }}"""
    return with_library("opencl", "\n".join([OPENCL_NAMES, *functions, main]), backend)
