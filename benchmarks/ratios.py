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
CHARTED = ["add", "multiply", "divide", "sqrt", "exp", "log", "sin", "power", "sum", "dot"]
CHARTED += ["a @ b, 512 x 512", "sort, 10^6", "n-body step, 300 bodies"]
CHARTED += ["conjugate gradients, 400 x 400", "stencil, 300 x 300"]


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


def peer_ratio(case, dtype):
    """NaN if the peer is not timed on this case, or cannot run it."""
    with contextlib.suppress(TypeError, ValueError, NotImplementedError):
        if case.for_peers:
            return ratio(case, dtype, 1, 1)[0]
    return np.nan


def print_row(*cells):
    print(f"| {cells[0]:<36} |", " | ".join(f"{cell:>10}" for cell in cells[1:]), "|", flush=True)


def draw_chart(path, rows):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 0.3 * len(CHARTED) + 1.2), layout="constrained")
    axes = figure.subplots()
    for column, marker in zip(rows[CHARTED[0]], "osD^", strict=False):
        ratios = [rows[name][column] for name in CHARTED]
        axes.semilogx(
            ratios, CHARTED, marker, label=column, markersize=8 if column == "double32" else 5
        )
    axes.axvline(1, color="black", linewidth=1)
    axes.set(xlabel="time relative to float64 (less is better)", ylim=(len(CHARTED) - 0.5, -0.5))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=4)
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--chart", metavar="PNG", help="draw some of the rows; takes no WORD")
    options = parser.parse_args()
    peers = {} if options.no_peers else installed_peers()
    leeway = 1 if d32.simd_level() == "avx512" else 2
    print(f"NumPy {np.__version__}, path {d32.simd_level()}")
    rows = {}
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
            others = {name: peer_ratio(case, dtype) for name, dtype in peers.items()}
            rows[case.name] = {"double32": result} | others
            cells = ["" if np.isnan(value) else f"{value:.1f}" for value in others.values()]
            print_row(case.name, f"{seconds * 1e6:,.1f}", f"{result:.2f}", target, *cells)
        mean = f"{statistics.geometric_mean(results):.2f}"
        print_row("geometric mean", "", mean, *[""] * (1 + len(peers)))
    if options.chart:
        draw_chart(options.chart, rows)


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
