"""The options of torch.compile."""

from collections.abc import Mapping
from typing import NamedTuple

from ..device import Device

Options = Mapping[str, Device | str | None]


class Settings(NamedTuple):
    device: Device | None  # for CPU tensors. By default, the one that is current at each call.
    heeds_underflow: bool

    @classmethod
    def of(cls, options: Options) -> "Settings":
        if unknown := options.keys() - {"device", "underflow"}:
            raise ValueError(f"unknown option {min(unknown)!r}: there are 'device' and 'underflow'")
        device, underflow = options.get("device"), options.get("underflow", "fallback")
        if underflow not in ("fallback", "ignore"):
            raise ValueError(f"underflow is {underflow!r}, but should be 'fallback' or 'ignore'")
        if isinstance(device, str):
            backend, _, index = device.partition(":")
            device = Device(backend, int(index or 0))
        if not isinstance(device, Device | None):
            raise TypeError(f"device is {device!r}, but should be a Device or a name like 'opencl'")
        return cls(device, underflow == "fallback")
