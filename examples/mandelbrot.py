"""A zoom too deep for float32, drawn in float32, in double32, and in double32 on an OpenCL device.

Needs the `examples` extra, and an OpenCL driver such as Debian's pocl-opencl-icd.
"""

import argparse
import sys

import numpy as np
import pyopencl as cl
from PIL import Image, ImageDraw
from tqdm import tqdm

import double32_dtype as d32
from double32_dtype import double32

CENTRE = double32("-0.77568377"), double32("0.13646737")
WIDTH = 6e-7  # ten float32 numbers wide
STEPS = 1000

KERNEL = """
__kernel void escape(__global const d32 *real, __global const d32 *imaginary, __global int *counts)
{
    int pixel = get_global_id(0), count = 0;
    d32 x = real[pixel], y = imaginary[pixel];
    for (; count < STEPS; count++) {
        d32 xx = d32_mul(x, x), yy = d32_mul(y, y), xy = d32_mul(x, y);
        if (d32_gt(d32_add(xx, yy), d32_from_float(4)))
            break;
        x = d32_add(d32_sub(xx, yy), real[pixel]);
        y = d32_add(d32_add(xy, xy), imaginary[pixel]);
    }
    counts[pixel] = count;
}

__kernel void check(float one, __global int *faults) { *faults = d32_self_check(one); }
"""


def escape_with_numpy(real, imaginary):
    """The steps that each point takes to leave the disc of radius 2. Any float dtype will do."""
    counts, inside = np.full(real.size, STEPS, np.int32), np.arange(real.size)
    x, y = real, imaginary
    for count in tqdm(range(STEPS), f"NumPy, {real.dtype}"):
        xx, yy, xy = x * x, y * y, x * y
        stays = xx + yy <= 4
        counts[inside[~stays]] = count
        x, y = xx - yy + real, xy + xy + imaginary
        x, y, real, imaginary, inside = (v[stays] for v in (x, y, real, imaginary, inside))
    return counts


def escape_with_opencl(real, imaginary):
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    options = ["-cl-fp32-correctly-rounded-divide-sqrt", f"-DSTEPS={STEPS}"]
    program = cl.Program(context, d32.device_source("opencl") + KERNEL).build(options)
    print(f"OpenCL, double32: {context.devices[0].name}", file=sys.stderr)

    def run(kernel, count, *arguments):
        result = np.empty(count, np.int32)
        buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, result.nbytes)
        kernel(queue, result.shape, None, *arguments, buffer)
        cl.enqueue_copy(queue, result, buffer)
        return result

    d32.self_check(run(program.check, 1, np.float32(1)))
    # An array is a buffer of d32 as it stands; the view copies nothing.
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    points = [cl.Buffer(context, flags, hostbuf=v.view(np.float32)) for v in (real, imaginary)]
    return run(program.escape, real.size, *points)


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
    options = parser.parse_args()

    offsets = np.linspace(-0.5, 0.5, options.size, dtype=double32) * WIDTH
    real, imaginary = (v.ravel() for v in np.meshgrid(CENTRE[0] + offsets, CENTRE[1] - offsets))
    single = escape_with_numpy(real.astype(np.float32), imaginary.astype(np.float32))
    host, device = escape_with_numpy(real, imaginary), escape_with_opencl(real, imaginary)

    panels = {"float32": single, "double32, NumPy": host, "double32, OpenCL": device}
    side_by_side(panels, options.size).save(options.output)
    if differences := np.count_nonzero(host != device):
        sys.exit(f"NumPy and OpenCL differ on {differences:,} pixels")
    print(f"NumPy and OpenCL agree on all {host.size:,} pixels; wrote {options.output}")


if __name__ == "__main__":
    main()
