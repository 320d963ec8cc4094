"""What the real back ends share: compiling once, splitting a launch, and collecting the doubt."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._graph import BOOL, INT, Node, parts
from ._kernel import Kernel
from ._memory import Buffer
from ._program import Inputs

REASSOCIATED, UNFUSED, FLUSHED, APPROXIMATE = 1, 2, 4, 16  # of the D32_FAULT bits
MOST_THREADS = 2**21  # in one dispatch, which every device allows
MOST_SCALARS = 510
SMALL_ELEMENTS = 4096


class Backend(ABC):
    driver_advice: str
    given: Any
    doubts: Any
    faults = 0
    fused: bool | None = None  # once the self-check has settled it
    exact = has_doubt = False

    def __init__(self, name: str, binding_bytes: int, bindings: int) -> None:
        self.name, self.piece = name, min(2**27, binding_bytes // 8)  # elements
        self.bindings = bindings - 2  # for arrays
        self.programs: dict[str, Any] = {}
        self.lock = threading.Lock()  # over `given` and `doubts`
        self.doubts_are_cleared, self.last_given = False, b""

    @staticmethod
    @abstractmethod
    def found() -> list[tuple[Any, bool]]:
        """Each device, the best first, and whether it is a real GPU."""

    @staticmethod
    @abstractmethod
    def write(kernel: Kernel, backend: Any) -> str: ...

    @abstractmethod
    def allocate(self, size: int) -> Any: ...

    @abstractmethod
    def overwrite(self, buffer: Any, data: NDArray[Any]) -> None: ...

    @abstractmethod
    def download(self, buffer: Any, into: NDArray[np.uint8]) -> None: ...

    @abstractmethod
    def build(self, text: str, reads: int, writes: int) -> Any: ...

    @abstractmethod
    def dispatch(self, program: Any, buffers: list[Any], groups: int, group: int) -> None: ...

    def upload(self, data: NDArray[np.uint8]) -> Any:
        buffer = self.allocate(data.size)
        self.overwrite(buffer, data)
        return buffer

    def pieces(self, node: Node) -> int:
        return parts(node.size, self.piece)

    def compile(self, kernel: Kernel, change: Callable[[str], str] = str) -> Any:
        reads, writes = (sum(map(self.pieces, x)) for x in (kernel.inputs.arrays, kernel.outputs))
        if reads + writes > self.bindings or len(kernel.inputs.scalars) > MOST_SCALARS:
            raise MemoryError(f"one step needs more arrays or scalars than {self.name} can bind")
        text = change(self.write(kernel, self))
        if text not in self.programs:
            self.programs[text] = self.build(text, reads, writes)
        return self.programs[text]

    def dispatch_and_read(
        self,
        program: Any,
        buffers: list[Any],
        groups: int,
        group: int,
        reads: list[tuple[Any, NDArray[Any]]],
    ) -> None:
        """Then fills each small array from its buffer."""
        self.dispatch(program, buffers, groups, group)
        for buffer, into in reads:
            self.download(buffer, into.view(np.uint8))

    def launch(
        self, kernel: Kernel, program: Any, arrays: Sequence[Buffer], given: NDArray[np.int32]
    ) -> Any:
        """The last of the arrays are its outputs. Returns the places that are in doubt."""
        buffers = [self.given, self.doubts, *(x for array in arrays for x in array.on_device(self))]
        count, found = np.zeros(1, np.int32), []
        reads = [(self.doubts, count)] if self.has_doubt or kernel.sets_doubt else []

        # Waiting for the device costs more than a small copy, so small results come with the count.
        outputs = [x for x in arrays[-len(kernel.outputs) :] if x.dtype != BOOL]
        if reads and sum(x.size for x in outputs) <= min(SMALL_ELEMENTS, self.piece):
            for output in outputs:
                output.host = np.empty(output.size, output.dtype)
                reads.append((output.pieces[0], output.host))

        with self.lock:
            for given[1] in range(0, kernel.threads, MOST_THREADS):
                if not self.doubts_are_cleared:
                    self.overwrite(self.doubts, np.zeros(1, np.int32))
                if self.last_given != given.tobytes():
                    self.overwrite(self.given, given)
                self.last_given, self.doubts_are_cleared = given.tobytes(), False
                groups = parts(min(MOST_THREADS, kernel.threads - int(given[1])), kernel.group)
                self.dispatch_and_read(program, buffers, groups, kernel.group, reads)
                self.doubts_are_cleared = not count[0]
                found += [self.read_doubts(1 + count[0])[1:]] if count[0] else []
        return np.unique(np.concatenate(found)).astype(np.intp) if found else ()

    def read_doubts(self, count: int) -> NDArray[np.int32]:
        words = np.empty(count, np.int32)
        self.download(self.doubts, words.view(np.uint8))
        return words

    def self_check(self, zero: str = "u32(given[0])") -> int:
        """d32_self_check, under the present options."""
        text = "if (thread == 0) { write_0(0, d32_self_check(d32w_from_bits(count))); }"
        kernel = Kernel(Inputs(()), [Node((1,), INT, ())], text, lambda *_: [], 1)
        program = self.compile(kernel, lambda text: text.replace("u32(given[0])", zero))
        faults = Buffer(INT, 1, self)
        self.launch(kernel, program, [faults], np.array([0, 0, 0, 0x3F800000], np.int32))
        self.programs.clear()
        return int(faults.on_host()[0])
