"""Runs gunicorn, so that no one browser can hold a process up, or keep it from stopping."""

import logging
import os
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

THREADS = 400  # at most, in each process. One waits for each browser that is midway in a request
SILENCE = 60  # seconds, after which such a browser is taken to have gone


class Pages(ThreadWorker):  # type: ignore[misc]
    """It ends without waiting for its threads. Whatever they acknowledged has been stored."""

    def run(self) -> None:
        self.in_hand: set[socket.socket] = set()
        super().run()
        os._exit(0)

    def handle_quit(self, *_: object) -> None:
        os._exit(0)

    def handle_exit(self, *signalled: object) -> None:
        """Requests that have arrived are answered, and no more of any other is waited for."""
        super().handle_exit(*signalled)
        for one in list(getattr(self, "in_hand", ())):
            _stop_reading(one)

    def handle(self, connection: Any) -> object:
        own = connection.sock
        with suppress(OSError):
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                own.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENCE, 0))
        self.in_hand.add(own)
        try:
            if not (is_kept := super().handle(connection)):
                # gunicorn would wait for the browser to close, in the thread that all depend on.
                with suppress(OSError):
                    close_graceful(own.dup())
                _stop_reading(own)
        finally:
            self.in_hand.discard(own)
        return is_kept


def run(
    app: WSGIApplication, listener: socket.socket, processes: int, tend: Callable[[], None]
) -> None:
    """`tend` is called about once a second. A thread for that would not be safe with forking."""
    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": processes,
        "worker_class": Pages,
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
            return app

    class Parent(Arbiter):  # type: ignore[misc]
        def manage_workers(self) -> None:
            super().manage_workers()
            tend()

    parent, log = Parent(Server()), logging.getLogger("gunicorn.error")
    log.handlers, log.propagate = [], True  # to our log, which leaves out what a request held
    parent.run()


def _stop_reading(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RD)
