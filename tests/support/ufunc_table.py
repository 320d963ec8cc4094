"""Every elementwise ufunc with a double32 loop, and operands for it."""

import hashlib

import numpy as np
from oracle import everything, operands, with_exceptions, words

from double32_dtype import _core, double32, fast, kernels
from double32_dtype._operations import OPERATIONS


def typed_for(ufunc, pairs, integers):
    """The ufunc's operands: of the pairs, their high words, or the integers, as its row says."""
    letters = OPERATIONS[ufunc].inputs if ufunc in OPERATIONS else "P" * ufunc.nin
    return [
        {"P": x, "W": words(x)[0].copy(), "L": integers}[letter]
        for letter, x in zip(letters, pairs, strict=False)
    ]


def arguments_for(ufunc, count):
    pairs = [everything(seed, count) for seed in range(ufunc.nin)]
    return typed_for(ufunc, pairs, np.random.default_rng(1).integers(-300, 300, count))


def has_loop(ufunc):
    dtypes = [x.dtype for x in arguments_for(ufunc, 1)] + [None] * ufunc.nout
    try:
        return np.dtype(double32) in ufunc.resolve_dtypes(tuple(dtypes))
    except TypeError:
        return False


def ufuncs_of(module):
    found = {u for u in vars(module).values() if isinstance(u, np.ufunc) and not u.signature}
    return sorted(found, key=str)


UFUNCS = [u for u in ufuncs_of(np._core.umath) if has_loop(u)] + ufuncs_of(_core)


def as_bytes(ufunc, results):
    """The outputs, to the bit. The bare kernels promise no particular NaN."""
    outputs = results if isinstance(results, tuple | list) else (results,)
    data = b"".join(np.ascontiguousarray(out).tobytes() for out in outputs)
    if ufunc.__name__ in kernels.__all__:
        floats = np.frombuffer(data, np.float32)
        return np.where(np.isnan(floats), np.float32("nan"), floats).tobytes()
    return data


def print_digests(count):
    """One line for each operation, to compare between processes."""

    def report(name, data, exceptions):
        print(name, hashlib.sha256(data).hexdigest(), sorted(exceptions))

    for ufunc in UFUNCS:
        results, exceptions = with_exceptions(ufunc, *arguments_for(ufunc, count))
        report(ufunc.__name__, as_bytes(ufunc, results), exceptions)
    for length in (5, 100, count):
        terms, factors = operands(2, length, -3, 3), np.exp(operands(3, length, -20, -9))
        results = [
            terms.sum(),
            fast.add.reduce(terms),
            factors.prod(),
            terms.max(),
            terms @ factors,
        ]
        report(f"reductions of {length}", np.array(results).tobytes(), [])
    for rows, inner, columns in [(3, 3, 3), (1, 270, 45), (45, 270, 1), (7, 270, 37), (5, 600, 4)]:
        a, b = operands(4, rows * inner, -3, 3), operands(5, inner * columns, -3, 3)
        report("matmul", (a.reshape(rows, inner) @ b.reshape(inner, columns)).tobytes(), [])
    x = everything(1, count)
    integers = np.random.default_rng(1).integers(-(2**31), 2**31, count, np.int32)
    for ufunc in (np.equal, np.less, np.greater):
        report(f"{ufunc.__name__} with float64", ufunc(x, x.astype(float)).tobytes(), [])
    for source, dtype in [
        (x, float),
        *((x, dtype) for dtype in "fe?"),
        (operands(6, count, -3, 30), np.int32),
        (integers, double32),
        (integers.view(np.float16), double32),
        (x.astype(float) * 1.1, double32),
        (words(x)[0], double32),
    ]:
        result, exceptions = with_exceptions(source.astype, dtype)
        report(f"{source.dtype} to {dtype}", result.tobytes(), exceptions)
