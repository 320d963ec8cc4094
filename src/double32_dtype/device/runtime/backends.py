"""Finds the devices of each back end."""

import importlib
import importlib.util
import os
from collections.abc import Callable, Sequence
from types import ModuleType

from ..ops.faults import warn
from .device_queue import FORKED
from .driver import Candidate

# Each back end, and a module of the packages that its extra installs.
PACKAGES = {"cuda": "cuda.bindings", "opencl": "pyopencl", "webgpu": "wgpu"}

first_process: int | None = None  # the id of the first process that used a driver


def is_installed(backend: str) -> bool:
    try:
        return importlib.util.find_spec(PACKAGES[backend]) is not None
    except ImportError:  # there is no package `cuda`, or the name is that of some other module
        return False


def refuse_after_fork() -> None:
    global first_process
    first_process = first_process or os.getpid()
    if first_process != os.getpid():
        raise RuntimeError(FORKED)


def module_of(backend: str) -> ModuleType:
    refuse_after_fork()
    try:
        return importlib.import_module(f".{backend}", __package__)
    except ModuleNotFoundError as error:
        advice = f'pip install "double32_dtype[{backend}]"'
        raise ImportError(f"the {backend} back end needs {error.name}: {advice}") from error


def candidates(backend: str) -> list[Candidate]:
    """Returns the back end's devices, the best first."""
    return list(module_of(backend).candidates())


def warn_of_failure(backend: str, error: Exception) -> None:
    warn(f"the {backend} back end is passed over, since it failed to load: {error}", RuntimeWarning)


def every_candidate(
    names: Sequence[str] = (),
    on_failure: Callable[[str, Exception], None] = warn_of_failure,
) -> list[tuple[str, int, Candidate]]:
    """Returns the devices of the named back ends, or of all installed ones, each with its index.

    If one back end fails to load, the others are still listed.
    """
    found: list[tuple[str, int, Candidate]] = []
    for backend in names or filter(is_installed, PACKAGES):
        refuse_after_fork()
        try:
            found += [(backend, *numbered) for numbered in enumerate(candidates(backend))]
        except Exception as error:  # packages and drivers raise errors of many classes
            on_failure(backend, error)
    return found
