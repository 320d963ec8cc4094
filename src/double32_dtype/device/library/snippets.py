"""The library as data: the headers, as tools/device_library.py has cut them into snippets."""

import functools
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Snippet(NamedTuple):
    """A definition, an include, or the text between them, such as comments and macros."""

    text: str = ""
    name: str = ""  # of the definition. A snippet without one is always kept.
    uses: str = ""  # the names of other definitions, with spaces between them
    is_global: bool = False  # a type or a table, which Metal needs outside the library's struct
    glsl: str = ""  # the text in GLSL, if that differs
    include: str = ""  # the header whose snippets go here


@functools.cache
def sections(language: str) -> dict[str, list[Snippet]]:
    """For "c", the snippets of each header. For "wgsl", those of each part of the library."""
    stored = tomllib.loads((HERE / f"{language}.toml").read_text(encoding="utf-8"))
    return {name: [Snippet(**fields) for fields in snippets] for name, snippets in stored.items()}


def included(headers: Iterable[str], seen: set[str]) -> Iterator[Snippet]:
    """The snippets of these headers and of those that they include, unless they have been seen."""
    for header in headers:
        if header not in seen:
            seen.add(header)
            for snippet in sections("c")[header]:
                yield from included([snippet.include], seen) if snippet.include else [snippet]


def needed_for(names: Iterable[str], snippets: Sequence[Snippet]) -> list[Snippet]:
    """Drops the definitions that these names do not need, directly or through others."""
    uses = {snippet.name: snippet.uses for snippet in snippets}
    needed, waiting = {""}, list(names)
    while waiting:
        if (name := waiting.pop()) in uses and name not in needed:
            needed.add(name)
            waiting += uses[name].split()
    return [snippet for snippet in snippets if snippet.name in needed]
