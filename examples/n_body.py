"""Planets around a star, and the drift of their energy. Only the import of NumPy is not as usual.

Needs the `examples` extra, and for a device the `cuda`, `webgpu` or `opencl` one.
"""

import argparse

from matplotlib.figure import Figure
from tqdm import tqdm

import double32_dtype.numpy as np
from double32_dtype import device

TIME_STEP = 1e-3
STEPS_PER_POINT = 20
SOFTENING = 1e-2


def offsets_and_squares(positions):
    offsets = positions[:, None, :] - positions[:, :, None]
    return offsets, (offsets**2).sum(axis=0) + SOFTENING


def leapfrog(positions, velocities, masses):
    positions += TIME_STEP / 2 * velocities
    offsets, squares = offsets_and_squares(positions)
    velocities += TIME_STEP * (offsets * (masses / (squares * np.sqrt(squares)))).sum(axis=2)
    positions += TIME_STEP / 2 * velocities


def energy(*state):
    positions, velocities, masses = (x.astype(np.float64) for x in state)
    potential = np.outer(masses, masses) / np.sqrt(offsets_and_squares(positions)[1])
    return (masses * velocities**2).sum() / 2 - np.triu(potential, 1).sum()


def solar_system(bodies, dtype):
    rng = np.random.default_rng(0)
    radii, angles = np.linspace(1, 4, bodies), rng.uniform(0, 2 * np.pi, bodies)
    positions = radii * np.stack([np.cos(angles), np.sin(angles), 0.01 * rng.normal(size=bodies)])
    velocities = np.stack([-np.sin(angles), np.cos(angles), np.zeros(bodies)]) / np.sqrt(radii)
    masses = np.full(bodies, 1e-6)
    positions[:, 0], velocities[:, 0], masses[0] = 0, 0, 1
    return [x.astype(dtype) for x in (positions, velocities, masses)]


def drift(name, state, points):
    energies = [energy(*state)]
    for _ in tqdm(range(points), name):
        for _ in range(STEPS_PER_POINT):
            leapfrog(*state)
        energies.append(energy(*state))
    return abs(np.array(energies[1:]) / energies[0] - 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="n_body.png")
    parser.add_argument("--backend", help="cuda, webgpu, opencl or numpy; by default the best")
    parser.add_argument("--bodies", type=int, default=64)
    parser.add_argument("--points", type=int, default=100, help=f"each of {STEPS_PER_POINT} steps")
    options = parser.parse_args()

    axes = Figure(layout="constrained").subplots()
    runs = [("float32", np.float32, "numpy"), ("double32", np.float64, options.backend)]
    for arithmetic, dtype, backend in runs:
        with device.Device(backend) as gpu:
            name = f"{arithmetic}, {gpu.backend}"
            errors = drift(name, solar_system(options.bodies, dtype), options.points)
            axes.semilogy(STEPS_PER_POINT * np.arange(1, options.points + 1), errors, label=name)
        print(f"{name}: the energy drifts by up to {errors.max():.1e}")
    axes.set(xlabel="steps", ylabel="relative change of the energy")
    axes.legend()
    axes.figure.savefig(options.output)


if __name__ == "__main__":
    main()
