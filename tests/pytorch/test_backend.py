"""What moves and what stays, and the ways in which PyTorch programs are written."""

import copy
import warnings

import pytest
from beside_eager import assert_close, compare, compiled, normal, tensor, torch
from programs import python

from double32_dtype.device import Device, FallbackWarning

nn, F = torch.nn, torch.nn.functional


@pytest.mark.no_regions
def test_the_entry_point_needs_no_import_and_the_package_no_torch():
    python("""
import sys, warnings, double32_dtype.numpy
assert "torch" not in sys.modules
warnings.simplefilter("ignore")
import torch
x = torch.tensor([1 + 2.0**-40, 1 + 2.0**-30 + 2.0**-52], dtype=torch.float64)
assert torch.compile(lambda x: 2 * x, backend="double32")(x)[0] == 2 + 2.0**-39
assert "double32_dtype.torch" in sys.modules
""")


def test_the_device_is_the_option_or_else_the_current_one(gpu):
    x, tally = normal(3), gpu.queue.tally
    following, fixed = compiled(lambda x: x + x), compiled(lambda x: x + x, device=gpu.backend)
    for fast, device, is_used in [
        (following, gpu, True),
        (following, Device("numpy"), False),
        (fixed, Device("numpy"), True),
    ]:
        work = tally.work
        with device:
            fast(x)
        assert (tally.work > work) == is_used


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"devise": "numpy"}, "unknown option 'devise'"),
        ({"device": "metal"}, "unknown back end 'metal'"),
        ({"device": torch.device("cpu")}, "should be a Device or a name"),
        ({"underflow": True}, "should be 'fallback' or 'ignore'"),
    ],
)
@pytest.mark.no_regions
def test_bad_options(options, message):
    with pytest.raises(RuntimeError, match=message):
        compiled(lambda x: x + 1, **options)(normal(3))


def test_one_warning_names_what_stays():
    def function(x):
        return torch.linalg.cholesky(x @ x.T + 1).erf().lgamma().sum() + x.float().i0().sum()

    fast = compiled(function)
    with pytest.warns(FallbackWarning) as caught:
        compare(function, normal(3, 9) / 3, fast=fast, bound=1e-6)
    compare(function, normal(3, 9) / 3, fast=fast, bound=1e-6)
    assert [str(x.message).partition(": ")[2] for x in caught] == [
        "digamma, lgamma, linalg_cholesky_ex, linalg_solve_triangular"
    ]


@pytest.mark.no_regions
def test_other_dtypes_keep_their_bits(gpu):
    def function(x, n):
        return F.layer_norm(F.silu(x), [5]).softmax(1).cumsum(0), n // 3 * n, x * 1j

    work = gpu.queue.tally.work
    compare(function, torch.randn(4, 5), torch.arange(5))
    assert gpu.queue.tally.work == work


