"""The parts of double32_dtype.pandas. `keys` and `plain` are at work without that import too."""

# Importing pandas imports `plain` and `keys`, which need the whole of `column`. So it must not be
# `column` that imports pandas first, as it would when a pickle names it.
import pandas  # noqa: F401
