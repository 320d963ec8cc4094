"""NumPy's ufuncs and ours: which have kernels, and what those report."""

import functools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy._core import umath

from ..._operations import OPERATIONS
from ..kernel.language import Intrinsic, Type, Value, as_value
from ..kernel.launch import BOOL, INT, LONG, PAIR, TYPES, ULONG, WORD, DType, KernelBuilder
from .faults import ErrorState, Failure, FloatingPointFault
from .op import ARITHMETIC, ELEMENTARY, MOVE, POWER, QUOTIENT, Pointwise
from .pointwise import Several, as_signed, cast, high_word
from .view import HostArray


def ufuncs_named(names: str) -> frozenset[np.ufunc]:
    return frozenset(getattr(umath, name) for name in names.split())


def functions(prefix: str, pairs: str) -> dict[np.ufunc, str]:
    """Maps ufuncs to library functions. Each word is `ufunc:function`, or one name for both."""
    found = (word.partition(":") for word in pairs.split())
    return {getattr(np, name): prefix + (function or name) for name, _, function in found}


STEEP = {"exp", "exp2", "power", "float_power", "ldexp", "erfc", "ndtr"}
REMAINDERS = functions("d32_", "fmod remainder floor_divide divmod")
ON_PAIRS = {ufunc: row.function for ufunc, row in OPERATIONS.items()} | REMAINDERS
LEAN = functions("d32_lean_", "add subtract:sub multiply:mul square")  # for shaders
ON_WORDS = functions("d32w_", "add subtract:sub multiply:mul divide:div sqrt square:mul")
ON_INTS = functions(
    "d32i_", "add subtract:sub multiply:mul negative:neg maximum:max minimum:min equal:eq less:lt"
)
ON_LONGS = functions(
    "d32l_",
    """add subtract:sub multiply:mul square power:pow floor_divide remainder fmod negative:neg
    positive conjugate:positive floor:positive ceil:positive trunc:positive absolute:abs sign
    maximum:max minimum:min fmax:max fmin:min bitwise_and:and bitwise_or:or bitwise_xor:xor
    invert:not left_shift:shl right_shift:shr
    equal:eq not_equal:ne less:lt less_equal:le greater:gt greater_equal:ge""",
)
ON_BOOLS: dict[np.ufunc, Callable[..., Value]] = {
    **dict.fromkeys(ufuncs_named("logical_and bitwise_and multiply minimum fmin"), operator.and_),
    **dict.fromkeys(ufuncs_named("logical_or bitwise_or add maximum fmax"), operator.or_),
    **dict.fromkeys(ufuncs_named("logical_xor bitwise_xor not_equal"), Value.differs),
    **dict.fromkeys(ufuncs_named("logical_not invert"), operator.invert),
    **dict.fromkeys(ufuncs_named("isnan isinf"), lambda x: x & ~x),
    np.isfinite: lambda x: x | ~x,
    np.equal: Value.equals,
    np.absolute: lambda x: x,
    np.less: lambda x, y: ~x & y,
    np.less_equal: lambda x, y: ~x | y,
    np.greater: lambda x, y: x & ~y,
    np.greater_equal: lambda x, y: x | ~y,
}
# These give the same bits whether or not a 64-bit integer has a sign.
IGNORE_SIGNS = ufuncs_named(
    """add subtract multiply square negative positive conjugate bitwise_and bitwise_or bitwise_xor
    invert left_shift equal not_equal"""
)
LOGICAL = ufuncs_named("logical_and logical_or logical_xor logical_not")
# An integer is always finite, so for these it can take the kernel of a bool.
CLASSIFIERS = ufuncs_named("isnan isinf isfinite")

# These only move or test bits.
MOVES = ufuncs_named("negative positive conjugate absolute fabs copysign isnan isfinite signbit")
# These never round and report nothing, so a float32 can take its result from a pair's.
EXACT = MOVES | ufuncs_named(
    """floor ceil trunc rint sign heaviside maximum minimum fmax fmin clip isinf
    equal not_equal less less_equal greater greater_equal"""
)

PASS_NONFINITE_ON = ufuncs_named("add subtract multiply square sqrt log sin cos")

