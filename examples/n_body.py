"""Planets around a star, stepped on a device where they stay, and the drift of their energy.

Needs the `examples` extra, and for a device the `webgpu` or `opencl` one.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from tqdm import tqdm

from double32_dtype import device, double32

TIME_STEP = 1e-3
STEPS_PER_POINT = 20
SOFTENING = 1e-2


def offsets_and_squares(positions):
    offsets = positions[:, None, :] - positions[:, :, None]
    return offsets, (offsets * offsets).sum(axis=0) + SOFTENING


def advance(positions, velocities, masses):
    def leapfrog(positions, velocities):
        halfway = positions + TIME_STEP / 2 * velocities
        offsets, squares = offsets_and_squares(halfway)
        pulls = (offsets * (masses / (squares * np.sqrt(squares)))).sum(axis=2)
        velocities = velocities + TIME_STEP * pulls
        return halfway + TIME_STEP / 2 * velocities, velocities

    return device.repeat(STEPS_PER_POINT, leapfrog, (positions, velocities))


def energy(positions, velocities, masses):
    """Less the softened pull of each body on itself, which never changes."""
    others = 1 - np.eye(len(masses), dtype=double32)
    potential = masses * masses[:, None] * others / np.sqrt(offsets_and_squares(positions)[1])
    return ((masses * velocities**2).sum() - potential.sum()) / 2


def solar_system(bodies):
    rng = np.random.default_rng(0)
    radii, angles = np.linspace(1, 4, bodies), rng.uniform(0, 2 * np.pi, bodies)
    positions = radii * [np.cos(angles), np.sin(angles), 0.01 * rng.normal(size=bodies)]
    velocities = radii**-0.5 * [-np.sin(angles), np.cos(angles), 0 * angles]
    masses = np.full(bodies, 1e-6)
    positions[:, 0], velocities[:, 0], masses[0] = 0, 0, 1
    return [x.astype(np.float32) for x in (positions, velocities, masses)]


def drift(name, step, measure, state, points):
    *state, masses = state
    energies = [measure(*state, masses)]
    for _ in tqdm(range(points), name):
        state = step(*state, masses)
        energies.append(measure(*state, masses))
    energies = np.array([np.asarray(x) for x in energies])
    return abs(energies[1:] / energies[0] - 1).astype(float)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="n_body.png")
    parser.add_argument("--backend", help="webgpu, opencl or numpy; by default the best GPU")
    parser.add_argument("--bodies", type=int, default=64)
    parser.add_argument("--points", type=int, default=100, help=f"each of {STEPS_PER_POINT} steps")
    options = parser.parse_args()

    gpu, singles = device.Device(options.backend), solar_system(options.bodies)
    pairs = [gpu.array(x.astype(double32)) for x in singles]
    runs = {
        "float32, NumPy": (advance, lambda *state: energy(*map(double32, state)), singles),
        f"double32, {gpu.backend}": (gpu.jit(advance), gpu.jit(energy), pairs),
    }
    axes = Figure(layout="constrained").subplots()
    for name, run in runs.items():
        errors = drift(name, *run, options.points)
        axes.semilogy(STEPS_PER_POINT * np.arange(1, options.points + 1), errors, label=name)
        print(f"{name}: the energy drifts by up to {errors.max():.1e}")
    axes.set(xlabel="steps", ylabel="relative change of the energy")
    axes.legend()
    axes.figure.savefig(options.output)


if __name__ == "__main__":
    main()
