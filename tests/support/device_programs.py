"""Ordinary NumPy programs, and makers of their arguments. The device benchmark runs them too."""

import warnings

import numpy as np

from double32_dtype import device, double32


def haversine(lat1, lon1, lat2, lon2):
    across = np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371.0 * np.arcsin(np.sqrt(np.sin((lat2 - lat1) / 2) ** 2 + across))


def n_body_step(positions, velocities, masses, dt):
    offsets = positions[:, None, :] - positions[:, :, None]
    squares = (offsets * offsets).sum(axis=0) + 1e-4
    velocities = velocities + dt * (offsets * (masses / (squares * np.sqrt(squares)))).sum(axis=2)
    return positions + dt * velocities, velocities


def stencil(heat):
    def diffuse(u):
        around = np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)
        return (u + 0.2 * (around - 4 * u),)

    return device.repeat(10, diffuse, (heat,))[0]


def conjugate_gradients(matrix, b):
    def step(x, residual, direction, size):
        image = matrix @ direction
        length = size / (direction @ image)
        residual = residual - length * image
        new_size = residual @ residual
        return x + length * direction, residual, residual + new_size / size * direction, new_size

    return device.repeat(10, step, (np.zeros_like(b), b, b, b @ b))[0]


def long_sum(x):
    return x.sum()


def matrix_product(a, b):
    return a @ b


def uniform(*shape, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype(double32)


def definite(n):
    noise = uniform(n, n)
    return noise + noise.T + 2.5 * n**0.5 * np.eye(n, dtype=double32)


# The size is a count of points or bodies, or the side of a matrix.
PROGRAMS = {
    haversine: lambda n: uniform(4, n) * 1.5,
    n_body_step: lambda n: [*uniform(2, 3, n), abs(uniform(n)) / n, 0.01],
    stencil: lambda n: [uniform(n, n)],
    conjugate_gradients: lambda n: [definite(n), uniform(n, seed=1)],
    long_sum: lambda n: [uniform(n)],
    matrix_product: lambda n: uniform(2, n, n),
}


def assert_same_bits(got, want):
    pairs = zip(got, want, strict=True) if isinstance(want, tuple | list) else [(got, want)]
    for a, b in pairs:
        a, b = np.asarray(a), np.asarray(b)
        assert (a.shape, a.dtype) == (b.shape, b.dtype)
        assert a.tobytes() == b.tobytes()


def copy_of(x):
    return x.copy() if isinstance(x, np.ndarray) else x


def check(gpu, function, *arguments):
    """Asserts that the device gives the plain function's bits, and returns the share redone."""
    with np.errstate(all="ignore"):
        want = function(*map(copy_of, arguments))
    jitted = gpu.jit(function)
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*was in doubt")
        assert_same_bits(jitted(*map(copy_of, arguments)), want)
    return jitted.redone