# An infinity from finite operands is a division by zero in these, and otherwise an overflow.
POLES = ufuncs_named("log log2 log10 log1p arctanh")
POLES_AT_ZERO = {"divide", "reciprocal", "power", "float_power", "rsqrt"}

# The struct that a function with two results returns, by their types, and its fields.
STRUCTS = {
    (PAIR, PAIR): (Type.COUPLE, "first", "second"),
    (PAIR, INT): (Type.FRACTION_AND_EXPONENT, "fraction", "exponent"),
    (WORD, WORD): (Type.PAIR, "hi", "lo"),
}


def is_ours(ufunc: np.ufunc) -> bool:
    return ufunc in OPERATIONS and "IN_NUMPY" not in OPERATIONS[ufunc].properties


def has_kernel(ufunc: np.ufunc, types: Sequence[DType]) -> bool:
    """Whether a ufunc's loop has a kernel. `types` has the inputs' types, and then the outputs'."""
    if not TYPES.keys() >= set(types):
        return False
    if ufunc in LOGICAL or is_ours(ufunc):
        return True
    if types[0] == PAIR:
        return ufunc in ON_PAIRS
    if types[0] == WORD:
        return ufunc in ON_WORDS or ufunc in EXACT
    return ufunc in (ON_BOOLS if types[0] == BOOL or ufunc in CLASSIFIERS else ON_LONGS)


def cost_of(ufunc: np.ufunc, dtype: DType) -> int:
    name = ON_PAIRS.get(ufunc)
    if ufunc in REMAINDERS or (name == "d32_pow" and dtype != PAIR):
        return ELEMENTARY
    if dtype != PAIR or ufunc in MOVES:
        return MOVE
    if name in ("d32_div", "d32_inv", "d32_sqrt", "d32_ldexp"):
        return QUOTIENT
    if name == "d32_pow":
        return POWER
    is_long = ufunc in OPERATIONS and "ELEMENTARY" in OPERATIONS[ufunc].properties
    return ELEMENTARY if is_long or name == "d32_sincos" else ARITHMETIC


def any_of(k: KernelBuilder, test: str, floats: Sequence[Value]) -> Value:
    tests = (k.move(test, Type.BOOL, high_word(k, x)) for x in floats)
    return functools.reduce(operator.or_, tests)


def admitted_if_finite(k: KernelBuilder, x: Value) -> Value:
    """Admits a pair more cheaply, for a step that raises the doubt if it is not finite."""
    return k.call("d32_admit_finite", Type.PAIR, k.let(x)) if x in k.foreign else x


