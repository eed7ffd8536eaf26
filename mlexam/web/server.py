"""Runs an app on the loopback interface, or behind a gate on the local network."""

import logging
from collections.abc import Callable

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from mlexam.errors import InputError
from mlexam.system import desktop
from mlexam.web.network import Gate

LOOPBACK = "127.0.0.1"


def serve(
    server: BaseWSGIServer, browse: bool, greet: Callable[[str], None], path: str = "/"
) -> None:
    """`greet` is given the address."""
    host, port = server.getsockname()
    address = f"http://{host}:{port}{path}"
    greet(address)
    if browse:
        desktop.open_page(address)
    server.run()


def listen(
    app: Flask, port: int | None, usual: int = 0, gate: Gate | None = None
) -> BaseWSGIServer:
    """With no `port`, the `usual` one if it is free, so that an open tab outlasts a restart."""
    logging.getLogger("waitress.queue").disabled = True  # it warns whenever a request waits
    try:
        server = create_server(
            gate or app,
            host=gate.host if gate else LOOPBACK,
            port=usual if port is None else port,
            threads=1,  # mpmath's precision is shared between threads
            max_request_body_size=app.config.get("MAX_UPLOAD", app.config["MAX_CONTENT_LENGTH"]),
        )
    except OSError as error:
        if port is None:
            return listen(app, 0, gate=gate)
        cause = f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        raise InputError(cause) from None
    assert isinstance(server, BaseWSGIServer)
    return server
