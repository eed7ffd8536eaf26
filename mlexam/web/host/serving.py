"""Serves a hosted class from several processes, and keeps a worker running beside them."""

import math
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib.util import find_spec
from io import BytesIO, RawIOBase
from typing import Any
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.test import create_environ, run_wsgi_app

from mlexam.errors import InputError
from mlexam.hosting import logs, settings
from mlexam.hosting.host import Host
from mlexam.hosting.worker import PARENT
from mlexam.web.frame import ASSETS
from mlexam.web.guards import MAX_REQUEST_BYTES
from mlexam.web.host import warming
from mlexam.web.host.access import WAITED

RESTART = 3  # seconds, at least, between two starts of the worker


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(f"Cannot listen on {address}, port {port}: {cause}.") from None


def serve(host: Host, app: WSGIApplication, listener: socket.socket, has_worker: bool) -> None:
    warming.warm(host)
    host.engine.dispose()  # a connection must not be shared with a child
    logs.to_stderr()
    with _keeping_worker(host) if has_worker else nullcontext(lambda: None) as tend:
        if find_spec("gunicorn"):
            from mlexam.web.host import forking

            forking.run(one_at_a_time(app), listener, settings.processes(host.settings), tend)
        else:  # on Windows
            import waitress

            threading.Thread(target=_repeat, args=[tend], daemon=True).start()
            waitress.serve(one_at_a_time(app), sockets=[listener])


def one_at_a_time(app: WSGIApplication) -> WSGIApplication:
    """The grader's precision and warnings belong to the process, so its requests take turns.

    A body is read before its turn, so that a slow phone holds nobody up. One that is too long for
    that is left to the app, which refuses it unread or knows who is sending it.
    """
    turn = threading.Lock()
    # These are most of a first visit's requests, and are the same for everyone.
    paths = (f"/assets/{name}" for name in ASSETS)
    assets = {path: run_wsgi_app(app, create_environ(path), buffered=True) for path in paths}

    def served(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == "GET" and (asset := assets.get(environ["PATH_INFO"])):
            content, status, headers = asset
            start_response(status, headers.to_wsgi_list())
            return content
        length = environ.get("CONTENT_LENGTH") or ""
        if "HTTP_TRANSFER_ENCODING" in environ and not length:
            start_response("411 Length Required", [("Content-Length", "0")])
            return []
        if length.isdecimal() and len(length) < 10 and int(length) <= MAX_REQUEST_BYTES:
            body = environ["wsgi.input"].read(int(length))
            if len(body) < int(length):  # half of an answer must not be saved as all of it
                start_response("400 Bad Request", [("Content-Length", "0")])
                return []
            environ["wsgi.input"] = BytesIO(body)
        elif length:
            environ.pop("wsgi.input_terminated", None)  # so that the app checks the length
            environ["wsgi.input"] = _Upload(environ["wsgi.input"], turn)
        arrived = time.monotonic()
        with turn:
            environ[WAITED] = time.monotonic() - arrived
            return app(environ, start_response)

    return served


class _Upload(RawIOBase):
    """A long body, which lets others have their turn while it is arriving."""

    def __init__(self, source: InputStream, turn: threading.Lock) -> None:
        self._source, self._turn = source, turn

    def readinto(self, buffer: Any) -> int:
        self._turn.release()
        try:
            data = self._source.read(len(buffer))
        finally:
            self._turn.acquire()
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _keeping_worker(host: Host) -> Iterator[Callable[[], None]]:
    """Yield what starts the worker if it is not running."""
    command = [sys.executable, "-m", "mlexam", "host", "--only", "worker", "--", str(host.folder)]
    parent, worker, started = os.getpid(), None, -math.inf
    # Ctrl-C is left to this process, or a worker that is starting would print a traceback.
    deaf = None if os.name == "nt" else partial(signal.signal, signal.SIGINT, signal.SIG_IGN)

    def tend() -> None:
        nonlocal worker, started
        if (worker and worker.poll() is None) or time.monotonic() < started + RESTART:
            return
        if worker:
            logs.log.warning("the worker ended, and is being started again")
        started = time.monotonic()
        worker = subprocess.Popen(command, env={**os.environ, PARENT: str(parent)}, preexec_fn=deaf)

    try:
        yield tend
    finally:
        if worker and os.getpid() == parent:
            worker.terminate()
            worker.wait()


def _repeat(tend: Callable[[], None]) -> None:
    while True:
        tend()
        time.sleep(1)
