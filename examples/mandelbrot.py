"""A zoom too deep for float32, drawn in float32 and in double32, on the host and on a device.

Needs the `examples` extra, and for a device the `cuda`, `webgpu` or `opencl` one.
"""

import argparse
import sys

from PIL import Image, ImageDraw

import double32_dtype.numpy as np
from double32_dtype import device

CENTRE = -0.77568377, 0.13646737
WIDTH = 6e-7  # ten float32 numbers wide
STEPS = 1000


def escape(size, dtype):
    """The steps that each point takes to leave the disc of radius 2."""
    offsets = np.linspace(-0.5, 0.5, size) * WIDTH
    real, imaginary = (
        c.astype(dtype) for c in np.meshgrid(CENTRE[0] + offsets, CENTRE[1] - offsets)
    )

    def step(x, y, count):
        xx, yy, xy = x * x, y * y, x * y
        stays = xx + yy <= 4
        return (
            np.where(stays, xx - yy + real, x),
            np.where(stays, xy + xy + imaginary, y),
            count + stays,
        )

    # A `for` loop would do as well. This one stays inside one kernel.
    return device.repeat(STEPS, step, (real, imaginary, np.zeros((size, size), int)))[2]


def colours(counts):
    phase = 6 * np.log(counts + 1)[..., None] + [0, 0.7, 1.4]
    return np.asnumpy(np.where(counts[..., None] < STEPS, 127 * (1 + np.cos(phase)), 0), np.uint8)


def side_by_side(panels, size):
    margin, heading = 8, 24
    image = Image.new("RGB", (len(panels) * (size + margin), size + heading), "white")
    for place, (title, counts) in enumerate(panels.items()):
        left = place * (size + margin) + margin // 2
        image.paste(Image.fromarray(colours(counts)), (left, heading))
        ImageDraw.Draw(image).text((left, 3), title, "black", font_size=15)
    return image


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", default="mandelbrot.png")
    parser.add_argument("--size", type=int, default=300, help="pixels on a side")
    parser.add_argument("--backend", help="cuda, webgpu, opencl or numpy; by default the best")
    options = parser.parse_args()

    with device.Device("numpy"):
        single, host = escape(options.size, np.float32), escape(options.size, np.float64)
    with device.Device(options.backend) as gpu:
        on_device = escape(options.size, np.float64)

    panels = {"float32": single, "double32, host": host, f"double32, {gpu.backend}": on_device}
    side_by_side(panels, options.size).save(options.output)
    if differences := (np.asnumpy(host) != np.asnumpy(on_device)).sum():
        sys.exit(f"NumPy and {gpu.name} differ on {differences:,} pixels")
    print(f"NumPy and {gpu.name} agree on all {host.size:,} pixels; wrote {options.output}")


if __name__ == "__main__":
    main()
