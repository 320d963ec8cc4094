"""The value that a symbolic length had when its graph was traced."""

import torch
from torch.fx.experimental import symbolic_shapes

UNKNOWN_LENGTH = 8192  # PyTorch's own guess at a length that depends on the data

# PyTorch 2.11 has this function under the second name.
lookup = vars(symbolic_shapes).get("optimization_hint") or vars(symbolic_shapes)["size_hint"]


def hint(length: int | torch.SymInt) -> int:
    return int(lookup(length, fallback=UNKNOWN_LENGTH))
