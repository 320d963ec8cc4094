"""The two-stream instability, with cloud-in-cell weights and a spectral field solver."""

import numpy as np


def field_at(x, cells, length):
    dx = length / cells
    left = np.floor(x / dx).astype(int)
    share = x / dx - left
    right = np.mod(left + 1, cells)
    density = np.bincount(left, weights=1 - share, minlength=cells)
    density += np.bincount(right, weights=share, minlength=cells)
    density *= cells / x.size
    k = 2 * np.pi * np.fft.rfftfreq(cells, d=dx)
    k[0] = 1
    spectrum = 1j * np.fft.rfft(density - 1) / k
    spectrum[0] = 0
    field = np.fft.irfft(spectrum, cells)
    return (1 - share) * field[left] + share * field.take(right), field


def run(x, v, cells, length, dt=0.2):
    history = np.zeros((3, 2))
    for row in history:
        felt, field = field_at(x, cells, length)
        v -= dt * felt
        x += dt * v
        x %= length
        row[:] = 0.5 * np.mean(v**2), 0.5 * np.mean(field**2)
    counts, edges = np.histogram(v, bins=8, range=(-5, 5))
    return history, counts, edges


def make_inputs():
    rng = np.random.default_rng(0)
    v = rng.normal(3, 0.5, 200)
    v[100:] *= -1
    return rng.uniform(0, 50, 200), v, 16, 50.0
