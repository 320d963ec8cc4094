"""What a back end supplies."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._recorder import bind
from ..kernel import status
from ..kernel.language import Do, Intrinsic, Kernel, Type, as_value
from ..kernel.launch import INT, KernelBuilder, Slot, Target
from ..kernel.printer import Printer

Bytes = NDArray[np.uint8]

REASSOCIATED, UNFUSED, FLUSHED, APPROXIMATE = 1, 2, 4, 16  # the values of the D32_FAULT bits
MOST_PROGRAMS = 256
# The time that we aim for in one submission. macOS ends one after a few hundred milliseconds.
SUBMISSION_SECONDS = 0.05


@bind
class KernelCall(NamedTuple):
    program: object
    buffers: Sequence[object]  # the status first
    parameters: bytes
    threads: int
    seconds: float = 0.0  # as estimated


class Transfer(NamedTuple):
    buffer: object
    offset: int  # in bytes
    data: Bytes


class Candidate(NamedTuple):
    """A device that a back end has found. `open` takes flush_to_zero."""

    name: str
    is_gpu: bool
    open: Callable[[bool], "Driver"]
    # True if it says that it flushes subnormals, and its back end is slow to make up for that.
    is_lax: bool = False


@dataclass
class Counts:
    compiles: int = 0
    launches: int = 0
    waits: int = 0
    bytes_up: int = 0
    bytes_down: int = 0


class Driver(ABC):
    """The interface to one device. Requests run in order, and only `read` waits for them."""

    name: str
    target: Target
    faults = 0  # what the self-check found
    mode = "strict"  # how the kernels work around those faults
    # Makes a library that shares the GPU give back its unused memory, when an allocation fails.
    empty_other_cache: Callable[[], None] | None = None

    def __init__(self) -> None:
        self.counts = Counts()
        self.programs: OrderedDict[str, object] = OrderedDict()

    @abstractmethod
    def allocate(self, size: int) -> object: ...

    @abstractmethod
    def free(self, buffer: object) -> None: ...

    @abstractmethod
    def write(self, transfer: Transfer) -> None:
        """Starts an upload. Requires: the data stays unchanged until the next `read`."""

    @abstractmethod
    def read(self, transfers: Sequence[Transfer]) -> None:
        """Waits, and downloads. Raises RuntimeError if anything that was submitted did not run."""

    @abstractmethod
    def build(self, text: str, needs: set[str], kernel: Kernel) -> object:
        """Compiles a kernel's text. `needs` names what the text uses from the library."""

    @abstractmethod
    def submit(self, calls: Sequence[KernelCall]) -> None: ...

    def improve(self, program: object) -> bool:
        """Rebuilds the program to leave less in doubt, if it can, and returns whether it did."""
        return False

    def retry_for(self, program: object) -> object | None:
        """Returns the program that retries the threads which this one leaves in doubt, if any."""
        return None

    def note_tiny_values(self, program: object) -> None:  # noqa: B027
        """Notes that the host has redone some of the program's threads, and met no infinity or
        NaN."""

    def build_retry(self, program: object) -> bool:
        """Gives a retry to a program in doubt, if it has earned one.

        Returns whether it did so now.
        """
        return False

    def use_stream(self, stream: int) -> None:
        raise TypeError(f"{self.name} has no streams")

    def compile(self, kernel: Kernel) -> object:
        printer = Printer(self.target.dialect)
        text = printer.kernel(kernel)
        if text not in self.programs:
            self.programs[text] = self.build(text, printer.needs, kernel)
            self.counts.compiles += 1
            if len(self.programs) > MOST_PROGRAMS:
                self.programs.popitem(last=False)
        self.programs.move_to_end(text)
        return self.programs[text]

    def upload(self, transfer: Transfer) -> None:
        self.counts.bytes_up += transfer.data.size
        self.write(transfer)

    def download(self, transfers: Sequence[Transfer]) -> None:
        self.counts.waits += 1
        for transfer in transfers:
            self.counts.bytes_down += transfer.data.size
        self.read(transfers)

    def launch(self, calls: Sequence[KernelCall]) -> None:
        self.counts.launches += len(calls)
        self.submit(calls)

    def self_check(self, with_barriers: bool = True) -> int:
        """Runs d32_self_check with the present options, and returns its bits."""
        k = KernelBuilder(self.target)
        if not with_barriers:
            k.block.append(Do(Intrinsic(Type.INT, "init", (as_value(0),))))
        one = k.call("d32w_from_bits", Type.WORD, k.parameter(0x3F800000))
        k.store(Slot(0, INT, 1), k.thread, k.call("d32_self_check", Type.INT, one))
        launch, found = k.finish(), np.zeros(4, np.uint8)
        buffers = [self.allocate(8), self.allocate(4)]  # the shortest status, and the result
        self.write(Transfer(buffers[0], 0, found.copy()))
        parameters = status.HEADER.pack(1, 0, 1, 0) + launch.parameters_at([])
        self.submit([KernelCall(self.compile(launch.kernel), buffers, parameters, 1)])
        self.read([Transfer(buffers[1], 0, found)])
        for buffer in buffers:
            self.free(buffer)
        self.programs.clear()
        return int(found.view(np.int32)[0])
