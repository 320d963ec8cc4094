"""By float64's eps, the rounding of a matrix to pairs would count as rank."""

import torch
from torch.fx import GraphModule

from .._cutoffs import default_cutoff
from .hints import hint


def widen_cutoffs(module: GraphModule) -> None:
    """Gives double32's default to each call in Dynamo's graph that names no tolerance."""
    for function in (torch.linalg.pinv, torch.linalg.matrix_rank):
        for node in module.graph.find_nodes(op="call_function", target=function):
            options = {name for name, x in node.kwargs.items() if x is not None}
            source = node.all_input_nodes[0]
            matrix = source.meta["example_value"]
            may_be_rounded = source.op != "placeholder" and matrix.dtype == torch.float64
            if may_be_rounded and len(node.args) == 1 and options <= {"hermitian"}:
                node.update_kwarg("rtol", default_cutoff(list(map(hint, matrix.shape[-2:]))))
    module.recompile()
