"""The part of this layer that every call passes through. csrc/recorder describes each function."""

from collections.abc import Callable, Iterable, Sequence
from typing import ParamSpec, TypeVar
from weakref import ref

from .lower.strided import Kind, Strided
from .ops.faults import ErrorState
from .ops.op import Step
from .ops.view import HostArray, View
from .runtime.batch import Batch
from .runtime.driver import KernelCall
from .runtime.queue import Cell, Node, Queue
from .runtime.ready import Dispatch

_P = ParamSpec("_P")
_T = TypeVar("_T")

def bind(definition: _T, /) -> _T: ...
def elements_of(view: View, flat: HostArray, start: int = 0, /) -> HostArray: ...
def sliced(view: View, key: object, /) -> View | None: ...
def view_for(x: Strided, key: object, kind: type[Kind], /) -> Kind | None: ...
def run_on_host(step: Step, flats: Sequence[HostArray], offsets: Sequence[int], /) -> HostArray: ...
def record(
    queue: Queue,
    step: Step,
    operands: Sequence[Cell],
    offsets: Sequence[int],
    errors: ErrorState,
    into: Cell | None,
    /,
) -> Cell: ...
def append(
    queue: Queue,
    step: Step,
    operands: Sequence[Cell],
    offsets: Sequence[int],
    errors: ErrorState,
    into: Cell | None,
    /,
) -> Cell: ...
def place_of(queue: Queue, node: Node, /) -> int: ...
def survivors(references: list[ref[_T]], /) -> tuple[list[_T | None], bytes]: ...
def bytes_at(nodes: list[Node | None], places: Iterable[int], /) -> list[bytes]: ...
def kernel_call(
    batch: Batch, dispatch: Dispatch, program: object, rank: int, fault_word: int, seconds: float, /
) -> KernelCall: ...
def recall(function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> _T: ...
def recall_with_number(
    function: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs
) -> _T: ...
