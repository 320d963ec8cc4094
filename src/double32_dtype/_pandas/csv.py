"""Makes `read_csv` and `to_csv` treat a double32 column as they treat a float64 one."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from .._core import double32
from .._patches import R, has_pairs, patch
from .column import Column, Double32Array, Double32Dtype, is_in_range
from .fields import NOTATION, Notation

if TYPE_CHECKING:
    from pandas.io.parsers.base_parser import ParserBase


def engine_of(parser: "ParserBase") -> str | None:
    from pandas.io.parsers.c_parser_wrapper import CParserWrapper
    from pandas.io.parsers.python_parser import PythonParser

    if isinstance(parser, PythonParser):
        return "python"
    return "c" if isinstance(parser, CParserWrapper) else None


def asks_for_pairs(dtype: object) -> bool:
    if isinstance(dtype, defaultdict) and dtype.default_factory:
        return any(map(asks_for_pairs, [dtype.default_factory(), *dtype.values()]))
    if isinstance(dtype, dict):
        return any(map(asks_for_pairs, dtype.values()))
    return bool(Double32Dtype() == dtype)


def notation_of(parser: "ParserBase") -> Notation:
    """A field does not know its column. So where each has missing values of its own, the notation
    has only those that no pair can hold, and `mark_missing` looks for the others."""
    missing = parser.na_fvalues if parser.na_filter else ()
    if isinstance(missing, dict):
        missing = [v for values in missing.values() for v in values if not is_in_range(v)]
    booleans = dict.fromkeys(["True", "TRUE", "true", *(parser.true_values or ())], True)
    booleans |= dict.fromkeys(["False", "FALSE", "false", *(parser.false_values or ())], False)
    if engine_of(parser) == "python":  # it has dealt with the marks already
        return Notation(missing=missing, booleans=booleans)
    return Notation(parser.kwds["decimal"], parser.kwds["thousands"], missing, booleans)


def read(parser: "ParserBase", *rows: int | None) -> object:
    token = NOTATION.set(notation_of(parser))
    try:
        return type(parser).read(parser, *rows)
    finally:
        NOTATION.reset(token)


def are_options_for_pairs(x: object) -> bool:
    return isinstance(x, dict) and asks_for_pairs(x.get("dtype"))


@patch("pandas", "io.parsers.base_parser.ParserBase.__init__", when=are_options_for_pairs)
def start_parser(
    original: Callable[..., None], parser: "ParserBase", options: Mapping[str, object]
) -> None:
    original(parser, options)
    if engine_of(parser):
        parser.read = functools.partial(read, parser)


def place_in_file(parser: "ParserBase", name: Hashable) -> int:
    names = list(parser.orig_names)
    if engine_of(parser) == "python":
        return names.index(name)
    if parser.usecols_dtype == "integer":
        return int(sorted(parser.usecols)[names.index(name)])
    header = list(parser._reader.header[0]) if parser.usecols else names
    return header.index(name) + int(parser._reader.leading_cols)


def are_columns_with_pairs(x: object) -> bool:
    return isinstance(x, dict) and any(map(has_pairs, x.values()))


@patch("pandas", "io.parsers.base_parser.ParserBase._do_date_conversions", are_columns_with_pairs)
def mark_missing(
    original: Callable[..., R],
    parser: "ParserBase",
    names: Collection[Hashable],
    columns: Mapping[Hashable, Column],
) -> R:
    """This is where every parser has its columns by name. `na_values` may give places too."""
    missing = parser.na_fvalues
    for name, column in columns.items() if parser.na_filter and isinstance(missing, dict) else ():
        if isinstance(column, Double32Array):
            by_place = name not in missing and name in parser.orig_names
            numbers = missing.get(place_in_file(parser, name) if by_place else name, ())
            for number in filter(is_in_range, numbers):
                column[column == double32(repr(number))] = np.nan  # rounded as its text is
    return original(parser, names, columns)


@patch("pandas", "core.indexes.base.get_values_for_csv")
def values_for_csv(original: Callable[..., Column], values: Column, **options: object) -> Column:
    """To leave numbers unquoted, pandas would make floats of them."""
    keeps_digits = options.get("float_format") is None and options.get("decimal", ".") == "."
    if options.get("quoting") and keeps_digits:
        values = np.fromiter(np.ravel(values), object).reshape(values.shape)
    return original(values, **options)
