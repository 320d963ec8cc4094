from collections.abc import Sequence
from typing import Any, Literal, Self, SupportsFloat, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

_Number: TypeAlias = SupportsFloat | SupportsIndex
_Level: TypeAlias = Literal["scalar", "avx2", "avx512", "neon"]

@disjoint_base
class double32(np.floating[Any]):
    @overload
    def __new__(cls, value: str | bytes | None = ..., /) -> Self: ...
    @overload
    def __new__(cls, values: Sequence[Any] | NDArray[Any], /) -> NDArray[double32]: ...  # type: ignore[misc, overload-overlap]
    @overload
    def __new__(cls, value: _Number, /) -> Self: ...
    @overload
    def __new__(cls, hi: _Number, lo: _Number, /) -> Self: ...
    @property
    def hi(self) -> np.float32: ...
    @property
    def lo(self) -> np.float32: ...
    @property
    def _mpf_(self) -> tuple[int, int, int, int]: ...
    def as_integer_ratio(self, /) -> tuple[int, int]: ...
    def is_integer(self, /) -> bool: ...
    def __trunc__(self) -> int: ...
    def __floor__(self) -> int: ...
    def __ceil__(self) -> int: ...
    def __hash__(self) -> int: ...

@final
class Double32DType(np.dtype[double32]):  # type: ignore[misc]
    def __new__(cls) -> Self: ...

def simd_level() -> _Level: ...
def simd_levels() -> list[_Level]: ...
def arithmetic_faults() -> int: ...
def restore_dtype(byteorder: str, metadata: dict[str, Any] | None, /) -> Double32DType: ...

add_dd: np.ufunc
add_dd_fast: np.ufunc
canonicalize: np.ufunc
div_dd: np.ufunc
div_dd_nearest: np.ufunc
div_dd_refined: np.ufunc
exp10: np.ufunc
fast_add: np.ufunc
fast_multiply: np.ufunc
fast_subtract: np.ufunc
fast_two_sum: np.ufunc
fma: np.ufunc
fma_dd: np.ufunc
from_words: np.ufunc
inv_dd: np.ufunc
iscanonical: np.ufunc
mul_dd: np.ufunc
mul_dd_fast: np.ufunc
rsqrt: np.ufunc
scale2: np.ufunc
sincos: np.ufunc
split: np.ufunc
sqrt_dd: np.ufunc
sqrt_dd_nearest: np.ufunc
sub_dd: np.ufunc
sub_dd_fast: np.ufunc
to_odd_hi: np.ufunc
to_words: np.ufunc
two_diff: np.ufunc
two_prod: np.ufunc
two_prod_dekker: np.ufunc
two_sum: np.ufunc
