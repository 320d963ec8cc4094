"""Makes a kernel run only the threads that the launch before it has left in doubt."""

from dataclasses import replace

from . import status
from .language import Do, If, Intrinsic, Kernel, Type, as_value


def for_marked_threads(kernel: Kernel) -> Kernel:
    """Each thread clears its own mark, and sets it again if it is still in doubt.

    After an earlier launch's doubt, the marks are that launch's, and must stay.
    """
    *prologue, work = kernel.body
    assert isinstance(work, If)  # on whether the thread is needed, and there is no earlier doubt
    thread = Intrinsic(Type.INT, "thread")
    place, bit = thread // 32 + status.BITMAP_START, as_value(1) << (thread & 31)
    is_marked = (Intrinsic(Type.INT, "status word", (place,)) & bit).differs(0)
    unmark = Do(Intrinsic(Type.INT, "clear status", (place, bit)))
    only_marked = If(is_marked, [unmark, *work.body], [])
    return replace(kernel, body=[*prologue, replace(work, body=[only_marked])])
