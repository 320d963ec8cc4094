"""Each row of the table against PyTorch: values, gradients, special values and odd shapes.

They run on the host, since their kernels take minutes to compile. DOUBLE32_DEVICE picks another.
"""

import math

import pytest
from beside_eager import compare, compiled, leaves, normal, tensor, torch
from programs import neighbour

F, aten = torch.nn.functional, torch.ops.aten
table = neighbour("double32_dtype.torch.table")
TABLES = {"": table.TABLE, "complex ": table.COMPLEX_TABLE}
SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, -1.5, 2.5, 3.0, -7.0, 20.0, math.inf, -math.inf, math.nan]
CASES = []


def overloads(names):
    full = (name if "." in name else f"{name}.default" for name in names)
    return {f"prims.{name}" if name == "fma.default" else f"aten.{name}" for name in full}


def case(rows, *inputs, table=""):
    """The function must reach those rows, on each of those inputs together."""

    def add(function):
        names = {table + name for name in overloads(rows.split())}
        CASES.append(pytest.param(function, names, inputs, id=function.__name__))

    return add


def matrix():
    return [normal(4, 5)]


def matrices():
    return [normal(4, 5), normal(5, 4).detach().T.requires_grad_()]


def block():
    return [normal(3, 4, 5)]


def special():
    return [tensor(SPECIAL)]


def special_pairs():
    return [tensor(SPECIAL)[:, None], tensor(SPECIAL)]


def special_rows():
    inf, nan = math.inf, math.nan
    rows = [[1, 3, 3, 1], [0, nan, 2, nan], [-inf, 0, 1, 2], [-inf] * 4, [inf, 1, 0, inf], [0] * 4]
    return [tensor(rows)]


def scalar():
    return [normal()]


def empty():
    return [normal(0, 3)]


FUNCTIONS = """abs acos acosh asin asinh atan atanh ceil cos cosh erf exp exp2 expm1 floor isinf
    isnan log log10 log1p log2 neg reciprocal relu round rsqrt sigmoid sign signbit sin sinh
    sqrt tan tanh trunc"""


def in_every_domain():
    return [(0.1 + 0.8 * torch.rand(7, dtype=torch.float64)).requires_grad_()]


@case(FUNCTIONS, in_every_domain, special)
def functions(x):
    return [getattr(torch, name)(x + 1 if name == "acosh" else x) for name in FUNCTIONS.split()]


BINARY = "atan2 fmax fmin hypot logaddexp logaddexp2 maximum minimum"


@case(BINARY, matrices, special_pairs)
def of_two(x, y):
    # At (-1, -1), PyTorch's logaddexp2 misses zero.
    return [getattr(torch, name)(x + (name == "logaddexp2") / 4, y) for name in BINARY.split()]


ARITHMETIC = "add sub mul div fmod remainder copysign"


@case(
    " ".join(f"{name}.Tensor {name}.Scalar" for name in ARITHMETIC.split())
    + " remainder.Scalar_Tensor div.Tensor_mode div.Scalar_mode",
    matrices,
    special_pairs,
)
def arithmetic(x, y):
    operations = [getattr(aten, name) for name in ARITHMETIC.split()]
    modes = ["floor", "trunc"]
    return (
        [op.Tensor(x, y.nan_to_num(1, 1, -1) if op is aten.copysign else y) for op in operations],
        [op.Scalar(x, -0.75) for op in operations],
        [torch.add(x, y, alpha=3), torch.sub(x, 2, alpha=0.5), 2 - x, 2 / x],
        [torch.div(x, y, rounding_mode=mode) for mode in modes],
        [aten.div.Scalar_mode(x, 2, rounding_mode=mode) for mode in modes],
        torch.remainder(2.5, x.detach()),
    )


@case("fma", matrices, special_pairs)
def multiply_and_add(x, y):
    return (x + y).detach().addcmul_(x.detach(), y.detach(), value=0.3)


@case("pow.Tensor_Scalar", matrix, special)
def powers_by_numbers(x):
    return [x**n for n in (0, 1, 2, 3, -1, -2, 7, -12, 16, 17.0)] + [
        x.abs() ** n for n in (0.5, -0.5, 1.5, -0.3)
    ]


@case("pow.Tensor_Tensor pow.Scalar", lambda: in_every_domain() * 2, special_pairs)
def powers(x, y):
    return x**y, 2.5**y, 0**y


