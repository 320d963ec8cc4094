"""Threads with small stacks, and threads that change the environment."""

import pytest
from programs import python


@pytest.mark.no_sanitizer
def test_a_small_stack_is_enough():
    python("""
import threading
import numpy as np
from double32_dtype import double32
x, done = np.full(3_000_000, 0.5, double32), []
a = x[:10_000].reshape(100, 100)

def work():
    assert x @ x == x.sum() / 2 == x[::2] @ x[::2] * 2 == 750_000
    assert (a @ a == 25).all() and (a[0] @ a == 25).all()
    assert (np.vecdot(a[:, :4], a[:, :4]) == 1).all()
    assert x.prod() == x.argmax() == 0 and np.sin(x[:999:3]).max() == np.sin(x[0])
    done.append(True)

threading.stack_size(32768)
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
