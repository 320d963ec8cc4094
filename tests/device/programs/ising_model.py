"""Checkerboard Metropolis sweeps of the Ising model, with a bootstrap of the energy."""

import numpy as np


def neighbours(spins):
    padded = np.pad(spins, 1, mode="wrap")
    return padded[2:, 1:-1] + padded[:-2, 1:-1] + padded[1:-1, 2:] + padded[1:-1, :-2]


def run(size, temperature, sweeps):
    rng = np.random.default_rng(1)
    spins = rng.choice([-1, 1], size=(size, size))
    black = np.indices(spins.shape).sum(axis=0) % 2 == 0
    energies, magnetisations = np.empty(sweeps), []
    for sweep in range(sweeps):
        for colour in (black, ~black):
            cost = 2 * spins * neighbours(spins)
            accepted = rng.random(spins.shape) < np.exp(-cost / temperature)
            spins[accepted & colour] *= -1
        energies[sweep] = -np.mean(spins * neighbours(spins)) / 2
        magnetisations.append(abs(spins.sum()) / spins.size)
    resampled = rng.choice(energies, (20, sweeps)).mean(axis=1)
    centred = energies - energies.mean()
    correlation = np.correlate(centred, centred, "full")[sweeps - 1 :]
    susceptibility = spins.size * np.var(magnetisations, ddof=1) / temperature
    return spins, correlation / correlation[0], np.percentile(resampled, [5, 95]), susceptibility


def make_inputs():
    return 8, 2.3, 5