COMPARISONS = "eq ne lt le gt ge"


@case(" ".join(f"{x}.Tensor {x}.Scalar" for x in COMPARISONS.split()), special_pairs)
def comparisons(x, y):
    return [getattr(torch, name)(x, z) for name in COMPARISONS.split() for z in (y, 0.5, 1)]


@case(
    """logical_and logical_or logical_xor logical_not bitwise_not where.self any any.dim any.dims
    bitwise_and.Tensor bitwise_or.Tensor bitwise_xor.Tensor
    bitwise_and.Scalar bitwise_or.Scalar bitwise_xor.Scalar""",
    matrices,
    special_pairs,
)
def masks(x, y):
    a, b = x > 0, y < 1
    return (
        [torch.logical_and(x, y), torch.logical_or(x, b), torch.logical_xor(a, y), x.logical_not()],
        [a & b, a | b, a ^ b, ~a, a & True, a | False, a ^ True, a + b, a * b, a.sum() * 2 - 1],
        [torch.where(a & b, x, y), torch.where(a, x, 2), torch.where(b, a, y), x * b],
        [a.any(), x.any(1), (a & b).any((0, 1), True), a.any(()), (a | b).all(0), a.cumsum(0)],
    )


@case("nan_to_num", matrix, special)
def replacements(x):
    return x.nan_to_num(0.5, 2, -3), x.clamp(-9, 9).nan_to_num()


@case("clamp clamp.Tensor", matrices, special_pairs)
def clamps(x, y):
    found = x.clamp(-1, 0.5), x.clamp(min=0), x.clamp(max=0), x.clamp(1, -1), x.clamp(y, y + 1)
    return [2 * each for each in found]  # since a last clamp is left to PyTorch


@case("sum sum.dim_IntList mean mean.dim prod prod.dim_int", block, special_rows, scalar, empty)
def sums_and_products(x):
    return (
        [x.sum(), x.sum(0), x.sum(-1, keepdim=True), x.sum([]), x.mean(), x.mean(-1), x.mean(0)],
        [x.sum((0, 2)), x.mean((2, 1), True), x.mT.sum()] if x.ndim == 3 else [],
        [x.detach().prod(), x.detach().prod(0), x.detach().prod(-1, True)],
    )


@case("cumsum cumprod", block, special_rows, scalar, empty)
def scans(x):
    return x.cumsum(0), x.cumsum(-1), x.detach().cumprod(0), x.detach().cumprod(-1)


@case("cumsum prod.dim_int", lambda: [normal(70_001, 2, grad=False)])
def long_axes(x):
    return x.cumsum(0), x.sum(0), (1 + x[:4099] / 100).prod(0)


@case("amax amin max min argmax argmin max.dim min.dim", block, special_rows, scalar)
def extremes(x):
    return (
        [x.max(), x.min(), x.amax(0), x.amin(-1, True), x.amax()],
        [x.argmax(), x.argmin(-1), x.argmax(0, True), x.argmin(keepdim=True)],
        [*x.max(-1), *x.min(0, True)],
    )


@case("var.correction var_mean.correction linalg_vector_norm", block)
def spreads(x):
    return (
        [x.var(), x.std(1), x.var((0, 2), correction=0, keepdim=True), *torch.var_mean(x, -1)],
        [torch.linalg.vector_norm(x, p, -1) for p in (2, 1, 0, 3, -1, math.inf, -math.inf)],
        x.norm(),
    )


@case("var.correction linalg_vector_norm", special_rows, lambda: [tensor([[0.1] * 7] * 2)])
def spreads_of_special_values(x):
    return x.var(1), [torch.linalg.vector_norm(x, p, 1) for p in (2, 1, 0, -1, math.inf)]


@case("_softmax _log_softmax logsumexp", block, special_rows, scalar, empty)
def softmaxes(x):
    return x.softmax(-1), x.softmax(0), x.log_softmax(-1), x.logsumexp(-1), x.logsumexp(0, True)


def factors(length):
    return lambda: [normal(9, length), normal(length, 8), normal(8)]


@case("mm bmm addmm", factors(5), factors(0))
def products(a, b, bias):
    return (
        [a @ b, b @ bias, bias @ bias, a.expand(2, -1, -1).sin() @ b.expand(2, -1, -1).cos()],
        [F.linear(a, b.T, bias), torch.addmm(bias, a, b, beta=0.5, alpha=-2)],
        torch.addmm(bias.detach() * math.nan, a, b, beta=0),
    )


