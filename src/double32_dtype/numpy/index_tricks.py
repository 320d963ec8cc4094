"""np.r_, np.c_, np.mgrid and np.ogrid."""

import numpy as np

from ..device.array import fallback
from ..device.array.operands import NoKernel, arrays_in
from .borrowed import borrow
from .namespace import made_on_host


class IndexTrick:
    def __init__(self, name: str) -> None:
        self.name, self.trick = name, getattr(np, name)

    def __getitem__(self, key: object) -> object:
        if not (arrays := arrays_in(key)):
            return made_on_host(self.trick[key])
        try:
            with arrays[0].device:
                return borrow(type(self.trick).__getitem__)(self.trick, key)
        except NoKernel:
            return fallback.on_host(self.trick.__getitem__, self.name, [key], {})


r_, c_, mgrid, ogrid = map(IndexTrick, ("r_", "c_", "mgrid", "ogrid"))
