"""Times PyTorch programs with their gradients: through our back end, and eagerly.

With the CUDA back end, all tensors lie on the GPU if PyTorch can reach it. Otherwise they lie on
the CPU, and our times include the copies to the device and back.
"""

import argparse
import dataclasses
import timeit
import warnings

import torch
from torch.nn import functional

from double32_dtype.device import Device, FallbackWarning

# Each program takes a size, and returns a function of float64 tensors and its arguments.


def uniform(*shape):
    return torch.rand(shape, dtype=torch.float64)


def elementwise_chain(size):
    def chain(x):
        return torch.tanh(x * x + 0.5) * torch.exp(-x) / (1 + x.sin() ** 2)

    return chain, [uniform(size)]


def pair_forces(atoms):
    def energy(positions):
        offsets = positions[:, None] - positions
        itself = torch.eye(len(positions), dtype=torch.bool, device=positions.device)
        attraction = (offsets**2).sum(-1).masked_fill(itself, torch.inf) ** -3
        return 2 * (attraction**2 - attraction).sum()

    side = torch.arange(round(atoms ** (1 / 3)) + 1.0)
    return energy, [1.1 * torch.cartesian_prod(side, side, side)[:atoms] + uniform(atoms, 3) / 10]


def ray_trace(rays):
    def refract(points, directions, vertex, radius, ratio):
        offsets = points - functional.pad((vertex + radius)[None], (2, 0))
        along = (offsets * directions).sum(-1, keepdim=True)
        gap = along**2 - (offsets**2).sum(-1, keepdim=True) + radius**2
        travel = -along - radius.sign() * gap.sqrt()
        normals = (offsets + travel * directions) / radius
        cosine = -(normals * directions).sum(-1, keepdim=True)
        bend = ratio * cosine - (1 - ratio**2 * (1 - cosine**2)).sqrt()
        return points + travel * directions, ratio * directions + bend * normals

    def spots(pupil, vertices, radii):
        points = functional.pad(pupil, (0, 1))
        directions = functional.pad(torch.zeros_like(pupil), (0, 1), value=1)
        for surface, ratio in enumerate([1 / 1.5, 1.5]):
            points, directions = refract(
                points, directions, vertices[surface], radii[surface], ratio
            )
        return points[:, :2] + directions[:, :2] * (60 - points[:, 2:]) / directions[:, 2:]

    lens = torch.tensor([[5, 9], [50, -50]], dtype=torch.float64)
    return spots, [10 * uniform(rays, 2) - 5, lens[0].clone(), lens[1].clone()]


def ode_solve(pendulums):
    def solve(state, damping):
        def slope(state):
            angle, speed = state
            return torch.stack([speed, -angle.sin() - damping * speed])

        for _ in range(4):  # steps of Runge and Kutta's method
            first = slope(state)
            second = slope(state + 0.05 * first)
            third = slope(state + 0.05 * second)
            fourth = slope(state + 0.1 * third)
            state = state + 0.1 / 6 * (first + 2 * second + 2 * third + fourth)
        return state

    return solve, [uniform(2, pendulums), uniform()]


def gaussian_process(points):
    def negative_log_likelihood(x, y, logarithms):
        length, signal, noise = logarithms.exp()
        squares = ((x[:, None] - x) ** 2).sum(-1)
        covariance = signal * torch.exp(-squares / (2 * length**2))
        identity = torch.eye(len(x), dtype=x.dtype, device=x.device)
        factor = torch.linalg.cholesky(covariance + noise * identity)
        whitened = torch.linalg.solve_triangular(factor, y[:, None], upper=False)
        return (whitened**2).sum() / 2 + factor.diagonal().log().sum()

    x = uniform(points, 2)
    return negative_log_likelihood, [x, x.sum(1).sin(), -1 - uniform(3)]


def small_network(samples):
    labels = torch.randint(10, (samples,))

    def loss(x, inner, inner_bias, outer, outer_bias):
        hidden = functional.linear(x, inner, inner_bias).tanh()
        return functional.cross_entropy(functional.linear(hidden, outer, outer_bias), labels)

    shapes = [(samples, 32), (64, 32), (64,), (10, 64), (10,)]
    return loss, [uniform(*shape) - 0.5 for shape in shapes]


