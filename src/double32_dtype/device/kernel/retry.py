"""Makes a kernel run only the threads that the launch before it has left in doubt."""

from dataclasses import replace

from . import status
from .language import Do, If, Intrinsic, Kernel, Type, as_value


def for_marked_threads(kernel: Kernel) -> Kernel:
    """Returns the kernel, changed to run only the threads that are marked as in doubt.

    Each thread clears its own mark, and sets it again if it is still in doubt. If an earlier launch
    has stopped the queue with a doubt, the marks belong to that launch, and are left alone.
    """
    *prologue, work = kernel.body
    assert isinstance(work, If)  # it tests that the thread is in range, with no earlier doubt
    thread = Intrinsic(Type.INT, "thread")
    place, bit = thread // 32 + status.BITMAP_START, as_value(1) << (thread & 31)
    is_marked = (Intrinsic(Type.INT, "status word", (place,)) & bit).differs(0)
    unmark = Do(Intrinsic(Type.INT, "clear status", (place, bit)))
    only_marked = If(is_marked, [unmark, *work.body], [])
    return replace(kernel, body=[*prologue, replace(work, body=[only_marked])])
