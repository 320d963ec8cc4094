"""Runs a function through our back end and in eager PyTorch, and compares the two."""

from programs import neighbour

torch = neighbour("torch")
leaves = neighbour("torch.utils._pytree").tree_leaves


def compiled(function, dynamic=None, fullgraph=True, **options):
    return torch.compile(
        function, backend="double32", dynamic=dynamic, fullgraph=fullgraph, options=options
    )


def normal(*shape, grad=True):
    return torch.randn(shape, dtype=torch.float64).requires_grad_(grad)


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


def assert_close(found, expected, bound=1e-11, of_largest=True):
    """Relative to the largest finite element, or to each. Other types must be equal."""
    for place, (x, y) in enumerate(zip(leaves(found), leaves(expected), strict=True)):
        rtol = atol = 0
        if y.dtype == torch.float64 and y.numel():
            largest = float(y.detach().nan_to_num(0, 0, 0).abs().max())
            rtol, atol = (0, bound * largest) if of_largest else (bound, 0)
        torch.testing.assert_close(
            x, y, rtol=rtol, atol=atol, equal_nan=True, msg=f"result {place}: {{}}".format
        )


def compare(function, *arguments, fast=None, **tolerance):
    found = values_and_gradients(compiled(function) if fast is None else fast, arguments)
    assert_close(found, values_and_gradients(function, arguments), **tolerance)