@dataclass(frozen=True)
class Ufunc(Pointwise):
    """A ufunc's loop.

    `types` has the types that the operands are cast to, and then the results'.
    """

    ufunc: np.ufunc
    types: tuple[DType, ...]
    method: str = ""  # such as "reduce", if warnings should name a method

    @property
    def name(self) -> str:
        return self.method or self.ufunc.__name__

    @functools.cached_property
    def cost(self) -> int:
        return cost_of(self.ufunc, self.types[0])

    @property
    def is_steep(self) -> bool:
        return self.types[-1] == PAIR and self.ufunc.__name__ in STEEP

    @property
    def can_fault(self) -> bool:
        row = OPERATIONS.get(self.ufunc)
        return self.ufunc not in EXACT and not (row and "IN_KERNELS" in row.properties)

    @property
    def loop(self) -> tuple[np.ufunc | DType, ...]:
        return (self.ufunc, *self.types) if type(self) is Ufunc else ()  # a subclass does more

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        result: HostArray = self.ufunc(*operands, out=out, signature=self.types, casting="unsafe")
        return result

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        return self.values(k, errors, *operands)[0]

    def values(self, k: KernelBuilder, errors: ErrorState, *inputs: Value) -> list[Value]:
        ufunc, dtype, result = self.ufunc, self.types[0], self.types[-1]
        operands = [cast(k, x, needed) for x, needed in zip(inputs, self.types, strict=False)]
        if ufunc in LOGICAL or dtype == BOOL or (ufunc in CLASSIFIERS and dtype.kind in "iu"):
            return [k.let(ON_BOOLS[ufunc](*(cast(k, x, BOOL) for x in operands)))]
        if dtype == PAIR or is_ours(ufunc):
            return self.on_pairs(k, errors, operands)
        if dtype == WORD:
            return [self.on_words(k, errors, operands)]
        if TYPES[dtype] is Type.INT and ufunc in ON_INTS:
            return [cast(k, k.call(ON_INTS[ufunc], TYPES[result], *operands), result)]
        if dtype == ULONG and ufunc is np.right_shift:
            return [k.call("d32l_shr_unsigned", Type.ULONG, *operands)]
        if ufunc in IGNORE_SIGNS and dtype == self.types[ufunc.nin - 1]:
            return [self.on_longs(k, errors, [cast(k, x, LONG) for x in operands])]
        return [self.on_longs(k, errors, [as_signed(k, x) for x in operands])]

    def on_pairs(self, k: KernelBuilder, errors: ErrorState, operands: list[Value]) -> list[Value]:
        function, types = ON_PAIRS[self.ufunc], self.types[self.ufunc.nin :]
        if self.ufunc in MOVES:
            return [k.move(function, TYPES[types[0]], *operands)]
        if self.ufunc is np.divide and k.target.has_doubt:
            function = "d32_div_lifted"
        if self.ufunc in LEAN and k.target.has_doubt:
            function, operands = LEAN[self.ufunc], [admitted_if_finite(k, x) for x in operands]
        floats = [x for x in operands if x.type in (Type.PAIR, Type.WORD)]
        if len(floats) < len(operands):  # the second is an exponent
            exponent = k.call("d32l_saturate", Type.INT, as_signed(k, operands[1]))
            operands = [operands[0], k.call("d32i_clamp", Type.INT, exponent, -1000, 1000)]
        if len(types) == 1:
            results = [k.call(function, TYPES[types[0]], *operands)]
        else:
            struct, *fields = STRUCTS[types[0], types[1]]
            both = k.call(function, struct, *operands)
            results = [both.field(x, TYPES[dtype]) for x, dtype in zip(fields, types, strict=True)]
        if k.target.doubts_nonfinite:
            made = [x for x in results if x.type in (Type.PAIR, Type.WORD)]
            k.doubt_if(any_of(k, "d32w_isnonfinite", [*floats, *made]))
        if self.ufunc in REMAINDERS or self.ufunc is np.spacing:
            k.doubt_if(any_of(k, "d32w_isnonfinite", results))
        elif self.can_fault and results[0].type is Type.PAIR:
            if k.target.has_doubt:
                self.doubt_nonfinite(k, errors, results[0])
            elif not k.target.doubts_nonfinite:
                with k.reporting_on(results[0]):
                    self.report_nonfinite(k, errors, floats, results[0])
            self.watch_for_underflow(k, errors, floats, results[0])
        return results

    def watch_for_underflow(
        self, k: KernelBuilder, errors: ErrorState, operands: list[Value], result: Value
    ) -> None:
        """Leaves tiny results to the host, if the user has asked for reports of underflow.

        That is rare, and whether NumPy reports one depends on the inner steps.
        """
        if errors.heeds("under") and self.ufunc not in (np.add, np.subtract):
            is_tiny = k.move("d32w_below", Type.BOOL, high_word(k, result), as_value(2.0**-125))
            if len(operands) == 1 or self.ufunc in (np.multiply, np.divide):
                is_tiny &= ~any_of(k, "d32w_iszero", operands)
            k.doubt_if(is_tiny)

    def doubt_nonfinite(self, k: KernelBuilder, errors: ErrorState, result: Value) -> None:
        """Leaves a result that is not finite to the host, which warns.

        The functions of lean.h already do so.
        """
        is_heeded = any(map(errors.heeds, ("divide", "over", "invalid")))
        if is_heeded and self.ufunc not in LEAN:
            k.doubt_if(any_of(k, "d32w_isnonfinite", [result]))

    def report_nonfinite(
        self, k: KernelBuilder, errors: ErrorState, operands: list[Value], result: Value
    ) -> None:
        if not any(map(errors.heeds, ("divide", "over", "invalid"))):
            return
        high, *words = (k.let(high_word(k, x)) for x in (result, *operands))
        is_nonfinite = Intrinsic(Type.BOOL, "is nonfinite", (high,))

        def classify() -> None:
            is_nan = any_of(k, "d32w_isnan", [high])
            is_new_infinity = k.let(is_nonfinite & ~is_nan & ~any_of(k, "d32w_isnonfinite", words))
            conditions = {"invalid": is_nan & ~any_of(k, "d32w_isnan", words)}
            if self.ufunc.__name__ in POLES_AT_ZERO:
                at_zero = any_of(k, "d32w_iszero", words)
                conditions["divide"] = is_new_infinity & at_zero
                conditions["over"] = is_new_infinity & ~at_zero
            elif self.ufunc.__name__ == "gammaln":  # whose poles are silent, as in SciPy
                conditions["over"] = is_new_infinity & k.call("d32w_lt", Type.BOOL, 0.0, words[0])
            else:
                conditions["divide" if self.ufunc in POLES else "over"] = is_new_infinity
            for kind, condition in conditions.items():
                if errors.heeds(kind):
                    k.fault_if(condition, FloatingPointFault(kind, self.name, errors))

        k.nonfinite[result] = is_nonfinite
        passed_on = operands if self.ufunc in PASS_NONFINITE_ON else []
        k.rarely(is_nonfinite, classify, [k.nonfinite[x] for x in passed_on if x in k.nonfinite])

    def on_words(self, k: KernelBuilder, errors: ErrorState, operands: list[Value]) -> Value:
        """The ufunc in float32. The host computes any NaN, whose bits depend on the processor."""
        if self.ufunc in ON_WORDS:
            factors = operands * (2 if self.ufunc is np.square else 1)
            result = k.call(ON_WORDS[self.ufunc], Type.WORD, *factors)
            k.doubt_if(any_of(k, "d32w_isnonfinite", [result]))
            self.watch_for_underflow(k, errors, operands, result)
            return result
        pairs = [cast(k, x, PAIR) for x in operands]
        if self.types[-1] == BOOL:
            return k.call(ON_PAIRS[self.ufunc], Type.BOOL, *pairs)
        k.doubt_if(any_of(k, "d32w_isnan", operands))
        return cast(k, k.call(ON_PAIRS[self.ufunc], Type.PAIR, *pairs), WORD)

    def on_longs(self, k: KernelBuilder, errors: ErrorState, operands: list[Value]) -> Value:
        """The ufunc in int64. A narrower integer takes the low bits of the result."""
        dtype = self.types[-1]
        wide = k.call(ON_LONGS[self.ufunc], Type.BOOL if dtype == BOOL else Type.LONG, *operands)
        result = cast(k, wide, dtype)
        if self.ufunc is np.power:
            message = "Integers to negative integer powers are not allowed."
            failure = Failure(ValueError, message, k.working_on)
            k.fault_if(operands[1].field("high", Type.INT) < 0, failure)
        if self.ufunc in REMAINDERS and errors.heeds("divide"):
            fault = FloatingPointFault("divide", self.name, errors)
            k.fault_if(~cast(k, operands[1], BOOL), fault)
        if self.ufunc is np.floor_divide and errors.heeds("over"):
            x, y, quotient = (n.field("high", Type.INT) for n in (*operands, cast(k, result, LONG)))
            k.fault_if((x & y & quotient) < 0, FloatingPointFault("over", self.name, errors))
        return result


@dataclass(frozen=True)
class TwoResults(Several):
    call: Ufunc

    @property
    def name(self) -> str:
        return self.call.name

    @property
    def cost(self) -> int:
        return self.call.cost

    def on_host(self, *operands: HostArray) -> Sequence[HostArray]:
        # The results' types are left open, since on Windows frexp's C int is not NumPy's int32.
        signature = (*self.call.types[:-2], None, None)
        return tuple(self.call.ufunc(*operands, signature=signature, casting="unsafe"))

    def values(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> list[Value]:
        return self.call.values(k, errors, *operands)
