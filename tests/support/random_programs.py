"""Seeded random programs, run step by step on NumPy's arrays and on a device's side by side."""

import warnings

import numpy as np
from oracle import everything
from pinned import full_width

from double32_dtype import device, double32

LENGTHS = [1, 2, 3, 4, 5, 7, 12, 33, 40, 70, 131, 530]

UNARY = {
    "f": [np.negative, np.abs, np.floor, np.rint, np.square, np.sign, np.isnan, lambda x: 0.1 - x,
          lambda x: np.sqrt(abs(x)), lambda x: x > 0.3, lambda x: x.round(2), lambda x: x % 0.37,
          lambda x: x.clip(-1000, 1000).astype(np.int64), lambda x: x.astype(np.float32) * x,
          lambda x: (abs(x) * 20).astype(np.uint8)],
    "i": [np.negative, np.abs, np.sign, np.invert, lambda n: n * 1_234_567_891, lambda n: n // 7,
          lambda n: n % -5, lambda n: n >> 3, lambda n: n << 9, lambda n: n.astype(double32),
          lambda n: n.astype(np.int32), lambda n: n > 2, lambda n: n**3,
          lambda n: n.astype(np.int8), lambda n: n.astype(np.uint8)],
    "b": [np.invert, lambda m: m.astype(np.int32), lambda m: m.astype(double32)],
}  # fmt: skip
BINARY = {
    "f": [np.add, np.subtract, np.multiply, np.divide, np.copysign, np.floor_divide, np.fmod],
    "i": [np.add, np.subtract, np.multiply, np.floor_divide, np.remainder, np.bitwise_xor,
          np.maximum],
    "b": [np.logical_and, np.bitwise_or, np.not_equal],
}  # fmt: skip
REDUCTIONS = {
    "f": ["sum", "sum", "mean", "prod", "argmax", "argmin", "any", "std"],
    "i": ["sum", "prod", "max", "min", "argmax", "all"],
    "b": ["sum", "any", "all", "argmax"],
}
# No Python number that these meet may be out of their range. Unsigned sums have the last type.
for name in ("int8", "uint8", "uint64"):
    UNARY[name] = [
        np.negative, np.abs, np.invert, lambda n: n * 77, lambda n: n // 7, lambda n: n >> 3,
        lambda n: n << 5, lambda n: n**3, lambda n: n > 100, lambda n: n.astype(double32),
        lambda n: n.astype(np.int8), lambda n: n.astype(np.int64),
    ]  # fmt: skip
    BINARY[name], REDUCTIONS[name] = BINARY["i"], REDUCTIONS["i"]


def kind(x):
    if x.dtype.name in UNARY:
        return x.dtype.name
    return "f" if x.dtype == double32 else x.dtype.kind


def bits(x):
    """The sign of a zero low word means nothing."""
    x = np.ascontiguousarray(x)
    if x.dtype == double32:
        words = x[..., None].view(np.uint32).copy()
        words[..., 1][words[..., 1] == 2**31] = 0
        return words
    return x


