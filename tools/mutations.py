"""Checks that the tests can fail: breaks a copy of the project in one way at a time.

Usage: python tools/mutations.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
HEADERS = "src/double32_dtype/include/double32/core/"

MUTATIONS = {
    "no renormalization in add": (
        HEADERS + "kernels.h",
        "return d32_fast_two_sum(head.hi, d32w_add_aside(low.lo, head.lo));",
        "return d32_pair(head.hi, d32w_add_aside(low.lo, head.lo));",
    ),
    "no guard for tiny products": (HEADERS + "guards.h", "0x1p-98f", "0.0f"),
    "no second look at a tie": (HEADERS + "nearest.h", "0x1.000002p0f", "0.0f"),
    "contraction on": ("setup.py", "-ffp-contract=off", "-ffp-contract=fast"),
}


def first_failure(file, old, new):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "project")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*.so"))
        text = (copy / file).read_text()
        assert old in text, f"{file} no longer holds {old}"
        (copy / file).write_text(text.replace(old, new))

        def run(*arguments, check):
            environment = os.environ | {"PYTHONPATH": str(copy / "src")}
            command = [sys.executable, *arguments]
            return subprocess.run(
                command, cwd=copy, env=environment, check=check, capture_output=True, text=True
            )

        run("setup.py", "build_ext", "--inplace", check=True)
        lines = run(
            "-m", "pytest", "-x", "tests/core", "tests/paths", check=False
        ).stdout.splitlines()
        return next((line.split()[1] for line in lines if line.startswith("FAILED")), None)


if __name__ == "__main__":
    missed = 0
    for name, mutation in MUTATIONS.items():
        failure = first_failure(*mutation)
        missed += not failure
        print(f"{name}: {f'caught by {failure}' if failure else 'NOT CAUGHT'}", flush=True)
    sys.exit(missed)
