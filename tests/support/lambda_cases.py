"""Test cases as small functions, whose parameters name the operands that they need."""

import ast
import functools
import inspect
from pathlib import Path


def parameters_of(case):
    return list(inspect.signature(case).parameters)


def call_with(case, operands):
    return case(*(operands[name] for name in parameters_of(case)))


@functools.cache
def lambdas_in(file):
    """The outermost one that starts on each line."""
    nodes = list(ast.walk(ast.parse(Path(file).read_text(encoding="utf-8"))))
    return {node.lineno: node for node in reversed(nodes) if isinstance(node, ast.Lambda)}


def case_id(case):
    """A lambda's body, for pytest's `ids`. Given None, pytest names anything else as usual."""
    if getattr(case, "__name__", "") != "<lambda>":
        return None
    return ast.unparse(lambdas_in(case.__code__.co_filename)[case.__code__.co_firstlineno].body)
