"""np.r_, np.c_, np.mgrid and np.ogrid."""

import contextlib
from typing import TypeAlias, cast

import numpy as np

from ..device.array import all_published
from ..device.dispatch import run_on_host
from ..device.functions.borrowed import borrow
from ..device.functions.conversion import queue_for
from ..device.lower.operands import NoKernel, Operand, arrays_in

Piece: TypeAlias = Operand | slice


class IndexTrick:
    def __init__(self, name: str) -> None:
        self.name, self.trick = name, getattr(np, name)

    def __getitem__(self, key: Piece | tuple[Piece, ...]) -> Operand:
        queue = queue_for(None, key)
        if arrays_in(key):
            with contextlib.suppress(NoKernel), queue.owner:
                return cast(Operand, borrow(type(self.trick).__getitem__)(self.trick, key))
        result = run_on_host(self.trick.__getitem__, [key], {}, queue, self.name)
        return cast(Operand, all_published(result))


r_, c_, mgrid, ogrid = map(IndexTrick, ("r_", "c_", "mgrid", "ogrid"))
