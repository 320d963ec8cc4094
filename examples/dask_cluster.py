"""Sums float32 data in double32 on a cluster of worker processes. Needs dask[distributed]."""

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

from double32_dtype import double32

if __name__ == "__main__":
    # A worker must import the package before an array reaches it: hence `preload`.
    cluster = LocalCluster(
        n_workers=2, host="127.0.0.1", dashboard_address=None, preload=["double32_dtype"]
    )
    with cluster, Client(cluster):
        counts = da.arange(4_000_000, chunks=500_000).astype(np.float32)
        total = counts.astype(double32).sum().compute()
    print(f"sum {total}, exact: {total == sum(range(4_000_000))}")
