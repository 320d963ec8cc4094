"""The handlers of NumPy's functions. Importing this enters them in the table of `dispatch`."""

# ruff: noqa: F401

from . import (
    borrowed,
    composed,
    conversion,
    creation,
    fft,
    histograms,
    products,
    promotion,
    ranges,
    sorting,
    strides,
)
