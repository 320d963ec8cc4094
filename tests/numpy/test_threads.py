"""Threads that run side by side, have small stacks, or change the environment."""

import pickle
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from oracle import operands, with_exceptions
from programs import python

from double32_dtype import double32

THREADS = 4


def side_by_side(work):
    """The results of work(0), work(1) and so on, which start at the same moment."""
    barrier = threading.Barrier(THREADS)

    def when_all_are_ready(number):
        barrier.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(when_all_are_ready, range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_import_leaves_the_gil_off():
    assert python("import sys, double32_dtype; print(sys._is_gil_enabled())").stdout == "False\n"


SHARED = operands(0, 20_000, -3, 3)
WORK = {
    "elementwise": lambda x: np.sin(x[::3]) * SHARED[::3] % 0.1,
    "reductions": lambda x: [x.sum(), x[::3].sum(), x.max(), (x * 0.001 + 1).prod()],
    "dots": lambda x: [x[::2] @ SHARED[::2], *np.vecdot(*x.reshape(2, 100, 100))],
    "matrices": lambda x: x.reshape(100, 200) @ SHARED.reshape(200, 100),
    "sorting": lambda x: np.sort(x)[x.argsort(kind="stable")],
    "scalars": lambda x: [a * a + double32(Fraction(*a.as_integer_ratio()) / 3) for a in x[:200]],
    "text": lambda x: [*x[:50].astype("T").astype(double32), *(f"{a:.20e}" for a in x[:50])],
    "pickles": lambda x: pickle.loads(pickle.dumps(x.astype(x.dtype.newbyteorder()))),
}


@pytest.mark.parametrize("name", WORK)
def test_threads_get_the_bits_that_each_would_alone(name):
    def work(number, repeats=20):
        x = operands(number + 1, 20_000, -3, 3)
        return {np.array(WORK[name](x), double32).tobytes() for _ in range(repeats)}

    assert side_by_side(work) == [work(number, 1) for number in range(THREADS)]


def test_an_exception_stays_in_its_thread():
    cases = [(1, 3, ()), (1, 0, ("divide by zero",)), (0, 0, ("invalid value",))]
    cases += [(1e30, 1e-30, ("overflow",))]

    def work(number):
        x, y = (np.full(20_000, value, double32) for value in cases[number][:2])
        return {tuple(with_exceptions(np.divide, x, y)[1]) for _ in range(100)}

    assert side_by_side(work) == [{expected} for *_, expected in cases]


def test_first_calls_at_the_same_moment():
    """The first call with each set of types runs our promoters and fills NumPy's caches."""
    python("""
import threading
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from double32_dtype import double32
x, barrier = np.full(3, 2, double32), threading.Barrier(4)

def work(_):
    results = []
    for ufunc in (np.add, np.multiply, np.maximum, np.power, np.fmod):
        for code in "?bBhHiIqQef":
            barrier.wait(60)
            results.append(ufunc(x, np.ones(3, code))[0])
    return results

want = [value for value in (3, 2, 2, 2, 0) for _ in range(11)]
for results in ThreadPoolExecutor(4).map(work, range(4)):
    assert results == want and {type(value) for value in results} == {double32}
""")


@pytest.mark.no_sanitizer
def test_a_small_stack_is_enough():
    python("""
import contextlib, threading
import numpy as np
from double32_dtype import double32
x, done = np.full(3_000_000, 0.5, double32), []
a, huge = x[:10_000].reshape(100, 100), x * 1e38

def work():
    assert x @ x == x.sum() / 2 == x[::2] @ x[::2] * 2 == 750_000
    assert (a @ a == 25).all() and (a[0] @ a == 25).all()
    assert (np.vecdot(a[:, :4], a[:, :4]) == 1).all()
    assert x.prod() == x.argmax() == 0 and np.sin(x[:999:3]).max() == np.sin(x[0])
    assert (x[:999:3] % 0.375 == 0.125).all()
    with np.errstate(all="ignore"):
        assert np.isinf(huge.sum()) and np.isinf(huge[:10_000].reshape(100, 100) @ a).all()
        assert np.isinf(huge[:999:3] ** np.arange(2, 335)).all()
        decaying = np.append(x[:999] * 1e-30, huge[:999])[::3]
        assert (decaying / decaying == 1).all() and (decaying * decaying[::-1]).all()
    done.append(True)

for size in range(32768, 2**20, 4096):  # the least that this Python and this system allow
    with contextlib.suppress(ValueError):
        threading.stack_size(size)
        break
thread = threading.Thread(target=work)
thread.start()
thread.join()
assert done
""")


def test_products_beside_a_thread_that_changes_the_environment():
    python("""
import os, threading
import numpy as np
from double32_dtype import double32
a = np.ones((300, 200), double32)
threads = [threading.Thread(target=lambda: [a @ a.T for _ in range(30)]) for _ in range(2)]
for thread in threads:
    thread.start()
while any(thread.is_alive() for thread in threads):
    os.environ.update({f"KEY{i}": "x" for i in range(500)})
    for i in range(500):
        del os.environ[f"KEY{i}"]
""")
