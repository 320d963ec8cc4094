"""device.profile() charges each cost to the line that caused it."""

import sys

import numpy as np
import pytest
from programs import neighbour

import double32_dtype.numpy as xp
from double32_dtype import device
from double32_dtype.device.lower import fallback
from double32_dtype.device.runtime.driver import Counts


def next_line():
    return __file__, sys._getframe(1).f_lineno + 1


def test_each_cost_is_charged_to_its_line(new_device):
    gpu = new_device("cuda")
    counts, x = gpu.queue.driver.counts, gpu.array(np.eye(300))
    before = dict(vars(counts))
    with device.profile() as report:
        for _ in range(5):
            x += 1
            reading = next_line()
            float(x.sum())
        with device.profile() as inner, pytest.warns(device.FallbackWarning):  # noqa: PT031
            falling_back = next_line()
            xp.linalg.inv(x)
        fetching = next_line()
        xp.asnumpy(x)
    added = {name: count - before[name] for name, count in vars(counts).items()}
    float((x + 1).sum())

    assert report.lines.keys() == {reading, falling_back, fetching}
    assert report.lines[reading]["waits"] == 5
    assert report.lines[reading]["compiles"] == added["compiles"] > 0
    assert report.lines[reading]["launches"] == added["launches"]
    assert report.lines[fetching]["bytes"] >= x.nbytes
    assert report.total["bytes"] == added["bytes_up"] + added["bytes_down"]
    assert inner.lines == {falling_back: report.lines[falling_back]}
    assert inner.total["fallbacks"] == 1
    heading, worst, *_, total = str(report).splitlines()
    assert heading.split() == ["waits", "bytes", "fallbacks", "compiles", "launches", "line"]
    assert worst.endswith(f"test_profile.py:{reading[1]}  float(x.sum())")
    assert total.split()[0] == str(added["waits"])


def test_a_library_is_charged_to_its_caller_unless_it_is_named(lazy):
    linalg, x = neighbour("scipy.linalg"), lazy.array(np.eye(3))
    with device.profile() as report, device.profile(["scipy"]) as inside:
        call = next_line()
        linalg.det(x + 1)
    assert list(report.lines) == [call]
    assert inside.lines
    assert all("scipy" in line.file for line in inside.lines)


def test_the_table_is_short(lazy):
    x = lazy.array([1.0, 2.0])
    with device.profile() as report:
        exec(compile("float((x + 1)[0])\n" * 40, "long.py", "exec"), {"x": x})
    assert len(report.lines) == 40
    assert len(str(report).splitlines()) <= 17


def test_nothing_is_left_to_run_once_it_is_off():
    with pytest.raises(ZeroDivisionError), device.profile():
        _ = 1 / 0
    assert Counts.__setattr__ is object.__setattr__
    assert fallback.observer is None
