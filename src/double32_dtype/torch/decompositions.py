"""What PyTorch rewrites as simpler operations, so that the table stays small."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import torch
from torch import Tensor
from torch._decomp import core_aten_decompositions, get_decompositions
from torch._ops import OperatorBase
from torch.utils._pytree import tree_leaves

from .table import COMPLEX_TABLE, TABLE
from .table.rows import Option
from .tensors import DOUBLES

Decomposition = Callable[..., object]
P = ParamSpec("P")
R = TypeVar("R")
DECLINED = cast(Tensor, NotImplemented)  # a rule returns this to leave the operation whole
aten = torch.ops.aten
vector_norm: Callable[..., Tensor] = torch.linalg.vector_norm

# Core operations, and a few others, that PyTorch knows how to take apart.
MORE = """
    _batch_norm_no_update _batch_norm_with_update_functional _native_batch_norm_legit
    _native_batch_norm_legit_functional _native_batch_norm_legit_no_training addmv dist elu
    gelu hardtanh leaky_relu native_batch_norm native_group_norm native_layer_norm
"""


def distances(x: Tensor, y: Tensor, p: float, compute_mode: int | None) -> Tensor:
    if p != 2:
        return DECLINED
    return vector_norm(x[..., None, :] - y[..., None, :, :], dim=-1)


def distances_backward(grad: Tensor, x: Tensor, y: Tensor, p: float, lengths: Tensor) -> Tensor:
    if p != 2:
        return DECLINED
    weights = torch.where(lengths == 0, 0, grad / lengths)
    return ((x[..., None, :] - y[..., None, :, :]) * weights[..., None]).sum(-2)


def pair_distances(x: Tensor, p: float = 2) -> Tensor:
    if p != 2:
        return DECLINED
    first, second = torch.triu_indices(len(x), len(x), 1, device=x.device)
    return vector_norm(x[first] - x[second], dim=-1)


def pair_distances_backward(grad: Tensor, x: Tensor, p: float, lengths: Tensor) -> Tensor:
    if p != 2:
        return DECLINED
    first, second = torch.triu_indices(len(x), len(x), 1, device=x.device)
    pulls = (x[first] - x[second]) * torch.where(lengths == 0, 0, grad / lengths)[:, None]
    return torch.zeros_like(x).index_add(0, first, pulls).index_add(0, second, -pulls)


def eye(
    n: int,
    m: int | None = None,
    *,
    dtype: torch.dtype | None = None,
    device: torch.device | None = None,
    **_: Option,
) -> Tensor:
    """PyTorch's own rule counts in uint16, for which it has no kernel."""
    rows, columns = (aten.arange(x, device=device) for x in (n, n if m is None else m))
    is_on_diagonal: Tensor = rows[:, None] == columns
    return is_on_diagonal.to(dtype or torch.get_default_dtype())


def take(x: Tensor, index: Tensor) -> Tensor:
    """PyTorch's own rule cannot be traced for an index with no axes."""
    return cast(Tensor, aten.index(x.reshape(-1), [index]))


def unless_narrower(decomposition: Callable[P, R]) -> Callable[P, R | Tensor]:
    """Work in other floats keeps PyTorch's own kernels, and so its bits."""

    def decompose(*args: P.args, **kwargs: P.kwargs) -> R | Tensor:
        dtypes = {x.dtype for x in tree_leaves((args, kwargs)) if isinstance(x, Tensor)}
        has_others = any(x.is_complex or x.is_floating_point for x in dtypes - DOUBLES)
        is_ours = bool(dtypes & DOUBLES) or not has_others
        return decomposition(*args, **kwargs) if is_ours else DECLINED

    return decompose


@functools.cache
def decompositions() -> dict[OperatorBase, Decomposition]:
    found: dict[OperatorBase, Decomposition] = {
        **core_aten_decompositions().materialize(),
        **get_decompositions([getattr(aten, name) for name in MORE.split()]),
        aten._cdist_forward.default: distances,
        aten._cdist_backward.default: distances_backward,
        aten._pdist_forward.default: pair_distances,
        aten._pdist_backward.default: pair_distances_backward,
        aten.eye.default: eye,
        aten.eye.m: eye,
        aten.take.default: take,
    }
    del found[aten.bernoulli.default]  # whose rule draws other numbers
    # This one is for export, and returns something else where the gradient needs a logsumexp.
    del found[aten._scaled_dot_product_flash_attention_for_cpu.default]
    rows = TABLE | COMPLEX_TABLE
    return {op: unless_narrower(rule) for op, rule in found.items() if str(op) not in rows}