class Program:
    """Each step picks arrays by their number, and returns a function of the list of arrays."""

    def __init__(self, seed):
        self.rng, self.seed = np.random.default_rng(seed), seed
        shape = self.rng.choice(LENGTHS[: (12, 11, 9)[(ndim := seed % 3 + 1) - 1]], ndim)
        size = int(np.prod(shape))
        self.arrays = [full_width(f"{seed} {i}", size).reshape(shape) for i in range(2)]
        rare = self.rng.random(shape) < seed // 3 % 3 * 0.02
        self.arrays[0][rare] = everything(seed, size).reshape(shape)[rare]
        wide = self.rng.integers(-(2**63), 2**63, shape) >> self.rng.integers(0, 64, shape)
        self.arrays.append(wide)

    def choose(self, options):
        return options[self.rng.integers(len(options))]

    def pick(self, fits=lambda x: True):
        found = [i for i, x in enumerate(self.arrays) if x.size and fits(x)]
        i = self.choose(found + found[-3:] * 2) if found else 0
        return i, self.arrays[i]

    def partner(self, x):
        def fits(y):
            pairs = zip(x.shape[::-1], y.shape[::-1], strict=False)
            return kind(y) == kind(x) and y.ndim <= x.ndim and all(m in (1, n) for n, m in pairs)

        return self.pick(fits)[0]

    def basic_key(self, x):
        def item(n):
            if self.rng.random() < 0.2:
                return int(self.rng.integers(-n, n))
            return slice(
                *(self.choose([None, None, 1, -2, n // 2]) for _ in "ab"),
                self.choose([1, 1, 2, -1]),
            )

        return (*map(item, x.shape), *[None] * int(self.rng.integers(2) * (x.ndim < 3)), ...)

    def index_key(self, x):
        length = self.choose([1, 3, 50])
        key = [
            self.rng.integers(-n, n, length) if self.rng.random() < 0.5 else slice(None)
            for n in x.shape
        ]
        key[0] = self.rng.random(len(x)) < 0.5 if all(isinstance(k, slice) for k in key) else key[0]
        return tuple(key)

    def unary(self):
        i, x = self.pick()
        function = self.choose(UNARY[kind(x)])
        return lambda a: function(a[i])

    def binary(self):
        i, x = self.pick()
        j, function = self.partner(x), self.choose(BINARY[kind(x)])
        return self.choose(
            [lambda a: function(a[i], a[j]), lambda a: np.where(a[i] < a[j], a[j], a[i])]
        )

    def view(self):
        i, x = self.pick(lambda x: x.ndim)
        key, axes = self.basic_key(x), self.rng.permutation(x.ndim).tolist()
        return self.choose([
            lambda a: a[i][key], lambda a: a[i][key], lambda a: a[i].transpose(axes),
            lambda a: a[i].reshape(x.shape[::-1]), lambda a: a[i].ravel(), lambda a: a[i].copy("K"),
        ])  # fmt: skip

    def rearrange(self):
        i, x = self.pick(lambda x: x.ndim and x.size < 20_000)
        axis, shift, key = (
            int(self.rng.integers(x.ndim)),
            int(self.rng.integers(-9, 9)),
            self.index_key(x),
        )
        return self.choose([
            lambda a: np.roll(a[i], shift, axis), lambda a: a[i][key], lambda a: a[i][key],
            lambda a: np.concatenate([a[i], np.flip(a[i], axis)], axis),
            lambda a: np.take_along_axis(a[i], a[i].argmax(axis, keepdims=True), axis),
        ])  # fmt: skip

    def write(self):
        i, x = self.pick(lambda x: isinstance(x, np.ndarray) and x.ndim)
        j, function = self.partner(x), self.choose(BINARY[kind(x)])
        key, index, axis = self.basic_key(x), self.index_key(x), int(self.rng.integers(x.ndim))
        before, after = ((slice(None),) * axis + (part,) for part in (slice(-1), slice(1, None)))

        def spread(a):
            return np.broadcast_to(a[j], x.shape)

        def swap(a):
            first, last = (0,) * x.ndim, (-1,) * x.ndim
            a[i][first], a[i][last] = a[i][last], a[i][first]

        return self.choose([
            lambda a: a[i].__setitem__(key, spread(a)[key]),
            lambda a: a[i].__setitem__(after, function(a[i][before], a[i][after])),
            lambda a: a[i].__setitem__(after, a[i][before]),
            lambda a: function(a[i][after], a[i][before], out=a[i][after]),
            lambda a: function(a[i], a[j], out=a[i]),
            lambda a: function(a[i], a[j], out=a[i], where=a[i] > a[j]),
            lambda a: a[i].__setitem__(index, np.flip(spread(a)[index])),
            lambda a: a[i].__setitem__(a[i] < a[j], 1),
            lambda a: np.add.at(a[i], index, np.flip(spread(a)[index])),
            swap,
        ])  # fmt: skip

    def reduce(self):
        i, x = self.pick(lambda x: x.ndim)
        name, axis = self.choose(REDUCTIONS[kind(x)]), int(self.rng.integers(x.ndim))
        axes, keep = self.choose([axis, axis, None]), bool(self.rng.integers(2))
        starts = self.rng.integers(x.shape[axis], size=4)
        j, _ = self.pick(
            lambda y: (
                kind(y) == kind(x)
                and y.ndim
                and y.shape[-1] == x.shape[-1]
                and y.size * x.size < 10**6
            )
        )
        return self.choose([
            *[lambda a: getattr(a[i], name)(axis=axes, keepdims=keep)] * 4,
            lambda a: a[i].cumsum(axis), lambda a: np.add.reduceat(a[i], starts, axis),
            lambda a: np.inner(a[i], a[j].reshape(-1, x.shape[-1])[:20]) if j else None,
        ])  # fmt: skip

    def sort(self):
        i, x = self.pick(lambda x: x.ndim)
        axis, side = self.choose([*range(x.ndim), None]), self.choose(["left", "right"])
        j, _ = self.pick(lambda y: y.ndim and y.dtype == x.dtype)
        part = int(self.rng.integers(4))
        return self.choose([
            lambda a: np.sort(a[i], axis), lambda a: np.sort(a[i], axis, stable=True),
            lambda a: np.argsort(a[i], axis, stable=True),
            lambda a: a[i].sort(axis or 0, stable=True),
            lambda a: np.unique(a[i], True, True, True)[part],
            lambda a: np.sort(a[i], None).searchsorted(a[j], side),
        ])  # fmt: skip

    def compact(self):
        i, x = self.pick(lambda x: x.ndim)
        j, axis = self.partner(x), int(self.rng.integers(x.ndim))
        leading = (..., *[0] * axis)
        return self.choose([
            lambda a: a[i][a[i] >= a[j]], lambda a: a[i][(a[i] >= a[j])[leading]],
            lambda a: np.nonzero(a[i] <= a[j])[axis].copy(),
        ])  # fmt: skip

    def scatter(self):
        """Through an index that the program works out, and that may name few bins, or only one."""
        i, x = self.pick(lambda x: isinstance(x, np.ndarray) and x.ndim)
        j, _ = self.pick(lambda y: y.ndim and y.dtype == x.dtype)
        axis, spread = int(self.rng.integers(x.ndim)), self.choose([1, 3, 2**20])
        ufunc = self.choose(BINARY[kind(x)][:2] + [np.maximum] * (kind(x) == "i"))

        def bins(a):
            return a[2].ravel() % spread % x.shape[axis]

        def key(a):
            return (slice(None),) * axis + (bins(a)[: 100_000 * x.shape[axis] // x.size],)

        def values(a):
            return np.resize(a[j], a[i][key(a)].shape)

        return self.choose([
            lambda a: a[i].__setitem__(key(a), values(a)),
            lambda a: ufunc.at(a[i], key(a), values(a)), lambda a: np.bincount(bins(a)),
        ])  # fmt: skip

    def masked(self):
        """Work on selections by one mask, which is written out again at each use."""
        i, x = self.pick(lambda x: isinstance(x, np.ndarray) and x.ndim)
        j, axes = self.partner(x), int(self.rng.integers(x.ndim)) + 1
        unary, binary = self.choose(UNARY[kind(x)]), self.choose(BINARY[kind(x)])
        rest = self.choose([(), self.basic_key(x)[axes:]])

        def other(a):
            return np.broadcast_to(a[j], x.shape)

        def key(a):
            return ((a[i] >= np.flip(a[j]))[(..., *[0] * (x.ndim - axes))], *rest)

        def both(a):
            return binary(a[i][key(a)], other(a)[key(a)])

        def in_place(a):
            chosen = a[i][key(a)]
            a[i][key(a)] = binary(chosen, other(a)[key(a)], out=chosen)
            return chosen

        return self.choose([
            lambda a: a[i][key(a)], lambda a: unary(a[i][key(a)]), both, in_place,
            lambda a: a[i].__setitem__(key(a), both(a)),
            lambda a: a[i].__setitem__(key(a), np.where(both(a), other(a)[key(a)], 1)),
        ])  # fmt: skip

    def step(self):
        kinds = [
            self.unary,
            self.binary,
            self.view,
            self.rearrange,
            self.write,
            self.write,
            self.reduce,
            self.sort,
            self.compact,
            self.scatter,
            self.masked,
        ]
        return self.choose(kinds)()


class Rows(Program):
    """Joins, writes to rows and scalars, on arrays of one shape, so that many share a kernel."""

    def __init__(self, seed):
        self.rng, self.seed = np.random.default_rng(seed), seed
        self.shape = (self.choose([2, 3, 4]), self.choose([4, 6]))
        size = int(np.prod(self.shape))
        self.arrays = [full_width(f"{seed} {i}", size).reshape(self.shape) for i in range(3)]

    def part(self):
        """Returns what makes keys, all of which select one shape."""
        (rows, columns), integer = self.shape, lambda n: int(self.rng.integers(n))
        return self.choose([
            *[lambda: (integer(rows), slice(None, None, self.choose([1, 1, -1])))] * 2,
            lambda: (slice(None), integer(columns)),
            lambda: (slice(None), slice(integer(2), None, 2)),
            lambda: (slice(None), slice(at := integer(columns - 1), at + 2)),
            lambda: (integer(rows), integer(columns)),
        ])  # fmt: skip

    def term(self, key, depth=2):
        """Returns a function of the list of arrays, whose result has the shape of those keys."""
        i, _ = self.pick(lambda x: x.shape == self.shape)
        j, _ = self.pick(lambda x: x.shape == ())
        where, function = key(), self.choose([np.add, np.subtract, np.multiply])
        if not depth:
            return lambda a: a[i][where]
        x, y = (self.term(key, int(self.rng.integers(depth))) for _ in "xy")
        return self.choose([
            x, lambda a: function(x(a), y(a)), lambda a: function(x(a), y(a)),
            lambda a: x(a) * (a[j] if j else 0.75),
        ])  # fmt: skip

    def joined(self):
        (rows, columns), whole = self.shape, self.term(lambda: ...)
        across = [self.term(lambda: int(self.rng.integers(rows))) for _ in range(rows)]
        down = [self.term(lambda: (..., int(self.rng.integers(columns)))) for _ in range(columns)]
        cut = int(self.rng.integers(1, columns))
        join = self.choose([
            lambda a: np.stack([x(a) for x in across]),
            lambda a: np.column_stack([x(a) for x in down]),
            lambda a: np.concatenate([whole(a)[:, cut:], whole(a)[:, :cut]], 1),
        ])  # fmt: skip
        return self.choose([join, lambda a: whole(a) + 0.5 * join(a)])

    def write(self):
        i, _ = self.pick(lambda x: x.shape == self.shape)
        key = self.part()
        keys, values = zip(*((key(), self.term(key)) for _ in range(3)), strict=True)
        whole = self.joined()

        def in_turn(a):
            for where, value in zip(keys, values, strict=True):
                a[i][where] = value(a)

        def at_once(a):
            for where, value in zip(keys, [x(a) for x in values], strict=True):
                a[i][where] = value

        def add(a):
            a[i][:, 1:] += whole(a)[:, 1:]

        return self.choose([in_turn, in_turn, at_once, add])

    def step(self):
        whole, element = self.term(lambda: ...), self.term(lambda: (1, 1))
        return self.choose([
            self.write(), self.write(), self.joined(), self.joined(),
            lambda a: np.roll(whole(a), 1, 1), lambda a: element(a) / 3, lambda a: whole(a).max(),
        ])  # fmt: skip


def order_of(x):
    return np.argsort(
        [-abs(step) for n, step in zip(x.shape, x.strides, strict=True) if n > 1], kind="stable"
    ).tolist()


def assert_same_layout(got, want):
    assert got.shape == want.shape
    assert not want.size or order_of(got) == order_of(want)


def check_random_program(gpu, seed, steps=14, kind=Program):
    program = kind(seed)
    wants, gots = program.arrays, [gpu.array(x) for x in program.arrays]
    with (
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore", category=device.FallbackWarning),
    ):
        for _ in range(steps):
            step = program.step()
            want, got = step(wants), step(gots)
            if want is not None and np.size(want) < 100_000:
                assert (got.dtype, np.isscalar(got)) == (want.dtype, np.isscalar(want))
                if not got.is_lazy:  # to ask for its shape would compact it
                    assert_same_layout(got, want)
                wants.append(want), gots.append(got)
            if len(wants) > 4 and program.rng.random() < 0.5:  # what no array holds can be fused
                dropped = program.rng.integers(3, len(wants) - 1)
                del wants[dropped], gots[dropped]
            if program.rng.random() < 0.05:
                gpu.synchronize()
        del want, got
        for number, (want, got) in enumerate(zip(wants, gots, strict=True)):
            assert_same_layout(got, want)
            assert np.array_equal(bits(np.asarray(got)), bits(want)), (seed, number)


def check_random_sums(gpu, host, seed):
    """Long sums, scans and searches of a float64 array, which plain NumPy cannot reproduce."""
    rng = np.random.default_rng(seed)
    length = rng.choice([513, 768, 769, rng.integers(514, 3000), rng.integers(65_530, 66_200)])
    others = rng.choice([1, 2, 3, 5, 33][: 5 if length < 3000 else 2], rng.integers(3))
    shape = rng.permutation([length, *others]).tolist()
    axis, order = shape.index(length), rng.permutation(len(shape)).tolist()
    x = full_width(f"sums {seed}", int(np.prod(shape))).reshape(shape)
    x[rng.random(shape) < rng.choice([0, 0.5])] *= 0
    x.flat[rng.integers(x.size, size=3)] = rng.choice([1, 1, np.nan, np.inf, 2.0**-140, 3e38], 3)
    step, axes = int(rng.choice([1, 1, -1])), tuple({axis, int(rng.integers(len(shape)))})
    steps = [
        lambda y: y.sum(axis), lambda y: y.cumsum(axis), lambda y: (y * y[::-1]).mean(axes),
        lambda y: np.nansum(y, axes), lambda y: np.nancumsum(y, axis), lambda y: y.var(axis),
        lambda y: y[..., ::2].sum(axes), lambda y: y.sum(axes, where=y > 0, initial=0.1),
        lambda y: (y > 0).cumsum(axis), lambda y: np.fmax.accumulate(y, axis),
        lambda y: np.minimum(y, 0).max(axis), lambda y: y.argmax(axis), lambda y: abs(y).argmin(),
    ]  # fmt: skip
    chosen = rng.choice(len(steps), 3, replace=False)

    def results(where):
        stored = where.array(x.transpose(order).copy()).astype(float)
        y = stored.transpose(np.argsort(order).tolist())[::step]
        return [np.asarray(steps[i](y).astype(double32)) for i in chosen]

    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*was in doubt")
        for i, got, want in zip(chosen, results(gpu), results(host), strict=True):
            assert np.array_equal(bits(got), bits(want)), (seed, i)
