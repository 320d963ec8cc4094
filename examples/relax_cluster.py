"""Relaxes a cluster of 38 atoms by forces from PyTorch's autograd, past where float32 stalls.

Needs the `torch` and `examples` extras, and for a device the `cuda`, `opencl` or `webgpu` one.
"""

import argparse

import torch
from matplotlib.figure import Figure
from tqdm import tqdm

from double32_dtype.device import Device

STEP, MOMENTUM = 2e-3, 0.8


def energy(positions):
    """Lennard-Jones's, in its own units."""
    offsets = positions[:, None] - positions
    itself = torch.eye(len(positions), dtype=torch.bool)
    attraction = (offsets**2).sum(-1).masked_fill(itself, torch.inf) ** -3
    return 2 * (attraction**2 - attraction).sum()


def shaken_cluster():
    """The sites of a face-centred cubic lattice around one of its octahedral holes."""
    side = torch.arange(-2, 3, dtype=torch.float64)
    sites = torch.cartesian_prod(side, side, side)
    sites = sites[(sites.sum(1) % 2 == 1) & ((sites**2).sum(1) <= 5)]
    torch.manual_seed(0)
    return 0.79 * sites + 0.03 * torch.randn_like(sites)


def relax(name, energy, positions, steps):
    """Returns the largest force at each step, and the last energy."""
    positions = positions.requires_grad_()
    optimizer = torch.optim.SGD([positions], STEP, MOMENTUM)
    forces = []
    for _ in tqdm(range(steps), name):
        optimizer.zero_grad()
        (total := energy(positions)).backward()
        optimizer.step()
        forces.append(positions.grad.abs().max().item())
    return forces, total.item()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="relax_cluster.png")
    parser.add_argument("--backend", help="cuda, opencl, webgpu or numpy; by default the best GPU")
    parser.add_argument("--steps", type=int, default=400)
    options = parser.parse_args()

    gpu = Device(options.backend)
    fast = torch.compile(energy, backend="double32", options={"device": gpu})
    runs = {
        "float32, PyTorch": (energy, shaken_cluster().float()),
        "float64, PyTorch": (energy, shaken_cluster()),
        f"double32, {gpu.backend}": (fast, shaken_cluster()),
    }
    axes = Figure(layout="constrained").subplots()
    for name, run in runs.items():
        forces, total = relax(name, *run, options.steps)
        axes.semilogy(forces, label=name)
        print(f"{name}: energy {total:.12f}, largest force {forces[-1]:.1e}")
    axes.set(xlabel="steps", ylabel="largest force on an atom")
    axes.legend()
    axes.figure.savefig(options.output)


if __name__ == "__main__":
    main()
