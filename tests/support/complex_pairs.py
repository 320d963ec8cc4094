"""Complex pairs to test with, and their exact values."""

import mpmath
import numpy as np
import oracle

from double32_dtype import device, double32

U2 = 2.0**-48


def full_width(rng, values):
    """Pairs near those values, whose low words have all their bits."""
    hi = np.float32(values)
    return oracle.raw(hi, np.spacing(hi) * np.float32(rng.uniform(-0.24, 0.24, hi.shape))) + 0


def joined(where, real, imag):
    z = where.array(np.zeros(real.shape, complex))
    z.real, z.imag = real, imag
    return z


def exact(z):
    """A flat list of mpmath's numbers."""
    real, imag = (
        [mpmath.mpf(x.numerator) / x.denominator for x in oracle.exact(part.ravel())]
        for part in (np.asarray(z.real, double32), np.asarray(z.imag, double32))
    )
    return list(map(mpmath.mpc, real, imag))


def bits(x):
    """The sign of a zero low word means nothing."""
    if isinstance(x, device.Array) and x.dtype == complex:
        return bits(x.real) + bits(x.imag)
    x = np.asarray(x, double32 if isinstance(x, device.Array) and x.dtype == float else None)
    if x.dtype == double32:
        x = np.ascontiguousarray(x)[..., None].view(np.float32) + np.float32([-0.0, 0])
    return x.tobytes()
