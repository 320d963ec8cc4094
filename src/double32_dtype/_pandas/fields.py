"""The fields of a text file, read by the options that pandas keeps from an extension type."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._core import double32

Field = str | float | None


class Notation(NamedTuple):
    decimal: str = "."
    thousands: str | None = None
    missing: Collection[float] = ()
    booleans: Mapping[str, bool] = {}

    def respelled(self, field: str) -> str:
        """The number as Python writes it. Our parser names whatever else is wrong with it."""
        decimal = None if self.decimal == self.thousands else self.decimal
        whole, mark, fraction = field.partition(decimal) if decimal else (field, "", "")
        if self.thousands and self.thousands in whole:
            whole = re.sub(rf"(?<=\d){re.escape(self.thousands)}+", "", whole)
        if "." in whole:
            raise ValueError(f"{field!r} is not a number with decimal={self.decimal!r}")
        return f"{whole}.{fraction}" if mark else whole

    def numbers(self, fields: Sequence[Field]) -> NDArray[double32]:
        """What is not text is a missing value, or a number from a spreadsheet."""
        if self.thousands or self.decimal != ".":
            fields = [self.respelled(v) if isinstance(v, str) else v for v in fields]
        objects = np.array(fields, object)
        objects[pd.isna(objects)] = np.nan
        if self.missing:  # by value, so that -999 stands for -999.00 too
            objects[np.isin(objects.astype(float), list(self.missing))] = np.nan
        return objects.astype(double32)

    def read(self, fields: Sequence[Field]) -> NDArray[double32]:
        try:
            return self.numbers(fields)
        except ValueError:
            if not all(v in self.booleans for v in fields if isinstance(v, str)):
                raise
            return self.numbers([self.booleans[v] if isinstance(v, str) else v for v in fields])


# A parser sets it while it reads.
NOTATION = ContextVar("notation", default=Notation())  # noqa: B039 (it is never changed)
