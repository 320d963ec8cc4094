"""Trains a physics-informed network by L-BFGS, past where float32 stalls.

The network learns the solution of u'' + u = (1 - pi^2) sin(pi x) on [-1, 1], with u = 0 at both
ends, from the equation alone. So the loss holds a second derivative, and its gradient a third.

Needs the `torch` and `examples` extras, and for a device the `cuda`, `opencl` or `webgpu` one.
"""

import argparse

import torch
from matplotlib.figure import Figure
from torch import nn
from tqdm import tqdm

from double32_dtype.device import Device

POINTS, WIDTH = 64, 6
ROUND = 20  # steps of L-BFGS between two points of the plot


class Solution(nn.Module):
    def __init__(self, width=WIDTH):
        super().__init__()
        torch.manual_seed(0)
        self.inner, self.outer = nn.Linear(1, width), nn.Linear(width, 1)

    def forward(self, x):
        return (1 - x * x) * self.outer(self.inner(x).sin())  # which is zero at both ends


def slope(u, x):
    return torch.autograd.grad(u, x, torch.ones_like(u), create_graph=True)[0]


def loss_of(solution, x):
    u = solution(x)
    residual = slope(slope(u, x), x) + u - (1 - torch.pi**2) * torch.sin(torch.pi * x)
    # L-BFGS skips updates whose curvature is under 1e-10, so the loss must not be small.
    return 1e10 * (residual**2).mean()


def train(name, solution, dtype, steps):
    """Returns the largest error of the solution after each round."""
    x = torch.linspace(-1, 1, POINTS, dtype=dtype)[:, None].clone().requires_grad_()
    optimizer = torch.optim.LBFGS(
        solution.parameters(),
        max_iter=ROUND,
        tolerance_grad=0,
        tolerance_change=0,
        line_search_fn="strong_wolfe",
    )

    def closure():
        optimizer.zero_grad()
        (loss := loss_of(solution, x)).backward()
        return loss

    errors = []
    for _ in tqdm(range(steps // ROUND), name):
        optimizer.step(closure)
        errors.append((solution(x) - torch.sin(torch.pi * x)).abs().max().item())
    return errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="physics_informed.png")
    parser.add_argument("--backend", help="cuda, opencl, webgpu or numpy; by default the best GPU")
    parser.add_argument("--steps", type=int, default=600)
    options = parser.parse_args()

    gpu = Device(options.backend)
    fast = torch.compile(Solution().double(), backend="double32", options={"device": gpu})
    runs = {
        "float32, PyTorch": (Solution(), torch.float32),
        "float64, PyTorch": (Solution().double(), torch.float64),
        f"double32, {gpu.backend}": (fast, torch.float64),
    }
    axes = Figure(layout="constrained").subplots()
    for name, run in runs.items():
        errors = train(name, *run, options.steps)
        axes.semilogy(range(ROUND, options.steps + 1, ROUND), errors, label=name)
        print(f"{name}: largest error {errors[-1]:.1e}")
    axes.set(xlabel="steps of L-BFGS", ylabel="largest error of the solution")
    axes.legend()
    axes.figure.savefig(options.output)


if __name__ == "__main__":
    main()
