"""What sums and products share: reading their terms, joining them, and mending a total."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._graph import Node
from ._kernel import Fetch
from ._program import Inputs, Program

ROW, LEAF = 32, 512


@dataclass(frozen=True)
class Terms:
    """The last axes of a node, flattened, for each place in its first `kept` axes. Of each such
    series it takes `chunks` stretches of `length` terms, from `start` on."""

    node: Node
    kept: int
    length: int
    start: int = 0
    chunks: int = 1

    @property
    def series(self) -> int:
        return math.prod(self.node.shape[: self.kept]) * self.chunks


def rows_of(node: Node) -> Terms:
    return Terms(node, 1, node.shape[1])


class Reader(Program):
    """Works out term `k` of series `series`, into the variable `term`."""

    def __init__(self, inputs: Inputs, terms: Terms) -> None:
        super().__init__(inputs)
        self.length, shape = terms.length, terms.node.shape
        chunk = self.index(self.index("series", "%", terms.chunks), "*", terms.length)
        kept = self.unravel(self.index("series", "/", terms.chunks), shape[: terms.kept])
        place = self.index(self.index("k", "+", terms.start), "+", chunk)
        self.result = self.value(terms.node, kept + self.unravel(place, shape[terms.kept :]))

    def text(self) -> str:
        """It is zero past the end."""
        inside = f"{self}\nterm = {self.result};"
        return f"var term: d32 = d32_of(0.0f);\nif (k < {self.length}) {{\n{inside}\n}}"

    def terms(self, fetch: Fetch, series: Any, k: Any) -> Any:
        """A row for each of `series`, from a row of places or from one for each."""
        (found,) = self.on_host(
            fetch, [self.result], series=series[:, None], k=np.minimum(k, self.length - 1)
        )
        return np.ascontiguousarray(np.where(k < self.length, found, 0))


def by_neighbours(kind: str, join: str, count: int, counter: str, term: str, total: str) -> str:
    """A loop that joins what `term` leaves in `total`, for a count that is a power of two."""
    levels = range(count.bit_length() - 1)
    waiting = "".join(f"var {total}{level}: {kind};\n" for level in levels)
    pushes = "".join(
        f"if (({counter} & {1 << level}) == 0) {{\n{total}{level} = {total};\n}} else {{\n"
        f"{total} = {join}({total}{level}, {total});\n"
        for level in levels
    )
    ends = "}\n" * len(levels)
    return f"""{waiting}var {total}: {kind};
        for (var {counter}: i32 = 0; {counter} < {count}; {counter}++) {{
            {term}
            {pushes}{ends}}}"""


def mended(
    whole: Callable[[Any, Any], Any], partial: Any, span: int, length: int, series: int
) -> Any:
    """A total that is not finite. `whole(series, places)` sums some of its terms, and says whether
    one of their operands is not finite. Those then decide it; otherwise a step overflowed."""
    suspects = np.flatnonzero(~np.isfinite(partial))[:, None] * span + np.arange(span)
    total, is_decided = whole(series, suspects[suspects < length])
    return total if is_decided else whole(series, np.arange(length))[0]
