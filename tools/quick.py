"""Rebuilds the extension in place and runs the core tests.

Usage: python tools/quick.py [ARGUMENTS OF PYTEST]
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORE = ["core", "math", "reduce", "matmul/test_product_order.py", "paths/test_pinned_bits.py"]


def python(*arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "src")}
    return subprocess.call([sys.executable, *arguments], cwd=ROOT, env=environment)


if __name__ == "__main__":
    tests = ["-m", "pytest", "-q", "-n", "auto", *(f"tests/{name}" for name in CORE), *sys.argv[1:]]
    sys.exit(python("setup.py", "-q", "build_ext", "--inplace") or python(*tests))
