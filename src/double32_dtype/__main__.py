"""Prints what a bug report needs: versions, the SIMD path and the self-check.

To run a NumPy script on a device instead, see `python -m double32_dtype run --help`.
"""

import argparse
import platform
import sys

import numpy as np

from . import __version__, _launcher, self_check, simd_level
from ._core import simd_levels
from .device.report import report


def main() -> int:
    if sys.argv[1:2] == ["run"]:
        return _launcher.main(sys.argv[2:])
    parser = argparse.ArgumentParser("python -m double32_dtype", description=__doc__)
    parser.add_argument(
        "--devices",
        nargs="*",
        choices=["cuda", "opencl", "webgpu"],
        help="also check and time each device, or those of the named back ends",
    )
    options = parser.parse_args()
    print(f"double32_dtype {__version__}")
    print(f"NumPy {np.__version__}, Python {platform.python_version()}, {platform.machine()}")
    print(f"SIMD path: {simd_level()} (available: {', '.join(simd_levels())})")
    try:
        self_check()
    except FloatingPointError as error:
        print(f"self-check: failed: {error}")
        return 1
    print("self-check: passed")
    return 0 if options.devices is None or report(options.devices) else 1


if __name__ == "__main__":
    raise SystemExit(main())
