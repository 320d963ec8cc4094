"""Kernels as data: typed expressions and statements, with no text of any target in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum


class Type(Enum):
    """A type, by its name in the library. Each dialect has its own spelling for a few of them."""

    BOOL = "bool"
    INT = "int"
    WORD = "float"
    TWO_INTS = "two ints"  # how a pair or an int64 lies in memory, so that one load reads it
    FOUR_INTS = "four ints"  # two of those
    LONG = "d32l"
    INT128 = "d32q"
    ULONG = "unsigned d32l"  # the same two words, which casts and comparisons read differently
    PAIR = "d32"
    TRIPLE = "d32_triple"
    RUN = "d32_run"
    SIZES = "d32_sizes"
    COUPLE = "d32_couple"
    COMPLEX = "d32c"
    SPECTRUM = "d32_spectrum"
    FRACTION_AND_EXPONENT = "d32_fraction_and_exponent"


@dataclass(frozen=True, eq=False, slots=True)
class Value:
    """An expression.

    Python's operators work on indices and conditions. Arithmetic on floats must be a library call.
    """

    type: Type

    def __add__(self, other: "Value | int") -> "Value":
        return infix(Type.INT, self, "+", other)

    def __sub__(self, other: "Value | int") -> "Value":
        return infix(Type.INT, self, "-", other)

    def __mul__(self, other: "Value | int") -> "Value":
        return infix(Type.INT, self, "*", other)

    def __floordiv__(self, other: "Value | int") -> "Value":
        """Requires: neither is negative."""
        return Intrinsic(Type.INT, "divide", (self, as_value(other)))

    def __lshift__(self, count: "Value | int") -> "Value":
        return Call(Type.INT, "d32i_shl", (self, as_value(count)))

    def __rshift__(self, count: "Value | int") -> "Value":
        """An arithmetic shift, which copies the sign bit."""
        return Call(Type.INT, "d32i_shr", (self, as_value(count)))

    def __xor__(self, other: "Value | int") -> "Value":
        return infix(Type.INT, self, "^", other)

    def __and__(self, other: "Value | int") -> "Value":
        return infix(self.type, self, "&&" if self.type is Type.BOOL else "&", other)

    def __or__(self, other: "Value | int") -> "Value":
        return infix(self.type, self, "||" if self.type is Type.BOOL else "|", other)

    def __invert__(self) -> "Value":
        return Intrinsic(Type.BOOL, "not", (self,))

    def __lt__(self, other: "Value | int") -> "Value":
        return infix(Type.BOOL, self, "<", other)

    def __le__(self, other: "Value | int") -> "Value":
        return infix(Type.BOOL, self, "<=", other)

    def equals(self, other: "Value | int") -> "Value":
        return infix(Type.BOOL, self, "==", other)

    def differs(self, other: "Value | int") -> "Value":
        return infix(Type.BOOL, self, "!=", other)

    def field(self, name: str, type: Type) -> "Value":
        return Field(type, self, name)


@dataclass(frozen=True, eq=False, slots=True)
class Literal(Value):
    value: bool | int | float


@dataclass(frozen=True, eq=False, slots=True)
class Name(Value):
    text: str


@dataclass(frozen=True, eq=False, slots=True)
class Parameter(Value):
    """One of the words that a launch is given."""

    place: int


@dataclass(frozen=True, eq=False, slots=True)
class Infix(Value):
    left: Value
    operator: str
    right: Value


@dataclass(frozen=True, eq=False, slots=True)
class Call(Value):
    """A call of a function in the library."""

    function: str
    arguments: tuple[Value, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Intrinsic(Value):
    """A call of something that each dialect spells its own way."""

    name: str
    arguments: tuple[Value, ...] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Field(Value):
    owner: Value
    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Element(Value):
    binding: int
    place: Value


def as_value(x: Value | int | float) -> Value:
    if isinstance(x, Value):
        return x
    return Literal({bool: Type.BOOL, int: Type.INT, float: Type.WORD}[type(x)], x)


def infix(type: Type, left: Value, operator: str, right: Value | int) -> Value:
    return Infix(type, left, operator, as_value(right))


@dataclass(frozen=True, slots=True)
class Declare:
    name: Name
    value: Value
    is_constant: bool


@dataclass(frozen=True, slots=True)
class DeclareArray:
    """Declares an array that is private to a thread. `name` has the type of its items."""

    name: Name
    length: int


@dataclass(frozen=True, slots=True)
class Assign:
    place: Value
    value: Value


@dataclass(frozen=True, slots=True)
class Do:
    call: Value


@dataclass(frozen=True, slots=True)
class If:
    condition: Value
    body: list["Statement"]
    otherwise: list["Statement"]


@dataclass(frozen=True, slots=True)
class For:
    counter: Name
    start: Value
    stop: Value
    step: Value
    body: list["Statement"]
    unrolled: int  # how many times to unroll, or 0 to leave that to the compiler


Statement = Declare | DeclareArray | Assign | Do | If | For


def names_in(node: Value | Statement) -> Iterator[Name]:
    """Yields each name in the node, once for every time that it is read or assigned to."""
    parts: list[Value | Statement] = []
    match node:
        case Name():
            yield node
        case Call(arguments=arguments) | Intrinsic(arguments=arguments):
            parts = [*arguments]
        case Field(owner=part) | Element(place=part) | Declare(value=part) | Do(call=part):
            parts = [part]
        case Infix(left=first, right=second) | Assign(place=first, value=second):
            parts = [first, second]
        case If():
            parts = [node.condition, *node.body, *node.otherwise]
        case For():
            parts = [node.start, node.stop, node.step, *node.body]
    for inner in parts:
        yield from names_in(inner)


@dataclass(frozen=True, slots=True)
class Binding:
    type: Type
    is_written: bool
    is_atomic: bool = False  # then the kernel reaches it only through atomic operations


@dataclass(frozen=True, slots=True)
class Kernel:
    bindings: list[Binding]
    parameters: int
    body: list[Statement]
    can_run_twice: bool  # true if it overwrites nothing that it reads, and reports its own doubt
    # True if it runs faster with more threads at once, even though their registers spill.
    caps_registers: bool = False


@dataclass(frozen=True, slots=True)
class DeviceFunction:
    """A function for a user's own kernel to call. Several results are returned as a struct."""

    arguments: list[Name]
    body: list[Statement]
    results: list[Value]
    returns_struct: bool
