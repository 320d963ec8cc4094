"""Ordinary NumPy programs. Each takes a dtype and a size, and returns the call to be timed."""

import numpy as np


def n_body_step(dtype, bodies):
    positions, velocities = np.random.default_rng(0).normal(size=(2, 3, bodies)).astype(dtype)
    masses = np.full(bodies, 1 / bodies, dtype)

    def step():
        offsets = positions[:, None, :] - positions[:, :, None]
        squares = (offsets * offsets).sum(axis=0) + 1e-4
        pulls = (offsets * (masses / (squares * np.sqrt(squares)))).sum(axis=2)
        return positions + 0.01 * (velocities + 0.01 * pulls)

    return step


def conjugate_gradients(dtype, unknowns):
    noise = np.random.default_rng(0).normal(size=(unknowns, unknowns))
    matrix = (noise + noise.T + 3 * np.sqrt(unknowns) * np.eye(unknowns)).astype(dtype)

    def solve():
        x, residual = np.zeros(unknowns, dtype), np.ones(unknowns, dtype)
        direction, size = residual, residual @ residual
        for _ in range(20):
            image = matrix @ direction
            length = size / (direction @ image)
            x, residual = x + length * direction, residual - length * image
            size, last_size = residual @ residual, size
            direction = residual + size / last_size * direction
        return x

    return solve


def stencil(dtype, side):
    heat = np.random.default_rng(0).uniform(size=(side, side)).astype(dtype)

    def diffuse():
        neighbours = heat[:-2, 1:-1] + heat[2:, 1:-1] + heat[1:-1, :-2] + heat[1:-1, 2:]
        heat[1:-1, 1:-1] += 0.2 * (neighbours - 4 * heat[1:-1, 1:-1])

    return diffuse
