"""V-cycles for Poisson's equation in one dimension, with red-black Gauss-Seidel smoothing."""

import numpy as np


def smooth(u, f, h):
    u[1:-1:2] = 0.5 * (u[:-2:2] + u[2::2] + h * h * f[1:-1:2])
    u[2:-1:2] = 0.5 * (u[1:-2:2] + u[3::2] + h * h * f[2:-1:2])


def residual(u, f, h):
    r = np.zeros_like(u)
    r[1:-1] = f[1:-1] + np.diff(u, 2) / h**2
    return r


def cycle(u, f, h):
    if u.size == 3:
        u[1] = 0.5 * h * h * f[1]
        return u
    smooth(u, f, h)
    coarse = np.convolve(residual(u, f, h), [0.25, 0.5, 0.25], mode="same")[::2]
    error = cycle(np.zeros(coarse.shape), coarse, 2 * h)
    u += np.interp(np.arange(u.size), np.arange(0, u.size, 2), error)
    smooth(u, f, h)
    return u


def run(u, f):
    h = 1.0 / (len(u) - 1)
    for cycles in range(1, 4):
        if np.linalg.norm(residual(cycle(u, f, h), f, h)) < 1e-6:
            return np.trapezoid(u, dx=h), cycles
    raise RuntimeError("no convergence")


def make_inputs():
    x = np.linspace(0, 1, 17)
    return np.zeros_like(x), np.exp(x) * np.sin(3 * np.pi * x)
