"""Emulated: in the stand-in for CUDA's driver an address is the host's, so CPU tensors will do."""

import cuda_stand_in
import pytest
from beside_eager import compare, compiled, normal, tensor, torch
from programs import neighbour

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


def test_tensors_stay_where_they_are(place):
    def function(x, mask, index):
        y = torch.where(mask, x.sin(), x * x)
        return y, y[index].sum(), y > 0.5, y[:0] + 1

    x = normal(200, 101).detach().to(place)[:, 1::2].T
    arguments = x, (x > 0)[:1], torch.tensor([3, 1], device=place)
    counts, fast = Device("cuda").queue.driver.counts, compiled(function)
    compare(function, *arguments, fast=fast)
    launches, moved = counts.launches, counts.bytes_up + counts.bytes_down
    fast(*arguments)
    assert counts.launches > launches
    assert counts.bytes_up + counts.bytes_down - moved < 200


def test_a_chain_is_one_kernel_each_way_and_checks_its_range(place):
    def chain(x):
        return (x * x).tanh() / x

    counts, fast = Device("cuda").queue.driver.counts, compiled(chain)
    launches = counts.launches
    compare(chain, tensor([0.1, 2, -1]).to(place).requires_grad_(), fast=fast)
    assert counts.launches == launches + 2
    with pytest.warns(FallbackWarning):
        compare(chain, tensor([1e-40, 2, -1]).to(place).requires_grad_(), fast=fast)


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
