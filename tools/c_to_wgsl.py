"""Translates the kernels from C to WGSL, for device_library.py.

Only the C that the kernels use is known here; anything else raises NotImplementedError. WGSL's
`select`, `&` and `|` evaluate both sides, so a side effect in `?:`, `&&` or `||` always happens.
"""

import re
import subprocess
import textwrap
from pathlib import Path

from pycparser import c_ast, c_parser

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "double32_dtype"
HEADERS = PACKAGE / "include" / "double32"
LIBRARY = PACKAGE / "device" / "library"
TYPES = {"float": "f32", "int": "i32", "unsigned": "u32", "_Bool": "bool"}
IF_UNFUSED = ("!D32_FMA_IS_FUSED", "!d32_has_fma()")
BUILTINS = {"bitcast_u32": "bitcast<u32>", "bitcast_f32": "bitcast<f32>"}


def type_of(node):
    while not isinstance(node, c_ast.IdentifierType):
        node = node.type
    return TYPES.get(node.names[0], node.names[0])


def operand(node):
    """WGSL has no precedence between most operators."""
    return f"({expression(node)})" if isinstance(node, c_ast.BinaryOp) else expression(node)


def expression(node):
    match node:
        case c_ast.ID(name=text) | c_ast.Constant(value=text):
            return BUILTINS.get(text, text)
        case c_ast.StructRef(name=owner, field=field):
            return f"{expression(owner)}.{field.name}"
        case c_ast.FuncCall(name=name, args=arguments):
            return f"{expression(name)}({', '.join(map(expression, arguments or []))})"
        case c_ast.Cast(to_type=to, expr=value):
            return f"{type_of(to)}({expression(value)})"
        case c_ast.UnaryOp(op="p++" | "p--" as step, expr=value):
            return expression(value) + step[1:]
        case c_ast.UnaryOp(op="-" | "!" | "~" as op, expr=value):
            return op + operand(value)
        case c_ast.BinaryOp(op="<<" | ">>" as op, left=left, right=count):
            is_literal = isinstance(count, c_ast.Constant)
            return (
                f"{operand(left)} {op} {count.value if is_literal else f'u32({expression(count)})'}"
            )
        case c_ast.BinaryOp(op=op, left=left, right=right):
            return f"{operand(left)} {op[0] if op in ('&&', '||') else op} {operand(right)}"
        case c_ast.TernaryOp(cond=condition, iftrue=yes, iffalse=no):
            return f"select({operand(no)}, {operand(yes)}, {operand(condition)})"
        case c_ast.Assignment(op="=", lvalue=left, rvalue=right):
            return f"{expression(left)} = {expression(right)}"
    raise NotImplementedError(node)


def assigned_in(node):
    """The variables that are changed after their declaration."""
    match node:
        case c_ast.Assignment(lvalue=changed) | c_ast.UnaryOp(op="p++" | "p--", expr=changed):
            return {expression(changed).partition(".")[0]}
    return set().union(*map(assigned_in, node))


def block(node, variables, first_lines=()):
    items = (node.block_items or []) if isinstance(node, c_ast.Compound) else [node]
    lines = filter(None, [*first_lines, *(statement(item, variables) for item in items)])
    return "{\n" + textwrap.indent("".join(f"{line}\n" for line in lines), "    ") + "}"


def statement(node, variables):
    match node:
        case c_ast.Decl(name=name, init=value):
            keyword = "var" if name in variables else "let"
            return f"{keyword} {name}: {type_of(node)}{f' = {expression(value)}' if value else ''};"
        case c_ast.Return(expr=value):
            return f"return {expression(value)};"
        case c_ast.If(cond=condition, iftrue=body, iffalse=None):
            return f"if {expression(condition)} {block(body, variables)}"
        case c_ast.For(init=start, cond=condition, next=step, stmt=body):
            head = f"{statement(start.decls[0], variables)} {expression(condition)}"
            return f"for ({head}; {expression(step)}) {block(body, variables)}"
        case c_ast.EmptyStatement():
            return ""
    return f"{expression(node)};"


def function(node):
    """A WGSL parameter is constant, so one that C assigns to is copied."""
    variables = assigned_in(node.body)
    declared = [p for p in node.decl.type.args.params if p.name]
    parameters = ", ".join(
        f"{p.name}{'_in' * (p.name in variables)}: {type_of(p)}" for p in declared
    )
    copies = [f"var {p.name} = {p.name}_in;" for p in declared if p.name in variables]
    result = "" if type_of(node.decl) == "void" else f" -> {type_of(node.decl)}"
    return f"fn {node.decl.name}({parameters}){result} {block(node.body, variables, copies)}"


