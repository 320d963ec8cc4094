"""The elementwise steps that a device has: the table's, casts, selection, and a few on integers."""

from typing import Any

import numpy as np

from .._operations import OPERATIONS
from ._graph import BOOL, INT, PAIR, WORD, DType, Node, call

LETTERS = {"P": PAIR, "W": WORD, "I": INT, "L": INT, "B": BOOL}
FIELDS = {"PP": [".first", ".second"], "PI": [".fraction", ".exponent"], "WW": [".hi", ".lo"]}
COMPARISONS = {
    np.equal: "{} == {}",
    np.not_equal: "{} != {}",
    np.less: "{} < {}",
    np.less_equal: "{} <= {}",
    np.greater: "{} > {}",
    np.greater_equal: "{} >= {}",
}
ON_OTHER_TYPES: dict[DType, dict[Any, str]] = {
    INT: COMPARISONS
    | {np.add: "d32i_add({}, {})", np.subtract: "d32i_sub({}, {})", np.negative: "d32i_neg({})"}
    | {
        np.multiply: "d32i_mul({}, {})",
        np.maximum: "d32i_max({}, {})",
        np.minimum: "d32i_min({}, {})",
    },
    BOOL: dict.fromkeys([np.logical_and, np.bitwise_and, np.multiply], "d32m_and({}, {})")
    | dict.fromkeys([np.logical_or, np.bitwise_or, np.add], "d32m_or({}, {})")
    | dict.fromkeys([np.logical_xor, np.bitwise_xor, np.not_equal], "{} != {}")
    | dict.fromkeys([np.logical_not, np.invert], "!{}")
    | {np.equal: "{} == {}"},
}
CASTS = {
    (WORD, PAIR): "d32_widen({})",
    (INT, PAIR): "d32_from_int({})",
    (BOOL, PAIR): "d32_select({}, d32_of(1.0f), d32_of(0.0f))",
    (BOOL, WORD): "d32w_select({}, d32w_one(), d32w_zero())",
    (BOOL, INT): "d32i_select({}, 1, 0)",
    (PAIR, WORD): "d32_to_float({})",
    (PAIR, BOOL): "!d32_iszero({})",
    (WORD, BOOL): "d32w_isnonzero({})",
    (INT, BOOL): "{} != 0",
}
SELECTIONS = {
    PAIR: "d32_select({}, {}, {})",
    WORD: "d32w_select({}, {}, {})",
    INT: "d32i_select({}, {}, {})",
    BOOL: "d32m_or(d32m_and({0}, {1}), d32m_and_not({2}, {0}))",
}


def cannot(what: str, instead: str) -> TypeError:
    return TypeError(f"{what} cannot run on a device: {instead}")


def cast(node: Node, dtype: DType) -> Node:
    if node.dtype == dtype:
        return node
    if (node.dtype, dtype) not in CASTS:
        raise cannot(
            f"a cast from {node.dtype} to {dtype}", "cast the result, outside the function"
        )
    return call(dtype, CASTS[node.dtype, dtype], lambda x: x.astype(dtype), node)


def select(condition: Node, x: Node, y: Node) -> Node:
    return call(x.dtype, SELECTIONS[x.dtype], np.where, condition, x, y)


def operand_types(ufunc: np.ufunc, given: list[Any]) -> list[DType]:
    """What NumPy casts the operands to. A Python number is given as its class."""
    name = ufunc.__name__
    if ufunc not in OPERATIONS and not any(ufunc in known for known in ON_OTHER_TYPES.values()):
        raise cannot(name, "do it outside the function, or build it from floor and arithmetic")
    if ufunc is np.ldexp:  # NumPy takes the exponent as an int64, which changes no result
        given = [given[0], INT if given[1] is int else given[1]]
    types = list(ufunc.resolve_dtypes((*given, *[None] * ufunc.nout))[: ufunc.nin])
    row = OPERATIONS.get(ufunc)
    if row and row.inputs.endswith("L"):
        types[-1] = INT
    fits_row = row and types == [LETTERS[letter] for letter in row.inputs]
    compares_words = row and row.outputs == "B" and types[0] == WORD
    if not (fits_row or compares_words or ufunc in ON_OTHER_TYPES.get(types[0], ())):
        raise cannot(f"{name} in {types[0]}", "make an operand double32, with .astype(double32)")
    return types


def apply(ufunc: np.ufunc, operands: list[Node]) -> list[Node]:
    """Requires: the operands have the types that operand_types gave."""
    if text := ON_OTHER_TYPES.get(operands[0].dtype, {}).get(ufunc):
        return [call(BOOL if ufunc in COMPARISONS else operands[0].dtype, text, ufunc, *operands)]
    row = OPERATIONS[ufunc]
    operands = [cast(x, LETTERS[letter]) for x, letter in zip(operands, row.inputs, strict=True)]
    places = ["d32i_clamp({}, -1000, 1000)" if letter == "L" else "{}" for letter in row.inputs]
    text = f"{row.function}({', '.join(places)})"
    if ufunc.nout == 1:
        return [call(LETTERS[row.outputs], text, ufunc, *operands)]
    return [
        call(LETTERS[row.outputs[i]], text + field, lambda *x, i=i: ufunc(*x)[i], *operands)
        for i, field in enumerate(FIELDS[row.outputs])
    ]
