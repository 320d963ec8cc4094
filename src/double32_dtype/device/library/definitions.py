"""Finds the definitions in our own source text, by its layout, and drops those not needed."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

# Each matches a definition with the comment above it, and captures its name in some group.
C_DEFINITION = re.compile(
    r"""^(?:/\*(?:[^*]|\*(?!/))*\*/\n)?
    (?: D32_(?:FN|COLD)\ \w+\ (\w+)\([^{;]*\{(?:[^\n]*\}\n|.*?^\}\n)
      | typedef\ struct\ \{.*?\}\ (\w+);\n
      | \#define\ \w+\ \\\n[^;]*^D32_TABLE\((\w+),\ \w+\);\n
    )""",
    re.M | re.S | re.X,
)
WGSL_DEFINITION = re.compile(r"^(?://[^\n]*\n)*(?:fn|struct) (\w+).*?^\}\n", re.M | re.S)
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)


class Part(NamedTuple):
    name: str | None  # None between definitions
    text: str


def name_of(definition: re.Match[str]) -> str:
    return next(filter(None, definition.groups()))


@functools.cache
def dissected(text: str, pattern: re.Pattern[str]) -> tuple[list[Part], dict[str, set[str]]]:
    """The parts of a text, and the words that each definition uses."""
    parts, uses, end = [], {}, 0
    for found in pattern.finditer(text):
        parts += [Part(None, text[end : found.start()]), Part(name_of(found), found[0])]
        uses[name_of(found)] = set(re.findall(r"\w+", COMMENT.sub("", found[0])))
        end = found.end()
    return [*parts, Part(None, text[end:])], uses


def only_what_is_needed(text: str, pattern: re.Pattern[str], names: Iterable[str]) -> str:
    parts, uses = dissected(text, pattern)
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in uses and name not in needed:
            needed.add(name)
            waiting += uses[name]
    kept = "".join(part.text for part in parts if part.name is None or part.name in needed)
    return re.sub(r"\n{3,}", "\n\n", kept)


def by_name(text: str, pattern: re.Pattern[str]) -> dict[str, str]:
    return {part.name: part.text for part in dissected(text, pattern)[0] if part.name}


def with_replacements(text: str, pattern: re.Pattern[str], replacements: Mapping[str, str]) -> str:
    """Puts other definitions in the place of those that have their names."""
    parts = dissected(text, pattern)[0]
    return "".join(replacements.get(part.name or "", part.text) for part in parts)
