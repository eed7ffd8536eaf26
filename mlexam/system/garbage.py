"""The garbage collector's settings, for a process that is mlexam's own."""

import atexit
import gc
from functools import cache


@cache
def collect_seldom() -> None:
    """Python's search for garbage would take a tenth of a command's time, and more as it ends."""
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
