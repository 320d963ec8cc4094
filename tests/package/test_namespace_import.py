"""The namespace, as an import and a type checker meet it."""

import sys

from programs import ROOT, neighbour, python, run

PROGRAM = """
import double32_dtype.numpy as np
from double32_dtype.numpy.random import default_rng
from numpy.typing import NDArray

def energy(z: NDArray[np.complex128]) -> float:
    return float(np.linalg.norm(np.fft.fft(np.sin(z))) ** 2)

a = np.linspace(0, 1, 5) + default_rng(0).normal(size=5)
print(energy(a.astype(np.complex128)), np.asnumpy(a).sum(), isinstance(a, np.ndarray))
a.summ()
"""


def test_mypy_sees_numpy_s_signatures(tmp_path):
    neighbour("mypy")
    (tmp_path / "program.py").write_text(PROGRAM)
    command = sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"
    found = run(*command, cwd=tmp_path, check=False, environment={"MYPYPATH": str(ROOT / "src")})
    (error,) = (line for line in found.stdout.splitlines() if "error:" in line)
    assert 'no attribute "summ"' in error


def test_a_name_that_numpy_drops_costs_only_its_function():
    python("""
import numpy
del numpy.fix, numpy.unwrap, numpy._core.fromnumeric._wrapit
import double32_dtype.numpy as np
assert np.arange(5.0).mean() == np.mean(np.diff(np.arange(0, 9, 2))) == 2
assert not hasattr(np, "fix")
""")


def test_a_stored_pickle_needs_no_import_first():
    path = ROOT / "tests" / "stored" / "complex_device_array.pickle"
    python(f"import pathlib, pickle; pickle.loads(pathlib.Path({str(path)!r}).read_bytes())")
