"""The boundary between NumPy's arrays and a device's, around one function."""

import contextlib
import functools
import sys
import types
from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.array_utils import byte_bounds

from .._core import to_decimal
from .array import Array, fetched, inside_jit, published
from .kernel.launch import PAIR
from .lower import elementwise, layout
from .lower.fallback import differs
from .lower.operands import (
    arrays_in,
    is_numeric,
    leaves,
    mapped,
    queue_of,
    refuse_own_meaning,
    upload,
)
from .lower.strided import COMPLEX, FLOAT64, Strided, from_parts, held_as, labelled
from .ops.view import HostArray, View
from .runtime.queue import Cell, Owner, Queue, Tally
from .source import function_source


def with_same_gaps(view: View) -> tuple[View, int]:
    """A compact view that NumPy iterates as it does this one, and the size of its memory."""
    strides, step, reach = [0] * len(view.shape), 1, 0
    for axis in reversed(layout.order_in(view.strides)):
        length, old = view.shape[axis], view.strides[axis]
        if length > 1 and old:
            step += bool(reach) and abs(old) != reach
            strides[axis] = step if old > 0 else -step
            step, reach = step * length, abs(old) * length
    low, high = View(view.shape, tuple(strides)).bounds
    return View(view.shape, tuple(strides), -low), high - low


class ArgumentLoan:
    """Arguments that share memory on the host, and the one cell that they share on the device.

    complex128 takes a loan for each `part`.
    """

    def __init__(self, queue: Queue, arguments: list[HostArray], part: str | None) -> None:
        self.arguments, first = arguments, arguments[0]
        if len(arguments) == 1:
            view, size = with_same_gaps(layout.view_from(first, first))
            self.views = [view]
        else:
            self.views, size = shared_views(arguments)
        self.parts = [getattr(x, part) if part else x for x in arguments]
        values = np.zeros(size, self.parts[0].dtype.newbyteorder("="))
        for x, view in zip(self.parts, self.views, strict=True):
            view.of(values)[...] = x
        self.whole = upload(queue, values, copy=False)
        self.cell, self.before = self.whole.cell, elementwise.fetch_exactly(self.whole)
        self.cell.loan, self.lent = self, self.cell.node
        self.written: set[View] = set()

    @contextlib.contextmanager
    def writing(self, cell: Cell, view: View, writes_all: bool) -> Iterator[None]:
        yield
        if writes_all:
            self.written.add(view)

    def write_back(self) -> None:
        """Only what was written: the rest of a float64 argument has more bits than its copy."""
        self.cell.loan = None
        if self.cell.node is self.lent:
            return
        before, after = self.before, elementwise.fetch_exactly(self.whole)
        if self.whole.dtype == FLOAT64:
            before, after = (to_decimal(x) if x.dtype == PAIR else x for x in (before, after))
        changed = differs(after, before)
        if self.before.dtype == FLOAT64:  # it was out of range, and may since have become pairs
            with np.errstate(all="ignore"):
                is_rounded = ~differs(after, to_decimal(before.astype(PAIR)))
                changed &= ~(is_rounded & np.isclose(after, before, 2.0**-24, 0))
        for view in self.written:
            view.of(changed)[...] = True
        for x, view in zip(self.parts, self.views, strict=True):
            if x.flags.writeable:
                np.copyto(x, view.of(after), "unsafe", view.of(changed))


def lend(queue: Queue, arguments: list[HostArray]) -> tuple[list[ArgumentLoan], dict[int, Array]]:
    """The loans for arguments that share memory, and the array for each of those, by its id."""
    parts = ["real", "imag"] if held_as(arguments[0].dtype) == COMPLEX else [None]
    loans, arrays = [ArgumentLoan(queue, arguments, part) for part in parts], {}
    for x, view in zip(arguments, loans[0].views, strict=True):
        whole = from_parts(*(Strided(loan.cell, view, x.dtype) for loan in loans))
        arrays[id(x)] = published(labelled(whole, x.dtype))
        arrays[id(x)].writeable = x.flags.writeable
    return loans, arrays


