"""Runs one job for each of many items, on every core and with a progress bar."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from mlexam.errors import MlexamWarning, warn
from mlexam.system.garbage import collect_seldom

T = TypeVar("T")
R = TypeVar("R")

MAX_PROCESSES = 8  # each takes about 200 MB

# A new process imports its parent's script again, which only the command line is sure to survive.
_in_command = ContextVar("in_command", default=False)

Setting = Callable[[], AbstractContextManager[object]]
_settings: ContextVar[tuple[Setting, ...]] = ContextVar("settings", default=())


@contextmanager
def as_command() -> Iterator[None]:
    """Within this, jobs use every core and show their progress on a terminal."""
    os.environ.setdefault(
        "OPENBLAS_NUM_THREADS", "1"
    )  # each core has a process, so more would spin
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


@contextmanager
def inherited(setting: Setting) -> Iterator[None]:
    """Within this, workers run each job within the setting, since they start with none."""
    token = _settings.set((*_settings.get(), setting))
    try:
        yield
    finally:
        _settings.reset(token)


def each(job: Callable[[T], R], items: Sequence[T], doing: str, least: int = 12) -> Iterator[R]:
    """The results in order. Fewer than `least` items do not repay starting processes."""
    processes = min(os.cpu_count() or 1, MAX_PROCESSES)
    if not _in_command.get() or processes == 1 or len(items) < least:
        yield from track(map(job, items), len(items), doing)
        return
    import multiprocessing  # slow to load, and most commands start no process
    from concurrent.futures import ProcessPoolExecutor

    # Forking a process in which Typst has started threads can hang.
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, spawn, initializer=_follow_parent)
    try:
        results = pool.map(partial(_in_worker, _settings.get(), job), items)
        for result, messages in track(results, len(items), doing):
            for message in messages:
                warn(message)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def track(items: Iterable[T], total: int | None, doing: str) -> Iterator[T]:
    """The items, under a progress bar unless `doing` is empty."""
    if not (doing and _in_command.get() and sys.stderr.isatty()):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=doing)


def _in_worker(settings: Sequence[Setting], job: Callable[[T], R], item: T) -> tuple[R, list[str]]:
    with warnings.catch_warnings(record=True) as caught, ExitStack() as stack:
        warnings.simplefilter("always", MlexamWarning)
        for setting in settings:
            stack.enter_context(setting())
        return job(item), [str(warning.message) for warning in caught]


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    import multiprocessing

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
