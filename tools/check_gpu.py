"""Checks and times this checkout on a GPU, and writes one report that can go with a bug.

It needs no network, and installs into a folder of its own. This Python must already have NumPy,
mpmath, setuptools, pytest, pytest-xdist, hypothesis, and the packages of a back end.

With no STAGE it runs them all. A stage that is run alone replaces only its own part of the report.
"""

import argparse
import contextlib
import importlib.metadata
import importlib.util
import os
import platform
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STAGES = ["install", "devices", "programs", "tests", "pytorch", "sanitizer", "benchmarks"]
PACKAGES = ["numpy", "cuda-bindings", "pyopencl", "wgpu", "torch"]
SECONDS_TO_STOP = 15  # that an interrupted command gets, in which pytest prints its failures
FIND_GPUS = """
from double32_dtype.device.runtime import backends
print(*dict.fromkeys(name for name, _, found in backends.every_candidate() if found.is_gpu))
"""

Command = list[str | Path]
cancelled = threading.Event()  # by Ctrl-C, which does not reach the commands by itself


@dataclass
class Check:
    name: str
    command: Command
    needs: str = ""  # a program or a module, without which the check is skipped


class Stages:
    """Each of STAGES is a method that yields its checks."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.site = options, options.work / "site"
        self.python: Command = [sys.executable]
        if options.stand_in:
            self.python.append("tests/support/cuda_stand_in.py")
        paths = [str(self.site), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(paths),
            "PYTHONUNBUFFERED": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",  # another plugin's warning would be an error
            "DOUBLE32_CACHE": str(options.work / "cache"),
        }

    def backends(self) -> list[str]:
        """Those that were named, or else those that have a GPU."""
        if not self.options.backends:
            found = subprocess.run(
                [sys.executable, "-c", FIND_GPUS],
                env=self.environment,
                stdout=subprocess.PIPE,
                text=True,
            )
            # With no GPU at all, the checks of CUDA fail with the reason.
            self.options.backends = found.stdout.split() or ["cuda"]
        return self.options.backends

    def pytest(self, *arguments: str) -> Command:
        left_out = sorted({"cuda", "opencl", "webgpu"}.difference(self.backends()))
        selection = " and ".join(f"not {backend}" for backend in left_out)
        options = [
            "-q",
            "--tb=short",
            "--show-capture=stderr",
            "--durations=20",
            "-p",
            "no:cacheprovider",
        ]
        options += ["-p", "xdist.plugin", "-n", str(self.options.jobs), "--dist=worksteal"]
        return [sys.executable, "-m", "pytest", *options, "-k", selection, *arguments]

    def install(self) -> Iterator[Check]:
        shutil.rmtree(self.site, ignore_errors=True)
        offline = ["--no-index", "--no-build-isolation", "--no-deps"]
        pip = [sys.executable, "-m", "pip", "install"]
        yield Check("pip", [*pip, *offline, "--target", self.site, "."])

    def devices(self) -> Iterator[Check]:
        yield Check("nvidia-smi", ["nvidia-smi"], needs="nvidia-smi")
        backends = self.options.backends or []
        yield Check("bits", [*self.python, "-m", "double32_dtype", "--devices", *backends])

    def programs(self) -> Iterator[Check]:
        """The host takes part, so that its bits are compared with each GPU's."""
        if folder := self.options.programs:
            backends = ",".join(["numpy", *self.backends()])
            for name in sorted({path.stem for path in folder.glob("*.py")} - {"run"}):
                yield Check(name, [*self.python, folder / "run.py", "--backends", backends, name])

    def tests(self) -> Iterator[Check]:
        chosen = ["tests/device", "tests/targets"]
        if self.options.quick:
            chosen = ["tests/device/test_drivers.py::test_threads_share_a_device"]
        yield Check("pytest", self.pytest(*chosen))

    def pytorch(self) -> Iterator[Check]:
        chosen = "tests/pytorch"
        if self.options.quick:
            chosen += "/test_cuda_tensors.py::test_tensors_stay_where_they_are"
        yield Check("pytest", self.pytest(chosen), needs="torch")

    def sanitizer(self) -> Iterator[Check]:
        """Every access of every kernel that these tests launch is checked for its bounds."""
        if "cuda" in self.backends() and not self.options.stand_in:
            sanitizer = ["compute-sanitizer", "--error-exitcode=1", "--report-api-errors=no"]
            files = [f"tests/device/test_{name}.py" for name in ("bits", "user_programs")]
            tests = self.pytest("-k", "cuda and not random", *files)
            yield Check("memcheck", [*sanitizer, *tests], needs="compute-sanitizer")

    def benchmarks(self) -> Iterator[Check]:
        quick = ["--quick"] if self.options.quick else []
        scale = ["--scale", "1e-4" if quick else str(self.options.scale)]
        backends = self.backends()

        def benchmark(name: str, *arguments: str) -> Command:
            return [*self.python, f"benchmarks/{name}.py", *arguments]

        for backend in backends:
            peers = [] if backend == backends[0] else ["--no-peers"]
            yield Check(f"devices-{backend}", benchmark("devices", backend, *scale, *peers))
        yield Check("fft", benchmark("fft", *backends, *quick))
        yield Check("overheads", benchmark("device_overheads", *backends, *quick))
        chosen = ["elementwise_chain"] if quick else []
        pytorch = benchmark("pytorch", "--backend", backends[0], *scale, *chosen)
        yield Check("pytorch", pytorch, needs="torch")
        if "cuda" in backends and not self.options.stand_in:
            make = ["make", "-s", "-C", "benchmarks", f"BUILD={self.options.work / 'nvcc'}", "cuda"]
            yield Check("header", make, needs="nvcc")


