"""Runs a function through our back end and in eager PyTorch, and compares the two."""

from programs import neighbour

torch = neighbour("torch")
leaves = neighbour("torch.utils._pytree").tree_leaves


def compiled(function, dynamic=None, fullgraph=True, **options):
    return torch.compile(
        function, backend="double32", dynamic=dynamic, fullgraph=fullgraph, options=options
    )


def normal(*shape, grad=True, dtype=torch.float64):
    return torch.randn(shape, dtype=dtype).requires_grad_(grad)


def tensor(values, grad=False):
    return torch.tensor(values, dtype=torch.float64, requires_grad=grad)


def values_and_gradients(function, arguments):
    results = leaves(function(*arguments))
    outputs = [x for x in results if x.requires_grad]
    if not outputs:
        return results
    inputs = [x for x in leaves(arguments) if getattr(x, "requires_grad", False)]
    generator = torch.Generator().manual_seed(1)
    weights = [
        torch.randn(x.shape, dtype=x.dtype, generator=generator).to(x.device) for x in outputs
    ]
    return [*results, *torch.autograd.grad(outputs, inputs, weights, materialize_grads=True)]


def derivatives(function, arguments, order):
    """The values, and for each order the gradient of a random, nonlinear sum of the last order."""
    generator = torch.Generator().manual_seed(1)
    found = last = leaves(function(*arguments))
    for _ in range(order):
        terms = [torch.view_as_real(x.resolve_conj()) if x.is_complex() else x for x in last]
        total = sum(
            (x * (1 + x / 8) * torch.randn(x.shape, dtype=x.dtype, generator=generator)).sum()
            for x in terms
            if x.requires_grad
        )
        last = torch.autograd.grad(total, arguments, create_graph=True, materialize_grads=True)
        found = [*found, *last]
    return found


def assert_close(found, expected, bound=1e-11, of_largest=True):
    """Relative to the largest finite element, or to each. Other types must be equal."""
    for place, (x, y) in enumerate(zip(leaves(found), leaves(expected), strict=True)):
        rtol = atol = 0
        if y.dtype in (torch.float64, torch.complex128) and y.numel():
            largest = float(y.detach().abs().nan_to_num(0, 0, 0).max())
            rtol, atol = (0, bound * largest) if of_largest else (bound, 0)
        torch.testing.assert_close(
            x, y, rtol=rtol, atol=atol, equal_nan=True, msg=f"result {place}: {{}}".format
        )


def compare(function, *arguments, fast=None, **tolerance):
    found = values_and_gradients(compiled(function) if fast is None else fast, arguments)
    assert_close(found, values_and_gradients(function, arguments), **tolerance)
