"""Errors are NumPy's, and are raised no later than the next read."""

import io
import itertools
import warnings

import numpy as np
import pytest
from device_programs import assert_same_bits, uniform

from double32_dtype import double32
from double32_dtype._operations import OPERATIONS

EDGES = double32(
    [0, -0.0, 1, -1, 0.5, -2.5, 200, -200, 3e38, -3e38, 1e-30, 1e-44, np.inf, -np.inf, np.nan]
)


def warnings_of(action, gpu=None, **state):
    with warnings.catch_warnings(record=True, action="always") as caught:
        with np.errstate(**state):
            result = action()
        if gpu:
            gpu.synchronize()
    del result
    return sorted({str(w.message) for w in caught})


@pytest.mark.parametrize("under", ["ignore", "warn"])
def test_every_ufunc_warns_as_on_the_host(lazy, under):
    """Each operand alone, so that no element's error hides another's."""
    for ufunc, row in [*OPERATIONS.items(), (np.remainder, OPERATIONS[np.add])]:
        if (
            set(row.inputs) == {"P"}
            and row.outputs == "P"
            and ufunc.nin < 3
            and "IN_KERNELS" not in row.properties
        ):
            for places in np.ndindex((len(EDGES),) * ufunc.nin):
                operands = [EDGES[[i, i]] for i in places]
                want = warnings_of(lambda: ufunc(*operands), under=under)  # noqa: B023
                got = warnings_of(lambda: ufunc(*map(lazy.array, operands)), lazy, under=under)  # noqa: B023
                assert got == want, operands


@pytest.mark.parametrize(
    "program",
    [
        lambda x: np.log(x[:2]) + 1 / x[:2] > 0,
        lambda x: np.sqrt(x[2:4]) * x[8:10] * 2,
        lambda x: (x[8:9].repeat(40).sum(), x[12:14].sum(), x[8:9].repeat(3).cumsum()),
        lambda x: np.exp(x[6:8]),
        lambda x: x[8:10] @ x[8:10],
        lambda x: (x[-3:].astype(np.int64), x[2:4].astype(np.int32) // 0),
        lambda x: x[8:10].astype(np.float32) * 2,
        lambda x: np.divide(1, x[:4], out=np.zeros_like(x[:4]), where=x[:4] != 0),
        lambda x: (x[-3:] * 2 + 1, x[-1:].repeat(40).sum()),
    ],
)
def test_programs_warn_as_on_the_host(gpu, program):
    assert warnings_of(lambda: program(gpu.array(EDGES)), gpu) == warnings_of(
        lambda: program(EDGES)
    )


@pytest.mark.parametrize("under", ["ignore", "warn"])
def test_a_chain_with_one_guard_warns_of_the_step_that_failed(lazy, under):
    def chain(x, y, z):
        return (x * y - z * x) * y + np.square(z)

    for values in itertools.product([0, 1e-30, 1e15, 3e38, np.inf], repeat=3):
        operands = [double32([value, 1]) for value in values]
        want = warnings_of(lambda: chain(*operands), under=under)  # noqa: B023
        got = warnings_of(lambda: chain(*map(lazy.array, operands)), lazy, under=under)  # noqa: B023
        assert got == want, values


def test_each_operation_keeps_the_state_that_it_was_recorded_under(any_device):
    x, calls, log = any_device.array([0.0, 1.0]), [], io.StringIO()
    with np.errstate(divide="ignore"):
        quiet = 1 / x
    with np.errstate(divide="call", call=lambda *args: calls.append(args)):
        called = 2 / x
    with np.errstate(divide="log", call=log):
        logged = np.log(x)
    with np.errstate(all="raise"):
        assert [y.tolist() for y in (quiet, called, logged)] == [
            [np.inf, 1],
            [np.inf, 2],
            [-np.inf, 0],
        ]
    assert calls == [("divide by zero", 1)]
    assert log.getvalue() == "Warning: divide by zero encountered in log\n"


def test_under_raise_an_operation_runs_at_once(any_device):
    x = any_device.array([0.0, 1.0], double32)
    with (
        np.errstate(invalid="raise"),
        pytest.raises(FloatingPointError, match="invalid value encountered in divide"),
    ):
        x /= x
    assert_same_bits(x, double32([np.nan, 1]))


def test_a_warning_points_at_the_user_s_line(gpu):
    with pytest.warns(RuntimeWarning, match="in sqrt") as caught:
        np.asarray(np.sqrt(gpu.array([-1.0, 1.0])))
    assert caught[0].filename == __file__


@pytest.mark.parametrize("bad", [5, -6, 2**32 + 1])
def test_a_bad_index_raises_and_loses_nothing(any_device, bad):
    x, index = any_device.array(uniform(5)), any_device.array([0, bad - 1]) + 1
    with pytest.raises(IndexError, match="out of bounds for axis 0 with size 5"):
        np.asarray(x[index] * 2)
    with pytest.raises(IndexError, match="out of bounds"):
        x[index] = 1
    with pytest.raises(IndexError, match="out of bounds"):
        x[[0, bad]]
    assert_same_bits(x + 0, uniform(5))


def test_other_errors_are_numpy_s(eager_or_lazy):
    x, n = eager_or_lazy.array(uniform(2, 3)), eager_or_lazy.array([2, -1])
    for action, error, message in [
        (lambda: np.asarray(n**n), ValueError, "negative integer powers"),
        (lambda: x + x.T, ValueError, "could not be broadcast"),
        (lambda: x @ x, ValueError, "mismatch"),
        (lambda: x[:0].max(), ValueError, "zero-size"),
        (lambda: x.sum(axis=2), np.exceptions.AxisError, "out of bounds"),
        (lambda: x[0, 0, 0], IndexError, "too many indices"),
        (lambda: x[0.5], IndexError, "only integers"),
        (lambda: n.__iadd__(0.5), TypeError, "Cannot cast"),
        (lambda: bool(x), ValueError, "ambiguous"),
        (lambda: x.reshape(4), ValueError, "cannot reshape"),
    ]:
        with pytest.raises(error, match=message):
            action()