def lens(side):
    """How far from the axis the light of a thin lens lands, by its angular spectrum."""
    places = torch.linspace(-1, 1, side, dtype=torch.float64)
    radii_squared = places[:, None] ** 2 + places**2
    frequencies = torch.fft.fftfreq(side, dtype=torch.float64)
    # Each plane wave's lag behind the one along the axis, whose own phase changes no intensity.
    lags = (1 - frequencies[:, None] ** 2 - frequencies**2).sqrt() - 1

    def spread(bumps, curvature, distance):
        squares = radii_squared.to(bumps.dtype)
        field = torch.exp(-squares + 1j * (bumps - curvature * squares))
        transfer = torch.exp(1j * distance * lags.to(bumps.dtype))
        return squares * torch.fft.ifft2(torch.fft.fft2(field) * transfer).abs() ** 2

    return spread, [uniform(side, side), 5 + uniform(), 100 + uniform()]


SIZES = {
    elementwise_chain: 2**20,
    pair_forces: 512,
    ray_trace: 2**16,
    ode_solve: 2**15,
    gaussian_process: 512,
    small_network: 4096,
    lens: 256,
}


def with_gradients(function, arguments, dtype):
    arguments = [x.to(dtype).detach().requires_grad_() for x in arguments]

    def call():
        result = function(*arguments)
        gradients = torch.autograd.grad(result, arguments, torch.ones_like(result))
        if result.is_cuda:
            torch.cuda.synchronize(result.device)
        return result.detach(), *gradients

    return call


def error(found, expected):
    """The worst of the value's and the gradients', each relative to its largest element."""
    return max((x - y).abs().max() / y.abs().max() for x, y in zip(found, expected, strict=True))


def traffic(device, call):
    if device.backend == "numpy":
        return "- | - | -"
    before = dataclasses.replace(counts := device.queue.driver.counts)
    call()
    up, down = counts.bytes_up - before.bytes_up, counts.bytes_down - before.bytes_down
    return f"{counts.launches - before.launches} | {up:,} | {down:,}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help="by default, all")
    parser.add_argument("--backend", help="cuda, opencl, webgpu or numpy; by default the best GPU")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each size")
    options = parser.parse_args()
    device = Device(options.backend)
    warnings.filterwarnings("ignore", "these operations stay", FallbackWarning)

    is_shared = device.backend == "cuda" and torch.cuda.is_available()
    place = torch.device("cuda", device.index) if is_shared else torch.device("cpu")
    where = "the GPU" if is_shared else f"the CPU, with {torch.get_num_threads()} threads"
    print(f"{device.name}; PyTorch {torch.__version__}, whose tensors are on {where}\n")
    print("| Program | Size | ms | × float64 | × float32 ", end="")
    print("| Error | float32's | Launches | Bytes up | Bytes down |\n" + "|---" * 10 + "|")
    for program, size in SIZES.items():
        if options.programs and program.__name__ not in options.programs:
            continue
        torch.manual_seed(0)
        with place:
            function, arguments = program(size := round(size * options.scale))
        fast = torch.compile(function, backend="double32", options={"device": device})
        ours, double, single = calls = [
            with_gradients(fast, arguments, torch.float64),
            with_gradients(function, arguments, torch.float64),
            with_gradients(function, arguments, torch.float32),
        ]
        errors = " | ".join(f"{error(call(), double()):.0e}" for call in (ours, single))
        time, *eager_times = (min(timeit.repeat(call, number=1, repeat=5)) for call in calls)
        ratios = " | ".join(f"{time / other:.1f}" for other in eager_times)
        print(f"| {program.__name__} | {size:,} | {1000 * time:.2f} | {ratios} ", end="")
        print(f"| {errors} | {traffic(device, ours)} |", flush=True)


if __name__ == "__main__":
    main()
