"""python -m double32_dtype run"""

import os
import re
import sys

import pytest
from programs import ROOT, require, run

WHOSE = "import numpy\nwhose, names = numpy.__name__, [*vars(numpy)]\n"
OURS = "double32_dtype.numpy"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def launch(folder, *arguments, device="numpy", check=True):
    stand_in = [ROOT / "tests" / "support" / "cuda_stand_in.py"] * (device == "cuda")
    command = sys.executable, *stand_in, "-m", "double32_dtype", "run", *arguments
    environment = {"DOUBLE32_DEVICE": device, "DOUBLE32_SMALL": "100"}
    return run(*command, cwd=folder, check=check, environment=environment)


def test_only_the_script_its_neighbours_and_named_packages_are_redirected(tmp_path):
    script = f"""
import beside, sys
import numpy, numpy.linalg as la, numpy.fft, numpy.ma, pickle
from numpy import *
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import Polynomial
from numpy.random import default_rng
import folder.inner, named.inner, named_too, other
modules = beside, folder.inner, named.inner, named_too, other
assert [x.whose for x in modules] == ["{OURS}"] * 3 + ["numpy"] * 2
assert sys.modules["numpy"] is other.numpy and numpy.ma is other.numpy.ma
assert "tanh" in beside.names
made = zeros(2), la.inv([[1]]), numpy.fft.fftfreq(2), default_rng(0).random(2)
assert {{type(x).__name__ for x in made}} == {{"Array"}}
assert sliding_window_view.__module__.startswith("{OURS}") and Polynomial([1, 2])(2) == 5
host = other.numpy.ones(2)  # whose methods import NumPy's private modules with our globals
assert repr(pickle.loads(pickle.dumps(host)).mean()) == "np.float64(1.0)" and str(host)
"""
    modules = "beside folder/inner venv/named/inner venv/named_too venv/other"
    write(tmp_path / "app", {"main.py": script} | {f"{x}.py": WHOSE for x in modules.split()})
    (tmp_path / "app/venv/named/__init__.py").touch()
    command = sys.executable, "-m", "double32_dtype", "run", "--package", "named"
    paths = [str(tmp_path / "app/venv"), *sys.path]
    environment = {"PYTHONPATH": os.pathsep.join(paths), "DOUBLE32_DEVICE": "numpy"}
    result = run(*command, "app/main.py", cwd=tmp_path, environment=environment)
    assert result.stderr == "double32_dtype: using numpy (NumPy, on the host)\n"


ITSELF = """
import atexit, numpy, pickle, sys
class Own: ...
atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Own())))))
print(__name__, __file__, __spec__, sys.argv, sys.path[0])
"""


@pytest.mark.parametrize("ending", ["sys.exit(3)", "import broken", "def f(:"])
def test_a_script_sees_and_shows_what_it_would_under_python(tmp_path, ending):
    broken = "import warnings\nwarnings.warn('old', stacklevel=2)\n1 / 0\n"
    write(tmp_path, {"app/main.py": ITSELF + ending, "app/broken.py": broken})
    arguments = "app/main.py", "--report", "-h", "--", "a b"
    plain = run(sys.executable, *arguments, cwd=tmp_path, check=False)
    ours = launch(tmp_path, *arguments, check=False)
    said = [x for x in ours.stderr.splitlines() if not x.startswith("double32_dtype: ")]
    assert plain.returncode
    assert (ours.returncode, ours.stdout) == (plain.returncode, plain.stdout)
    assert said == plain.stderr.splitlines()


def test_new_processes_are_redirected_too(tmp_path):
    script = f"""
import multiprocessing, numpy as np, beside
def work(x):
    return np.__name__, beside.whose, np.sqrt(x)
if __name__ == "__main__":
    for method in {{"spawn", "forkserver"}} & {{*multiprocessing.get_all_start_methods()}}:
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert str(pool.apply(work, [np.array([4.0])])) == "('{OURS}', '{OURS}', array([2.]))"
"""
    write(tmp_path, {"app/main.py": script, "app/beside.py": WHOSE})
    assert launch(tmp_path, "app/main.py").stderr.count("double32_dtype:") == 1


@pytest.mark.parametrize(
    ("arguments", "device", "message"),
    [
        ([], "numpy", "name a script"),
        (["absent.py"], "numpy", "cannot open the script 'absent.py'"),
        (["--package", "absent.inner", "main.py"], "numpy", "no package 'absent.inner'"),
        (["--package", "numpy", "main.py"], "numpy", "must keep NumPy's own arrays"),
        (["main.py"], "abacus", "unknown back end 'abacus'"),
    ],
)
def test_a_mistake_is_named(tmp_path, arguments, device, message):
    write(tmp_path, {"main.py": "print('ran')"})
    result = launch(tmp_path, *arguments, device=device, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("script", "device"), [("import json", "numpy"), ("import numpy; numpy.ones(9) + 1", "cuda")]
)
def test_it_says_when_nothing_ran_on_the_device(tmp_path, script, device):
    require("g++")
    write(tmp_path, {"main.py": script})
    said = launch(tmp_path, "main.py", device=device).stderr
    assert "nothing ran on the device" in said
    assert ("up to 100 elements" in said) == (device == "cuda")


def test_the_report_comes_even_if_the_script_exits(tmp_path):
    require("g++")
    script = "import numpy as np\nx = np.ones(999)\nfor i in range(7): float((x + i).sum())\nexit()"
    write(tmp_path, {"main.py": script})
    using, _, worst, *_ = launch(tmp_path, "--report", "main.py", device="cuda").stderr.splitlines()
    assert using.startswith("double32_dtype: using cuda")
    assert worst.split()[0] == "7"
    assert "main.py:3  for i in" in worst


def test_the_tutorials_report_finds_its_slow_line_and_the_fix_helps(tmp_path):
    require("g++")
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    script = re.search(r"```py\n(.*?)```", page, re.S)[1]
    slow, fixed = re.findall(r"plate.py:11  (if .*)", page)
    assert slow in script
    waits = []
    for line in slow, fixed:
        write(tmp_path, {"plate.py": script.replace(slow, line)})
        worst = launch(tmp_path, "--report", "plate.py", device="cuda").stderr.splitlines()[2]
        assert worst.endswith(f"plate.py:11  {line}")
        waits.append(int(worst.split()[0]))
    assert waits[0] > 20 * waits[1]
