"""Finds the definitions in our own source text, by its layout, and drops those not needed."""

import re
from collections.abc import Iterable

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


def name_of(definition: re.Match[str]) -> str:
    return next(filter(None, definition.groups()))


def only_what_is_needed(text: str, pattern: re.Pattern[str], names: Iterable[str]) -> str:
    code = {name_of(found): COMMENT.sub("", found[0]) for found in pattern.finditer(text)}
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) in code and name not in needed:
            needed.add(name)
            waiting += re.findall(r"\w+", code[name])
    kept = pattern.sub(lambda found: found[0] if name_of(found) in needed else "", text)
    return re.sub(r"\n{3,}", "\n\n", kept)
