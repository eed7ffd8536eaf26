"""The worker: it puts the jobs that are due on a queue, which any number of workers share."""

import os
import signal
import threading
import time
from contextvars import copy_context

from huey import Huey, PostgresHuey, SqliteHuey

from mlexam.hosting import database, jobs, logs
from mlexam.hosting.host import Host

TICK = 1  # seconds between looks at the database
LEASE = 20  # seconds, after which a job is taken to have failed, or died with its worker
NICENESS = 5
PARENT = "MLEXAM_PARENT"  # in the environment of a worker that is to end with its server
QUEUE = "queue.sqlite"


def work(host: Host, parent: int | None = None) -> None:
    """Until it is stopped, or until the process `parent` has gone."""
    queue = _queue(host)
    logs.to_stderr()
    if hasattr(os, "nice"):  # someone is waiting for each page
        os.nice(NICENESS)
    context = copy_context()  # a thread starts with none, so it would lack the operator's families

    look_again = threading.Event()

    def job(name: str, id: int) -> None:
        began = time.monotonic()
        context.run(_run, host, queue, name, id)
        if time.monotonic() - began >= jobs.TURN:  # it has more to do
            look_again.set()

    task = queue.task()(job)
    # One thread, since the grader's arithmetic is not safe in two.
    consumer = queue.create_consumer(workers=1, periodic=False, max_delay=TICK / 2)
    consumer.start()
    for stop in (signal.SIGINT, signal.SIGTERM):  # nothing is lost by ending at once
        signal.signal(stop, signal.SIG_DFL)
    logs.log.info("worker started")
    while parent in (None, os.getppid()):
        try:
            for name, id in jobs.due(host):
                if _lease(queue, f"{name} {id}"):
                    task(name, id)
        except Exception as error:  # the database may be down, and come back
            logs.failure("looking for work", error)
        consumer.check_worker_health()
        look_again.wait(TICK)
        look_again.clear()


def _queue(host: Host) -> Huey:
    engine = host.engine
    with database.altering(engine):  # two workers must not both make the queue's tables
        if engine.name == "sqlite":
            return SqliteHuey("mlexam", results=False, filename=str(host.folder / QUEUE))
        address = engine.dialect.create_connect_args(engine.url)[1]
        return PostgresHuey("mlexam", results=False, **{"connect_timeout": 5, **address})


def _lease(queue: Huey, key: str) -> bool:
    """Whether the job is now ours to queue. Queueing one twice would only waste time."""
    since = queue.get(key, peek=True)
    if since is not None and abs(time.time() - since) > LEASE:
        queue.delete(key)
    return bool(queue.put_if_empty(key, time.time()))


def _run(host: Host, queue: Huey, name: str, id: int) -> None:
    """A job that fails keeps its lease, so that it is not tried again at once."""
    try:
        jobs.run(host, name, id)
    except Exception as error:
        logs.failure(f"the job {name} {id}", error)
    else:
        queue.delete(f"{name} {id}")
