"""Runs a NumPy script on the current device, with no line changed."""

import argparse
import atexit
import builtins
import contextlib
import importlib
import importlib.machinery
import importlib.util
import multiprocessing
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, TracebackType

from . import numpy as namespace
from ._patches import SKIPPED_FILE, patch
from .device.device import Device, current
from .device.profiling import Report, is_in_packages, profile
from .device.runtime.device_queue import DeviceQueue

NEVER_REDIRECTED = "numpy", "double32_dtype"


@dataclass
class Redirection:
    """Gives our namespace to some modules when they import NumPy.

    The others must keep NumPy itself, since compiled code such as SciPy's needs its arrays.
    """

    script: Path
    packages: Sequence[str]
    was_used: bool = False

    def applies_to(self, names: Mapping[str, object]) -> bool:
        """`names` are the globals of the module that is importing."""
        module, file = str(names.get("__name__")), names.get("__file__")
        if is_in_packages(module, NEVER_REDIRECTED):
            return False
        if is_in_packages(module, self.packages):
            return True
        if not isinstance(file, str):
            return False
        # A virtual environment may be beside the script too, but its name begins no module's name.
        path = Path(os.path.abspath(file))
        beside = self.script.parent / module.partition(".")[0]
        is_script = path.resolve() == self.script
        return is_script or path == Path(f"{beside}.py") or path.is_relative_to(beside)

    def counterpart(self, module: ModuleType) -> ModuleType:
        """Our form of one of NumPy's modules, or else that module, such as `numpy.ma`."""
        self.was_used, found = True, namespace
        for name in module.__name__.split(".")[1:]:
            path = f"{found.__name__}.{name}"
            if not (hasattr(found, "__path__") and importlib.util.find_spec(path)):
                return module
            found = importlib.import_module(path)
        # Our names are made on first use, but a package may look for them in the module's dict.
        for name in vars(module).keys() - vars(found).keys():
            if not name.startswith("_"):
                getattr(found, name)
        return found

    def install(self) -> None:
        original = builtins.__import__

        def redirecting_import(
            name: str,
            globals: Mapping[str, object] | None = None,
            locals: Mapping[str, object] | None = None,
            fromlist: Sequence[str] | None = (),
            level: int = 0,
        ) -> ModuleType:
            # NumPy's own module is always imported, since C code looks for it in sys.modules.
            module = original(name, globals, locals, fromlist, level)
            if level or name.partition(".")[0] != "numpy" or not self.applies_to(globals or {}):
                return module
            return self.counterpart(module)

        redirecting_import.__code__ = redirecting_import.__code__.replace(co_filename=SKIPPED_FILE)
        builtins.__import__ = redirecting_import

        @patch("multiprocessing.spawn", "get_preparation_data", when=None)
        def with_redirection(
            original: Callable[[str], dict[str, object]], name: str
        ) -> dict[str, object]:
            """A new process unpickles this before it imports the script."""
            return original(name) | {"redirection": self}

        multiprocessing.set_forkserver_preload([])  # or the server would import the script first

    def __setstate__(self, state: dict[str, Path | Sequence[str] | bool]) -> None:
        vars(self).update(state)
        self.install()


def say(message: str) -> None:
    print(f"double32_dtype: {message}", file=sys.stderr)


def sum_up(device: Device, redirection: Redirection, report: Report | None, process: int) -> None:
    if os.getpid() != process:  # a fork inherits what is to run at exit
        return
    queue = device.queue
    queue.submit()
    if isinstance(queue, DeviceQueue):
        has_run = queue.driver.counts.launches > 0
    else:
        has_run = redirection.was_used
    if not has_run:
        advice = "If a package makes the arrays, name it with --package."
        if redirection.was_used:
            advice += f" Work on up to {queue.small} elements stays on the host."
        say(f"nothing ran on the device in this process. {advice}")
    if report:
        print(report, file=sys.stderr)


def without_our_frames(traceback: TracebackType | None) -> TracebackType | None:
    """Leaves out the launcher and its import hook."""
    kept = []
    while traceback:
        if traceback.tb_frame.f_code.co_filename not in (__file__, SKIPPED_FILE):
            kept.append(traceback)
        traceback = traceback.tb_next
    for entry in reversed(kept):
        entry.tb_next, traceback = traceback, entry
    return traceback


def run_as_main(file: str, source: bytes) -> int:
    """Unlike with `runpy`, the module stays `__main__` for threads and handlers that outlive it."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = file
    module.__loader__ = importlib.machinery.SourceFileLoader("__main__", file)
    vars(module).update(__builtins__=builtins, __cached__=None)
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except Exception as error:
        traceback = without_our_frames(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(traceback), traceback)
        return 1
    return 0


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m double32_dtype run",
        usage="%(prog)s [--package NAME]... [--report] script.py [arguments]",
        description=__doc__,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--package",
        action="append",
        default=[],
        metavar="NAME",
        help="also redirect this package's imports of NumPy",
    )
    parser.add_argument("--report", action="store_true", help="list the lines that cost the most")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the script and its arguments")
    return parser


def is_importable(package: str) -> bool:
    try:
        return importlib.util.find_spec(package) is not None
    except (ImportError, ValueError):
        return False


def main(arguments: Sequence[str]) -> int:
    parser = argument_parser()
    options = parser.parse_args(arguments)
    if not options.command:
        parser.error("name a script to run")
    script = Path(options.command[0])
    try:
        source = script.read_bytes()
    except OSError as error:
        parser.error(f"cannot open the script {str(script)!r}: {error.strerror}")

    redirection = Redirection(script.resolve(), options.package)
    sys.argv[:] = options.command
    if not sys.flags.safe_path:
        sys.path[0] = str(redirection.script.parent)
    redirection.install()
    for package in options.package:
        if is_in_packages(package, NEVER_REDIRECTED):
            parser.error(f"{package} must keep NumPy's own arrays")
        if not is_importable(package):
            parser.error(f"there is no package {package!r}: give the name that `import` takes")
    try:
        device = current()
    except (ImportError, RuntimeError, ValueError) as error:
        parser.error(str(error))
    say(f"using {device.backend} ({device.name})")

    at_exit = contextlib.ExitStack()
    report = at_exit.enter_context(profile(options.package)) if options.report else None
    at_exit.callback(sum_up, device, redirection, report, os.getpid())
    atexit.register(at_exit.close)
    return run_as_main(os.path.abspath(script), source)
