import re
import sys

import numpy as np
import pytest
from programs import ROOT, neighbour, run


@pytest.fixture(params=["opencl", "webgpu"])
def gpu(request, open_device):
    return open_device(request.param)


def test_the_mandelbrot_example(gpu, tmp_path):
    image = neighbour("PIL.Image")
    result = run(
        sys.executable,
        ROOT / "examples" / "mandelbrot.py",
        "--size=96",
        f"--backend={gpu.backend}",
        tmp_path / "m.png",
    )
    assert "agree on all 9,216 pixels" in result.stdout
    single, pair, device = np.split(np.asarray(image.open(tmp_path / "m.png"))[-96:], 3, axis=1)
    assert np.array_equal(pair, device)
    assert len(np.unique(single, axis=1)[0]) < 20 < 90 < len(np.unique(pair, axis=1)[0])


def test_the_n_body_example(gpu, tmp_path):
    neighbour("matplotlib"), neighbour("tqdm")
    options = [f"--backend={gpu.backend}", "--bodies=12", "--points=10", tmp_path / "n.png"]
    printed = run(sys.executable, ROOT / "examples" / "n_body.py", *options).stdout
    single, pair = map(float, re.findall(r"up to (\S+)", printed))
    assert pair < single / 100
    assert (tmp_path / "n.png").stat().st_size > 10_000


def test_dask_spreads_jitted_functions_over_processes(open_device):
    neighbour("distributed"), open_device("opencl")
    printed = run(sys.executable, ROOT / "examples" / "dask_cluster.py", "opencl").stdout
    assert f"on {open_device('opencl').name}, exact: True" in printed
