"""Keeps PyTorch's tracer from turning an alias into a copy, which would lose writes to it."""

import torch
from torch.fx import GraphModule, Node
from torch.nn import functional

DROPOUTS = (
    functional.dropout,
    torch.dropout,
    torch.ops.aten.dropout,
    torch.ops.aten.dropout.default,
)


def is_idle(dropout: Node) -> bool:
    arguments = dict(zip(("input", "p", "training"), dropout.args, strict=False)) | dropout.kwargs
    is_off = arguments.get("training", arguments.get("train")) is False
    return is_off or bool(arguments.get("p") == 0)


def remove_idle_dropouts(module: GraphModule) -> None:
    """In eager PyTorch, a dropout that is switched off returns its operand itself."""
    for node in list(module.graph.nodes):
        if node.op == "call_function" and node.target in DROPOUTS and is_idle(node):
            operand = node.args[0] if node.args else node.kwargs["input"]
            assert isinstance(operand, Node)
            node.replace_all_uses_with(operand)
            module.graph.erase_node(node)
    module.recompile()
