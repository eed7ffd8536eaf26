"""Runs an app on the loopback interface."""

import logging
from collections.abc import Callable

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from mlexam.errors import InputError
from mlexam.system import desktop

LOOPBACK = "127.0.0.1"


def serve(
    server: BaseWSGIServer, browse: bool, greet: Callable[[str], None], path: str = "/"
) -> None:
    """`greet` is given the address."""
    address = f"http://{LOOPBACK}:{server.getsockname()[1]}{path}"
    greet(address)
    if browse:
        desktop.open_page(address)
    server.run()


def listen(app: Flask, port: int | None, usual: int = 0) -> BaseWSGIServer:
    """With no `port`, the `usual` one if it is free, so that an open tab outlasts a restart."""
    logging.getLogger("waitress.queue").disabled = True  # it warns whenever a request waits
    try:
        server = create_server(
            app,
            host=LOOPBACK,
            port=usual if port is None else port,
            threads=1,  # mpmath's precision is shared between threads
            max_request_body_size=app.config.get("MAX_UPLOAD", app.config["MAX_CONTENT_LENGTH"]),
        )
    except OSError as error:
        if port is None:
            return listen(app, 0)
        cause = f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        raise InputError(cause) from None
    assert isinstance(server, BaseWSGIServer)
    return server