@case("mm", lambda: [tensor(SPECIAL).view(-1, 1).expand(-1, 2), tensor([SPECIAL, [0] * 13])])
def products_of_special_values(a, b):
    return a @ b


@case(
    """alias view _unsafe_view permute expand unsqueeze squeeze.dims select.int slice.Tensor
    split_with_sizes diagonal unfold""",
    block,
)
def views(x):
    y = 2 * x
    found = (
        [aten.alias(y), y.view(-1, 10), y.permute(2, 0, -2), y.mT.reshape(6, -1), y[1, -1, 2]],
        [y[:, :1].expand(2, -1, 4, -1), y.unsqueeze(-1), y[:1].squeeze((0, 1)), y[1:, ::3, -9:-1]],
        [*y.split([2, 0, 3], -1), y.diagonal(1, 2, 1), y.diagonal(7), y.unfold(-1, 3, 2), y[2:1]],
    )
    return [view + 1 for view in leaves(found)]


@case(
    """full scalar_tensor arange.start_step full_like fill.Scalar empty.memory_format
    empty_permuted empty_strided""",
    matrix,
)
def fills(x):
    like = {"dtype": x.dtype}
    blanks = x.new_empty(4, 5), torch.empty_like(x), torch.empty_strided((4, 5), (1, 4), **like)
    return (
        [
            x + torch.full((5,), 0.1, **like),
            x * torch.arange(9, -1, -2),
            x + torch.eye(4, 5, **like),
        ],
        [x + torch.arange(0.1, 0.55, 0.1, **like), x * torch.linspace(-1, 2, 5, **like), x.tril()],
        [x * torch.full_like(x, 3), x * aten.fill.Scalar(x, 0.3), x.masked_fill(x > 0, -2)],
        [blank.copy_(x) * 2 for blank in blanks],
        x.sgn(),
    )


@case(
    """clone _to_copy copy cat flip repeat constant_pad_nd slice_scatter select_scatter
    diagonal_scatter new_empty_strided""",
    matrices,
)
def copies(x, y):
    z = 2 * x
    z[1:3, ::2] = y[0, :3]
    z[-1] += y[0]
    z.diagonal(1).mul_(3)
    return (
        [z, z.clone(), z.long(), z.int(), z.bool().double(), z.long().double(), z.flip(0, -1)],
        [torch.cat([z, x.new_zeros(0), y, z > 0], 1), torch.stack([z, y, z], -1), z.roll(2, 1)],
        [z.repeat(2, 1, 3), z.repeat(0, 2), F.pad(z, (1, -2, -1, 3), value=0.5), F.pad(z, (0, 1))],
    )


def indexed():
    return [normal(4, 5), normal(4, 5), torch.tensor([[3, 0, 3], [3, 1, 0]])]


def sorted_edges():
    values = [[-1, 0.1, 0.3, 0.4], [0.7, 5, math.inf, math.nan]]
    return [tensor([0.1, 0.2, 0.4, 0.4, 0.7]), tensor(values)]


def indexed_by_nothing():
    return [normal(4, 5), normal(4, 5), torch.zeros((2, 0), dtype=torch.int64)]


@case(
    "index.Tensor _unsafe_index.Tensor index_select embedding gather", indexed, indexed_by_nothing
)
def gathers(x, y, index):
    z = x * y
    return (
        [z[index], z[:, index - 4], z[index, index[0].int()], z[:, None][index, :, index]],
        [z.index_select(-1, index[0]), F.embedding(index, z, padding_idx=0)],
        [z.gather(0, index), z.gather(-1, index), z.gather(1, z.argmax(1, True))],
        aten._unsafe_index(z.detach(), [None, index]),
    )


@case("searchsorted.Tensor searchsorted.Scalar bucketize.Tensor bucketize.Scalar", sorted_edges)
def searches(edges, x):
    inside = x.clamp(edges[0], edges[-1])
    rows, order = torch.stack([edges, 2 * edges]), torch.arange(4, -1, -1)
    return (
        [torch.searchsorted(edges, inside, right=right) for right in (False, True)],
        [torch.searchsorted(rows, inside, side="right"), torch.searchsorted(edges, 0.4)],
        [torch.searchsorted(edges.flip(0), x, sorter=order), torch.searchsorted(edges[:0], x)],
        [torch.searchsorted(F.pad(edges[:n], (0, 1), value=math.nan), x) for n in (1, 3, 4, 5)],
        [torch.bucketize(inside, edges, out_int32=True), torch.bucketize(0.4, edges, right=True)],
    )


