"""Writing through an index. No two threads write one element, so floats need no atomics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..kernel.launch import KernelBuilder
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, Host, Pass, Renumber, Step, turns_per_launch
from .segments import as_places, spread
from .ufuncs import Ufunc
from .view import HostArray, Places, View

LOADED_AHEAD = 8  # how many terms of a long run are loaded at once, to share one wait for memory


@dataclass(frozen=True)
class Put(Stored):
    """`array[places[where]] = values[where]`, with the operands in the order array, places, values,
    where. A place counts steps of `stride` from the address that the array's view gives.

    Requires: the places that are written differ.
    """

    stride: int

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, stride=new(self.stride))

    @property
    def address_operands(self) -> int:
        return 1

    @property
    def overwrites(self) -> int:
        return 0

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        places, values, where = map(View.of, step.views[1:], operands[1:])
        addresses = step.views[0].addresses() + places.astype(np.intp) * self.stride
        is_written = where.astype(bool, copy=False)
        operands[0][addresses[is_written]] = values[is_written]
        return operands[0]

    def passes(self, job: Job) -> list[Pass]:
        rows, k = Rows(job.formula), KernelBuilder(job.target)
        corner, place, value, where = rows.element(k, k.thread)
        with k.unless_in_doubt(), k.when(where):
            k.store(job.output, corner + place * k.parameter(self.stride), value)

        def redo(host: Host, threads: Places) -> None:
            corners, places, values, where = rows.on_host(host, threads)
            if len(written := np.flatnonzero(where)):
                addresses = np.add(corners, places.astype(np.intp) * self.stride)
                host.put(job.output, addresses[written], values[written])

        return [Pass(k.finish(), rows.count, 1, rows.cost, redo)]


@dataclass(frozen=True)
class Scatter(Stored):
    """ufunc.at. A run is the values that go to one element, and one thread joins them in turn.

    The first operands are the array, the values, and the order: a whole int32 array that lists the
    values' numbers run by run. The others have an item for each run: its place in the array, its
    start and stop in the order, and how many of its values have been joined already. One step joins
    at most `most_terms` more values of each run.
    """

    join: Ufunc
    stride: int  # from one place in the array to the next
    value_stride: int
    usual_terms: int  # the typical length of a run

    def with_lengths(self, new: Renumber) -> Self:
        return type(self)(self.join, *map(new, (self.stride, self.value_stride, self.usual_terms)))

    @property
    def name(self) -> str:
        return "at"

    @property
    def address_operands(self) -> int:
        return 3

    @property
    def overwrites(self) -> int:
        return 0

    @property
    def most_terms(self) -> int:
        return turns_per_launch(self.join.cost)

    def on_host(
        self, take: Callable[[int, Places], HostArray], runs: Sequence[HostArray]
    ) -> tuple[Places, HostArray]:
        """Returns the addresses and the totals. `take` reads from an operand, by its number."""
        corners, value_corners, _, places, starts, stops, done = as_places(runs)
        counts = np.clip(stops - starts - done, 0, self.most_terms)
        used = np.flatnonzero(counts)
        numbers, within = spread(counts[used])
        (order,) = as_places([take(2, (starts + done)[used][numbers] + within)])
        values = take(1, value_corners[used][numbers] + order * self.value_stride)
        addresses = (corners + places * self.stride)[used]
        totals = take(0, addresses)
        self.join.ufunc.at(totals, numbers, values)
        return addresses, totals

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        corners = [np.broadcast_to(view.addresses(), view.shape) for view in step.views[:3]]
        runs = [x.ravel() for x in (*corners, *map(View.of, step.views[3:], operands[3:]))]
        addresses, totals = self.on_host(lambda i, at: operands[i][at], runs)
        operands[0][addresses] = totals
        return operands[0]

    def passes(self, job: Job) -> list[Pass]:
        rows, k = Rows(job.formula), KernelBuilder(job.target)
        array, values, order = slots = [read.slot for read in job.formula.results[:3]]
        corner, value_corner, _, place, start, stop, done = rows.element(k, k.thread)
        address = k.let(corner + place * k.parameter(self.stride))
        count = k.least(stop - start - done, k.parameter(self.most_terms))
        value_stride = k.parameter(self.value_stride)
        is_long = self.usual_terms >= 8 * LOADED_AHEAD and self.join.cost <= ARITHMETIC
        ahead = LOADED_AHEAD if is_long else 1

        total, is_used = k.variable(k.constant(0, array.dtype)), k.let(~(count <= 0))
        with k.when(is_used):
            k.assign(total, k.load(array, address))
        with k.range(0, count, ahead) as i:
            places = [start + done + k.least(i + j, count - 1) for j in range(ahead)]
            numbers = [k.load(order, x) for x in places]
            terms = [k.load(values, value_corner + x * value_stride) for x in numbers]
            for j, term in enumerate(terms):
                with k.when(i + j < count):
                    k.assign(total, self.join.value(k, job.errors, total, term))
        with k.unless_in_doubt(), k.when(is_used):
            k.store(array, address, total)

        def redo(host: Host, threads: Places) -> None:
            runs = rows.on_host(host, threads)
            with host.as_recorded(self.name, job.errors):
                addresses, totals = self.on_host(lambda i, at: host.take(slots[i], at), runs)
            host.put(array, addresses, totals)

        terms_each = min(self.usual_terms, self.most_terms)
        return [Pass(k.finish(), rows.count, terms_each, self.join.cost + rows.cost, redo)]
