"""Serves a hosted class from several processes, and keeps a worker running beside them."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from importlib.util import find_spec
from io import BytesIO
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from mlexam.errors import InputError
from mlexam.hosting import logs, settings
from mlexam.hosting.host import Host
from mlexam.hosting.worker import PARENT
from mlexam.web.guards import MAX_REQUEST_BYTES

THREADS = 8  # in each process, to wait for browsers while one of them works


def listen(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(f"Cannot listen on {address}, port {port}: {cause}.") from None


def serve(host: Host, app: WSGIApplication, listener: socket.socket, has_worker: bool) -> None:
    host.engine.dispose()  # a connection must not be shared with a child
    if has_worker:
        threading.Thread(target=_keep_worker, args=[host], daemon=True).start()
    if not find_spec("gunicorn"):  # on Windows
        import waitress

        waitress.serve(one_at_a_time(app), sockets=[listener], threads=THREADS)
        return
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": settings.processes(host.settings),
        "worker_class": "gthread",
        "threads": THREADS,
        "preload_app": True,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIApplication:
            return one_at_a_time(app)

    Server().run()


def one_at_a_time(app: WSGIApplication) -> WSGIApplication:
    """The grader's precision and warnings belong to the process, so its requests take turns.

    A body is read before its turn, so that a slow phone holds nobody up. One that is too long for
    that is left to the app, which refuses it unread or knows who is sending it.
    """
    turn = threading.Lock()

    def served(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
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
        with turn:
            return app(environ, start_response)

    return served


def _keep_worker(host: Host) -> None:
    command = [sys.executable, "-m", "mlexam", "host", "--only", "worker", "--", str(host.folder)]
    while True:
        subprocess.run(command, env={**os.environ, PARENT: str(os.getpid())}, check=False)
        time.sleep(1)
        logs.log.warning("the worker ended, and is being started again")
