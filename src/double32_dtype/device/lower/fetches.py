"""The copies that `numpy.asarray` makes of device arrays, where NumPy would have made none."""

import functools
import weakref

from ..ops.view import HostArray
from ..runtime.queue import Cell, Queue
from . import elementwise, layout
from .foresight import passed_on
from .operands import upload, with_scale
from .strided import Strided, each_part, labelled

# Maps the id of each copy's memory to weak references to that memory and to its source. The first
# reference is only there to remove the entry when the memory is freed.
SOURCES: dict[int, tuple[weakref.ref[HostArray], weakref.ref[Cell]]] = {}


def note_implicit(values: HostArray, source: Strided) -> None:
    """Remembers the copy's source, and makes the copy read-only, since a write to it would be
    lost."""
    owner = layout.owner_of(values)
    values.flags.writeable = False
    forget = functools.partial(SOURCES.pop, id(owner))
    SOURCES[id(owner)] = weakref.ref(owner, forget), weakref.ref(source.cell)


def is_implicit(values: HostArray, of: Strided | None = None) -> bool:
    """Whether this is an implicit fetch, or a view of one.

    If `of` is given, it must be the source.
    """
    found = SOURCES.get(id(layout.owner_of(values)))
    return found is not None and (of is None or found[1]() is of.cell)


def moved(x: Strided, queue: Queue) -> Strided:
    """Returns the array on that queue's device. A move keeps both words of each pair."""
    if x.queue is queue:
        return x

    def move(part: Strided) -> Strided:
        result = upload(queue, elementwise.fetch_exactly(part), copy=False, has_tails=False)
        return result if part.is_wide else with_scale(result, passed_on(part))

    return labelled(each_part(move, x), x.dtype)
