"""Offers an app to the local network, for whoever has its secret link."""

import secrets
import socket
from collections.abc import Iterable
from hmac import compare_digest
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

from mlexam.errors import InputError
from mlexam.web.guards import OWN_HOST

_REFUSAL = "Open this with the link or the QR code that mlexam printed when it last started.\n"


def own_address() -> str:
    """This computer's address on its network. Connecting a datagram socket sends nothing."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))  # reserved for examples, so it takes the default route
            return str(probe.getsockname()[0])
    except OSError:
        raise InputError("This computer is on no network, so no phone could reach it.") from None


class Gate:
    """The link sets a cookie. Without that, nothing behind the gate is run or shown."""

    def __init__(self, app: WSGIApplication, host: str) -> None:
        self.app, self.host, self._secret = app, host, secrets.token_urlsafe(16)
        self.path = f"/join/{self._secret}"

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request, cookie = Request(environ), f"mlexam-{environ['SERVER_PORT']}"
        if compare_digest(request.path.encode(), self.path.encode()):
            response = redirect("/", 303)
            response.set_cookie(cookie, self._secret, httponly=True, samesite="Lax")
        elif compare_digest(request.cookies.get(cookie, "").encode(), self._secret.encode()):
            return self.app(environ | {OWN_HOST: self.host}, start_response)
        else:
            response = Response(_REFUSAL, 403)
        response.headers["Cache-Control"] = "no-store"
        return response(environ, start_response)
