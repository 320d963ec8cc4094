"""The table of csrc/paths/operations.h, which explains its letters and properties."""

from typing import NamedTuple

import numpy as np

from . import _core


class Operation(NamedTuple):
    ufunc: np.ufunc
    inputs: str
    outputs: str
    function: str  # in C, with its prefix
    properties: frozenset[str]
    name: str  # of the row, which two ufuncs may share


def read_table() -> dict[np.ufunc, Operation]:
    """The first row of each ufunc."""
    table: dict[np.ufunc, Operation] = {}
    for ufunc, types, function, properties, name in _core.operations:
        shape = types[: ufunc.nin], types[ufunc.nin :]
        row = Operation(ufunc, *shape, function, frozenset(properties.split(" | ")), name)
        table.setdefault(ufunc, row)
    return table


OPERATIONS = read_table()


def ufuncs_with(property: str, prefix: str = "") -> dict[str, np.ufunc]:
    rows = [row for row in OPERATIONS.values() if property in row.properties]
    return {row.name.removeprefix(prefix): row.ufunc for row in rows}
