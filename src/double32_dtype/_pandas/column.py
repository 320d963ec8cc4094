"""The extension type. It keeps both words wherever pandas moves values about."""

import builtins
import operator
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from numbers import Number
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeGuard, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray
from pandas.api.extensions import ExtensionArray, ExtensionDtype
from pandas.api.indexers import check_array_indexer

from .._core import double32
from .._patches import R
from .fields import NOTATION, Field
from .statistics import ACCUMULATIONS, REDUCTIONS, Groups, Interpolation, Pairs

if TYPE_CHECKING:
    import pyarrow as pa
    from pandas.api.typing import NAType

Column: TypeAlias = NDArray[np.generic] | ExtensionArray
# What pandas may pass as values: NumPy's kinds, its own containers, and its missing values.
Values: TypeAlias = "ArrayLike | Iterable[Hashable] | ExtensionArray | NAType | None"
Key: TypeAlias = int | slice | EllipsisType | Sequence[int] | Column
Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

_CONTAINERS = (pd.Series, pd.Index, pd.DataFrame)


class Double32Dtype(ExtensionDtype):  # type: ignore[misc]
    """The dtype that the string "double32" names in pandas."""

    __module__ = "double32_dtype.pandas"  # what pickles name
    name = "double32"
    type = double32
    kind = "f"
    na_value = np.nan
    itemsize = 8
    _is_numeric = True

    def __repr__(self) -> str:
        return "Double32Dtype()"

    @classmethod
    def construct_array_type(cls) -> "builtins.type[Double32Array]":
        return Double32Array

    def _get_common_dtype(self, dtypes: list[np.dtype[np.generic] | ExtensionDtype]) -> Self | None:
        """Beside float64 it is object. Else adding a row would round every value of a column."""
        others = [getattr(dtype, "numpy_dtype", dtype) for dtype in dtypes if dtype != self]
        numeric = all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in others)
        return self if numeric and np.result_type(double32, *others) == double32 else None

    def __from_arrow__(self, array: "pa.Array | pa.ChunkedArray") -> "Double32Array":
        from .arrow import from_arrow

        return Double32Array(from_arrow(array))


def is_in_range(number: float | double32) -> bool:
    """False for a number whose nearest pair is zero or infinite though it is not."""
    size = abs(number.item() if isinstance(number, np.generic) else number)
    return not (0 < size <= 2.0**-150 or 2**128 - 2**103 - 2**78 <= size < np.inf)


def _as_pairs(values: Values) -> Pairs:
    """The nearest pairs, with NaN for every missing value. It may be `values` itself."""
    if isinstance(values, pd.Series | pd.Index):
        values = values.array
    is_typed = isinstance(values, np.ndarray | Double32Array | pd.arrays.NumpyExtensionArray)
    array = np.asarray(values, None if is_typed else object)
    if array.dtype == object:
        array = np.where(pd.isna(array), np.nan, array)
    return array.astype(double32, copy=False)


def _wrapped(result: R) -> "R | Double32Array":
    if isinstance(result, tuple):
        return cast(R, tuple(map(_wrapped, result)))
    is_column = isinstance(result, np.ndarray) and result.ndim == 1 and result.dtype == double32
    return Double32Array(result) if is_column else result


def _is_real(value: object) -> TypeGuard[complex]:
    is_number = isinstance(value, Number | np.bool_) and not isinstance(value, np.timedelta64)
    return is_number and not getattr(value, "imag", 0)


def _is_nullable(operand: object) -> TypeGuard[ExtensionArray]:
    if not isinstance(operand, ExtensionArray):
        return False
    return pd.api.types.is_numeric_dtype(operand) and operand.dtype.na_value is pd.NA


def _unwrapped(operand: Values) -> Values:
    if _is_nullable(operand) and operand.dtype.kind in "iub":
        return _as_pairs(operand)  # with a missing value, pandas would give float64 or objects
    if isinstance(operand, ExtensionArray):
        return np.asarray(operand)
    if isinstance(operand, pd.Timedelta):
        return operand.to_timedelta64()
    return np.nan if operand is pd.NA else operand


def _operator(function: Callable[..., object], reflected: bool = False) -> Callable[..., object]:
    def method(self: "Double32Array", other: Values) -> object:
        if isinstance(other, _CONTAINERS):
            return NotImplemented
        values = _unwrapped(other)
        # Beside objects, NumPy would turn the pairs into floats.
        pairs = np.asarray(self, object if np.asarray(values).dtype == object else None)
        result = function(values, pairs) if reflected else function(pairs, values)
        element = result.dtype.type if isinstance(result, np.ndarray) else None
        if element is np.object_:
            return self._cast_pointwise_result(result)
        if element is np.bool_ and _is_nullable(other):
            return pd.arrays.BooleanArray(result, self.isna() | other.isna())
        if element is np.float64 and _is_nullable(other):
            return pd.array(result, other.dtype)
        return _wrapped(result)

    return method


