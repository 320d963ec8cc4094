"""The copies that `numpy.asarray` makes of device arrays, where NumPy would have made none."""

import functools
import weakref

from ..ops.view import HostArray
from ..runtime.queue import Cell, Queue
from . import elementwise, layout
from .operands import upload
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
    result = each_part(
        lambda part: upload(queue, elementwise.fetch(part, part.held), copy=False), x
    )
    return labelled(result, x.dtype)
