"""The library as data: the pieces that tools/device_library.py has cut the headers into."""

import functools
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Piece(NamedTuple):
    """A definition, an include, or the text between them, such as comments and macros."""

    text: str = ""
    name: str = ""  # of the definition. A piece without one is always kept.
    uses: str = ""  # the names of other definitions, with spaces between them
    is_global: bool = False  # a type or a table, which Metal needs outside the library's struct
    glsl: str = ""  # the text in GLSL, if that differs
    include: str = ""  # the header whose pieces go here


@functools.cache
def sections(language: str) -> dict[str, list[Piece]]:
    """For "c", the pieces of each header. For "wgsl", those of each part of the library."""
    stored = tomllib.loads((HERE / f"{language}.toml").read_text(encoding="utf-8"))
    return {name: [Piece(**fields) for fields in pieces] for name, pieces in stored.items()}


def included(headers: Iterable[str], seen: set[str]) -> Iterator[Piece]:
    """The pieces of these headers and of those that they include, unless they have been seen."""
    for header in headers:
        if header not in seen:
            seen.add(header)
            for piece in sections("c")[header]:
                yield from included([piece.include], seen) if piece.include else [piece]


def needed_for(names: Iterable[str], pieces: Sequence[Piece]) -> list[Piece]:
    """Drops the definitions that these names do not need, directly or through others."""
    uses = {piece.name: piece.uses for piece in pieces}
    needed, waiting = {""}, list(names)
    while waiting:
        if (name := waiting.pop()) in uses and name not in needed:
            needed.add(name)
            waiting += uses[name].split()
    return [piece for piece in pieces if piece.name in needed]