def test_mixed_dtypes():
    def function(x, single, count, byte):
        return (
            [x * single, x + count, x / count.int(), x * byte.half(), x**count, x.sum() * count],
            [single > x.sum(), count > 0.5, (x > 0) * count, (x > 0).sum() / 2, x.argmax() // 2],
            [count.double().sin(), count.sum(dtype=x.dtype), count.mean(dtype=x.dtype)],
            torch.where(x > 0, single, x),
        )

    compare(function, normal(5), torch.randn(5), torch.arange(1, 6), torch.arange(5).byte())


def test_float64_as_the_default():
    torch.set_default_dtype(torch.float64)
    try:
        compare(lambda n: (n / 3, n.sqrt(), (n > 2).exp(), n * 0.1, 0.3**n), torch.arange(5))
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.no_regions
def test_moving_elements_alone_is_left_to_pytorch():
    compare(lambda x: torch.cat([x, x.flip(0)]).clone(), tensor([1 / 3, 1e300]), bound=0)


@pytest.mark.no_regions
def test_selecting_alone_is_left_to_pytorch():
    def function(x):
        return x.max(), x.abs().amin(0), x.clamp(-0.1, 0.7), x.sort(), x.relu(), x.min(0)

    compare(function, normal(9, grad=False), bound=0)


def test_a_maximum_beside_arithmetic_equals_its_element():
    x = normal(9)
    top, _ = compiled(lambda x: (top := x.max(), (x - top).exp()))(x)
    assert (x == top).sum() == 1


def test_clamped_values_are_within_their_bounds():
    with pytest.warns(FallbackWarning, match="histc"):
        counts = compiled(lambda x: (3 * x).clamp(0.1, 0.7).histc(3, 0.1, 0.7))(normal(99).detach())
    assert counts.sum() == 99


def test_complex_work_that_stays_is_named():
    with pytest.warns(FallbackWarning, match=": acos$"):
        compare(lambda z: (z * z).acos(), normal(3, grad=False, dtype=torch.complex128))


@pytest.mark.parametrize("dynamic", [None, True])
def test_changing_shapes_and_numbers(dynamic):
    def function(x, scale):
        rows = torch.arange(len(x), dtype=x.dtype)[:, None]
        return (x * scale + rows).reshape(-1)[1:].sin() / x.shape[1], (x.T * x.T).softmax(0)

    fast = compiled(function, dynamic)
    for scale, shape in enumerate([(3, 4), (5, 2), (6, 7), (1, 3), (0, 3)]):
        compare(function, normal(*shape), scale + 0.1, fast=fast)


def test_layouts_are_pytorchs(host_or_opencl):
    def function(x):
        y = x.sin()
        return y, y[1:].mT, x[0], y.permute(2, 0, 1) + 1

    base = normal(4, 6, 5, grad=False)
    for x in base.permute(1, 2, 0), base[1:, ::2, 1:4], base[:1].expand(3, -1, -1):
        found, expected = compiled(function, False)(x), function(x)
        assert_close(found, expected)
        assert [y.stride() for y in found] == [y.stride() for y in expected]
        assert found[1].data_ptr() == found[0][1].data_ptr()
        assert found[2].data_ptr() == x.data_ptr()


def test_a_tensor_of_zeros_with_no_memory():
    compare(lambda x: x + 1, torch._efficientzerotensor(3, dtype=torch.float64))


def test_updates_in_place(host_or_opencl):
    def step(x, v, middle):
        v.add_(x, alpha=-0.1)
        x[1:] += 0.1 * v[:-1]
        x[x > 1] = 1
        middle.mul_(2)
        return x.sum()

    states = [normal(2, 6, grad=False)]
    states.append(states[0].clone())
    for state, function in zip(states, [compiled(step), step], strict=True):
        x, v = state[0].clone(), state[1]
        totals = [function(x, v, v[2:4]) for _ in range(3)]
        state[0] = x + sum(totals)
    assert_close(*states)


@pytest.mark.parametrize(
    "dropout",
    [
        lambda x: F.dropout(x, training=False),
        lambda x: torch.dropout(x, 0.0, True),
        nn.Dropout().eval(),
        nn.AlphaDropout().eval(),
    ],
)
def test_a_write_through_an_idle_dropout(dropout):
    def function(x):
        dropout(y := x * 2).mul_(3)
        return y + 1

    compare(function, normal(3))


def test_an_update_is_made_once_if_its_region_runs_twice():
    x = tensor([1e30, 2])
    with pytest.warns(FallbackWarning):
        compiled(lambda x: x.mul_(x))(x)
    assert x.tolist() == [1e30 * 1e30, 4]


def test_graph_breaks_and_shapes_that_depend_on_values():
    def function(x):
        while (x * x).sum() > 1:
            x = x / 2
        return x[x > 0].log().mean() * x.max().item()

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The .grad attribute")  # Dynamo's own look at it
        compare(function, normal(9), fast=compiled(function, fullgraph=False))


def test_random_numbers_are_drawn_in_order():
    def function(x):
        first = torch.bernoulli(x.sigmoid())
        return first * x + torch.randn(9, dtype=x.dtype)

    x = normal(9, grad=False)
    torch.manual_seed(1)
    with pytest.warns(FallbackWarning, match="bernoulli, randn"):
        found = compiled(function)(x)
    torch.manual_seed(1)
    assert_close(found, function(x))


@pytest.mark.parametrize(
    "function",
    [
        lambda x, i: (2 * x)[i + 9],
        lambda x, i: (2 * x).gather(0, i),
        lambda x, i: (2 * x).index_select(0, i),
        lambda x, i: x.scatter_add(0, i, x),
    ],
)
def test_a_bad_index_raises_pytorchs_error(function, host_or_opencl):
    arguments = normal(4, grad=False), torch.tensor([0, -1])
    with pytest.raises((IndexError, RuntimeError)) as expected:
        function(*arguments)
    with pytest.raises(expected.type, match="index"):
        compiled(function)(*arguments)
    host_or_opencl.synchronize()


def test_losses_and_distances():
    def function(x, y, labels):
        chances = y.detach().sigmoid()
        return (
            [F.mse_loss(x, y), F.l1_loss(x, y), F.huber_loss(x, y), F.cosine_similarity(x, y)],
            [
                F.cross_entropy(x, labels, label_smoothing=0.1),
                F.kl_div(x, chances, reduction="sum"),
            ],
            [F.binary_cross_entropy_with_logits(x, chances), F.softplus(x), F.normalize(x)],
            [torch.cdist(x, y), torch.cdist(x, x), torch.pdist(x), torch.dist(x, y)],
            [torch.einsum("ij,kj->ik", x, y), x.cross(y, 1), x.detach().take(labels[0]) * 2],
        )

    compare(function, normal(4, 3), normal(4, 3), torch.tensor([2, 0, -100, 1]))


def test_a_graph_may_be_kept_after_one_was_not():
    x, fast = normal(3, 3), compiled(lambda x: (x @ x).sin().sum())
    (expected,) = torch.autograd.grad(fast(x), x)
    y = fast(x)
    for _ in range(2):
        assert torch.equal(*torch.autograd.grad(y, x, retain_graph=True), expected)


def test_a_large_identity():
    compare(lambda x: x * torch.eye(300, dtype=x.dtype) + torch.eye(1, 300), normal(300))


def test_attention():
    layer = nn.TransformerEncoderLayer(8, 2, 16, dropout=0, batch_first=True).double()
    with pytest.warns(FallbackWarning, match="attention"):
        compare(layer, normal(2, 5, 8))


def test_forces_inside_the_compiled_function():
    compare(torch.func.grad(lambda x: (x[1:] * x[:-1]).cos().sum()), normal(5))


@pytest.mark.filterwarnings("ignore:`torch.jit:DeprecationWarning")  # from its own imports
def test_training_a_module_with_a_compiled_optimizer():
    layers = nn.Linear(3, 8), nn.BatchNorm1d(8), nn.ELU(), nn.LayerNorm(8), nn.Linear(8, 1)
    model, x = nn.Sequential(*layers).double(), normal(16, 3, grad=False)

    def trained(model, prepare):
        optimizer = torch.optim.SGD(model.parameters(), 0.05, 0.9, weight_decay=0.01)
        forward, step = prepare(model), prepare(optimizer.step)
        for _ in range(4):
            optimizer.zero_grad()
            F.mse_loss(forward(x), x[:, :1].sin()).backward()
            step()
        model.eval()
        with torch.no_grad():
            return forward(x), torch.cat([x.ravel() for x in model.state_dict().values()])

    expected = trained(copy.deepcopy(model), lambda f: f)
    assert_close(trained(model, lambda f: compiled(f, fullgraph=False)), expected)


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")
@pytest.mark.parametrize(
    "strategy", [pytest.param("forward-mode", marks=pytest.mark.no_regions), "reverse-mode"]
)
def test_a_vectorized_jacobian(strategy):
    x, jacobian = normal(3, grad=False), torch.autograd.functional.jacobian
    with pytest.warns(FallbackWarning, match="dual or batched"):
        found = jacobian(compiled(lambda x: x.sin()), x, vectorize=True, strategy=strategy)
    assert_close(found, x.cos().diag())


@pytest.mark.filterwarnings("ignore:these operations stay")
def test_what_only_pytorch_reads_is_not_rounded():
    """The gradient of this distance looks for the difference that equals it."""
    compare(lambda x, y: torch.cdist(x * 0.3, y, p=float("inf")) ** 2, normal(5, 3), normal(4, 3))


def test_a_vector_on_the_axis_has_an_angle():
    vectors = torch.arange(-99, 100, 2, dtype=torch.float64)[:, None] / 10 * tensor([0, 0, 1])

    def angles(v):
        cosine = v[:, 2] / (v * v).sum(1).sqrt()
        return cosine.acos(), cosine.asin(), (cosine * (1 + 1e-12)).acos()

    compare(angles, vectors, bound=1e-6)  # the root of an ulp


@pytest.mark.filterwarnings("ignore:these operations stay")
def test_rounding_does_not_count_as_rank():
    def inverses(a):
        square = a @ a.mT
        return torch.linalg.matrix_rank(square), torch.linalg.pinv(square)

    compare(inverses, normal(40, 4, 2, grad=False), bound=1e-9)