@case(
    "index_put _unsafe_index_put scatter.src scatter.value scatter_add scatter_reduce.two",
    indexed,
    indexed_by_nothing,
)
def scatters(x, y, index):
    z, distinct, source = 2 * x, index[1], y[:2, : index.shape[1]]
    return (
        [z.index_put([distinct], y[0]), z.index_put([index, index - 5], y[0, 0], accumulate=True)],
        [z.index_put([z > 0], y[0, 0]), z.index_add(0, index[0], y[: index.shape[1]], alpha=2)],
        [z.scatter(1, distinct[None], source[:1]), z.scatter(0, index, 0.5)],
        [z.scatter_add(-1, index, source), z.detach().scatter_add(0, index, y.detach())],
        [
            z.scatter_reduce(1, index, source, reduce, include_self=include)
            for reduce in ("sum", "mean", "amax", "amin")
            for include in (True, False)
        ],
        aten._unsafe_index_put(z.detach(), [None, distinct], y.detach()[:, :1]),
    )


@case("gather index_select scatter_add", lambda: [normal(), torch.tensor(0)])
def indices_of_a_scalar(x, index):
    y = 2 * x
    return (
        [y.gather(0, index), y.index_select(0, index), y.scatter_add(0, index, x)],
        aten.index(y[None], [index]),
    )


@case("erfc", matrix, lambda: [tensor([*SPECIAL[:9], 28.0, *SPECIAL[10:]])])
def tails(x):
    return x.erfc()


@case("sort sort.stable", block, special_rows, scalar, empty)
def sorts(x):
    return [
        x.sort(dim=dim, descending=descending, stable=True)
        for dim in (0, -1)
        for descending in (False, True)
    ], x.sort().values