def shared_views(arguments: list[HostArray]) -> tuple[list[View], int]:
    first = arguments[0]
    for x in arguments:
        steps = (*x.strides, layout.address_of(x) - layout.address_of(first))
        if x.dtype != first.dtype or any(step % first.itemsize for step in steps):
            raise ValueError("two arguments share memory as different types: pass a copy of one")
    views = [layout.view_from(x, first) for x in arguments]
    start, stop = min(v.bounds[0] for v in views), max(v.bounds[1] for v in views)
    return [view._replace(offset=view.offset - start) for view in views], stop - start


def sharing_groups(arguments: list[HostArray]) -> list[list[HostArray]]:
    """A sweep over the addresses, so that only arrays whose ranges meet are compared."""
    groups: dict[int, list[HostArray]] = {id(x): [x] for x in arguments}
    earlier: list[HostArray] = []
    for x in sorted(arguments, key=byte_bounds):
        earlier = [y for y in earlier if byte_bounds(y)[1] > byte_bounds(x)[0]]
        for y in earlier:
            if groups[id(x)] is not groups[id(y)] and np.shares_memory(x, y):
                both = groups[id(x)] + groups[id(y)]
                groups.update({id(member): both for member in both})
        earlier.append(x)
    return list({id(group): group for group in groups.values()}.values())


def returned(x: object) -> object:
    if isinstance(x, Array):
        return fetched(x)
    return x.copy("K") if isinstance(x, np.ndarray) else x


class Jitted:
    """Moves the NumPy arrays among its arguments to a device, and calls a function there."""

    def __init__(self, device: Owner, function: Callable[..., object]) -> None:
        functools.update_wrapper(self, function, updated=())
        self.device, self.queue, self.function = device, device.queue, function
        self.tally = Tally()

    @property
    def redone(self) -> float:
        """The share of the last call's work that was in doubt, and done again on the host."""
        self.queue.synchronize()
        return min(1.0, self.tally.redone / (self.tally.work or 1))

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self if instance is None else types.MethodType(self, instance)

    def __reduce__(self) -> str | tuple[object, ...]:
        """After `@gpu.jit`, the function's name finds this in its place."""
        name: str = getattr(self, "__qualname__", "")
        found: object = sys.modules.get(self.__module__)
        for part in name.split("."):
            found = getattr(found, part, None)
        return name if found is self else (Jitted, (self.device, self.function))

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        every = list(leaves((args, kwargs)))
        for x in every:
            refuse_own_meaning(x)
        resident = arrays_in(every)
        if resident and queue_of(resident) is not self.queue:
            raise ValueError("an argument is on another device: move it with gpu.array")
        on_host = {id(x): x for x in every if isinstance(x, np.ndarray) and is_numeric(x.dtype)}
        lent = [lend(self.queue, group) for group in sharing_groups(list(on_host.values()))]
        loans = [loan for group, _ in lent for loan in group]
        moved = {key: x for _, arrays in lent for key, x in arrays.items()}
        arguments = mapped(lambda x: moved.get(id(x), x), (args, kwargs))
        assert isinstance(arguments, tuple)

        outer_tally, is_nested = self.queue.tally, inside_jit.get()
        self.tally = self.queue.tally = outer_tally if is_nested else Tally()
        token = inside_jit.set(True)
        try:
            with self.device:
                results = self.function(*arguments[0], **arguments[1])
            if not is_nested:
                self.queue.submit()
            if resident:
                return results
            results = mapped(returned, results)
            self.queue.synchronize()  # for the errors of what was not returned
            return results
        finally:
            inside_jit.reset(token)
            self.queue.tally = outer_tally
            for loan in loans:
                loan.write_back()

    def source(self, target: str, *arguments: object) -> str:
        """Return the library that an elementwise function needs, and it as `d32_function`.

        Only the arguments' types matter; a Python number stands for a double32. Several results
        come as the fields `r0`, `r1` and so on of a struct `d32_results`.
        """
        return function_source(target, self.function, arguments)
