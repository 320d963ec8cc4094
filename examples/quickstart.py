"""Balances a ledger of float32 amounts, which float32 itself cannot add up."""

from fractions import Fraction

import numpy as np

from double32_dtype import double32, simd_level

# A million payments in and the same million out, each less a fee of about a cent.
rng = np.random.default_rng(0)
received = rng.uniform(10, 250, 1_000_000).astype(np.float32)
paid = received - np.float32(0.01)
ledger = np.concatenate([received, -paid])

# Every amount here is a whole number of 2^-20, so integers give the exact balance.
exact = Fraction(int((ledger * 2**20).astype(np.int64).sum()), 2**20)

print(f"Balance of {ledger.size:,} float32 amounts ({simd_level()} path)")
print(f"exact     {float(exact):15.9f}")
for dtype in (np.float32, double32):
    balance = ledger.sum(dtype=dtype)
    error = abs(Fraction(*balance.as_integer_ratio()) - exact) / exact
    print(f"{dtype.__name__:9} {balance:15.9f}   relative error {float(error):.1e}")
