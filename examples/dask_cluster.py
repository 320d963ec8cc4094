"""Sums float32 data in double32 on worker processes, and on their GPUs. Needs dask[distributed].

Usage: python examples/dask_cluster.py [BACKEND [GPUS]]
"""

import sys

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

from double32_dtype import device, double32


def sum_of_squares(counts, offset):
    return ((counts.astype(double32) - offset) ** 2).sum()


if __name__ == "__main__":
    backend, count = (sys.argv[1:2] or [None])[0], int((sys.argv[2:] or [1])[0])
    gpus = [device.Device(backend, index) for index in range(count)]

    # A worker must import the package before an array reaches it: hence `preload`.
    cluster = LocalCluster(
        n_workers=2, host="127.0.0.1", dashboard_address=None, preload=["double32_dtype"]
    )
    with cluster, Client(cluster) as client:
        counts = da.arange(4_000_000, chunks=500_000).astype(np.float32)
        total = counts.astype(double32).sum().compute()
        print(f"sum {total}, exact: {total == sum(range(4_000_000))}")

        # Jitted functions and device arrays pickle. Each worker opens the device for itself.
        futures = []
        for i, chunk in enumerate(np.split(np.arange(80_000, dtype=np.float32), 8)):
            gpu = gpus[i % len(gpus)]
            futures.append(client.submit(gpu.jit(sum_of_squares), chunk, gpu.array([0.5])))
        total = sum(np.asarray(part) for part in client.gather(futures))
        exact = sum((2 * n - 1) ** 2 for n in range(80_000)) / 4
        print(f"sum of squares {total}, on {gpus[0].name}, exact: {total == exact}")
