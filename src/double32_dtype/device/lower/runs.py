"""Joining values to the bins that their keys name, as ufunc.at and a weighted bincount do.

NumPy takes the values in turn, so where a key repeats, their order is part of the result. The keys
are therefore sorted, stably, into a run for each bin, and one thread takes each run in turn.
"""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..kernel.launch import INT, DType
from ..ops.blocks import BLOCK, LONGEST_IN_TURN
from ..ops.counting import LONGEST_COUNTED_RUN, CountingSort, OverTiles
from ..ops.op import Step, turns_per_launch
from ..ops.pointwise import Gather
from ..ops.scatters import Scatter
from ..ops.ufuncs import Ufunc
from ..ops.view import View, dense
from . import counting, elementwise, joining, layout, sorting, views
from .operands import is_small
from .recipes import memoized
from .reductions import reduce
from .strided import Strided
from .terms import Term, minimum, select

MOST_BINS_PER_KEY = 8  # beyond which a counter for every bin costs more than a merge sort
SHORT_RUN = 128  # Shorter runs are all joined in the same way, and so can share a recipe.


class Runs(NamedTuple):
    """The values of each bin, as a run in `order`. All the arrays are int32. A run may be empty."""

    order: Strided  # the numbers of the values, run by run
    bins: Strided
    starts: Term  # where each run starts in `order`
    stops: Term
    longest: int  # or more


def taken(x: Strided, index: Strided) -> Term:
    """x[index], for a flat index."""
    (length, *shape), (stride, *strides), offset = x.layout
    window = Strided(x.cell, View((index.size, *shape), (0, *strides), offset), x.dtype)
    operands = [window, views.indexed(index, ..., *[None] * len(shape))]
    op = Gather((0,), (length,), (stride,))
    return Term.of(elementwise.apply(op, x.dtype, operands, tuple(range(x.ndim))))


@memoized
def tallies(keys: Strided, bins: int) -> tuple[Strided, Term, Term, Strided]:
    """The offsets of each bin's tiles, and where its run starts and stops.

    The last array has the most keys in a tile of one bin, and then the most in a whole bin.
    """
    counts = counting.counts_by_tile(keys, bins)
    offsets, tiles = counting.offsets(counts), counts.shape[1]
    starts = Term.of(views.indexed(offsets, slice(0, -1, tiles)))
    stops = Term.of(views.indexed(offsets, slice(tiles, None, tiles)))
    most = reduce(np.maximum, counts, None)
    if tiles > 1:
        most = joining.from_nested(
            keys.queue, [most, reduce(np.maximum, stops - starts, None)], INT
        )
    return offsets, starts, stops, most


@memoized
def order_by_counts(keys: Strided, offsets: Strided, bins: int) -> Strided:
    frames = (View(keys.shape, (0,)),) * 2
    step = Step(CountingSort(counting.tile_bits(bins)), keys.shape, INT, frames)
    return Strided(elementwise.record(step, [keys, offsets]), dense(keys.shape), INT)


def runs_of(keys: Strided, every_bin: Strided) -> Runs:
    """Sorts the keys into runs. Requires: they are a whole flat int32 array of those bins."""
    if (bins := every_bin.size) > MOST_BINS_PER_KEY * keys.size or is_small(keys):
        return runs_of_few(keys)
    offsets, starts, stops, most = tallies(keys, bins)
    maxima = most.queue.read(most.cell, 0, most.size).tolist()
    longest, tiles = max(SHORT_RUN, maxima[-1]), (offsets.size - 1) // bins
    if maxima[0] <= LONGEST_COUNTED_RUN:
        return Runs(order_by_counts(keys, offsets, bins), every_bin, starts, stops, longest)

    # Fewer bins get shorter tiles, so it may be enough to leave the empty ones out.
    is_used = stops > starts
    numbers = counting.offsets(is_used)
    used = counting.total_of(numbers)
    shorter = OverTiles(counting.tile_bits(used)).tiles(keys.size)
    if shorter > tiles and maxima[-1] <= shorter * LONGEST_COUNTED_RUN:
        used_bins = counting.compacted(every_bin, is_used, numbers, used)
        runs = runs_of(taken(numbers, keys), elementwise.count(keys.queue, used))
        return runs._replace(bins=taken(used_bins, runs.bins))
    return Runs(sorting.places_in_order(keys), every_bin, starts, stops, longest)


