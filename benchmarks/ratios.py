"""Times NumPy calls in double32 and its peers, as ratios to the same call in float64.

Usage: python benchmarks/ratios.py [--no-peers] [WORD ...], to run the rows that hold a WORD.
Each figure is the median over fresh allocations of the best of several interleaved timings.
"""

import argparse
import contextlib
import importlib
import os
import statistics
import timeit

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from cases import GROUPS

import double32_dtype as d32

ALLOCATIONS = 5
ROUNDS = 5
SECONDS_PER_TIMING = 0.002


def installed_peers():
    peers = {"longdouble": np.dtype(np.longdouble)}
    with contextlib.suppress(ImportError):
        peers["xprec"] = importlib.import_module("xprec").ddouble
    with contextlib.suppress(ImportError):
        peers["quaddtype"] = importlib.import_module("numpy_quaddtype").QuadPrecDType()
    return peers


def ratio(case, dtype, allocations, rounds):
    """Return the time of the case in `dtype` over its time in float64, and the latter."""
    ratios, baselines = [], []
    for _ in range(allocations):
        timers = [timeit.Timer(case.build(kind)) for kind in (dtype, np.dtype(np.float64))]
        calls = [max(1, int(SECONDS_PER_TIMING / timer.timeit(1))) for timer in timers]
        times = [
            [timer.timeit(count) / count for timer, count in zip(timers, calls, strict=True)]
            for _ in range(rounds)
        ]
        ours, baseline = np.min(times, axis=0)
        ratios.append(ours / baseline)
        baselines.append(baseline)
    return statistics.median(ratios), statistics.median(baselines)


def peer_cell(case, dtype):
    if not case.for_peers:
        return ""
    try:
        return f"{ratio(case, dtype, 1, 1)[0]:.1f}"
    except (TypeError, ValueError, NotImplementedError):
        return "none"


def print_row(*cells):
    print(f"| {cells[0]:<36} |", " | ".join(f"{cell:>10}" for cell in cells[1:]), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    peers = {} if options.no_peers else installed_peers()
    leeway = 1 if d32.simd_level() == "avx512" else 2
    print(f"NumPy {np.__version__}, path {d32.simd_level()}")
    for group, cases in GROUPS.items():
        chosen = [c for c in cases if any(w in f"{group} {c.name}" for w in options.words or [""])]
        if not chosen:
            continue
        print()
        print_row(group, "float64 us", "double32", "target", *peers)
        print_row("---", *["---:"] * (3 + len(peers)))
        results = []
        for case in chosen:
            result, seconds = ratio(case, np.dtype(d32.double32), ALLOCATIONS, ROUNDS)
            results.append(result)
            limit = case.target and case.target * leeway
            target = f"{'missed ' * bool(result > limit)}{limit:g}" if limit else ""
            others = [peer_cell(case, dtype) for dtype in peers.values()]
            print_row(case.name, f"{seconds * 1e6:.4g}", f"{result:.2f}", target, *others)
        mean = f"{statistics.geometric_mean(results):.2f}"
        print_row("geometric mean", "", mean, *[""] * (1 + len(peers)))


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
