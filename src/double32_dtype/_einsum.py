"""einsum on the double32 loops: each contraction of two operands is one matmul."""

import math
import string
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, Literal, NamedTuple, SupportsIndex, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._core import double32

if TYPE_CHECKING:
    from .device import Array

LETTERS = string.ascii_uppercase + string.ascii_lowercase

# Elements that a partial result may always have, however small the operands and the result are.
SPARE_ROOM = 2**20

# A label is the place of its letter, or a negative number for an axis under an ellipsis.
Labels = list[int]
Mark = SupportsIndex | EllipsisType
Operand = NDArray[np.inexact]
Result: TypeAlias = "NDArray[np.generic] | np.generic | Array"
Argument = ArrayLike | Sequence[Mark]  # an operand, or subscripts as text or as a list
Optimize = bool | Literal["greedy", "optimal"] | Sequence[str | float | Sequence[int]] | None
T = TypeVar("T")


class LabelledArray(NamedTuple):
    array: Operand
    labels: Labels

    def arranged(self, *groups: Labels) -> Operand:
        """The array with one axis for each group of labels."""
        sizes = dict(zip(self.labels, self.array.shape, strict=True))
        moved = self.array.transpose([self.labels.index(k) for group in groups for k in group])
        return moved.reshape([math.prod(sizes[k] for k in group) for group in groups])

    def part(self, label: int, span: slice) -> "LabelledArray":
        spans = [span if k == label else slice(None) for k in self.labels]
        index: tuple[slice | EllipsisType, ...] = (*spans, ...)
        return LabelledArray(self.array[index], self.labels)

    def summed(self, needed: set[int]) -> "LabelledArray":
        axes = tuple(axis for axis, label in enumerate(self.labels) if label not in needed)
        if not axes:
            return self
        return LabelledArray(self.array.sum(axes)[...], [k for k in self.labels if k in needed])


def sublist(subscripts: str) -> list[Mark]:
    marks = subscripts.replace(" ", "").replace("...", ".")
    return [... if mark == "." else LETTERS.index(mark) for mark in marks]


def labels_of(marks: list[Mark], under_ellipsis: int) -> Labels:
    spread = range(-under_ellipsis, 0)
    return [label for mark in marks for label in (spread if mark is ... else [int(mark)])]


def read_subscripts(
    arguments: tuple[Argument, ...], arrays: list[Operand]
) -> tuple[list[Labels], Labels]:
    if isinstance(arguments[0], str):
        left, arrow, right = arguments[0].partition("->")
        inputs, output = list(map(sublist, left.split(","))), sublist(right) if arrow else None
    else:
        sublists = cast(Sequence[Iterable[Mark]], arguments)  # NumPy has checked those we read
        inputs = list(map(list, sublists[1::2]))
        output = list(sublists[-1]) if len(arguments) % 2 else None
    labels = [
        labels_of(marks, x.ndim - len(marks) + 1) for marks, x in zip(inputs, arrays, strict=True)
    ]
    every = [label for group in labels for label in group]
    if output is None:
        return labels, sorted({k for k in every if k < 0 or every.count(k) == 1})
    return labels, labels_of(output, -min([0, *every]))


def plain_term(array: Operand, labels: Labels, sizes: dict[int, int]) -> LabelledArray:
    """A view with the diagonal of each repeated label, broadcast to the common sizes."""
    labels = list(labels)
    while repeated := [k for k in labels if labels.count(k) > 1]:
        first = labels.index(repeated[0])
        second = labels.index(repeated[0], first + 1)
        if array.shape[first] != array.shape[second]:
            raise ValueError(
                f"an operand of shape {array.shape} repeats a subscript on unequal axes"
            )
        writeable, array = array.flags.writeable, array.diagonal(0, first, second)
        array.flags.writeable = writeable
        labels = [k for axis, k in enumerate(labels) if axis not in (first, second)] + repeated[:1]
    shape = tuple(sizes[k] for k in labels)
    return LabelledArray(array if array.shape == shape else np.broadcast_to(array, shape), labels)


def contract(
    x: LabelledArray, y: LabelledArray, needed: set[int], sizes: dict[int, int]
) -> LabelledArray:
    x, y = x.summed(needed | set(y.labels)), y.summed(needed | set(x.labels))
    stack = [k for k in x.labels if k in y.labels and k in needed]
    inner = [k for k in x.labels if k in y.labels and k not in needed]
    rows = [k for k in x.labels if k not in y.labels]
    columns = [k for k in y.labels if k not in x.labels]
    multiply = np.matmul if inner else np.multiply
    product = multiply(x.arranged(stack, rows, inner), y.arranged(stack, inner, columns))
    labels = stack + rows + columns
    return LabelledArray(product.reshape([sizes[k] for k in labels]), labels)


def plan(
    inputs: list[Labels], output: Labels, path: list[tuple[int, ...]]
) -> Iterator[tuple[int, int, set[int]]]:
    """Each contraction: the numbers of its two terms, and the labels that its result keeps.

    The operands are numbered first, and then the results in turn.
    """
    labels = [set(group) for group in inputs]
    waiting = list(range(len(inputs)))
    for step in path:
        chosen = [waiting.pop(place) for place in sorted(step, reverse=True)]
        while len(chosen) > 1:
            x, y = chosen.pop(), chosen.pop()
            needed = set(output).union(*(labels[other] for other in waiting + chosen))
            chosen.append(len(labels))
            labels.append(needed & (labels[x] | labels[y]))
            yield x, y, labels[-1]
        waiting += chosen