def table(name, words):
    """Rows of four behind selects: some drivers copy an indexed array at every use."""
    rows = [f"vec4f({', '.join(map(expression, words[i : i + 4]))})" for i in range(0, 32, 4)]
    lines = [
        f"let row{i} = select({rows[2 * i]},\n{' ' * 22}{rows[2 * i + 1]}, (j & 4) != 0);"
        for i in range(4)
    ]
    lines += [
        "let first = select(row0, row1, (j & 8) != 0);",
        "let second = select(row2, row3, (j & 8) != 0);",
        "return select(first, second, (j & 16) != 0)[j & 3];",
    ]
    return f"fn {name}(j: i32) -> f32 {{\n" + "".join(f"    {line}\n" for line in lines) + "}"


def definition(node):
    match node:
        case c_ast.FuncDef():
            return function(node)
        case c_ast.Typedef(name=name, type=c_ast.TypeDecl(type=c_ast.Struct(decls=fields))):
            return (
                f"struct {name} {{\n"
                + "".join(f"    {f.name}: {type_of(f)},\n" for f in fields)
                + "}"
            )
        case c_ast.Decl(name=name, storage=["extern"]):
            return f"override {name}: {type_of(node)} = false;"
        case c_ast.Decl(name=name, storage=["static"], init=value):
            return f"var<private> {name}: {type_of(node)} = {expression(value)};"
        case c_ast.Decl(name=name, init=c_ast.InitList(exprs=words)):
            return table(name, words)
    raise NotImplementedError(node)


def parsed(primitives):
    headers = ["wgsl.h", "barrier.h", primitives, "../../library.h", "../../admit.h"]
    command = ["cc", "-E", "-nostdinc", "-undef", "-DD32_TARGET_TARGET_H", "-"]
    includes = "".join(f'#include "{name}"\n' for name in [*headers, LIBRARY / "arrays.h"])
    text = subprocess.check_output(
        command, input=includes, text=True, cwd=HEADERS / "target/device"
    )
    return list(c_parser.CParser().parse(text))


def part_of(node):
    if re.search(r"\b(core|reduce|math)/[^/]*$|admit", node.coord.file):
        return "kernels"
    return "arrays" if Path(node.coord.file).parent == LIBRARY else "primitives"


def with_doubt_for_cold_paths(statements):
    for node in statements:
        match node:
            case c_ast.If(cond=c_ast.FuncCall(name=c_ast.ID(name="d32_is_cold"), args=condition)):
                yield c_ast.FuncCall(c_ast.ID("d32_doubt_if"), condition)
            case _:
                yield node


def with_fma_settled(statements, is_fused):
    """Requires: the branch for an unfused fma returns."""
    for node in statements:
        is_branch = isinstance(node, c_ast.If) and expression(node.cond) in IF_UNFUSED
        if not is_branch:
            yield node
        elif not is_fused:
            yield node.iftrue
            return


def variants(nodes, change):
    """The functions whose statements `change` makes different, as it makes them."""
    for node in nodes:
        if isinstance(node, c_ast.FuncDef):
            statements = node.body.block_items or []
            if (changed := list(change(statements))) != statements:
                yield c_ast.FuncDef(node.decl, None, c_ast.Compound(changed))


def removable_name(node):
    """A global variable has none: it is always kept, because a pipeline may set an override."""
    if isinstance(node, c_ast.FuncDef):
        return node.decl.name
    return None if node.storage in (["extern"], ["static"]) else node.name


def sections():
    """The name and text of each definition. device/library/__init__.py puts them together."""
    trees = {name: parsed(f"{name}.h") for name in ("wary", "integer", "gradual")}
    parts = {
        **{name: [x for x in tree if part_of(x) == "primitives"] for name, tree in trees.items()},
        **{
            name: [x for x in trees["wary"] if part_of(x) == name] for name in ("kernels", "arrays")
        },
        "hot_paths": variants(trees["wary"], with_doubt_for_cold_paths),
        "fused": variants(trees["wary"], lambda statements: with_fma_settled(statements, True)),
        "unfused": variants(trees["wary"], lambda statements: with_fma_settled(statements, False)),
    }
    return {
        name: [(removable_name(node), definition(node)) for node in nodes]
        for name, nodes in parts.items()
    }
