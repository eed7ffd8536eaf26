"""The one way in which the server calls an LMS."""

import http.client
import re
import socket
import threading
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import msgspec

from mlexam.errors import InputError
from mlexam.hosting.platforms import Platform, origin
from mlexam.version import __version__

T = TypeVar("T")

PATIENCE = 10  # seconds to connect, and as long again for the whole answer
MAX_BYTES = 10_000_000
MAX_REASON = 300
JSON = "application/json"

_TOKEN = re.compile(r"eyJ[\w.-]+")  # how every JWT starts


class Failed(InputError):
    """Its words are for the instructor. `status` is the LMS's, if it answered."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Answer(NamedTuple):
    body: bytes
    next_page: str

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Failed(f"The LMS's answer cannot be read: {error}"[:MAX_REASON]) from None


def call(
    platform: Platform,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None = None,
    patience: float | None = None,
) -> Answer:
    """The address is sent exactly as it is given, and a redirect is a failure."""
    if (site := origin(url)) not in platform.origins:
        raise Failed(
            f"The LMS gave an address at {site or 'no web site'}, which was not called. "
            "The server's operator can add it to the LMS's sites in the settings."
        )
    try:
        response, content = _exchange(url, headers, body, patience or PATIENCE)
    except (OSError, ValueError, http.client.HTTPException) as error:
        # Any other message may quote a header, which holds a token.
        cause = str(error) if isinstance(error, OSError) else type(error).__name__
        raise Failed(f"{site} did not answer: {cause}.") from None
    if len(content) > MAX_BYTES:
        raise Failed(f"The LMS's answer is over the limit of {MAX_BYTES / 1e6:g} MB.")
    if not 200 <= response.status < 300:
        # Moodle gives its reason in the status line, and Canvas in the body.
        said = f"{response.reason}. {_words(content)}".strip(". ")
        if bearer := headers.get("Authorization", "").removeprefix("Bearer "):
            said = said.replace(bearer, "…")
        said = _TOKEN.sub("…", said)[:MAX_REASON]
        raise Failed(f"The LMS answered {response.status} {said}.", response.status)
    return Answer(content, _next_page(", ".join(response.headers.get_all("Link", []))))


def _exchange(
    url: str, headers: Mapping[str, str], body: bytes | None, patience: float
) -> tuple[http.client.HTTPResponse, bytes]:
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    target = (parts.path or "/") + f"?{parts.query}" * bool(parts.query)
    with closing(kind(parts.netloc, timeout=patience)) as connection:
        connection.connect()
        # A socket's own timeout starts again with every byte that trickles in.
        is_late, line = threading.Event(), connection.sock

        def hang_up() -> None:
            is_late.set()
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        (timer := threading.Timer(patience, hang_up)).start()
        try:
            sent = {"User-Agent": f"mlexam/{__version__}", "Accept": JSON, **headers}
            connection.request("GET" if body is None else "POST", target, body, sent)
            with connection.getresponse() as response:
                return response, response.read(MAX_BYTES + 1)
        finally:
            timer.cancel()
            if is_late.is_set():
                raise TimeoutError("timed out")


def _words(content: bytes) -> str:
    """
    >>> _words(b'{"errors": {"type": "unprocessable_entity", "message": "Still unpublished"}}')
    'Still unpublished'
    """
    text = content[:4000].decode(errors="replace")
    found = re.findall(r'"(?:message|reason|error|error_description)":\s*"((?:\\.|[^"\\])*)"', text)
    return " ".join((": ".join(found) or ("" if text.lstrip().startswith("<") else text)).split())


def _next_page(links: str) -> str:
    """
    >>> _next_page('<https://a/?p=1,2>; rel="current",<https://a/?p=Zz>; rel="next"')
    'https://a/?p=Zz'
    """
    found = re.search(r'<([^<>]*)>[^<]*?;\s*rel="?(?:[\w ]* )?next\b', links)
    return found[1] if found else ""
