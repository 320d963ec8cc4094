"""Writes docs/what-has-a-kernel.md from the code's own tables."""

from pathlib import Path

from double32_dtype.device import Array
from double32_dtype.device.dispatch import TABLE
from double32_dtype.device.kernel.launch import BOOL, LONG, PAIR, WORD
from double32_dtype.device.lower import special
from double32_dtype.device.lower.complex_formulas import FORMULAS
from double32_dtype.device.lower.complex_ufuncs import DIRECT
from double32_dtype.device.lower.random import DRAWS
from double32_dtype.device.lower.ufunc_methods import PRODUCTS
from double32_dtype.device.ops import ufuncs

PAGE = Path(__file__).parents[1] / "docs" / "what-has-a-kernel.md"
BEFORE = """# What has a kernel

Whatever is in this table stays on the device. Anything else still works: it runs on the host,
with a [`FallbackWarning`](tutorial.md#reading-a-fallbackwarning). `python tools/kernel_table.py`
makes this page from the code.

An operation's type is the one that NumPy would compute it in. So `np.sqrt` of integers, which
would be float64, is in the first row. Indexing, assignment and casts among these types stay on
the device too. [Small work](device-arrays.md#small-work) runs on the host, with no warning.

| Kind | Names |
|---|---|
"""
AFTER = """
A ufunc with a kernel also has `outer`, `reduce`, `accumulate`, `reduceat` and `at`. A function in
the table may still leave one of its steps to the host, as `linalg.norm` does for a spectral norm.
So do these cases:

- A sum or matrix product in float32, whose bits are decided by NumPy's build and by BLAS.
- A sum of dtype double32 over several axes that NumPy would cut into irregular chunks, or with
  `where=` or `initial=`. Sum one axis at a time, or `.copy()` first.
- Work whose [order](order.md) is serial, where the host is quicker: a `cumprod`, or in dtype
  double32 a `cumsum` or a sum over an outer axis, with fewer than 32 results of more than 65,536
  terms each; and a `prod` or a segment of `reduceat` with more than 8,192 terms.
- The elements of a uint64 array from 2^63 up, if they are divided, ordered or cast to a float.
- `multiply.reduceat` of pairs, on segments of more than 64.
- `nanmedian` and its kin along an axis, quantiles with weights, `searchsorted` with a sorter, and
  a histogram of integers whose number of bins is estimated.
- [Some work on complex numbers](complex.md#limits).

[Sorting, counting and scattering](device-arrays.md#sorting-counting-and-scattering) says which
calls wait for a count.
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
    rows["Methods"] = [name for name, x in vars(Array).items() if hasattr(x, "__wrapped__")]
    rows["Functions"] = [name_of(x) for x, record in TABLE.items() if record.handler]
    return (
        BEFORE + "".join(f"| {kind} | {listed(names)} |\n" for kind, names in rows.items()) + AFTER
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