def execute(command: Command, environment: dict[str, str], log: Path, deadline: float) -> str:
    """Returns the verdict. A command that runs out of time is ended with all that it started."""
    with log.open("ab") as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            return f"FAILED to start: {error.strerror}"
    try:
        while process.poll() is None:
            if cancelled.wait(0.05):
                return "FAILED: interrupted"
            if time.monotonic() > deadline:
                return "FAILED: out of time"
    finally:
        stop(process)
    return f"FAILED with status {process.returncode}" if process.returncode else "passed"


def stop(process: subprocess.Popen[bytes]) -> None:
    if os.name != "posix":
        process.kill()
        return
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_STOP)
        os.killpg(process.pid, signal.SIGKILL)


def is_present(name: str) -> bool:
    return bool(shutil.which(name) or importlib.util.find_spec(name))


def run_stage(stages: Stages, stage: str) -> bool:
    """Leaves a log and a row of the report's table for each check. Returns whether none failed."""
    options = stages.options
    folder, deadline = options.work / "logs" / stage, time.monotonic() + options.limit
    folder.mkdir(parents=True)

    def run_check(check: Check) -> bool:
        log, start = folder / f"{check.name}.log", time.monotonic()
        log.write_text(f"$ {shlex.join(map(str, check.command))}\n", "utf-8")
        if check.needs and not is_present(check.needs):
            verdict = f"skipped: there is no {check.needs}"
        elif start >= deadline or cancelled.is_set():
            verdict = "FAILED: not started"
        else:
            verdict = execute(check.command, stages.environment, log, deadline)
        row = f"| {stage} | {check.name} | {verdict} | {time.monotonic() - start:.0f} |"
        log.with_suffix(".row").write_text(row, "utf-8")
        print(row, flush=True)
        return not verdict.startswith("FAILED")

    # A benchmark must have the machine to itself.
    with ThreadPoolExecutor(1 if stage == "benchmarks" else options.jobs) as pool:
        return all(list(pool.map(run_check, getattr(stages, stage)())))


def versions() -> Iterator[str]:
    yield f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    for package in PACKAGES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            yield f"{package} {importlib.metadata.version(package)}"


def write_report(options: argparse.Namespace) -> None:
    rows = [row for x in STAGES for row in sorted((options.work / "logs" / x).glob("*.row"))]
    title = "an emulated GPU, whose times mean nothing" if options.stand_in else "a GPU"
    lines = [f"# double32 on {title}", "", "; ".join(versions()), ""]
    lines += ["| Stage | Check | Result | Seconds |", "|---|---|---|---:|"]
    lines += [row.read_text("utf-8") for row in rows]
    for row in rows:
        output = row.with_suffix(".log").read_text("utf-8", errors="replace").rstrip()
        lines += ["", f"## {row.parent.name}: {row.stem}", "", "````", output, "````"]
    options.report.write_text("\n".join(lines) + "\n", "utf-8")


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("stages", nargs="*", metavar="STAGE", help=", ".join(STAGES))
    add("--backends", type=lambda x: x.split(","), help="as cuda,webgpu; by default all with a GPU")
    add("--programs", type=path, help="a folder of float64 programs, with the run.py for them")
    add("--work", type=path, default=ROOT / "build" / "gpu", help="for the install and the logs")
    add("--report", type=path, help="by default, report.md in the folder of --work")
    add("--jobs", type=int, default=min(16, os.cpu_count() or 1), help="processes at a time")
    add("--limit", type=float, default=540, help="the seconds that each stage may take")
    add("--scale", type=float, default=1, help="of the benchmarks; 0.25 suits a GPU under 8 GB")
    add("--quick", action="store_true", help="a token amount of each stage")
    add("--stand-in", action="store_true", help="emulate a CUDA GPU, on Linux with g++")
    options = parser.parse_args()
    if unknown := set(options.stages).difference(STAGES):
        parser.error(f"unknown stage {min(unknown)!r}: choose from {', '.join(STAGES)}")
    if options.programs and not (options.programs / "run.py").is_file():
        parser.error(f"{options.programs} has no run.py")
    if options.stand_in:
        options.backends = ["cuda"]
    options.report = options.report or options.work / "report.md"
    return options


def main() -> int:
    options = parse_options()
    stages, chosen = Stages(options), set(options.stages or STAGES)
    if not stages.site.exists():
        chosen.add("install")
    for stage in STAGES if "install" in chosen else chosen:  # an install outdates every result
        shutil.rmtree(options.work / "logs" / stage, ignore_errors=True)
    options.report.parent.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGINT, lambda *_: cancelled.set())
    passed = True
    for stage in filter(chosen.__contains__, STAGES):
        passed &= run_stage(stages, stage)
        write_report(options)
    print(f"The report is {options.report}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
