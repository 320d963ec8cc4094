"""Singular values below double32's own rounding are noise, so default cutoffs follow its eps."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

EPSILON = 2.0**-47
PINV_CUTOFF = 1e-15 * EPSILON / np.finfo(float).eps  # NumPy's constant, scaled


def matrix_among(arguments: Sequence[ArrayLike], keywords: Mapping[str, ArrayLike]) -> ArrayLike:
    """NumPy and SciPy take it first, and call it `a` or `A`."""
    return arguments[0] if arguments else keywords.get("a", keywords.get("A", ()))


def cutoff_by_size(matrix: ArrayLike) -> float:
    return EPSILON * max(np.shape(matrix)[-2:], default=0)


def default_cutoff(name: str, matrix: ArrayLike, given: Mapping[str, object]) -> dict[str, float]:
    """The argument to add to those `given` to np.linalg's matrix_rank, pinv or lstsq, if any."""
    if any(given.get(cutoff) is not None for cutoff in ("tol", "rtol", "rcond")):
        return {}
    if name == "pinv" and "rtol" not in given:
        return {"rcond": PINV_CUTOFF}
    return {"rcond" if name == "lstsq" else "rtol": cutoff_by_size(matrix)}
