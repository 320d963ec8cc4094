"""How each target spells the language."""

from dataclasses import dataclass, field, replace

from .language import Type

GROUP = 128  # threads. On an H100, a copy takes 1.6 times as long with 64, and more gain nothing.
GROUPS_IN_A_ROW = 4  # WebGPU allows only 65,535 groups along an axis, so its grid has two axes
# The limit for each thread of a kernel that sets `caps_registers`, in place of 255. On an H100 it
# makes the matrix product 2.2 times as fast, but it would slow `sin` by a tenth.
CAPPED_REGISTERS = 128

C_TYPES = {Type.TWO_INTS: "int2", Type.FOUR_INTS: "int4", Type.ULONG: "d32l"}
C_INTRINSICS = {
    "not": "!{}",
    "item": "{}[{}]",
    "divide": "(int)((unsigned){} / (unsigned){})",
    "two ints": "(int2)({}, {})",
    "status": "status[0]",
    "unsigned": "(unsigned){}",
}


@dataclass(frozen=True)
class Dialect:
    """The text that a target uses for each construct. The defaults are those of C."""

    library: str  # the target's name in `library`
    types: dict[Type, str] = field(default_factory=C_TYPES.copy)
    intrinsics: dict[str, str] = field(default_factory=C_INTRINSICS.copy)
    argument: str = "{type} {name}"
    constant: str = "{type} {name}"
    variable: str = "{type} {name}"
    array: str = "{type} {name}[{length}]"
    unroll: str = ""
    parameter: str = "given.words[{place}]"
    input: str = ""
    output: str = ""
    atomic_output: str = ""  # if it differs from any other output
    entry: str = ""
    register_cap: str = ""
    function: str = "D32_FN {type} d32_function({arguments})"
    member: str = "{type} {name};"
    struct: str = "typedef struct {{\n{members}}} d32_results;\n"


OPENCL = Dialect(
    "opencl",
    intrinsics=C_INTRINSICS
    | {
        "thread": "(int)get_global_id(0)",
        "set status": "atomic_or(status + {}, {})",
        "atomic add": "atomic_add(&{}, {})",
        "atomic max": "atomic_max(&{}, {})",
        "atomic exchange": "atomic_xchg(&{}, {})",
        "is nonfinite": "!isfinite({})",
        "magnitude": "fabs({})",
    },
    unroll="#pragma unroll {}",
    input=",\n    __global const {type} *restrict {name}",
    output=",\n    __global {type} *restrict {name}",
    entry="""typedef struct {{ int words[{words}]; }} parameters;

__kernel void run(const parameters given, __global int *status{bindings})""",
)

CUDA = Dialect(
    "cuda",
    intrinsics=C_INTRINSICS
    | {
        "two ints": "make_int2({}, {})",
        "thread": f"(int)(blockIdx.x * {GROUP} + threadIdx.x)",
        "set status": "atomicOr(status + {}, {})",
        "atomic add": "atomicAdd(&{}, {})",
        "atomic max": "atomicMax(&{}, {})",
        "atomic exchange": "atomicExch(&{}, {})",
        "is nonfinite": "!(fabsf({}) <= 3.402823466e38f)",  # in one instruction
        # Costs no instruction, whereas d32w_abs takes one to keep the bits of a NaN.
        "magnitude": "fabsf({})",
    },
    unroll="#pragma unroll {}",
    input=",\n    const {type} *__restrict__ {name}",
    output=",\n    {type} *__restrict__ {name}",
    entry="""struct parameters {{ int words[{words}]; }};

extern "C" __global__ void {cap}run(const parameters given, int *status{bindings})""",
    # The second number is how many groups must fit into a multiprocessor's 2^16 registers.
    register_cap=f"__launch_bounds__({GROUP}, {2**16 // (GROUP * CAPPED_REGISTERS)}) ",
)

WGSL = Dialect(
    "wgsl",
    types={
        Type.INT: "i32",
        Type.WORD: "f32",
        Type.TWO_INTS: "vec2i",
        Type.FOUR_INTS: "vec4i",
        Type.ULONG: "d32l",
    },
    intrinsics={
        "not": "!{}",
        "item": "{}[{}]",
        "divide": "i32(u32({}) / u32({}))",
        "two ints": "vec2i({}, {})",
        "thread": f"i32(id.y * {GROUPS_IN_A_ROW * GROUP}u + id.x)",
        "status": "status.rank",
        "set status": "set_status({}, {})",
        "status word": "atomicLoad(&status.words[{} - 1])",
        "clear status": "atomicAnd(&status.words[{} - 1], ~{})",
        "atomic add": "atomicAdd(&{}, {})",
        "atomic max": "atomicMax(&{}, {})",
        "atomic exchange": "atomicExchange(&{}, {})",
        "is nonfinite": "(bitcast<i32>({}) & 0x7f800000) == 0x7f800000",
        "unsigned": "{}",
        "init": "d32_init(u32({}))",
    },
    argument="{name}: {type}",
    constant="let {name}: {type}",
    variable="var {name}: {type}",
    array="var {name}: array<{type}, {length}>",
    # lavapipe would compile a kernel again for each value of a uniform that a branch depends on.
    parameter="(given[{quad}][{lane}] | i32(d32_zero))",
    input="@group(0) @binding({number}) var<storage> {name}: array<{type}>;\n",
    output="@group(0) @binding({number}) var<storage, read_write> {name}: array<{type}>;\n",
    atomic_output=(
        "@group(0) @binding({number}) var<storage, read_write> {name}: array<atomic<{type}>>;\n"
    ),
    # The rank is not atomic, since an atomic load in every thread halves a GPU's bandwidth. It need
    # not be: all threads that store it store the same number.
    entry=f"""@group(0) @binding(0) var<uniform> given: array<vec4i, {{quads}}>;
struct Status {{{{ rank: i32, words: array<atomic<i32>> }}}}
@group(0) @binding(1) var<storage, read_write> status: Status;
fn set_status(place: i32, bits: i32) {{{{
    if place == 0 {{{{ status.rank = bits; }}}}
    else {{{{ atomicOr(&status.words[place - 1], bits); }}}}
}}}}
{{bindings}}
@compute @workgroup_size({GROUP})
fn main(@builtin(global_invocation_id) id: vec3u)""",
    function="fn d32_function({arguments}) -> {type}",
    member="{name}: {type},",
    struct="struct d32_results {{\n{members}}}\n",
)

DIALECTS = {
    "cuda": CUDA,
    "opencl": OPENCL,
    "wgsl": WGSL,
    "glsl": replace(OPENCL, library="glsl", struct="struct d32_results {{\n{members}}};\n"),
    "metal": replace(OPENCL, library="metal"),
}
