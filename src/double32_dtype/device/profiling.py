"""What each source line costs a device: waits, bytes moved, fallbacks, compiles and launches."""

import contextlib
import linecache
import os
import sys
import sysconfig
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from types import FrameType
from typing import NamedTuple

import numpy as np

from .._patches import SKIPPED_FILE
from .lower import fallback
from .ops.faults import PACKAGE
from .runtime.driver import Counts

COSTS = "waits", "bytes", "fallbacks", "compiles", "launches"
LINES_FOR_EACH_COST = 3
INTERNAL = PACKAGE + os.sep, np.__path__[0] + os.sep, SKIPPED_FILE, "<frozen"
STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep


class SourceLine(NamedTuple):
    file: str
    number: int


def is_in_packages(module: str, packages: Sequence[str]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


class Report:
    """`lines` has a counter of the costs for each line. As text, it is a table of the worst."""

    def __init__(self, packages: Sequence[str]) -> None:
        self.packages = packages
        self.lines = defaultdict[SourceLine, Counter[str]](Counter)

    @property
    def total(self) -> Counter[str]:
        return sum(self.lines.values(), Counter())

    def current_line(self) -> SourceLine:
        """The innermost line of the program itself or, if there is none, of a library."""
        frame: FrameType | None = sys._getframe()
        in_library = None
        while frame:
            line = SourceLine(frame.f_code.co_filename, frame.f_lineno)
            is_installed = "site-packages" in line.file or "dist-packages" in line.file
            if line.file.startswith(INTERNAL):
                pass
            elif is_in_packages(frame.f_globals.get("__name__", ""), self.packages):
                return line
            elif is_installed:
                in_library = in_library or line
            elif not line.file.startswith(STANDARD_LIBRARY):
                return line
            frame = frame.f_back
        return in_library or SourceLine("(at exit)", 0)

    def worst_lines(self) -> list[SourceLine]:
        lines, worst = dict(self.lines), set()
        for cost in COSTS:
            amounts = Counter({line: costs[cost] for line, costs in lines.items() if costs[cost]})
            worst |= {line for line, _ in amounts.most_common(LINES_FOR_EACH_COST)}
        return sorted(worst, key=lambda line: ([-lines[line][cost] for cost in COSTS], line))

    def __str__(self) -> str:
        if not self.lines:
            return "No line waited for a device, moved bytes, fell back or launched a kernel."
        rows = [("".join(f"{cost:>10}" for cost in COSTS), "line")]
        for file, number in self.worst_lines():
            source = linecache.getline(file, number).strip()
            place = f"{os.path.basename(file)}:{number}  {source:.60}"
            rows.append((columns(self.lines[SourceLine(file, number)]), place.rstrip()))
        rows.append((columns(self.total), "in all"))
        return "\n".join(f"{figures}  {place}" for figures, place in rows)

    __repr__ = __str__


def columns(costs: Counter[str]) -> str:
    return "".join(f"{(as_size if x == 'bytes' else str)(costs[x]):>10}" for x in COSTS)


def as_size(count: int) -> str:
    for unit, size in ("GB", 10**9), ("MB", 10**6), ("kB", 10**3):
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return str(count)


active: list[Report] = []
lock = threading.RLock()


def add(cost: str, amount: int = 1) -> None:
    with lock:
        for report in active:
            report.lines[report.current_line()][cost] += amount


def set_count(counts: Counts, name: str, value: int) -> None:
    """Stands in for `Counts.__setattr__`, but only while some profile is being taken."""
    cost, amount = name.partition("_")[0], value - getattr(counts, name)
    vars(counts)[name] = value
    if amount > 0 and cost in COSTS:
        add(cost, amount)


@contextlib.contextmanager
def profile(packages: Sequence[str] = ()) -> Iterator[Report]:
    """Count what each line costs, on every device and in every thread, until the block ends.

    What an installed library does is charged to the line that called it, unless the library is
    among `packages`.
    """
    report = Report([packages] if isinstance(packages, str) else packages)
    with lock:
        active.append(report)
        Counts.__setattr__ = set_count  # type: ignore[assignment]
        fallback.observer = lambda: add("fallbacks")
    try:
        yield report
    finally:
        with lock:
            active.remove(report)
            if not active:
                del Counts.__setattr__
                fallback.observer = None
