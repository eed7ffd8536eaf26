"""Runs one job for each of many items, on every core and with a progress bar."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import Context, ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mlexam.errors import caught, warn
from mlexam.system.tuning import on_a_roomy_stack, tune_memory

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

T = TypeVar("T")
R = TypeVar("R")

MAX_PROCESSES = 8  # each takes about 200 MB

# A new process imports its parent's script again, which only the command line is sure to survive.
_in_command = ContextVar("in_command", default=False)

Setting = Callable[[], AbstractContextManager[object]]
_settings: ContextVar[tuple[Setting, ...]] = ContextVar("settings", default=())
_shared: ContextVar["_Workers | None"] = ContextVar("shared", default=None)


@contextmanager
def as_command() -> Iterator[None]:
    """Within this, jobs use every core and show their progress on a terminal."""
    # Each core has a process, so more threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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


class _Workers:
    """Processes that start when they are first wanted."""

    def __init__(self, may_fork: bool) -> None:
        self._may_fork = may_fork
        self._pool: ProcessPoolExecutor | None = None

    def pool(self) -> "ProcessPoolExecutor":
        import multiprocessing  # slow to load, and most commands start no process
        from concurrent.futures import ProcessPoolExecutor

        if self._pool is None:
            # A fork has its imports already, but can hang if anything, such as Typst, has a thread.
            forks = self._may_fork and _has_one_thread()
            start = multiprocessing.get_context("fork" if forks else "spawn")
            self._pool = ProcessPoolExecutor(_processes(), start, initializer=_follow_parent)
        return self._pool

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


@contextmanager
def sharing_workers() -> Iterator[None]:
    """Within this, the workers that one job starts are kept for the next.

    They may be forks, so this is not for a process that has a database open.
    """
    workers = _Workers(may_fork=True)
    token = _shared.set(workers)
    try:
        yield
    finally:
        _shared.reset(token)
        workers.stop()


def load_ahead(*modules: str) -> None:
    """Have the shared workers import these now, while this process has other things to do."""
    if (workers := _shared.get()) and _processes() > 1:
        for _ in range(_processes()):
            workers.pool().submit(_load, modules)


def each(
    job: Callable[[T], R], items: Sequence[T], doing: str, least: int = 12
) -> Generator[R, None, None]:
    """The results in order. Fewer than `least` items do not repay starting processes."""
    if _processes() == 1 or len(items) < least:
        yield from track(map(job, items), len(items), doing)
        return
    shared = _shared.get()
    workers, is_done = shared or _Workers(may_fork=False), False
    try:
        results = workers.pool().map(partial(_in_worker, _settings.get(), job), items)
        for result, messages in track(results, len(items), doing):
            for message in messages:
                warn(message)
            yield result
        is_done = True
    finally:
        if not (shared and is_done):  # no job may write on once its caller has given up
            workers.stop()


def _processes() -> int:
    return min(os.cpu_count() or 1, MAX_PROCESSES) if _in_command.get() else 1


def _has_one_thread() -> bool:
    """False except on Linux, which lists even the threads that Python did not start."""
    return len([*Path("/proc/self/task").glob("*")]) == 1


def _load(modules: Sequence[str]) -> None:
    for name in modules:
        on_a_roomy_stack(partial(import_module, name))


def track(items: Iterable[T], total: int | None, doing: str) -> Generator[T, None, None]:
    """The items, under a progress bar unless `doing` is empty."""
    if not (doing and _in_command.get() and sys.stderr.isatty()):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(items, total, description=doing)


def _in_worker(settings: Sequence[Setting], job: Callable[[T], R], item: T) -> tuple[R, list[str]]:
    def run() -> tuple[R, list[str]]:
        with caught() as said, ExitStack() as stack:
            for setting in settings:
                stack.enter_context(setting())
            return on_a_roomy_stack(partial(job, item)), said

    return Context().run(run)  # in the context that a fork inherits, it would start workers too


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    import multiprocessing

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    tune_memory()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
