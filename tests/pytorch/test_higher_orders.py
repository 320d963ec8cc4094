"""Derivatives of derivatives, with no flag from the user."""

import gc
import weakref

import pytest
from beside_eager import assert_close, compiled, derivatives, normal, tensor, torch

from double32_dtype.device import FallbackWarning

F, hessian = torch.nn.functional, torch.autograd.functional.hessian
pytestmark = pytest.mark.filterwarnings("ignore:The .grad attribute")  # Dynamo's own look at it


def compare_orders(function, *arguments, order=2, **options):
    found = []
    for each in compiled(function, **options), function:
        torch.manual_seed(1)
        found.append([derivatives(each, arguments, order), torch.rand(1)])
    assert_close(*found)


def energy(x):
    return ((x[1:] - x[:-1]) ** 2).sum()


def test_the_hessian_of_the_manuals_example(regions):
    x = tensor([1, 1 + 1e-9, 1 + 3e-9])
    assert hessian(compiled(energy), x).tolist() == [[2, -2, 0], [-2, 4, -2], [0, -2, 2]]
    assert len(regions) == 2 + 3  # the value, the gradient, and each row


def test_the_fourth_order_of_a_view():
    compare_orders(lambda x, y: (x * y).sin().exp(), normal(5)[1:], normal(4), order=4)


def test_an_argument_that_was_computed_from_another():
    x, fast = normal(3), compiled(lambda x, y: (x * y).sin())
    found = derivatives(lambda x: fast(x, x.exp()), [x], 3)
    assert_close(found, derivatives(lambda x: (x * x.exp()).sin(), [x], 3))


def test_what_is_detached_stays_so():
    def function(x, unused):
        with torch.no_grad():
            scale = x.exp()
        return x * x * x.detach() * scale, 2 * x, x > 0

    compare_orders(function, normal(4), normal(2))


def test_gradients_that_are_switched_on_inside():
    def function(x):
        scale = x.exp()
        with torch.enable_grad():
            return x * x * scale

    x = normal(3)
    assert_close(*(derivatives(torch.no_grad()(f), [x], 2) for f in (compiled(function), function)))


def test_results_that_are_views_and_inputs_that_are_written():
    def step(x, count):
        count += 1
        y = x.mul_(0.3).exp() * count
        return y[1:], y[:2], x[0]

    x = normal(4)
    found, expected = (
        derivatives(lambda x, f=f: (f(y := x.clone(), tensor(1.0)), y), [x], 3)
        for f in (compiled(step), step)
    )
    assert_close(found, expected)


@pytest.mark.no_regions
def test_inputs_that_share_memory_and_are_written():
    def step(x, y):
        return x.mul_(2).sin() * y

    x = normal(4)
    with pytest.warns(FallbackWarning, match="shared inputs"):
        found = derivatives(lambda x: compiled(step)((y := x * x)[1:], y[:-1]), [x], 2)
    assert_close(found, derivatives(lambda x: step((y := x * x)[1:], y[:-1]), [x], 2))


@pytest.mark.filterwarnings("ignore:these operations stay")
def test_random_numbers_are_the_same_in_each_order():
    compare_orders(lambda x: F.dropout(x * torch.rand_like(x)).sin(), normal(20), order=3)


def test_changing_shapes():
    def function(x):
        return (x.sin() / len(x)).reshape(-1) ** 2

    fast = compiled(function, dynamic=True)
    for x in normal(3, 2), normal(5, 4):
        assert_close(derivatives(fast, [x], 2), derivatives(function, [x], 2))


def test_what_cannot_be_traced_is_left_to_pytorch():
    with pytest.warns(FallbackWarning, match="cannot be traced"):
        compare_orders(lambda x: x.sin()[x > 0] ** 3, normal(9))


def test_a_loss_on_forces_inside_the_compiled_function():
    def loss(x, stiffness):
        (forces,) = torch.autograd.grad((stiffness * x).cos().sum(), x, create_graph=True)
        return (forces**2).sum()

    compare_orders(loss, normal(5)[1:], normal(), order=1, fullgraph=False)


def test_a_vectorized_hessian():
    def function(x):
        return x.sin().prod()

    x = normal(3, grad=False)
    with pytest.warns(FallbackWarning, match="dual or batched"):
        found = hessian(compiled(function), x, vectorize=True)
    assert_close(found, hessian(function, x))


@pytest.mark.filterwarnings("ignore:.*should not be instantiated")  # by Dynamo
def test_a_custom_function_is_refused_rather_than_wrong():
    class Exp(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(y := x.exp())
            return y

        @staticmethod
        def backward(ctx, weight):
            return weight * ctx.saved_tensors[0]

    with pytest.raises(NotImplementedError, match="custom autograd"):
        derivatives(compiled(lambda x: Exp.apply(x) * x), [normal(3)], 2)


def test_an_overwritten_input_is_refused_and_inputs_are_freed():
    y = (x := normal(3)) * 2
    z = compiled(lambda x: x + x)(y)
    y += z
    with pytest.raises(RuntimeError, match="inplace"):
        torch.autograd.grad(z.sum(), x, create_graph=True)
    gc.disable()
    try:
        memory = weakref.ref(y.untyped_storage())
        del y
        z.sum().backward()
        assert memory() is None
    finally:
        gc.enable()
