"""pandas' statistics in pairs. Each works on the rows of a matrix, so one call serves many groups.

A NaN in a row makes its result NaN: the caller drops those that are to be skipped.
"""

from collections.abc import Callable, Iterator
from typing import Literal, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._core import double32

Pairs = NDArray[double32]
Element = TypeVar("Element", bound=np.generic)
Interpolation = Literal["linear", "lower", "higher", "midpoint", "nearest"]


def variance(rows: Pairs, ddof: int = 1) -> Pairs | float:
    return rows.var(axis=1, ddof=ddof) if rows.shape[1] > ddof else np.nan


def deviation(rows: Pairs, ddof: int = 1) -> Pairs | float:
    return np.sqrt(variance(rows, ddof))


def standard_error(rows: Pairs, ddof: int = 1) -> Pairs | float:
    error: Pairs | float = np.sqrt(variance(rows, ddof) / rows.shape[1])
    return error


def quantiles(
    rows: Pairs, qs: NDArray[np.floating], interpolation: Interpolation
) -> NDArray[np.floating]:
    if interpolation in ("linear", "midpoint"):  # float64 weights would give float64 results
        qs = np.asarray(qs, double32)
    by_q: NDArray[np.floating] = np.quantile(rows, qs, axis=1, method=interpolation)
    return by_q.T


def centred(rows: Pairs) -> pd.DataFrame:
    """For skew and kurt, whose powers could leave the range of a pair."""
    return pd.DataFrame((rows - rows.mean(axis=1, keepdims=True)).astype(float))


REDUCTIONS: dict[str, Callable[..., ArrayLike]] = {
    "sum": lambda rows: rows.sum(axis=1),
    "prod": lambda rows: rows.prod(axis=1),
    "mean": lambda rows: rows.mean(axis=1),
    "var": variance,
    "std": deviation,
    "sem": standard_error,
    "skew": lambda rows: centred(rows).skew(axis=1, skipna=False),
    "kurt": lambda rows: centred(rows).kurt(axis=1, skipna=False),
    "min": lambda rows: rows.min(axis=1),
    "max": lambda rows: rows.max(axis=1),
    "median": lambda rows: np.median(rows, axis=1),
    "first": lambda rows: rows[:, 0],
    "last": lambda rows: rows[:, -1],
    "any": lambda rows: rows.any(axis=1),
    "all": lambda rows: rows.all(axis=1),
}

# The results for no values, where they are not NaN.
IDENTITIES = {"sum": double32(0), "prod": double32(1), "any": np.False_, "all": np.True_}

ACCUMULATIONS: dict[str, np.ufunc] = {
    "cumsum": np.add,
    "cumprod": np.multiply,
    "cummin": np.minimum,
    "cummax": np.maximum,
}


class Groups:
    """Values with a group number each. Those numbered -1 are in no group."""

    def __init__(self, values: Pairs, ids: NDArray[np.intp], count: int, skipna: bool) -> None:
        members = np.flatnonzero((ids >= 0) & ~(skipna & np.isnan(values)))
        self.values = values
        self.sizes = np.bincount(ids[members], minlength=count)
        self.places = members if count == 1 else members[np.argsort(ids[members], kind="stable")]

    @classmethod
    def one(cls, values: Pairs, skipna: bool) -> "Groups":
        return cls(values, np.zeros(len(values), np.intp), 1, skipna)

    def batches(self) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """For each size but 0: the groups that have it, and the places of their values as rows."""
        starts = np.cumsum(self.sizes) - self.sizes
        for size in np.unique(self.sizes[self.sizes > 0]):
            groups = np.flatnonzero(self.sizes == size)
            yield groups, self.places[starts[groups, None] + np.arange(size)]

    def apply(
        self, function: Callable[[Pairs], ArrayLike], if_empty: Element | NDArray[Element]
    ) -> NDArray[Element]:
        results = np.repeat(np.asarray(if_empty)[None], len(self.sizes), axis=0)
        with np.errstate(invalid="ignore"):
            for groups, places in self.batches():
                results[groups] = function(self.values[places])
        return results

    def reduce(self, name: str, min_count: int = 0, **options: str | int) -> NDArray[np.generic]:
        if_empty = IDENTITIES.get(name, double32(np.nan))
        results = self.apply(lambda rows: REDUCTIONS[name](rows, **options), if_empty)
        if min_count > 0:
            results[self.sizes < min_count] = np.nan
        return results

    def quantiles(self, qs: NDArray[np.floating], interpolation: Interpolation) -> Pairs:
        if_empty = np.full(len(qs), np.nan, double32)
        return self.apply(lambda rows: quantiles(rows, qs, interpolation), if_empty).ravel()

    def accumulate(self, name: str) -> Pairs:
        results = np.full(len(self.values), np.nan, double32)
        with np.errstate(invalid="ignore"):
            for _, places in self.batches():
                results[places] = ACCUMULATIONS[name].accumulate(self.values[places], axis=1)
        return results

    def find(self, extreme: Callable[..., NDArray[np.intp]]) -> NDArray[np.intp]:
        """The place that np.argmin or np.argmax picks in each group, or -1 in an empty one."""
        results = np.full(len(self.sizes), -1, np.intp)
        for groups, places in self.batches():
            results[groups] = places[np.arange(len(groups)), extreme(self.values[places], axis=1)]
        return results