def _comparison(function: Callable[..., object]) -> Callable[..., Any]:
    """The results are arrays, where `object.__eq__` promises a bool."""

    def compare(pairs: Pairs, other: Values) -> object:
        if isinstance(other, float) and not is_in_range(other):
            other = np.float64(other)  # which is not rounded
        return function(pairs, other)

    return _operator(compare)


def _reduction(name: str) -> Callable[..., object]:
    def method(self: "Double32Array", *, skipna: bool = True, **options: object) -> object:
        for key, harmless in [("axis", (None, 0, -1)), ("dtype", (None,)), ("out", (None,))]:
            if options.pop(key, None) not in harmless:  # np.sum passes these on
                raise ValueError(f"{name} of a double32 column does not take this {key}")
        reduce: Callable[..., object] = self._reduce
        return reduce(name, skipna=skipna, **options)

    return method


class Double32Array(ExtensionArray):  # type: ignore[misc]
    """The values of a double32 column. `np.asarray` gives the pairs, without a copy."""

    __module__ = "double32_dtype.pandas"
    dtype = Double32Dtype()
    _readonly = False
    __pandas_priority__ = 1001  # just above pandas' own arrays, which would go through float64

    def __init__(self, values: Values) -> None:
        self._pairs = _as_pairs(values)
        if self._pairs.ndim != 1:
            raise ValueError(f"a column has one dimension, not the shape {self._pairs.shape}")

    # Making and converting

    @classmethod
    def _from_sequence(
        cls, scalars: Values, *, dtype: Double32Dtype | None = None, copy: bool = False
    ) -> Self:
        return cls(scalars).copy() if copy else cls(scalars)

    @classmethod
    def _from_sequence_of_strings(
        cls, strings: Sequence[Field], *, dtype: Double32Dtype, copy: bool = False
    ) -> Self:
        return cls(NOTATION.get().read(strings))

    @classmethod
    def _from_scalars(cls, scalars: Collection[Hashable], *, dtype: Double32Dtype) -> Self:
        """Where pandas guesses a type, it takes a double32 to give one. Python's numbers follow."""
        types = {type(v) for v in scalars if pd.isna(v) is not True}
        if types and not {double32} <= types <= {double32, float, int}:
            raise TypeError("the values are not double32")
        return cls(scalars)

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[Self]) -> Self:
        return cls(np.concatenate([array._pairs for array in to_concat]))

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.generic]:
        if dtype is not None and np.dtype(dtype) == object and copy is not False:
            objects = np.fromiter(self._pairs, object, len(self))  # a cast would give floats
            objects[self.isna()] = np.nan  # the only NaN that pandas' tables find
            return objects
        pairs = self._pairs.view()
        pairs.flags.writeable &= not self._readonly
        return np.array(pairs, dtype, copy=copy)

    def __arrow_array__(self, type: "pa.DataType | None" = None) -> "pa.Array":
        from .arrow import to_arrow

        array = to_arrow(self._pairs)
        return array if type is None else array.cast(type)

    def astype(self, dtype: DTypeLike | ExtensionDtype, copy: bool = True) -> Column:
        dtype = pd.api.types.pandas_dtype(dtype)
        if isinstance(dtype, Double32Dtype):
            return self.copy() if copy else self
        if isinstance(dtype, pd.StringDtype):
            return pd.array([None if np.isnan(v) else str(v) for v in self], dtype)
        if dtype.kind in "iu" and isinstance(dtype, np.dtype):
            if not np.isfinite(self._pairs).all():
                raise pd.errors.IntCastingNaNError("cannot convert NaN or infinity to an integer")
        elif dtype.kind in "iufb" and isinstance(dtype, ExtensionDtype):
            return pd.Series(self._for_builtin_type(dtype.kind)).astype(dtype).array
        return super().astype(dtype, copy=copy)

    def _for_builtin_type(self, kind: str) -> NDArray[np.object_ | np.float64]:
        """The values as pandas' own nullable types can read them, with wide integers exact."""
        if kind in "iu" and all(v.is_integer() for v in self.dropna()):
            return np.array([None if np.isnan(v) else int(v) for v in self], object)
        return self._pairs.astype(float)

    def _values_for_json(self) -> Floats:
        return self._pairs.astype(float)

    def tolist(self) -> list[float]:
        """Python floats, as NumPy's tolist gives and `describe` needs. `list` keeps the pairs."""
        floats: list[float] = self._pairs.tolist()
        return floats

    def copy(self) -> Self:
        return type(self)(self._pairs.copy())

    # Elements

    def __len__(self) -> int:
        return len(self._pairs)

    def __iter__(self) -> Iterator[double32]:
        return iter(self._pairs)

    @property
    def nbytes(self) -> int:
        return self._pairs.nbytes

    def __getitem__(self, key: Key) -> "Double32Array | Pairs | double32":
        result = _wrapped(self._pairs[check_array_indexer(self, key)])
        if isinstance(result, Double32Array) and result._pairs.base is not None:
            result._readonly = self._readonly
        return result

    def __setitem__(self, key: Key, value: Values) -> None:
        if self._readonly:
            raise ValueError("Cannot modify read-only array")
        self._pairs[check_array_indexer(self, key)] = _as_pairs(value)

    def take(
        self, indices: ArrayLike, *, allow_fill: bool = False, fill_value: Values = None
    ) -> Self:
        indices = np.asarray(indices, np.intp)
        if not allow_fill:
            return type(self)(self._pairs.take(indices))
        if (indices < -1).any():
            raise ValueError("with allow_fill, the only negative index is -1")
        pairs = np.full(len(indices), _as_pairs(fill_value))
        pairs[indices >= 0] = self._pairs.take(indices[indices >= 0])
        return type(self)(pairs)

    def isna(self) -> NDArray[np.bool_]:
        return np.isnan(self._pairs)

    def interpolate(
        self, *, method: str, axis: int, index: pd.Index, copy: bool, **options: object
    ) -> Self:
        """The new values are worked out in float64. The others are left alone."""
        index = index.astype(float) if index.dtype == self.dtype else index
        wide = pd.Series(self._pairs.astype(float), index).interpolate(method, **options)
        result = self.copy() if copy else self
        result[self.isna()] = wide.to_numpy()[self.isna()]
        return result

    def map(
        self,
        mapper: Callable[[double32], Hashable] | Mapping[Hashable, Hashable],
        na_action: str | None = None,
    ) -> Column:
        if not callable(mapper):
            return super().map(mapper, na_action)
        results = [v if na_action == "ignore" and np.isnan(v) else mapper(v) for v in self]
        return self._cast_pointwise_result(np.fromiter(results, object, len(self)))

    # Equality and order. pandas' tables hash and sort complex numbers, and so can hold both words.

    def _values_for_factorize(self) -> tuple[NDArray[np.complex128], float]:
        keys = self._pairs.view(np.complex64).astype(np.complex128)
        keys.imag += 0.0  # the sign of a zero low word means nothing
        return keys, np.nan

    @classmethod
    def _from_factorized(cls, values: NDArray[np.complex128], original: Self) -> Self:
        return cls(values.astype(np.complex64).view(double32))

    def _keys(self) -> pd.Series:
        return pd.Series(self._values_for_factorize()[0])

    def _dense_ranks(self) -> Floats:
        """Floats in the same order, with the same NaNs."""
        return np.where(self.isna(), np.nan, np.unique(self._pairs, return_inverse=True)[1])

    def duplicated(self, keep: Literal["first", "last", False] = "first") -> NDArray[np.bool_]:
        return np.array(self._keys().duplicated(keep))

    def unique(self) -> Self:
        return type(self)(self._pairs[~self.duplicated()])

    def isin(self, values: Iterable[Hashable]) -> NDArray[np.bool_]:
        if _is_nullable(getattr(values, "array", values)):
            values = [np.nan if v is pd.NA else v for v in values]
        reals = (v.real for v in values if _is_real(v))
        numbers = [v for v in reals if v != v or is_in_range(v)]
        return np.array(self._keys().isin(type(self)(numbers)._keys()))

    def value_counts(self, dropna: bool = True) -> pd.Series:
        codes, values = self.factorize(use_na_sentinel=dropna)
        counts = np.bincount(codes[codes >= 0], minlength=len(values))
        return pd.Series(counts, pd.Index(values), name="count")

    def _mode(self, dropna: bool = True) -> Self:
        counts = self.value_counts(dropna)
        return type(self)(np.sort(_as_pairs(counts.index[counts == counts.max()])))

    def searchsorted(
        self, value: ArrayLike, side: Literal["left", "right"] = "left", sorter: Ints | None = None
    ) -> Ints | np.intp:
        with np.errstate(over="ignore"):
            pairs = _as_pairs(value)
        places = self._pairs.searchsorted(pairs, side, sorter)
        wanted, is_end = np.asarray(value), np.isinf(pairs) | (pairs == 0)
        if wanted.dtype.kind == "f" and is_end.any():
            # A number that is out of range lies to one side of its pair, whatever `side` says.
            before = self._pairs.searchsorted(pairs, "left", sorter)
            after = self._pairs.searchsorted(pairs, "right", sorter)
            sides = [is_end & (wanted < pairs), is_end & (wanted > pairs)]
            return np.select(sides, [before, after], places)[()]
        return places

    def _rank(self, *, axis: int = 0, **options: str | bool) -> Floats:
        return np.array(pd.Series(self._dense_ranks()).rank(axis=axis, **options))

    def _monotonic_check(self) -> tuple[bool, bool]:
        before, after, whole = self._pairs[:-1], self._pairs[1:], not self.isna().any()
        return whole and bool((before <= after).all()), whole and bool((before >= after).all())

    # Arithmetic

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Values, **options: object
    ) -> object:
        if any(isinstance(x, _CONTAINERS) for x in inputs):
            return NotImplemented
        if "out" in options or method == "reduce":
            return super().__array_ufunc__(ufunc, method, *inputs, **options)
        return _wrapped(getattr(ufunc, method)(*map(_unwrapped, inputs), **options))

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, True)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _operator(operator.floordiv, True)
    __mod__, __rmod__ = _operator(operator.mod), _operator(operator.mod, True)
    __pow__, __rpow__ = _operator(operator.pow), _operator(operator.pow, True)
    __divmod__, __rdivmod__ = _operator(divmod), _operator(divmod, True)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __neg__(self) -> Self:
        return type(self)(-self._pairs)

    def __pos__(self) -> Self:
        return self.copy()

    def __abs__(self) -> Self:
        return type(self)(abs(self._pairs))

    def round(self, decimals: int = 0) -> Self:
        with np.errstate(over="ignore", invalid="ignore"):
            pairs = self._pairs.round(decimals)
        overflowed = np.isfinite(self._pairs) & ~np.isfinite(pairs)  # in NumPy's scaling
        pairs[overflowed] = [round(v, decimals) for v in self._pairs[overflowed]]
        return type(self)(pairs)

    # Statistics

    def _reduce(
        self, name: str, *, skipna: bool = True, keepdims: bool = False, **options: int
    ) -> Column | np.generic:
        if name not in REDUCTIONS:
            return super()._reduce(name, skipna=skipna, keepdims=keepdims, **options)
        results = Groups.one(self._pairs, skipna).reduce(name, **options)
        return _wrapped(results) if keepdims else results[0]

    sum, prod, mean = _reduction("sum"), _reduction("prod"), _reduction("mean")
    var, std, sem = _reduction("var"), _reduction("std"), _reduction("sem")
    min, max, median = _reduction("min"), _reduction("max"), _reduction("median")
    skew, kurt = _reduction("skew"), _reduction("kurt")
    any, all = _reduction("any"), _reduction("all")

    def _accumulate(self, name: str, *, skipna: bool = True, **options: int) -> Self:
        return type(self)(Groups.one(self._pairs, skipna).accumulate(name))

    def _quantile(self, qs: Floats, interpolation: Interpolation) -> Self:
        return type(self)(Groups.one(self._pairs, True).quantiles(qs, interpolation))

    def _groupby_quantile(
        self, *, qs: Floats, interpolation: Interpolation, starts: Ints, ends: Ints, **_: object
    ) -> Self:
        """The values come sorted by group, after those that are in none."""
        ids = np.repeat(np.arange(len(starts)), ends - starts)
        groups = Groups(self._pairs[len(self) - len(ids) :], ids, len(starts), True)
        return type(self)(groups.quantiles(qs, interpolation))

    def _groupby_op(
        self,
        *,
        how: str,
        has_dropped_na: bool,
        min_count: int,
        ngroups: int,
        ids: Ints,
        skipna: bool = True,
        **rest: str | int,
    ) -> Column:
        if how == "rank":
            ranks = pd.Series(self._dense_ranks()).groupby(np.where(ids < 0, np.nan, ids))
            return ranks.rank(rest.pop("ties_method"), **rest).to_numpy(copy=True)
        groups = Groups(self._pairs, ids, ngroups, skipna)
        if how in ACCUMULATIONS:
            return type(self)(groups.accumulate(how))
        if how in ("idxmin", "idxmax"):
            return groups.find(np.argmin if how == "idxmin" else np.argmax)
        if how == "ohlc":
            return np.stack([groups.reduce(name) for name in ("first", "max", "min", "last")], 1)
        return _wrapped(groups.reduce(how, min_count, **rest))