@case("topk", block, scalar)
def tops(x):
    return x.topk(min(2, x.numel())), x.topk(1, 0, largest=False), x.topk(x.ndim // 2 or 1, -1)


def fields():
    return [normal(4, 6, dtype=torch.complex128), normal(4, 6, dtype=torch.complex128), normal(6)]


def conjugated_fields():
    z, w, x = fields()
    return [z.detach().conj().requires_grad_(), w.detach().T.contiguous().T[:, :1], x]


COMPLEX_FUNCTIONS = "abs angle cos cosh exp expm1 log log1p neg reciprocal sin sinh sqrt tan tanh"


@case(COMPLEX_FUNCTIONS, fields, table="complex ")
def complex_functions(z, w, x):
    return [getattr(torch, name)(z) for name in COMPLEX_FUNCTIONS.split()], z.sgn()


@case(
    """add.Tensor add.Scalar sub.Tensor sub.Scalar mul.Tensor mul.Scalar div.Tensor div.Scalar
    pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar eq.Tensor eq.Scalar ne.Tensor ne.Scalar polar
    complex _conj _conj_physical view_as_real view_as_complex where.self""",
    fields,
    conjugated_fields,
    table="complex ",
)
def complex_arithmetic(z, w, x):
    operations = aten.add, aten.sub, aten.mul, aten.div
    return (
        [op.Tensor(*pair) for op in operations for pair in ((z, w), (x, z))],
        [op.Scalar(*pair) for op in operations for pair in ((z, 0.3), (x.detach(), 2 - 1j))],
        [z / x, z.add(w, alpha=2j), z**w, z**3, z**-0.3, 2**z, z * z.conj(), z.conj().imag * x],
        (z * (x > 0)).detach().angle(),
        [z == w, z == z * 1, z != w, z == 1j, z != 0, torch.where(x > 0, z, x.detach()) * 2],
        [torch.polar(x.exp(), x), torch.complex(x, z.real) * 2, aten._conj_physical(z * w)],
        torch.view_as_complex(x.sin().view(3, 2)) * 2,
    )


@case(
    """sum sum.dim_IntList mean mean.dim cumsum linalg_vector_norm mm bmm addmm""",
    fields,
    table="complex ",
)
def complex_sums(z, w, x):
    return (
        [z.sum(), z.sum(0), z.mean(), z.mean(1, True), z.cumsum(1), torch.linalg.vector_norm(z)],
        [z @ w.mH, z[None].bmm(w.T[None]), torch.addmm(z[:, :4], z, w.T, beta=1j, alpha=2)],
    )


@case(
    """alias view _unsafe_view permute expand unsqueeze squeeze.dims select.int slice.Tensor
    split_with_sizes diagonal unfold clone _to_copy cat flip repeat scalar_tensor index.Tensor
    _unsafe_index.Tensor index_select gather full copy full_like fill.Scalar slice_scatter
    select_scatter diagonal_scatter constant_pad_nd index_put _unsafe_index_put scatter.src
    scatter.value scatter_add empty.memory_format empty_permuted empty_strided
    new_empty_strided""",
    fields,
    table="complex ",
)
def complex_moves(z, w, x):
    y, index, like = 2 * z, torch.tensor([3, 0]), {"dtype": z.dtype}
    y[1:3, ::2] = x[:3]
    y[-1] = w[0]
    y.diagonal(1).mul_(3j)
    fixed = y.detach()
    blanks = z.new_empty(4, 6), torch.empty_like(z), torch.empty_strided((4, 6), (1, 4), **like)
    found = (
        [aten.alias(y), y.view(-1, 3), y.T.reshape(-1), y[None].expand(2, -1, -1), y[:1].squeeze()],
        [*y.split([1, 3]), y.unfold(1, 2, 2), torch.cat([y, x[None]]), y.flip(0), y.repeat(1, 2)],
        [y[index], y.index_select(1, index), y.gather(0, index[None]), F.pad(y, (1, -2))],
        [
            y.index_put([index], w[0]),
            y.scatter(0, index[None], w[:1, :2]),
            y.scatter_add(1, index[None], w[:1, :2]),
        ],
        [aten._unsafe_index(fixed, [index]), aten._unsafe_index_put(fixed, [index], fixed[0])],
        [torch.full((6,), 1j, **like), torch.full_like(y, 2 + 1j), aten.fill.Scalar(y, 3j)],
        [torch.scalar_tensor(1j, **like), x.sin().to(z.dtype), y.bool(), fixed.clone()],
        [blank.copy_(y) for blank in blanks],
    )
    found += (fixed.new_empty_strided((6,), (1,)).copy_(y[0]),)
    return [each * x[0] for each in leaves(found)]


@case("_fft_c2c _fft_r2c _fft_c2r", fields, table="complex ")
def transforms(z, w, x):
    fft, y = torch.fft, z.real * x
    return (
        [fft.ifft(fft.fft(z) * z.exp()), fft.fft2(z, norm="ortho"), fft.ifft(w, 7, 0, "forward")],
        [fft.fft(y), fft.rfft2(y, (3, 5)), fft.ihfft(x), fft.fftshift(fft.ifftn(y))],
        [fft.irfft(z), fft.irfft2(z, (4, 7), norm="ortho"), fft.hfft(w, 4)],
    )


@case("_neg_view", fields)
def negated_view(z, w, x):
    return torch._neg_view(x.sin()) * x


@case("sym_size.int", matrix)
def lengths(x):
    chosen = x.sin()[x > 0]
    return chosen * len(chosen)


@pytest.fixture
def reached(monkeypatch):
    names = set()

    def spy(name, function):
        return lambda *args, **kwargs: names.add(name) or function(*args, **kwargs)

    for prefix, rows in TABLES.items():
        for name, row in rows.items():
            # Selections count as arithmetic here, or those with none beside them would not move.
            kind = table.Kind.ARITHMETIC if row.kind is table.Kind.SELECTION else row.kind
            spied = row._replace(function=spy(prefix + name, row.function), kind=kind)
            monkeypatch.setitem(rows, name, spied)
    return names


@pytest.mark.parametrize(("function", "rows", "inputs"), CASES)
def test_rows(function, rows, inputs, reached):
    """A FallbackWarning is an error here, so PyTorch cannot have done the work."""
    for make in inputs:
        arguments = make()
        is_special = not any(x.isfinite().all() for x in arguments)
        compare(function, *arguments, fast=compiled(function, False), of_largest=not is_special)
    if torch.__version__ < "2.12":  # whose addcmul_ is not yet traced as an fma
        reached.add("prims.fma.default")
    assert sorted(rows - reached) == []


@pytest.mark.no_regions
def test_every_row_has_a_case():
    tested = set().union(*(each.values[1] for each in CASES))
    assert tested == {prefix + name for prefix, rows in TABLES.items() for name in rows}
