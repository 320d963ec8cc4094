"""Writes docs/what-has-a-kernel.md from the code's own tables."""

from pathlib import Path

from double32_dtype.device import Array
from double32_dtype.device.dispatch import TABLE
from double32_dtype.device.kernel.launch import BOOL, LONG, PAIR, WORD
from double32_dtype.device.lower import special
from double32_dtype.device.lower.complex_formulas import FORMULAS
from double32_dtype.device.lower.complex_ufuncs import DIRECT
from double32_dtype.device.lower.ufunc_methods import PRODUCTS
from double32_dtype.device.ops import ufuncs
from double32_dtype.numpy.draws import DRAWS

PAGE = Path(__file__).parents[1] / "docs" / "what-has-a-kernel.md"
BEFORE = """# What has a kernel

These calls stay on the device. Any other runs on the host, with a
[`FallbackWarning`](tutorial.md#reading-a-fallbackwarning). `python tools/kernel_table.py` makes
this page.

An operation's type is the one that NumPy would compute it in, so `np.sqrt` of integers is in the
first row. Indexing, assignment and casts among these types stay on the device too.

| Kind | Names |
|---|---|
"""
AFTER = """
A ufunc with a kernel also has `outer`, `reduce`, `accumulate`, `reduceat` and `at`. These cases
still run on the host:

- A sum or matrix product in float32, whose bits depend on NumPy's build and on BLAS.
- A sum of dtype double32 with `where=` or `initial=`, or over several axes that NumPy would cut
  into irregular chunks. Sum one axis at a time, or `.copy()` first.
- Long work that must take one term after another. That is a `cumprod`, or a `cumsum` or outer-axis
  sum of dtype double32, with fewer than 32 results of more than 65,536 terms each.
- A `prod` or a segment of `reduceat` with more than 8,192 terms, or 64 for `multiply.reduceat` of
  pairs.
- Elements of uint64 from 2^63 up, if they are divided, ordered or cast to a float.
- `nanmedian` and its kin along an axis, quantiles with weights, `searchsorted` with a sorter,
  spectral norms, and a histogram of integers whose number of bins is estimated.
- [Some work on complex numbers](complex.md#limits).
"""


def listed(names):
    return ", ".join(f"`{name}`" for name in sorted(set(names)))


def name_of(function):
    module = (getattr(function, "__module__", None) or "numpy").split(".")
    return ".".join([*(x for x in module if x in ("linalg", "fft")), function.__name__])


def page():
    every = {*ufuncs.ON_PAIRS, *ufuncs.ON_LONGS, *ufuncs.ON_BOOLS}
    every = {x for x in every if not ufuncs.is_ours(x)}
    rows = {
        f"Ufuncs in {title}": [x.__name__ for x in every if ufuncs.has_kernel(x, [dtype])]
        for title, dtype in [
            ("float64 and double32, besides [our own](api.md#functions)", PAIR),
            ("integers, apart from uint32", LONG),
            ("bool", BOOL),
            ("float32", WORD),
        ]
    }
    rows["Ufuncs in complex pairs"] = [x.__name__ for x in [*DIRECT, *FORMULAS]]
    rows["Ufuncs of `scipy.special`, in float64 and double32"] = special.FUNCTIONS
    rows["Draws of the default generator"] = [x.__name__ for x in DRAWS]
    rows["Products"] = [x.__name__ for x in PRODUCTS]
    # The decorator of a method that has kernels leaves this mark.
    marked = [name for name, x in vars(Array).items() if hasattr(x, "__wrapped__")]
    composed = ["conj", "fill", "nonzero", "partition", "sort", "trace"]
    rows["Methods"] = [name for name in marked if not name.startswith("_")] + composed
    rows["Functions"] = [name_of(x) for x, record in TABLE.items() if record.handler]
    return (
        BEFORE + "".join(f"| {kind} | {listed(names)} |\n" for kind, names in rows.items()) + AFTER
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
