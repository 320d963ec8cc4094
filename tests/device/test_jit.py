"""jit is only a boundary, and repeat only a loop: Python runs as written, on every call."""

import collections
import pickle
import time

import numpy as np
import pytest
from device_programs import PROGRAMS, assert_same_bits, check, n_body_step, uniform

from double32_dtype import device, double32

X = double32([1, 2, 3])


@pytest.fixture
def gpu(eager_or_lazy):
    return eager_or_lazy


def test_scalars_and_closures_are_python_s(gpu):
    nested = gpu.jit(lambda s, x: x + gpu.jit(lambda y: y * s)(double32(3)))
    assert nested(10.0, X).tolist() == [31, 32, 33]
    assert gpu.jit(lambda x, s: x * s if np.isscalar(s) else x)(X, 2.0).tolist() == [2, 4, 6]
    k = [2.0]
    scaled = gpu.jit(lambda x: x * k[0])
    scaled(X)
    k[0] = 5.0
    assert scaled(X).tolist() == [5, 10, 15]
    assert gpu.jit(lambda p: type(p + p * 0.1))(1.0) is float


def test_control_flow(gpu):
    def root(x, most):
        guess, turns = x.copy(), 0
        while abs(guess * guess - x).max() > 1e-13 and turns < most:
            guess -= (guess * guess - x) / (2 * guess)
            turns += 1
        return guess[: turns % 4]

    for most in (2, 50):
        check(gpu, root, X, most)


def test_containers_and_methods(gpu):
    Result = collections.namedtuple("Result", "total parts")

    class Model:
        factor = 2

        @gpu.jit
        def run(self, fields, name, *, option=None):
            assert isinstance(fields["more"][0], device.Array)
            return Result(
                fields[name].sum(), {"scaled": [fields["more"][0] * self.factor], "option": option}
            )

    total, parts = Model().run({"x": X, "more": [X]}, "x")
    assert (type(total), total, parts["option"]) == (double32, 6, None)
    assert type(parts["scaled"][0]) is np.ndarray


def test_a_fetch_inside_is_read_only(gpu):
    def write_to_a_fetch(x):
        np.array(x)[0] = 1
        np.asarray(x)[0] = 1

    with pytest.raises(ValueError, match="read-only"):
        gpu.jit(write_to_a_fetch)(X.copy())


def test_only_what_was_written_is_written_back_even_after_an_error(gpu):
    def write(x):
        x[1], x[3] = 5, 0
        x[[4]] += 1
        raise KeyError

    x = np.array([0.1, 0.2, 1 / 3, 1e-60, 2])
    with pytest.raises(KeyError):
        gpu.jit(write)(x)
    assert x.tolist() == [0.1, 5, 1 / 3, 0, 3]


@pytest.mark.parametrize(
    "view",
    [
        np.transpose,
        lambda x: x[1:, :-3],
        lambda x: x[::-1, ::2],
        lambda x: np.broadcast_to(x[0], x.shape),
    ],
)
def test_an_argument_keeps_its_layout(gpu, view):
    def sums(x):
        return x.sum(axis=0), x.sum(axis=1), (x + 1).sum(axis=0)

    x = view(uniform(200, 90) / 3)
    assert_same_bits(gpu.jit(sums)(x), sums(x))
    with pytest.raises(ValueError, match="read-only"):
        gpu.jit(lambda x: x.fill(0))(np.broadcast_to(x, x.shape))


def test_arguments_that_overlap_share_their_memory(gpu):
    def add_to_first(a, b):
        a += 1
        return b * 2

    x, want = uniform(9), uniform(9)
    assert_same_bits(
        (gpu.jit(add_to_first)(x[:6], x[:2:-1]), x), (add_to_first(want[:6], want[:2:-1]), want)
    )
    with pytest.raises(ValueError, match="share memory"):
        gpu.jit(add_to_first)(x, x.view(np.int32))


def test_a_result_never_shares_memory_with_an_argument(gpu):
    x, fixed = uniform(5), uniform(5, seed=1)
    jitted = gpu.jit(lambda x: (x, fixed))
    for result in jitted(x):
        result[:] = 0
    assert_same_bits(jitted(x), (uniform(5), uniform(5, seed=1)))


def test_state_stays_on_the_device(gpu):
    state, step = PROGRAMS[n_body_step](150), gpu.jit(n_body_step)
    on_device = step(*map(gpu.array, state[:3]), 0.01)
    on_device = step(*on_device, state[2], 0.02)
    assert all(isinstance(x, device.Array) and x.shape == (3, 150) for x in on_device)
    assert_same_bits(on_device, n_body_step(*n_body_step(*state), state[2], 0.02))


@device.Device("numpy").jit
def decorated(x):
    return x + x


def test_devices_and_functions_pickle(gpu):
    assert pickle.loads(pickle.dumps(gpu)) is gpu is device.Device(gpu.backend, 0)
    assert pickle.loads(pickle.dumps(gpu.jit(np.square)))(X).tolist() == [1, 4, 9]
    assert pickle.loads(pickle.dumps(decorated)) is decorated


@pytest.mark.parametrize("turns", [-1, 0, 1, 3, 5000])
def test_repeat(any_device, turns):
    def relax(x, rate):
        target = x[0] * 2  # of another shape, and the same in every turn
        return device.repeat(
            turns, lambda a, b: (b, a * (1 - rate / 3) + rate * np.floor(target)), (x, x)
        )

    check(any_device, relax, uniform(4, 50), 0.1)


def test_a_step_that_is_not_pure_runs_as_a_plain_loop(gpu):
    def noisy(x):
        rng = np.random.default_rng(0)
        return device.repeat(100, lambda x: (x + rng.normal(size=x.shape).astype(double32),), (x,))

    def timed(x):
        return device.repeat(9, lambda x, t: (x + t, t + 0.5), (x, 0.0))[0]

    def with_a_history(x):
        seen = []
        device.repeat(9, lambda x: (seen.append(x) or x * 2,), (x,))
        return seen

    def writing_outside(x):
        last, total = np.zeros_like(x), np.zeros_like(x)
        device.repeat(9, lambda x: (np.add(x, 1, out=last) * 2,), (x,))
        device.repeat(9, lambda x: (np.add(total, x, out=total) * 2,), (x,))
        return last, total

    def with_a_long_step(x):
        def step(x):
            for _ in range(400):
                x = x + 0.25
            return (x,)

        return device.repeat(4, step, (x,))

    for program in (noisy, timed, with_a_history, writing_outside, with_a_long_step):
        check(gpu, program, uniform(50))
    times = gpu.jit(
        lambda x: device.repeat(
            9, lambda a, b: (b, a * 0 + time.perf_counter_ns() % 10**12), (x, x)
        )
    )(X)
    assert times[0][0] != times[1][0]
