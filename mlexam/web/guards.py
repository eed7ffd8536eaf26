"""Keeps other web sites out of an app that has no login."""

from flask import Response, abort, request

MAX_REQUEST_BYTES = 500_000
MAX_UPLOAD_BYTES = 300_000_000  # for photos of an exam
OWN_HOST = "mlexam.host"  # in the environment of a request that came over the local network


def policy(posts_to: str = "'self'", framed_by: str = "'none'") -> str:
    return (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        f"base-uri 'none'; form-action {posts_to}; frame-ancestors {framed_by}"
    )


POLICY = policy()


def refuse_strangers() -> None:
    """A site can point its own name at this computer, or have the browser post a form here."""
    host, port = request.headers.get("Host", "").lower(), request.environ["SERVER_PORT"]
    ports = [f":{port}", ""] if port == "80" else [f":{port}"]
    names = (request.environ.get(OWN_HOST, "127.0.0.1"), "localhost")
    if host not in [name + suffix for name in names for suffix in ports]:
        abort(403, "This app answers only at its own address.")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "This app takes no requests from other sites.")


def add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers.setdefault("Cache-Control", "no-store")  # or Back would show a stale form
    return response
