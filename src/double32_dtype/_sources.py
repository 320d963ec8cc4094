"""The kernels' source text, for other compilers."""

from pathlib import Path


def get_include() -> str:
    """Return the folder that holds `double32.h`, for a compiler's `-I`."""
    return str(Path(__file__).with_name("include"))
