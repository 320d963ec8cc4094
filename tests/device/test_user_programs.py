"""Programs from ten fields, written for float64, run with only their import of NumPy changed."""

import functools
import warnings
from pathlib import Path

import numpy as np
import pytest

from double32_dtype import device, double32

FOLDER = Path(__file__).with_name("programs")

# The functions that each program leaves to the host.
FALLBACKS = {
    "finite_elements": {"solve"},
    "hidden_markov": set(),
    "image_registration": {"lstsq"},
    "ising_model": set(),
    "kalman_filter": {"inv", "slogdet", "solve"},
    "lattice_boltzmann": set(),
    "multigrid": set(),
    "particle_in_cell": set(),
    "portfolio_risk": {"solve"},
    "ray_tracer": set(),
}
# WebGPU's software driver is the slowest to compile, so it gets those with the fewest kernels.
ON_WEBGPU = {"ising_model", "lattice_boltzmann", "multigrid"}
CASES = [
    (name, backend)
    for name in sorted(path.stem for path in FOLDER.glob("*.py"))
    for backend in ("cuda", "webgpu" if name in ON_WEBGPU else "opencl")
]


def load(name, module):
    path = FOLDER / f"{name}.py"
    source = path.read_text().replace("import numpy as np", f"import {module} as np")
    program = {}
    exec(compile(source, path, "exec"), program)
    return program


def outcome(name, module, move):
    """What the program returns, and then its arguments, to which it may have written."""
    inputs = load(name, "numpy")["make_inputs"]()
    inputs = [move(x) if isinstance(x, np.ndarray) else x for x in inputs]
    return [*load(name, module)["run"](*inputs), *inputs]


@functools.cache
def outcome_on(gpu, name):
    """The fetched outcome, and the names of the functions that fell back."""
    with gpu, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", device.FallbackWarning)
        values = outcome(name, "double32_dtype.numpy", gpu.array)
        assert all(isinstance(x, device.Array) for x in values if np.ndim(x))
        fetched = [
            np.asarray(x, double32 if np.result_type(x) == np.float64 else None) for x in values
        ]
    return fetched, {str(warning.message).split()[0] for warning in caught}


def bits(values):
    if values.dtype != double32:
        return values.tobytes()
    high, low = values.flatten().view(np.float32).reshape(-1, 2).T
    return high.tobytes(), (low + 0).tobytes()  # the sign of a zero low word means nothing


@pytest.mark.parametrize("name", FALLBACKS)
def test_a_program_agrees_with_float64(name, host):
    values, _ = outcome_on(host, name)
    for got, want in zip(values, map(np.asarray, outcome(name, "numpy", np.array)), strict=True):
        assert got.shape == want.shape
        if want.ndim:
            assert got.dtype == (double32 if want.dtype == np.float64 else want.dtype)
        scale = abs(want[np.isfinite(want)]).max()
        np.testing.assert_allclose(got.astype(want.dtype), want, rtol=0, atol=1e-11 * scale)


@pytest.mark.parametrize(("name", "backend"), CASES)
def test_a_gpu_gives_the_bits_of_the_host_and_leaves_it_little(name, backend, open_device, host):
    values, fallbacks = outcome_on(open_device(backend), name)
    assert list(map(bits, values)) == list(map(bits, outcome_on(host, name)[0]))
    assert fallbacks == FALLBACKS[name]
