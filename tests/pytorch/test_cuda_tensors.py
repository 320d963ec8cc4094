"""CUDA tensors. With no GPU, CPU tensors take their place: the stand-in's memory is the host's."""

import ctypes
import runpy
import warnings

import cuda_stand_in
import pytest
from beside_eager import assert_close, compare, compiled, normal, tensor, torch
from programs import ROOT, neighbour

from double32_dtype.device import Device, FallbackWarning

program, tensors = (neighbour(f"double32_dtype.torch.{x}") for x in ("program", "tensors"))


@pytest.fixture
def place(monkeypatch):
    if cuda_stand_in.install():
        monkeypatch.setattr(program, "exchange_for", lambda x, _: tensors.CudaExchange(x, 0))
        return "cpu"
    if not torch.cuda.is_available():
        pytest.skip("this build of PyTorch has no CUDA")
    return "cuda"


@pytest.fixture
def real_gpu(place):
    if place != "cuda":
        pytest.skip("it takes a real GPU")


def test_tensors_stay_where_they_are(place):
    def function(x, mask, index):
        y = torch.where(mask, x.sin(), x * x)
        return y, y[index].sum(), y > 0.5, y[:0] + 1, (y + 1j) * y

    x = normal(200, 101).detach().to(place)[:, 1::2].T
    arguments = x, (x > 0)[:1], torch.tensor([3, 1], device=place)
    counts, fast = Device("cuda").queue.driver.counts, compiled(function)
    compare(function, *arguments, fast=fast)
    launches, moved = counts.launches, counts.bytes_up + counts.bytes_down
    fast(*arguments)
    assert counts.launches > launches
    assert counts.bytes_up + counts.bytes_down - moved < 200


def test_a_second_call_records_nothing_and_sees_new_values(place, monkeypatch):
    def function(x, index):
        table = torch.nn.functional.pad(x[:3] * x[:3], (1, 2), value=1)
        return table, x * x > 1, torch.fft.fft(x[:4]), (x + x)[index]

    def arguments(length, *index):
        return normal(8, grad=False).to(place)[:length], torch.tensor(index, device=place)

    def steps_recorded():
        """The queue counts a change for each step, and for each new tape."""
        return queue.changes - queue.tape.number

    queue, fast = Device("cuda").queue, compiled(function, dynamic=True)
    monkeypatch.setattr(queue, "small", 4096)
    for length, is_new in (5, True), (5, False), (6, True), (5, False):
        before = steps_recorded()
        compare(function, *arguments(length, *torch.randperm(4)[:2].tolist()), fast=fast)
        assert (steps_recorded() != before) == is_new
    x, index = arguments(5, 0, 1)
    with pytest.warns(FallbackWarning, match="over 3.4e38"):
        compare(function, x * 1e30, index, fast=fast)
    compare(function, x, index, fast=fast)


def test_a_chain_is_one_kernel_each_way_and_checks_its_range(place):
    def chain(x):
        return (x * x).tanh() / x

    counts, fast = Device("cuda").queue.driver.counts, compiled(chain)
    launches = counts.launches
    compare(chain, tensor([0.1, 2, -1]).to(place).requires_grad_(), fast=fast)
    assert counts.launches == launches + 2
    with pytest.warns(FallbackWarning):
        compare(chain, tensor([1e-40, 2, -1]).to(place).requires_grad_(), fast=fast)


@pytest.mark.usefixtures("real_gpu")
@pytest.mark.parametrize(
    "name", ["pair_forces", "ray_trace", "ode_solve", "gaussian_process", "small_network"]
)
def test_whole_programs_on_the_gpu(name):
    warnings.filterwarnings("ignore", "these.*: linalg_cholesky_ex, linalg_solve_triangular$")
    with torch.device("cuda"):
        function, arguments = runpy.run_path(ROOT / "benchmarks" / "pytorch.py")[name](50)
    counts = Device("cuda").queue.driver.counts
    launches = counts.launches
    compare(function, *(x.requires_grad_() for x in arguments))
    assert counts.launches > launches


@pytest.mark.usefixtures("real_gpu")
def test_kernels_wait_for_the_work_on_a_side_stream():
    fast, x = compiled(torch.sin), torch.zeros(1000, dtype=torch.float64, device="cuda")
    fast(x.fill_(1))  # so that nothing is compiled or loaded below
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)  # clock cycles, which a kernel on another stream would overtake
        assert_close(fast(x.fill_(2)), x.sin())


def test_pytorch_s_cache_is_emptied_when_memory_runs_out(place, monkeypatch):
    driver, emptied = Device("cuda").queue.driver, []
    monkeypatch.setattr(driver, "empty_other_cache", None)
    library = cuda_stand_in.install()
    size = 2**20 if library else 2**50  # which no real GPU has, even after that
    memory_left = ctypes.c_size_t.in_dll(library, "memory_left") if library else ctypes.c_size_t()
    before = memory_left.value

    def empty_cache():
        emptied.append(True)
        memory_left.value = before

    monkeypatch.setattr(torch.cuda, "empty_cache", empty_cache)
    compiled(torch.sin)(tensor([1, 2]).to(place))
    before, memory_left.value = memory_left.value, 0
    try:
        driver.free(driver.allocate(size))
    except MemoryError:
        assert not library
    finally:
        memory_left.value = before
    assert emptied


@pytest.mark.no_regions
def test_rocm_s_tensors_are_not_given_to_nvidia_s_driver(monkeypatch):
    monkeypatch.setattr(torch.version, "hip", "7.0")
    assert type(tensors.exchange_for(torch.device("cuda"), None)) is tensors.Exchange


@pytest.mark.usefixtures("real_gpu")
def test_rocm_s_tensors_go_through_the_host_and_back(monkeypatch):
    """An NVIDIA GPU plays the part."""
    monkeypatch.setattr(program, "exchange_for", lambda x, _: tensors.Exchange(Device("numpy"), x))
    compare(lambda x: (x.T.sin(), x * x > 1), normal(3, 4).detach().cuda().requires_grad_())


@pytest.mark.no_regions
def test_work_on_each_device_has_its_own_region():
    def function(x, y):
        return (x.sin() * y.exp().sum()).cos(), y + 1

    with torch._subclasses.FakeTensorMode():
        x, y = (torch.empty(3, dtype=torch.float64, device=name) for name in ("cuda", "cpu"))
        graph = torch.fx.experimental.proxy_tensor.make_fx(function)(x, y).graph
    segments = neighbour("double32_dtype.torch.regions").segments_of(graph)
    assert [(x.device.type, [node.name for node in x.nodes]) for x in segments if x.device] == [
        ("cuda", ["sin"]),
        ("cpu", ["exp", "sum_1", "add"]),
        ("cuda", ["mul", "cos"]),
    ]
