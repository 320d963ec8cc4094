"""An elementwise function as source text, for a kernel that someone else writes."""

import re
from collections.abc import Sequence

import numpy as np

from ._dialects import as_c, c_type, indented
from ._graph import TYPE_NAMES, Call, Constant, Loop, LoopResult, Node, Scalar, View
from ._kernel import LoopBody
from ._memory import stored_type
from ._program import Index, Inputs, Program, from_bits
from ._sources import TARGETS, device_source, source
from ._ufuncs import cannot


def literal(node: Scalar) -> str:
    words = np.array([node.value(())], node.dtype).astype(stored_type(node.dtype)).view(np.int32)
    texts = ["~0x7fffffff" if word == -(2**31) else str(word) for word in words]
    return from_bits(node.dtype, texts[0], texts[-1])


class Function(Program):
    """Every array is one element here, so the index is always empty."""

    def __init__(self, inputs: Inputs, known: dict[Node, str]) -> None:
        super().__init__(inputs)
        self.known = known

    def __str__(self) -> str:
        return "\n".join(self.lines.values())

    def value(self, node: Node, index: Index = ()) -> str:
        if node not in self.known:
            self.known[node] = self.step(node)
        return self.known[node]

    def step(self, node: Node) -> str:
        if isinstance(node, Scalar) and node.is_constant:
            return self.let(node.dtype, literal(node), node)
        if isinstance(node, Call) and not node.may_overflow:
            return self.let(node.dtype, node.text.format(*map(self.value, node.operands)), node)
        if isinstance(node, View) and is_broadcast(node):
            return self.value(node.operands[0])
        if isinstance(node, LoopResult):
            return f"{self.value(node.operands[0])}_{node.place}"
        if isinstance(node, Loop) and node.has_constant_count:
            first = [self.value(x) for x in node.operands][: len(node.state)]
            body = LoopBody(self.inputs, node)
            step = Function(
                self.inputs, self.known | dict(zip(node.state, body.state, strict=True))
            )
            results = [step.value(x) for x in node.results]
            self.lines[body.state[0]] = body.text(first, str(node.count(())), step, results)
            return body.state[0].removesuffix("_0")
        kinds = {Scalar: "arithmetic on a Python number", Constant: "an array that it closes over"}
        what = kinds.get(type(node), "a step that is not elementwise")
        raise cannot(f"the source of a function with {what}", "pass that value as an argument")


def is_broadcast(view: View) -> bool:
    shape, added = view.operands[0].shape, len(view.shape) - len(view.axes)
    expected = tuple((None if n == 1 else added + axis, 0, 1) for axis, n in enumerate(shape))
    return view.axes == expected and all(
        n in (1, view.shape[added + i]) for i, n in enumerate(shape)
    )


def function_source(
    target: str, parameters: Sequence[Node], outputs: Sequence[Node], several: bool
) -> str:
    if target not in TARGETS:
        device_source(target)  # raises, with the choices
    program = Function(Inputs(()), {node: f"x{i}" for i, node in enumerate(parameters)})
    values = [program.value(node) for node in outputs]
    kinds = [TYPE_NAMES[node.dtype] for node in outputs]
    result = "d32_results" if several else kinds[0]
    fields = "".join(f"results.r{i} = {value};\n" for i, value in enumerate(values))
    body = f"{program}\n" + (
        f"var results: d32_results;\n{fields}return results;" if several else f"return {values[0]};"
    )
    named = [(f"x{i}", TYPE_NAMES[node.dtype]) for i, node in enumerate(parameters)]
    if target == "wgsl":
        struct = (
            "struct d32_results {\n"
            + "".join(f"r{i}: {kind},\n" for i, kind in enumerate(kinds))
            + "}\n"
        )
        head = (
            f"fn d32_function({', '.join(f'{name}: {kind}' for name, kind in named)}) -> {result}"
        )
    else:
        struct = (
            "typedef struct {\n"
            + "".join(f"{c_type(kind)} r{i};\n" for i, kind in enumerate(kinds))
            + "} d32_results;\n"
        )
        listed = ", ".join(f"{c_type(kind)} {name}" for name, kind in named)
        head = f"D32_FN {c_type(result)} d32_function({listed})"
        body = as_c(body)
    text = indented(f"{struct * several}{head} {{\n{body}\n}}")
    return source(target, re.findall(r"\bd32\w+", text), False, text)
