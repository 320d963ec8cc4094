"""The benchmark's programs and the example, beside PyTorch's float64."""

import re
import runpy
import sys
import warnings

import pytest
from beside_eager import assert_close, compare, compiled, derivatives, normal, torch
from programs import ROOT, neighbour, opencl_context

from double32_dtype.device import Device
from double32_dtype.device.runtime.ready import ReadyPlan

Exchange = neighbour("double32_dtype.torch.tensors").Exchange
BENCHMARK = runpy.run_path(ROOT / "benchmarks" / "pytorch.py")
NAMES = ["pair_forces", "ray_trace", "ode_solve", "gaussian_process", "small_network"]
NETWORK = ROOT / "examples" / "physics_informed.py"
pytestmark = pytest.mark.filterwarnings("ignore:The .grad attribute")  # Dynamo's own look at it


def program(name, size):
    warnings.filterwarnings("ignore", "these.*: linalg_cholesky_ex, linalg_solve_triangular$")
    function, arguments = BENCHMARK[name](size)
    return function, [x.requires_grad_() for x in arguments]


@pytest.mark.parametrize("name", NAMES)
def test_values_and_gradients(name, any_device):
    function, arguments = program(name, 12)
    work = any_device.queue.tally.work
    compare(function, *arguments)
    assert any_device.backend == "numpy" or any_device.queue.tally.work > work
    # In fast mode it checks one random direction, and so takes few calls.
    assert torch.autograd.gradcheck(compiled(function), arguments, fast_mode=True)


@pytest.mark.parametrize("name", NAMES[:-1])
def test_the_whole_jacobian(name):
    function, arguments = program(name, 4)
    assert torch.autograd.gradcheck(compiled(function), arguments)


@pytest.mark.parametrize("name", ["pair_forces", "lens"])
def test_hessians(name, any_device):
    """As products with a random vector."""
    function, arguments = program(name, 8)
    assert_close(derivatives(compiled(function), arguments, 2), derivatives(function, arguments, 2))


def test_a_physics_informed_loss_and_its_hessian(any_device):
    """The last is a fourth derivative of the compiled network."""
    neighbour("matplotlib"), neighbour("tqdm")
    example, x = runpy.run_path(NETWORK), normal(9, 1)
    solution = example["Solution"](3).double()
    found, expected = (
        derivatives(lambda *_, f=f: example["loss_of"](f, x) / 1e10, [*solution.parameters()], 2)
        for f in (compiled(solution), solution)
    )
    assert_close(found, expected)


@pytest.mark.parametrize("name", ["pair_forces", "small_network", "lens"])
def test_the_range_test_adds_few_kernels(name, monkeypatch):
    """They are only planned, which saves compiling them."""
    opencl_context()
    queue, passes, counts = Device("opencl").queue, [], []

    def only_plan(task):
        passes.extend(task.general.form.passes(queue.target))
        return []

    monkeypatch.setattr(queue, "launches_of", only_plan)
    monkeypatch.setattr(queue, "compiled", ReadyPlan)  # so that no other test gets these plans
    monkeypatch.setattr(Exchange, "finish", lambda self: self.device.synchronize())
    monkeypatch.setattr(Exchange, "fill", filling_with_zeros)
    function, arguments = program(name, BENCHMARK["SIZES"][BENCHMARK[name]])
    for underflow in "ignore", "fallback":
        fast = compiled(function, device="opencl", underflow=underflow)
        BENCHMARK["with_gradients"](fast, arguments, torch.float64)()
        counts.append(len(passes) - sum(counts))
    assert 0 < counts[1] <= 1.1 * counts[0]


def filling_with_zeros(exchange, tensor, *array, fill=Exchange.fill):
    fill(exchange, tensor.zero_(), *array)


def test_an_elementwise_chain_is_one_kernel_each_way(gpu):
    """It is short, or a slow driver would be given each kernel in several launches."""
    chain, x, counts = BENCHMARK["elementwise_chain"](1)[0], normal(2000), gpu.queue.driver.counts
    compare(chain, x, fast=(fast := compiled(chain)))
    launches, up, down = counts.launches, counts.bytes_up, counts.bytes_down
    y = fast(x)
    assert counts.launches == launches + 1
    y.backward(torch.ones_like(y))
    assert counts.launches == launches + 2
    # Up go x, x again and the gradient of y. Down come y and the gradient of x.
    assert (counts.bytes_up - up) // x.nbytes == 3
    assert (counts.bytes_down - down) // x.nbytes == 2


@pytest.fixture
def printed_by(tmp_path, monkeypatch, capsys):
    """Runs an example in this process, which saves importing PyTorch again."""
    neighbour("matplotlib"), neighbour("tqdm")

    def run(script, *options):
        picture = tmp_path / "plot.png"
        monkeypatch.setattr(sys, "argv", [script.name, "--backend=numpy", *options, str(picture)])
        runpy.run_path(str(script), run_name="__main__")
        assert picture.stat().st_size > 10_000
        return capsys.readouterr().out

    return run


def test_the_example_of_a_cluster(printed_by):
    printed = printed_by(ROOT / "examples" / "relax_cluster.py", "--steps=300")
    single, _, pair = map(float, re.findall(r"force (\S+)", printed))
    assert pair < 1e-11 < 1e-6 < single
    _, double, pair = map(float, re.findall(r"energy (\S+),", printed))
    assert abs(pair - double) < 1e-10


def test_the_example_of_a_network(printed_by):
    single, _, pair = map(float, re.findall(r"error (\S+)", printed_by(NETWORK, "--steps=300")))
    assert pair < single / 10
