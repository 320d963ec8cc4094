"""NumPy's errors and warnings, kept until the host next hears from the device."""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import numpy as np

from ..._patches import SKIPPED_FILE

PACKAGE = str(Path(__file__).parents[2])
WORDS = {
    "divide": "divide by zero",
    "over": "overflow",
    "under": "underflow",
    "invalid": "invalid value",
}
FLAGS = {"divide": 1, "over": 2, "under": 4, "invalid": 8}


class FallbackWarning(RuntimeWarning):
    """A GPU left this work to the host."""


def warn(message: str, category: type[Warning]) -> None:
    """Points at the user's line, however deep in this package or in NumPy the cause was found."""
    frame: FrameType | None = sys._getframe()
    level, libraries = 1, (PACKAGE, np.__path__[0], SKIPPED_FILE)
    while frame and frame.f_code.co_filename.startswith(libraries):
        level += frame.f_code.co_filename != SKIPPED_FILE
        frame = frame.f_back
    warnings.warn(message, category, stacklevel=level)


class ErrorState(NamedTuple):
    """What np.errstate said when an operation was recorded."""

    divide: str
    over: str
    under: str
    invalid: str
    handler: object = None  # of the modes "call" and "log"

    def heeds(self, kind: str) -> bool:
        return bool(getattr(self, kind) != "ignore")


IGNORED = ErrorState("ignore", "ignore", "ignore", "ignore")
STATES: dict[tuple[object, ...], ErrorState] = {}


def error_state() -> ErrorState:
    modes = tuple(np.geterr().values())
    if modes not in STATES:
        state = ErrorState(**np.geterr())
        if "call" in modes or "log" in modes:
            return state._replace(handler=np.geterrcall())
        STATES[modes] = state
    return STATES[modes]


@dataclass(frozen=True)
class FloatingPointFault:
    kind: str
    operation: str
    state: ErrorState

    def report(self) -> None:
        message = f"{WORDS[self.kind]} encountered in {self.operation}"
        mode, handler = getattr(self.state, self.kind), self.state.handler
        if mode == "warn":
            warn(message, RuntimeWarning)
        elif mode == "raise":
            raise FloatingPointError(message)
        elif mode == "call" and callable(handler):
            handler(WORDS[self.kind], FLAGS[self.kind])
        elif mode in ("print", "log"):
            stream = sys.stderr if mode == "print" else handler
            write: Callable[[str], object] = getattr(stream, "write")  # noqa: B009 (it has no type)
            write(f"Warning: {message}\n")


@dataclass(frozen=True)
class Failure:
    error: type[Exception]
    message: str

    def report(self) -> None:
        raise self.error(self.message)
