"""The copies that `numpy.asarray` makes of device arrays, where NumPy would have made none."""

import functools
import weakref

from ..ops.view import HostArray
from ..runtime.queue import Cell, Queue
from . import elementwise, layout
from .foresight import passed_on
from .operands import upload, with_scale
from .strided import Strided, each_part, labelled

# By the id of each copy's memory. The first reference only removes the entry when that goes.
SOURCES: dict[int, tuple[weakref.ref[HostArray], weakref.ref[Cell]]] = {}


def note_implicit(values: HostArray, source: Strided) -> None:
    """Makes the copy read-only, since a write to it would be lost."""
    owner = layout.owner_of(values)
    values.flags.writeable = False
    forget = functools.partial(SOURCES.pop, id(owner))
    SOURCES[id(owner)] = weakref.ref(owner, forget), weakref.ref(source.cell)


def is_implicit(values: HostArray, of: Strided | None = None) -> bool:
    """Whether this is such a copy, or a view of one: of that array's memory, or of any."""
    found = SOURCES.get(id(layout.owner_of(values)))
    return found is not None and (of is None or found[1]() is of.cell)


def moved(x: Strided, queue: Queue) -> Strided:
    """From any device, with both words of each pair."""
    if x.queue is queue:
        return x

    def move(part: Strided) -> Strided:
        result = upload(queue, elementwise.fetch_exactly(part), copy=False, has_tails=False)
        return result if part.is_wide else with_scale(result, passed_on(part))

    return labelled(each_part(move, x), x.dtype)
