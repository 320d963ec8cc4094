"""A zoom too deep for float32, drawn in float32, in double32, and in double32 on a device.

Needs the `examples` extra, and for a device the `webgpu` or `opencl` one.
"""

import argparse
import sys

import numpy as np
from PIL import Image, ImageDraw

from double32_dtype import device, double32

CENTRE = double32("-0.77568377"), double32("0.13646737")
WIDTH = 6e-7  # ten float32 numbers wide
STEPS = 1000


def escape(real, imaginary):
    """The steps that each point takes to leave the disc of radius 2. Any float dtype will do."""

    def step(x, y, count):
        xx, yy, xy = x * x, y * y, x * y
        stays = xx + yy <= 4
        return (
            np.where(stays, xx - yy + real, x),
            np.where(stays, xy + xy + imaginary, y),
            count + stays,
        )

    return device.repeat(STEPS, step, (real, imaginary, np.zeros_like(real, dtype=np.int32)))[
        2
    ].ravel()


def side_by_side(panels, size):
    margin, heading = 8, 24
    image = Image.new("RGB", (len(panels) * (size + margin), size + heading), "white")
    for place, (title, counts) in enumerate(panels.items()):
        phase = 6 * np.log(counts + 1.0)[:, None] + [0, 0.7, 1.4]
        colours = np.where(counts[:, None] < STEPS, 127 * (1 + np.cos(phase)), 0).astype(np.uint8)
        left = place * (size + margin) + margin // 2
        image.paste(Image.fromarray(colours.reshape(size, size, 3)), (left, heading))
        ImageDraw.Draw(image).text((left, 3), title, "black", font_size=15)
    return image


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="mandelbrot.png")
    parser.add_argument("--size", type=int, default=300, help="pixels on a side")
    parser.add_argument("--backend", help="webgpu, opencl or numpy; by default the best GPU")
    options = parser.parse_args()

    offsets = np.linspace(-0.5, 0.5, options.size, dtype=double32) * WIDTH
    real, imaginary = np.meshgrid(CENTRE[0] + offsets, CENTRE[1] - offsets)
    single = escape(real.astype(np.float32), imaginary.astype(np.float32))
    gpu = device.Device(options.backend)
    host, on_device = escape(real, imaginary), gpu.jit(escape)(real, imaginary)

    panels = {"float32": single, "double32, plain": host, f"double32, {gpu.backend}": on_device}
    side_by_side(panels, options.size).save(options.output)
    if differences := np.count_nonzero(host != on_device):
        sys.exit(f"NumPy and {gpu.name} differ on {differences:,} pixels")
    print(f"NumPy and {gpu.name} agree on all {host.size:,} pixels; wrote {options.output}")


if __name__ == "__main__":
    main()