def contract_all(
    terms: list[LabelledArray], output: Labels, steps: list[tuple[int, int, set[int]]], room: int
) -> Operand:
    """Works on halves of an axis wherever a partial result would have more than `room` elements."""
    sizes = {k: n for term in terms for k, n in zip(term.labels, term.array.shape, strict=True)}
    for _, _, kept in steps:
        if math.prod(sizes[k] for k in kept) > room:
            label = max(sorted(kept), key=sizes.__getitem__)
            first, second = (
                contract_all([term.part(label, half) for term in terms], output, steps, room)
                for half in (slice(sizes[label] // 2), slice(sizes[label] // 2, None))
            )
            if label in output:
                return np.concatenate([first, second], output.index(label))
            total: Operand = (first + second)[...]
            return total
    unused = dict(enumerate(terms))
    for number, (x, y, kept) in enumerate(steps, len(terms)):
        unused[number] = contract(unused.pop(x), unused.pop(y), kept, sizes)
    (last,) = unused.values()
    return last.summed(set(output)).arranged(*([label] for label in output))


class EinsumCall:
    """The positional arguments of einsum. Its operands may be NumPy's arrays or a device's."""

    def __init__(self, arguments: tuple[Argument, ...]) -> None:
        if arguments and isinstance(arguments[0], bytes):
            arguments = (arguments[0].decode(), *arguments[1:])
        by_string = bool(arguments) and isinstance(arguments[0], str)
        self.arguments = arguments
        self.places = range(1, len(arguments)) if by_string else range(0, len(arguments) - 1, 2)
        self.operands = [arguments[place] for place in self.places]

    def apply(self, function: Callable[..., T], operands: list[Operand], **options: object) -> T:
        """Calls `function` with these operands in place of the given ones."""
        replaced = dict(zip(self.places, operands, strict=True))
        return function(*(replaced.get(k, x) for k, x in enumerate(self.arguments)), **options)

    def evaluate(self, arrays: list[Operand], optimize: Optimize) -> Operand:
        # NumPy checks the subscripts on stand-ins of one element, and plans on full-sized ones.
        self.apply(np.einsum, [np.zeros((1,) * x.ndim) for x in arrays])
        path = [tuple(range(len(arrays)))]
        if len(arrays) > 2 or optimize:
            shaped = [np.broadcast_to(0.0, x.shape) for x in arrays]
            path = self.apply(np.einsum_path, shaped, optimize=optimize or "greedy")[0][1:]
        inputs, output = read_subscripts(self.arguments, arrays)
        sizes: dict[int, int] = {}
        for array, labels in zip(arrays, inputs, strict=True):
            for label, size in zip(labels, array.shape, strict=True):
                if sizes.setdefault(label, size) != size:
                    (sizes[label],) = np.broadcast_shapes(sizes[label], size)
        terms = [plain_term(*pair, sizes) for pair in zip(arrays, inputs, strict=True)]
        room = max(SPARE_ROOM, math.prod(sizes[k] for k in output), *(x.size for x in arrays))
        return contract_all(terms, output, list(plan(inputs, output, path)), room)


def einsum(
    *arguments: Argument,
    out: NDArray[np.generic] | None = None,
    dtype: DTypeLike | None = None,
    order: Literal["K", "A", "C", "F"] | None = "K",
    casting: Literal["no", "equiv", "safe", "same_kind", "unsafe"] = "safe",
    optimize: Optimize = False,
) -> Result:
    """`np.einsum`, which refuses to do arithmetic on double32, with the same arguments.

    Operands are always contracted two at a time, in the greedy order unless `optimize` names
    another. If the result is not double32, this is `np.einsum` itself.
    """
    numpy_einsum: Callable[..., Result] = np.einsum  # its stubs know no sublists or devices
    # There can be no device array until the device layer is loaded, and this must not load it.
    device_array = getattr(sys.modules.get(f"{__package__}.device"), "Array", ())
    if any(isinstance(x, device_array) for x in arguments):
        options = {"out": out, "dtype": dtype, "order": order, "casting": casting}
        return numpy_einsum(*arguments, optimize=optimize, **options)
    call = EinsumCall(arguments)
    arrays = [np.asarray(x) for x in call.operands]
    if dtype is None:
        dtype = np.result_type(bool, *arrays, *([] if out is None else [out]))
    arrays = [x.astype(dtype, casting=casting, copy=False) for x in arrays]
    if np.dtype(dtype) != double32:
        return call.apply(
            numpy_einsum, arrays, out=out, order=order, casting=casting, optimize=optimize
        )
    result = call.evaluate(arrays, optimize)
    if out is None:
        return np.asarray(result, order=order) if result.ndim else result[()]
    if out.ndim != result.ndim:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    np.copyto(out, result, casting=casting)
    return out
