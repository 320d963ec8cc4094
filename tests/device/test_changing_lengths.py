"""Loops whose arrays grow or shrink reuse their kernels, and only where that is right."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from device_programs import check, uniform

from double32_dtype import device, double32
from double32_dtype.device.kernel.dialects import CUDA, OPENCL, WGSL
from double32_dtype.device.kernel.launch import KernelBuilder, Target
from double32_dtype.device.kernel.printer import Printer
from double32_dtype.device.ops.faults import BadIndex
from double32_dtype.device.ops.view import dense
from double32_dtype.device.runtime.queue import Cell, Node
from double32_dtype.device.schedule import Templates, plan_templates
from double32_dtype.device.schedule.hazards import Overlaps
from double32_dtype.device.schedule.plan import Scheduler, schedule
from double32_dtype.device.schedule.plan_templates import PlanTemplates
from double32_dtype.device.schedule.trace import Trace
from double32_dtype.device.source import StandIns

TARGETS = {
    "cuda": Target(CUDA, 64, 768, 2**31, merges_guards=True),
    "cpu": Target(OPENCL, 24, 200, 2**28, interleaves=True),
    "in pieces": Target(WGSL, 64, 768, 2**17, has_doubt=True),
}
# The sizes at which some operation changes its kernel or its number of passes.
EDGES = [2, 16, 32, 64, 128, 256, 512, 2048, 8192, 2**14, 2**16, 2**17]
LENGTHS = [edge + distance for edge in EDGES for distance in (-1, 0, 1, 2)]


def assigned(x, index):
    x[index] = x[index] * 2
    return x


def added_at(x, index):
    np.add.at(x, index, x * 2)
    return x


def smoothed(u):
    u[1:, 1:] += u[:-1, :-1]
    return u


def eliminated(a):
    a[1:, 1:] -= a[1:, :1] * a[0, 1:]
    return a


# Each program takes a function that makes an array of the changing length, and any further axes.
PROGRAMS = {
    "pointwise": lambda new: new() * new()[::-1] + new(3)[:, 1] / 3,
    "slices": lambda new: eliminated(new(3).T),
    "join": lambda new: np.concatenate([new() * 2, new()[1:]]),
    "stack": lambda new: np.stack([new(), new() * 2, new() + 1], 1)[:, 2] * 3,
    "second differences": lambda new: np.diff(y := new() * 2, 2) + y[2:],
    "roll": lambda new: np.roll(new(2), 1, 0),
    "assignment": lambda new: assigned(new(), new(dtype=np.int64)),
    "add.at": lambda new: added_at(new(), new(dtype=np.int64)),
    "nonzero": lambda new: np.nonzero(new(dtype=bool)),
    "sum": lambda new: (new() * 2).sum(),
    "sum in chunks": lambda new: new(3)[:, 1:].sum(),
    "column sums": lambda new: new(2).astype(float).sum(0),
    "cumsum": lambda new: (new(2, dtype=np.int32).cumsum(0), new(dtype=np.int32)[None].cumsum(0)),
    "max": lambda new: (new().max(), new(2).argmin(0)),
    "dot": lambda new: new() @ new(),
    "matmul": lambda new: new(9).T @ new(9),
    "symmetric product": lambda new: (x := new(9)).T @ x,
    "stencil": lambda new: smoothed(new(7)),
    "stored factor": lambda new: (q := (p := new(3)) - p[0], np.vdot(p, q)),
    "search": lambda new: new().searchsorted(new()),
    "sort": lambda new: np.sort(new(dtype=np.int32)),
    "fft": lambda new: np.fft.fft(new(2)),
}


def recorded(program, length):
    """Returns the batch and its offsets. Nothing runs, so any value that it asks for is made up."""
    queue = StandIns(TARGETS["cuda"])
    queue.is_held, queue.longest_loop = False, lambda cost: 2048
    queue.read = lambda cell, start, stop: np.full(stop - start, length // 2, cell.node.dtype)

    def new(*rest, dtype=double32):
        view, dtype = dense((length, *rest)), np.dtype(dtype)
        return device.Array(Cell(queue, Node(dtype, view.size)), view, dtype)

    _results = program(new)
    return queue.tape.program()[0], list(queue.tape.starts)


def contents(plan):
    return [vars(task) for task in plan.tasks], plan.homes, plan.conditions


def count_calls(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(name) or function(*a, **k))
    return calls


def text_of(target, kernel):
    return Printer(target.dialect).kernel(kernel)


def described(work, text):
    _, *numbers, faults = work.launch
    faults = [x.failure(x.length) if isinstance(x, BadIndex) else x for x in faults]
    return text, numbers, faults, work.threads, work.terms, work.cost, work.redo is None


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_is_reused_is_what_would_have_been_made(name):
    for target in TARGETS.values() if name in ("pointwise", "sum", "max") else [TARGETS["cuda"]]:
        plans, templates = PlanTemplates(target), Templates(target)
        text = functools.partial(text_of, target)
        for length in np.random.default_rng(0).permutation(LENGTHS).tolist():
            program, starts = recorded(PROGRAMS[name], length)
            plan = plans.plan(program, starts)
            assert contents(plan) == contents(schedule(program, target, Overlaps(starts))), length
            for form in (task.general.form for task in plan.tasks):
                want = [described(x, text(x.launch.kernel)) for x in form.passes(target)]
                assert [described(*x) for x in templates.launches(form, text)] == want, length


@pytest.mark.parametrize("name", [name for name in PROGRAMS if name != "second differences"])
def test_nearby_lengths_need_no_new_plan_or_kernel(name, monkeypatch):
    plans, templates = PlanTemplates(TARGETS["cuda"]), Templates(TARGETS["cuda"])
    planned, built = count_calls(monkeypatch, plan_templates, "schedule"), []
    for turn in range(12):
        planned.clear(), built.clear()
        for task in plans.plan(*recorded(PROGRAMS[name], 9100 - 7 * turn)).tasks:
            templates.launches(task.general.form, built.append)
        assert (bool(planned), bool(built)) == (turn < 2, turn < 1)


def test_a_plan_is_not_fitted_to_lengths_that_make_its_slices_overlap():
    def shifted(new):
        u = new()
        u[100:] = u[: len(u) - 100] * 2
        return u

    plans = PlanTemplates(TARGETS["cuda"])
    for length, tasks in (150, 1), (160, 1), (170, 1), (199, 1), (201, 2), (230, 2), (180, 1):
        assert len(plans.plan(*recorded(shifted, length)).tasks) == tasks


def test_a_loop_that_no_plan_fits_is_seldom_traced(monkeypatch):
    plans, traces = PlanTemplates(TARGETS["cuda"]), count_calls(monkeypatch, Trace, "__init__")
    for length in range(100, 200):
        plans.plan(*recorded(PROGRAMS["second differences"], length))
    assert len(traces) == 6


@pytest.mark.parametrize(
    "use",
    [
        bool, int, float, str, range, np.zeros, np.float64, lambda n: f"{n}", lambda n: "ab" * n,
        lambda n: n == 3, lambda n: n != 3, lambda n: n < 3, lambda n: n <= 3, lambda n: n > 3,
        lambda n: min(n, 4), lambda n: n in (2, 3), lambda n: [*range(9)][n], lambda n: 7 - n,
        lambda n: -n // 2 % 3, lambda n: 1 << n >> 2, lambda n: 2**n * n**2 + 0 * n,
        lambda n: len({n, 10 - n}), lambda n: len({n}) + len({8 - n, n + 2}),
        lambda n: abs(n - 3).bit_length(), lambda n: 12 // (n - 3) if n != 3 else 0,
    ],
)  # fmt: skip
def test_a_trace_gives_the_right_answer_or_none(use):
    trace = Trace([0, 1, 4])
    result = use(trace.lengths[2])
    assert trace.replay([0, 1, 4])
    for n in range(8):
        if value_of := trace.replay([0, 1, n]):
            assert np.array_equal(value_of(result), use(n))


def test_particles_that_leave_are_planned_and_built_only_at_first(new_device, monkeypatch):
    gpu = new_device("cuda")
    built = count_calls(monkeypatch, KernelBuilder, "finish")
    planned = count_calls(monkeypatch, Scheduler, "__init__")
    x, lengths = gpu.array(uniform(2000)), set()
    for step in range(50):
        if step == 5:
            built.clear(), planned.clear()
        x = x[x < 1] + 0.01
        slow = np.nonzero(x < 0)[0]
        x[slow] *= 0.99
        lengths.add(len(x))
        assert x.sum() > -2000
    assert len(lengths) == 50
    assert not built + planned


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_threads_in_doubt_are_redone_at_their_own_lengths(new_device, backend):
    def program(x, index):
        whole = (x[index] * 2.0**70).astype(np.int32)  # in doubt, unless the element is tiny
        x[1:, 1] = whole[:-1, 0]
        return x, whole.argmax(0), (x[:, 0] * 2.0**127).sum(), x[:, 0] @ (x[:, 1] * 2.0**90)

    def in_pieces(driver):
        driver.target = replace(driver.target, piece=1000)

    gpu, rng = new_device(backend, in_pieces), np.random.default_rng(0)
    for length in [400, 390, 499, 500, 501, 513, 700, 512, 257, 256, 100, 65, 64, 33, 32, 3, 2]:
        x = uniform(length, 2) * 2.0**-50
        x[-2:, 0] = 1.5
        assert check(gpu, program, x, rng.permutation(length)) > 0


def test_a_bad_index_is_reported_with_the_present_length(lazy):
    for length in 50, 40:
        x, index = lazy.array(uniform(length)), lazy.array(np.arange(7)) * 10
        with pytest.raises(IndexError, match=f"axis 0 with size {length}$"):
            np.asarray(x[index])
