"""Finds the devices of each back end."""

import importlib
import importlib.util
import os
from types import ModuleType

from .device_queue import FORKED
from .driver import Candidate

# Each back end, and a module of the packages that its extra installs.
PACKAGES = {"cuda": "cuda.bindings", "opencl": "pyopencl", "webgpu": "wgpu"}

first_process: int | None = None  # that asked a driver anything


def is_installed(backend: str) -> bool:
    top = PACKAGES[backend].partition(".")[0]
    return bool(importlib.util.find_spec(top) and importlib.util.find_spec(PACKAGES[backend]))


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
    """The best first."""
    return list(module_of(backend).candidates())


def every_candidate() -> list[tuple[str, int, Candidate]]:
    """Of the installed back ends, each with its index there."""
    return [
        (backend, index, candidate)
        for backend in filter(is_installed, PACKAGES)
        for index, candidate in enumerate(candidates(backend))
    ]
