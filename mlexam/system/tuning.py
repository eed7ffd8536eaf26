"""Settings of Python's memory, for a process that is mlexam's own. None changes a result."""

import atexit
import gc
from collections.abc import Callable
from functools import cache
from typing import TypeVar

R = TypeVar("R")


@cache
def tune_memory() -> None:
    # The search for garbage would take a tenth of a command's time, and more as it ends.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    # Once it has freed a block this large, glibc keeps smaller ones to use again (see mallopt's
    # M_MMAP_THRESHOLD). Otherwise it asks the system for the room of each page that is written.
    bytes(8_000_000)


def on_a_roomy_stack(job: Callable[[], R]) -> R:
    """Run the job with all its frames in one chunk of Python's stack.

    A loop that calls across the end of a chunk maps and unmaps the next one each time (CPython's
    gh-142183), which can add half to the import of SymPy. A huge frame gets a chunk twice its size.
    """
    return job()


on_a_roomy_stack.__code__ = on_a_roomy_stack.__code__.replace(co_stacksize=2**15)
