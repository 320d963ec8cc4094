"""A wave packet meets a barrier: the split-step Fourier method, and the drift of its norm.

Needs the `examples` extra, and for a device the `webgpu` or `opencl` one.
"""

import argparse

import numpy
from matplotlib.figure import Figure

import double32_dtype.numpy
from double32_dtype.device import Device

LENGTH, DURATION, MOMENTUM, SNAPSHOTS = 200.0, 24.0, 3.0, 100


def evolve(np, dtype, points, steps):
    """Returns the densities at even times, and the relative change of the norm at each."""
    x = np.linspace(-LENGTH / 2, LENGTH / 2, points, endpoint=False)
    k = 2 * np.pi * np.fft.fftfreq(points, LENGTH / points)
    dt, barrier = DURATION / steps, MOMENTUM**2 / 2 * np.exp(-(x**2))
    kick, drift = np.exp(-0.5j * dt * barrier), np.exp(-0.5j * dt * k**2)
    psi = np.exp(1j * MOMENTUM * x) / np.cosh((x + 30) / 4)
    kick, drift, psi = (z.astype(dtype) for z in (kick, drift, psi))
    densities = [abs(psi) ** 2]
    for step in range(1, steps + 1):
        psi = kick * np.fft.ifft(drift * np.fft.fft(kick * psi))
        if step * SNAPSHOTS % steps < SNAPSHOTS:
            densities.append(abs(psi) ** 2)
    densities = np.array(densities, float)
    norms = densities.sum(axis=1)
    return numpy.asarray(densities, float), numpy.asarray(abs(norms / norms[0] - 1), float)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="wave_packet.png")
    parser.add_argument("--backend", help="webgpu, opencl or numpy; by default the best GPU")
    parser.add_argument("--points", type=int, default=2048)
    parser.add_argument("--steps", type=int, default=4000)
    options = parser.parse_args()

    sizes = options.points, options.steps
    drifts = {"complex64, NumPy": evolve(numpy, numpy.complex64, *sizes)[1]}
    with Device(options.backend) as gpu:
        name = f"complex pairs, {gpu.backend}"
        densities, drifts[name] = evolve(double32_dtype.numpy, complex, *sizes)

    picture, plot = Figure((10, 3.8), layout="constrained").subplots(1, 2)
    extent = (-LENGTH / 2, LENGTH / 2, 0, DURATION)
    picture.imshow(densities, "magma", origin="lower", extent=extent, aspect="auto", vmax=1)
    picture.set(xlabel="position", ylabel="time", title="The density, with a barrier at 0")
    for name, drift in drifts.items():
        plot.semilogy(numpy.linspace(0, options.steps, len(drift))[1:], drift[1:], label=name)
        print(f"{name}: the norm drifts by up to {drift.max():.1e}")
    plot.set(xlabel="steps", title="The relative change of the norm")
    plot.legend()
    plot.figure.savefig(options.output)


if __name__ == "__main__":
    main()
