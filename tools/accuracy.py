"""Measures every operation against MPFR, and writes the results where they are stated.

Usage: python tools/accuracy.py [--count N] [NAME ...]

It rewrites the rows and the plot of docs/accuracy.md, and the "Worst" line above each function.
"""

import argparse
import math
import re
from multiprocessing import Pool
from pathlib import Path

from tqdm import tqdm
from worst_errors import search  # isort: split

import accuracy_plot
from arithmetic_table import OPERATIONS, split_rows
from function_table import FUNCTIONS
from oracle import raw, words
from sum_table import sum_rows

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "accuracy.md"
MATH = ROOT / "src" / "double32_dtype" / "include" / "double32" / "math"

ROWS = OPERATIONS + [(function, "1 ulp48", "measured") for function in FUNCTIONS]


def hexadecimal(word):
    return re.sub(r"\.?0*p\+?", "p", float(word).hex()) if word else "0"


def comment_pattern(function):
    return rf"Worst:[^/]*\*/(?=\nD32_FN d32 d32_{function.c_name}\()"


def stated_witness(function):
    """An elementary function's witness is above it in a header, and any other is on the page."""
    if function in FUNCTIONS:
        headers = "".join(header.read_text() for header in MATH.glob("*.h"))
        stated = re.search(comment_pattern(function), headers)
    else:
        stated = re.search(rf"^\| `{function.ufunc.__name__}` \|.*", PAGE.read_text(), re.M)
    return stated and [raw(*pair) for pair in re.findall(r"\((\S+), (\S+)\)", stated[0])]


def measure(job):
    index, count, known = job
    worst, witness = search(ROWS[index][0], count, known)
    pairs = ["({}, {})".format(*map(hexadecimal, words(x))) for x in witness]
    return index, math.ceil(worst * 1000) / 1000, pairs


def write_row(function, bound, status, worst, pairs):
    name, unit = f"`{function.ufunc.__name__}`", function.unit.replace("^2", "²")
    if function in FUNCTIONS:
        row = f"| {name} | {worst:.3f} |"
    else:
        row = f"| {name} | {bound} | {status} | {worst:.3f} {unit} | `{', '.join(pairs)}` |"
    page, found = re.subn(rf"^\| {name} \|.*", row, PAGE.read_text(), count=1, flags=re.M)
    marker = f"\n\n<!-- end of {'functions' if function in FUNCTIONS else 'arithmetic'} -->"
    PAGE.write_text(page if found else page.replace(marker, f"\n{row}{marker}"))


def write_table(name, rows):
    old = rf"(?<=:\|\n)(\|.*\n)*(?=\n<!-- end of {name} -->)"
    PAGE.write_text(re.sub(old, "\n".join(rows) + "\n", PAGE.read_text()))


def write_comment(function, worst, pairs):
    new = f"Worst: {worst:.3f} ulp48 at " + ",\n *        ".join(pairs) + ". */"
    for header in MATH.glob("*.h"):
        text, found = re.subn(comment_pattern(function), new, header.read_text())
        if found:
            header.write_text(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="measure these operations alone")
    parser.add_argument("--count", type=int, default=10**7, help="operands for each operation")
    options = parser.parse_args()
    # The witnesses are read first, since a worker could find a file half rewritten.
    jobs = [
        (index, options.count, stated_witness(function))
        for index, (function, *_) in enumerate(ROWS)
        if not options.names or function.ufunc.__name__ in options.names
    ]
    with Pool() as pool:
        for index, worst, pairs in tqdm(
            pool.imap(measure, jobs), total=len(jobs), unit="operation"
        ):
            write_row(*ROWS[index], worst, pairs)
            write_comment(ROWS[index][0], worst, pairs)
    if not options.names:
        write_table("split constants", split_rows())
        write_table("sums", tqdm(sum_rows(), "sums"))
        accuracy_plot.draw(PAGE.with_suffix(".png"))


if __name__ == "__main__":
    main()
