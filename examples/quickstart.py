"""Balances a ledger that float32 cannot add up, and solves Kepler's equation on the best device."""

from fractions import Fraction

import numpy

import double32_dtype.numpy as np
from double32_dtype import double32, simd_level

# The dtype, in plain NumPy. A million payments in and the same million out, each less a cent.
received = numpy.random.default_rng(0).uniform(10, 250, 1_000_000).astype(numpy.float32)
ledger = numpy.concatenate([received, numpy.float32(0.01) - received])

# Every amount here is a whole number of 2^-20, so integers give the exact balance.
exact = Fraction(int((ledger * 2**20).astype(numpy.int64).sum()), 2**20)

print(f"Balance of {ledger.size:,} float32 amounts, on the host ({simd_level()} path)")
print(f"exact     {float(exact):15.9f}")
for dtype in (numpy.float32, double32):
    balance = ledger.sum(dtype=dtype)
    error = abs(Fraction(*balance.as_integer_ratio()) - exact) / exact
    print(f"{dtype.__name__:9} {balance:15.9f}   relative error {float(error):.1e}")

# The changed import. This is an ordinary float64 program.
mean = np.linspace(0, 2 * np.pi, 1_000_000)
anomaly = mean.copy()
while True:
    step = (anomaly - 0.6 * np.sin(anomaly) - mean) / (1 - 0.6 * np.cos(anomaly))
    anomaly -= step
    if abs(step).max() < 1e-12:
        break

print(f"\nKepler's equation at {mean.size:,} points, on this device: {anomaly.device.name}")
print(f"largest residual {abs(anomaly - 0.6 * np.sin(anomaly) - mean).max():.1e}")
