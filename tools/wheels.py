"""Builds, on Linux, the wheels of the running Python version for four platforms.

Usage: python tools/wheels.py FOLDER [--only PLATFORM]

It needs `pip install ".[wheels]"`, and micromamba, which fetches each platform's Python headers.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
FREE_THREADED = "t" in sys.abiflags
ABI = VERSION.replace(".", "") + "t" * FREE_THREADED


class Platform(NamedTuple):
    """What each tool calls it."""

    wheel: str
    numpy_wheel: str
    conda: str
    zig: str
    extension: str


PLATFORMS = {
    "linux-x86_64": Platform(
        wheel="linux_x86_64",
        numpy_wheel="manylinux_2_28_x86_64",
        conda="linux-64",
        zig="x86_64-linux-gnu.2.17",
        extension=f".cpython-{ABI}-x86_64-linux-gnu.so",
    ),
    "linux-aarch64": Platform(
        wheel="linux_aarch64",
        numpy_wheel="manylinux_2_28_aarch64",
        conda="linux-aarch64",
        zig="aarch64-linux-gnu.2.17",
        extension=f".cpython-{ABI}-aarch64-linux-gnu.so",
    ),
    "macos-arm64": Platform(
        wheel="macosx_11_0_arm64",
        numpy_wheel="macosx_14_0_arm64",
        conda="osx-arm64",
        zig="aarch64-macos.11.0",
        extension=f".cpython-{ABI}-darwin.so",
    ),
    "windows-x86_64": Platform(
        wheel="win_amd64",
        numpy_wheel="win_amd64",
        conda="win-64",
        zig="x86_64-windows-gnu",
        extension=f".cp{ABI}-win_amd64.pyd",
    ),
}


def run(*command: object, **variables: str) -> None:
    words = list(map(str, command))
    if subprocess.call(words, env=os.environ | variables):
        sys.exit(f"this failed: {shlex.join(words)}")


def fetch_python(platform: Platform, prefix: Path) -> Path:
    """Returns the folder of its headers."""
    build = f"python={VERSION}.*=*_cp{ABI}" if sys.version_info >= (3, 13) else f"python={VERSION}"
    options = ["--no-deps", "-c", "conda-forge", "--platform", platform.conda]
    run("micromamba", "create", "-qy", "-p", prefix, *options, build, CONDA_OVERRIDE_OSX="14.0")
    return next(prefix.glob("include/**/Python.h")).parent


def fetch_numpy(platform: Platform, target: Path) -> Path:
    """Returns the folder of its headers, which hold the platform's sizes of types."""
    options = ["--no-compile", "--only-binary=:all:", "--platform", platform.numpy_wheel]
    run(*PIP, "install", "-q", "--target", target, *options, "numpy")
    return target / "numpy" / "_core" / "include"


def compile_wheel(platform: Platform, work: Path) -> Path:
    """Builds with zig for a compiler, and the platform's headers ahead of this Python's."""
    headers = [fetch_python(platform, work / "python"), fetch_numpy(platform, work / "numpy")]
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", platform.zig]
    compiler = [*zig, "-DNDEBUG", *(f"-I{folder}" for folder in headers)]
    linker = [*zig, "-shared", "-s", "-O2"]  # without -O, zig adds a sanitizer's library
    if platform.conda == "osx-arm64":
        linker += ["-undefined", "dynamic_lookup"]
    if platform.conda == "win-64":
        # What Python's headers there do not work out for themselves.
        compiler += ["-DMS_WIN64="] + ["-DPy_GIL_DISABLED=1"] * FREE_THREADED
        linker += [f"{work}/python/libs/python{ABI}.lib", f"-Wl,--out-implib,{work}/unused.lib"]
    settings = work / "setup.cfg"
    settings.write_text(f"[build]\nbuild_base={work}\n[bdist_wheel]\nplat_name={platform.wheel}\n")
    run(
        *(*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", work, ROOT),
        DIST_EXTRA_CONFIG=str(settings),
        CC=shlex.join(compiler),
        LDSHARED=shlex.join(linker),
        CFLAGS=os.environ.get("CFLAGS", ""),  # not those that built this Python
        SETUPTOOLS_EXT_SUFFIX=platform.extension,
    )
    return next(work.glob("*.whl"))


def build(platform: Platform, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        wheel = compile_wheel(platform, Path(work))
        if platform.wheel.startswith(
            "linux"
        ):  # auditwheel gives it the manylinux tag it has earned
            scripts = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # patchelf
            run(sys.executable, "-m", "auditwheel", "repair", "-w", folder, wheel, PATH=scripts)
        else:
            shutil.copy(wheel, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the wheels go")
    parser.add_argument("--only", choices=PLATFORMS, action="append", help="may be repeated")
    arguments = parser.parse_args()
    if not (find_spec("ziglang") and find_spec("auditwheel")):
        parser.error('zig or auditwheel is missing: run pip install ".[wheels]"')
    if not shutil.which("micromamba"):
        parser.error("micromamba is not on the PATH; it fetches each platform's Python headers")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.only or PLATFORMS:
        print(f"Building for {name}", flush=True)
        build(PLATFORMS[name], arguments.folder.resolve())


if __name__ == "__main__":
    main()
