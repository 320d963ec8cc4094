"""einsum on the double32 loops: each contraction of two operands is one matmul."""

import math
import string
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._core import double32

LETTERS = string.ascii_uppercase + string.ascii_lowercase

# A label is the place of its letter, or a negative number for an axis under an ellipsis.
Labels = list[int]


class Term(NamedTuple):
    array: NDArray[Any]
    labels: Labels

    def arranged(self, *groups: Labels) -> NDArray[Any]:
        """The array with one axis for each group of labels."""
        sizes = dict(zip(self.labels, self.array.shape, strict=True))
        moved = self.array.transpose([self.labels.index(k) for group in groups for k in group])
        return moved.reshape([math.prod(sizes[k] for k in group) for group in groups])

    def summed(self, needed: set[int]) -> "Term":
        axes = tuple(axis for axis, label in enumerate(self.labels) if label not in needed)
        if not axes:
            return self
        return Term(np.asarray(self.array.sum(axes)), [k for k in self.labels if k in needed])


def sublist(subscripts: str) -> list[Any]:
    marks = subscripts.replace(" ", "").replace("...", ".")
    return [... if mark == "." else LETTERS.index(mark) for mark in marks]


def labels_of(marks: list[Any], under_ellipsis: int) -> Labels:
    spread = range(-under_ellipsis, 0)
    return [label for mark in marks for label in (spread if mark is ... else [int(mark)])]


def read_subscripts(
    arguments: tuple[Any, ...], arrays: list[NDArray[Any]]
) -> tuple[list[Labels], Labels]:
    if isinstance(arguments[0], str):
        left, arrow, right = arguments[0].partition("->")
        inputs, output = list(map(sublist, left.split(","))), sublist(right) if arrow else None
    else:
        inputs = list(map(list, arguments[1::2]))
        output = list(arguments[-1]) if len(arguments) % 2 else None
    labels = [
        labels_of(marks, x.ndim - len(marks) + 1) for marks, x in zip(inputs, arrays, strict=True)
    ]
    every = [label for group in labels for label in group]
    if output is None:
        return labels, sorted({k for k in every if k < 0 or every.count(k) == 1})
    return labels, labels_of(output, -min([0, *every]))


def plain_term(array: NDArray[Any], labels: Labels, sizes: dict[int, int]) -> Term:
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
    return Term(array if array.shape == shape else np.broadcast_to(array, shape), labels)


def contract(x: Term, y: Term, needed: set[int], sizes: dict[int, int]) -> Term:
    x, y = x.summed(needed | set(y.labels)), y.summed(needed | set(x.labels))
    stack = [k for k in x.labels if k in y.labels and k in needed]
    inner = [k for k in x.labels if k in y.labels and k not in needed]
    rows = [k for k in x.labels if k not in y.labels]
    columns = [k for k in y.labels if k not in x.labels]
    multiply = np.matmul if inner else np.multiply
    product = multiply(x.arranged(stack, rows, inner), y.arranged(stack, inner, columns))
    labels = stack + rows + columns
    return Term(product.reshape([sizes[k] for k in labels]), labels)


def evaluate(
    arguments: tuple[Any, ...], arrays: list[NDArray[Any]], path: list[Any]
) -> NDArray[Any]:
    inputs, output = read_subscripts(arguments, arrays)
    sizes: dict[int, int] = {}
    for array, labels in zip(arrays, inputs, strict=True):
        for label, size in zip(labels, array.shape, strict=True):
            (sizes[label],) = np.broadcast_shapes(sizes.get(label, 1), size)
    terms = [plain_term(*pair, sizes) for pair in zip(arrays, inputs, strict=True)]
    for step in path:
        chosen = [terms.pop(place) for place in sorted(step, reverse=True)]
        while len(chosen) > 1:
            x, y = chosen.pop(), chosen.pop()
            needed = set(output).union(*(term.labels for term in terms + chosen))
            chosen.append(contract(x, y, needed, sizes))
        terms += chosen
    return terms[0].summed(set(output)).arranged(*([label] for label in output))


def einsum(
    *arguments: Any,
    out: NDArray[Any] | None = None,
    dtype: DTypeLike | None = None,
    order: Any = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Any:
    """`np.einsum`, which refuses to do arithmetic on double32, with the same arguments.

    Operands are always contracted two at a time, in the greedy order unless `optimize` names
    another. If the result is not double32, this is `np.einsum` itself.
    """
    by_string = bool(arguments) and isinstance(arguments[0], str)
    places = range(1, len(arguments)) if by_string else range(0, len(arguments) - 1, 2)
    arrays = [np.asarray(arguments[place]) for place in places]

    def with_operands(operands: list[NDArray[Any]]) -> list[Any]:
        replaced = dict(zip(places, operands, strict=True))
        return [replaced.get(place, argument) for place, argument in enumerate(arguments)]

    if dtype is None:
        dtype = np.result_type(bool, *arrays, *([] if out is None else [out]))
    arrays = [x.astype(dtype, casting=casting, copy=False) for x in arrays]
    if np.dtype(dtype) != double32:
        return np.einsum(
            *with_operands(arrays), out=out, order=order, casting=casting, optimize=optimize
        )

    # NumPy checks the subscripts on stand-ins of one element, and plans on ones of the true shape.
    np.einsum(*with_operands([np.zeros((1,) * x.ndim) for x in arrays]))
    shaped = with_operands([np.broadcast_to(0.0, x.shape) for x in arrays])
    result = evaluate(
        arguments, arrays, np.einsum_path(*shaped, optimize=optimize or "greedy")[0][1:]
    )
    if out is None:
        return np.asarray(result, order=order) if result.ndim else result[()]
    if out.ndim != result.ndim:
        raise ValueError(f"out has shape {out.shape}, but the result has shape {result.shape}")
    np.copyto(out, result, casting=casting)
    return out