def runs_of_few(keys: Strided) -> Runs:
    """Finds the runs by a merge sort, with no counter for each bin.

    A run starts at each sorted key, and is empty unless that key is the first of its bin.
    """
    order = sorting.places_in_order(keys)
    ordered, starts = taken(keys, order), Term.of(elementwise.count(keys.queue, keys.size))
    is_first = starts == sorting.search(ordered, ordered, "left")
    stops = select(is_first, sorting.search(ordered, ordered, "right"), starts)
    longest = elementwise.fetch_held(reduce(np.maximum, stops - starts, None))
    return Runs(order, ordered, starts, stops, int(longest))


def join_in_turn(join: Ufunc, window: Strided, stride: int, values: Strided, runs: Runs) -> None:
    """Joins each run's values into its bin, one after another.

    `window` is the target's bin 0, and `stride` leads to the next. The values have one more axis
    than the window, in front. One launch cannot take all of a long run, so later launches continue
    with only the long runs.
    """
    most = turns_per_launch(join.cost)
    usual = min(most, -(-values.shape[0] // runs.starts.size))
    op = Scatter(join, stride, values.frame.strides[0], usual)
    join_some(op, window, values, runs, 0)
    if runs.longest > most > usual:
        (long,) = counting.nonzero(runs.stops - runs.starts > most)
        bins, starts, stops = (taken(x, long) for x in (runs.bins, runs.starts, runs.stops))
        runs = runs._replace(bins=bins, starts=starts, stops=stops)
        op = replace(op, usual_terms=most)
    for done in range(most, runs.longest, most):
        join_some(op, window, values, runs, done)


@functools.lru_cache(1024)
def scatter_step(
    op: Scatter, held: DType, size: int, window: View, values: View, *by_run: View
) -> Step:
    shape, nowhere = (*by_run[0].shape, *window.shape), (0,) * len(window.shape)
    frames = [
        View(shape, (0, *window.strides), window.offset),
        View(shape, (0, *values.strides[1:]), values.offset),
        View(shape, (0, *nowhere)),
        *(View(shape, (*x.strides, *nowhere), x.offset) for x in by_run),
        View(shape, (0, *nowhere)),
    ]
    # Neighbouring threads should write neighbouring elements.
    order = layout.order_in((op.stride, *window.strides))
    return Step(op, (size,), held, tuple([x.broadcast(shape).permuted(order) for x in frames]))


def join_some(op: Scatter, window: Strided, values: Strided, runs: Runs, done: int) -> None:
    by_run, size = (runs.bins, runs.starts, runs.stops), window.cell.node.size
    step = scatter_step(op, window.held, size, *[x.frame for x in (window, values, *by_run)])
    operands = [window, values, runs.order, *by_run, elementwise.constant(window.queue, done, INT)]
    elementwise.record(step, operands, window.cell)


def join_in_blocks(join: Ufunc, window: Strided, stride: int, values: Strided, runs: Runs) -> None:
    """Like `join_in_turn`, but a long run is added in blocks, as docs/order.md describes."""
    longest_whole = LONGEST_IN_TURN
    while runs.longest > longest_whole:
        values, runs = totals_of_blocks(join, values, runs, longest_whole)
        longest_whole = BLOCK
    join_in_turn(join, window, stride, values, runs)


def totals_of_blocks(
    join: Ufunc, values: Strided, runs: Runs, longest_whole: int
) -> tuple[Strided, Runs]:
    """Cuts each run longer than that into blocks. Returns the blocks' totals, and their runs."""
    queue, lengths = values.queue, runs.stops - runs.starts
    is_whole = lengths <= longest_whole
    blocks = select(is_whole, minimum(lengths, 1), (lengths + (BLOCK - 1)) // BLOCK)
    offsets = counting.offsets(blocks)
    firsts, lasts = (Term.of(views.indexed(offsets, x)) for x in (slice(-1), slice(1, None)))
    # Learning the number of blocks would take a wait, so we make as many as there could be. The
    # extra ones are empty, and belong to no run.
    terms = values.shape[0]
    numbers = Term.of(elementwise.count(queue, terms // BLOCK + min(terms, lengths.size)))
    run = minimum(sorting.search(lasts, numbers, "right"), lengths.size - 1)
    end, within = taken(lasts, run), numbers - taken(firsts, run)
    starts = select(numbers < end, taken(runs.starts, run) + within * BLOCK, 0)
    stops = select(numbers + 1 == end, taken(runs.stops, run), starts + BLOCK)
    stops = select(numbers < end, stops, 0)
    totals = taken(values, taken(runs.order, starts))  # so that the join needs no identity
    rests = Runs(runs.order, numbers, starts + 1, stops, longest_whole)
    join_in_turn(join, views.indexed(totals, 0), totals.size // numbers.size, values, rests)
    return totals, Runs(numbers, runs.bins, firsts, lasts, -(-runs.longest // BLOCK))
