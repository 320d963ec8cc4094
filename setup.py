"""Builds the extensions; everything else is in pyproject.toml."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from pathlib import Path
from typing import Any

import numpy as np
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import OptionError, PlatformError

# isort: split
from distutils.ccompiler import new_compiler  # setuptools supplies it, once imported

INCLUDE = "src/double32_dtype/include"

# The header refuses most of these itself. But clang sets no macro for some, a later -O3 hides
# -Ofast, and at link time they make the whole process flush subnormals.
UNSAFE_FLAGS = {
    "-Ofast",
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-fassociative-math",
    "-freciprocal-math",
    "-ffinite-math-only",
    "-fno-signed-zeros",
    "-fno-honor-nans",
    "-fno-honor-infinities",
    "-fapprox-func",
    "-ffp-model=fast",
    "-ffp-model=aggressive",
    "-mdaz-ftz",
}

# On x86, gcc orders instructions only after it has given out the registers, and the long kernels
# then spill.
GCC_SCHEDULING = ["-fschedule-insns", "-fsched-pressure"]

WINDOWS = sys.platform == "win32"

# Before this, clang's headers hid the AVX types from clang-cl unless the whole build assumed AVX.
OLDEST_CLANG_CL = 19


def predefined_macros(compiler: list[str]) -> dict[str, str]:
    try:
        command = [*compiler, "-dM", "-E", "-x", "c", "-"]
        run = subprocess.run(command, input=b"", capture_output=True)
    except OSError as error:
        raise PlatformError(
            f"double32 needs a C compiler, but cannot run {compiler[0]}: {error.strerror}"
        ) from None
    return dict(re.findall(r"#define (\w+) (\S*)", run.stdout.decode()))


def set_up_gcc_or_clang(compiler: Any) -> None:
    # linker_exe is CC without CFLAGS, in which macOS has several -arch that -E would refuse.
    macros = predefined_macros(compiler.linker_exe)
    if "__GNUC__" not in macros:
        raise PlatformError(
            f"double32 needs gcc or clang, and `{' '.join(compiler.linker_exe)}` does not run as "
            "either: set CC to one of them"
        )
    if unsafe := UNSAFE_FLAGS.intersection(compiler.compiler_so + compiler.linker_so):
        raise OptionError(
            f"double32 needs strict IEEE 754 arithmetic: remove {' '.join(sorted(unsafe))} "
            "from CFLAGS and LDFLAGS, or its error terms would be optimized away"
        )
    if "__clang__" not in macros:
        for module in EXTENSIONS:
            module.extra_compile_args += GCC_SCHEDULING


def zig_in_place_of(msvc: Any, scratch: str) -> Any:
    """zig is clang with MinGW's headers, from pip. It links the C runtime that Python uses."""
    zig = new_compiler(compiler="unix")
    zig.include_dirs, zig.macros = msvc.include_dirs, msvc.macros
    zig.define_macro("MS_WIN64", "")  # without it, Python 3.11's headers assume 32 bits under MinGW
    zig.library_dirs = list(filter(os.path.isdir, msvc.library_dirs))
    cc = [sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu"]
    link = ["-shared", "-s", "-O2", f"-Wl,--out-implib,{scratch}/unused.lib"]
    zig.set_executables(
        compiler_so=[*cc, "-DNDEBUG", *os.environ.get("CFLAGS", "").split()],
        linker_so=[*cc, *link, *os.environ.get("LDFLAGS", "").split()],
        linker_exe=cc,
    )
    return zig


def set_up_clang_cl(msvc: Any, program: str) -> None:
    """The headers, libraries and linker stay Microsoft's."""
    macros = predefined_macros([program, "--driver-mode=gcc"])
    if int(macros.get("__clang_major__", 0)) < OLDEST_CLANG_CL:
        raise PlatformError(
            f"double32 needs clang-cl {OLDEST_CLANG_CL} or later: update it, or unset CC to use zig"
        )
    msvc.initialize()
    msvc.cc = program
    for module in EXTENSIONS:
        module.extra_compile_args = [f"/clang:{flag}" for flag in module.extra_compile_args]


class StrictParallelBuild(build_ext):
    def set_up_compiler(self) -> None:
        requested = os.environ.get("CC", "")
        if not WINDOWS:
            set_up_gcc_or_clang(self.compiler)
        elif self.plat_name != "win-amd64":
            raise PlatformError(f"double32 needs an x86-64 Python on Windows, not {self.plat_name}")
        elif not requested:
            self.compiler = zig_in_place_of(self.compiler, self.build_temp)
            set_up_gcc_or_clang(self.compiler)
        elif Path(requested).stem.lower() == "clang-cl":
            set_up_clang_cl(self.compiler, requested)
        else:  # MSVC has no vector extensions, and MinGW's gcc misaligns AVX registers on the stack
            raise PlatformError(
                f"double32 cannot be built by {requested} on Windows: unset CC to use zig, which "
                "pip fetches, or set it to clang-cl"
            )

    def build_extensions(self) -> None:
        self.set_up_compiler()
        compile_in_turn = self.compiler.compile

        def compile_in_parallel(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda file: compile_in_turn([file], **options)[0], sources))

        self.compiler.compile = compile_in_parallel
        super().build_extensions()


def extension(name: str, sources: set[str]) -> Extension:
    return Extension(
        name,
        sources=sorted(sources),
        depends=glob("csrc/**/*.h", recursive=True) + glob(f"{INCLUDE}/**/*.h", recursive=True),
        include_dirs=[INCLUDE, np.get_include()],
        define_macros=[("D32_CONTRACTION_IS_OFF", None)],
        libraries=[] if WINDOWS else ["m", "pthread"],
        extra_compile_args=[
            "-std=c11",
            "-O3",
            "-g0",
            "-ffp-contract=off",
            "-fno-math-errno",
            "-fno-wrapv",  # Python's own -fwrapv slows the matrix product by a sixth
            "-fvisibility=hidden",
        ],
    )


RECORDER = {*glob("csrc/recorder/*.c")}
EXTENSIONS = [
    extension("double32_dtype._core", {*glob("csrc/**/*.c", recursive=True)} - RECORDER),
    extension("double32_dtype.device._recorder", RECORDER),
]

setup(ext_modules=EXTENSIONS, cmdclass={"build_ext": StrictParallelBuild})
