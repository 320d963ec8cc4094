"""Writes a kernel or a function out, in any dialect."""

from collections.abc import Iterator

from .dialects import Dialect
from .language import (
    Assign,
    Binding,
    Call,
    Declare,
    DeclareArray,
    DeviceFunction,
    Do,
    Element,
    Field,
    For,
    If,
    Infix,
    Intrinsic,
    Kernel,
    Literal,
    Name,
    Parameter,
    Statement,
    Type,
    Value,
)

INDENT = "    "


class Printer:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.needs: set[str] = set()
        """The names that the text so far takes from the library."""

    def type(self, type: Type) -> str:
        name = self.dialect.types.get(type, type.value)
        self.needs.add(name)
        return name

    def typed(self, form: str, name: Name, length: int = 1) -> str:
        return form.format(type=self.type(name.type), name=name.text, length=length)

    def operand(self, value: Value) -> str:
        """Prints an operand, in parentheses where needed, since dialects differ in precedence."""
        text = self.expression(value)
        return f"({text})" if isinstance(value, Infix | Intrinsic) else text

    def expression(self, value: Value) -> str:
        match value:
            case Name():
                return value.text
            case Call():
                self.needs.add(value.function)
                return f"{value.function}({', '.join(map(self.expression, value.arguments))})"
            case Parameter(place=place):
                return self.dialect.parameter.format(place=place, quad=place // 4, lane=place % 4)
            case Infix():
                return f"{self.operand(value.left)} {value.operator} {self.operand(value.right)}"
            case Field():
                return f"{self.expression(value.owner)}.{value.name}"
            case Element():
                return f"b{value.binding}[{self.expression(value.place)}]"
            case Intrinsic():
                form = self.dialect.intrinsics[value.name]
                return form.format(*map(self.operand, value.arguments))
            case Literal(type=Type.WORD):
                return f"{value.value!r}f"
            case Literal():
                return "~0x7fffffff" if value.value == -(2**31) else str(value.value).lower()
        raise TypeError(value)

    def lines(self, block: list[Statement], indent: str = INDENT) -> Iterator[str]:
        text = self.expression
        for statement in block:
            match statement:
                case Declare(name, value, is_constant):
                    form = self.dialect.constant if is_constant else self.dialect.variable
                    yield f"{indent}{self.typed(form, name)} = {text(value)};"
                case DeclareArray(name, length):
                    yield f"{indent}{self.typed(self.dialect.array, name, length)};"
                case Assign(place, value):
                    yield f"{indent}{text(place)} = {text(value)};"
                case Do(call):
                    yield f"{indent}{text(call)};"
                case If(condition, body, otherwise):
                    yield f"{indent}if ({text(condition)}) {{"
                    yield from self.lines(body, indent + INDENT)
                    if otherwise:
                        yield f"{indent}}} else {{"
                        yield from self.lines(otherwise, indent + INDENT)
                    yield f"{indent}}}"
                case For(counter, start, stop, step, body, unrolled):
                    if unrolled and self.dialect.unroll:
                        yield indent + self.dialect.unroll.format(unrolled)
                    first = f"{self.typed(self.dialect.variable, counter)} = {text(start)}"
                    advance = f"{counter.text} += {text(step)}"
                    yield f"{indent}for ({first}; {text(counter < stop)}; {advance}) {{"
                    yield from self.lines(body, indent + INDENT)
                    yield f"{indent}}}"

    def binding(self, number: int, binding: Binding) -> str:
        form = self.dialect.output if binding.is_written else self.dialect.input
        if binding.is_atomic:
            form = self.dialect.atomic_output or form
        return form.format(type=self.type(binding.type), name=f"b{number}", number=2 + number)

    def kernel(self, kernel: Kernel) -> str:
        bindings = "".join(self.binding(i, binding) for i, binding in enumerate(kernel.bindings))
        head = self.dialect.entry.format(
            cap=self.dialect.register_cap if kernel.caps_registers else "",
            bindings=bindings,
            words=kernel.parameters,
            quads=-(-kernel.parameters // 4),
        )
        return "\n".join(["", head, "{", *self.lines(kernel.body), "}\n"])

    def function(self, function: DeviceFunction) -> tuple[str, str]:
        """The struct of its results, if it returns one, and the function itself."""
        dialect, results = self.dialect, function.results
        struct, result = "", self.type(results[0].type)
        ending = [f"return {self.expression(results[0])};"]
        if function.returns_struct:
            fields = [Name(value.type, f"r{i}") for i, value in enumerate(results)]
            members = "".join(f"{INDENT}{self.typed(dialect.member, x)}\n" for x in fields)
            struct, result = dialect.struct.format(members=members), "d32_results"
            ending = [
                dialect.variable.format(type=result, name="results") + ";",
                *(f"results.r{i} = {self.expression(x)};" for i, x in enumerate(results)),
                "return results;",
            ]
        arguments = ", ".join(self.typed(dialect.argument, x) for x in function.arguments)
        head = dialect.function.format(type=result, arguments=arguments)
        body = [*self.lines(function.body), *(INDENT + line for line in ending)]
        return struct, "\n".join([head, "{", *body, "}\n"])
