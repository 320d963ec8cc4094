"""Builds the extension; everything else is in pyproject.toml."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from glob import glob
from typing import Any

import numpy as np
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import OptionError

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


def is_clang(compiler: list[str]) -> bool:
    macros = subprocess.run([*compiler, "-dM", "-E", "-"], input=b"", capture_output=True)
    return b"__clang__" in macros.stdout


class StrictParallelBuild(build_ext):
    def build_extensions(self) -> None:
        if unsafe := UNSAFE_FLAGS.intersection(self.compiler.compiler_so + self.compiler.linker_so):
            raise OptionError(
                f"double32 needs strict IEEE 754 arithmetic: remove {' '.join(sorted(unsafe))} "
                "from CFLAGS and LDFLAGS, or its error terms would be optimized away"
            )
        if not is_clang(self.compiler.compiler_so):
            core.extra_compile_args += GCC_SCHEDULING
        compile_in_turn = self.compiler.compile

        def compile_in_parallel(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda file: compile_in_turn([file], **options)[0], sources))

        self.compiler.compile = compile_in_parallel
        super().build_extensions()


core = Extension(
    "double32_dtype._core",
    sources=sorted(glob("csrc/**/*.c", recursive=True)),
    depends=glob("csrc/**/*.h", recursive=True) + glob(f"{INCLUDE}/**/*.h", recursive=True),
    include_dirs=[INCLUDE, np.get_include()],
    define_macros=[("D32_CONTRACTION_IS_OFF", None)],
    libraries=["m", "pthread"],
    extra_compile_args=[
        "-std=c11",
        "-O3",
        "-g0",
        "-ffp-contract=off",
        "-fno-math-errno",
        "-fvisibility=hidden",
    ],
)

setup(ext_modules=[core], cmdclass={"build_ext": StrictParallelBuild})
