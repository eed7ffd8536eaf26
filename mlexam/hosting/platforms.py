"""The LMSs that the operator registered, as the settings have them."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

from mlexam.errors import InputError
from mlexam.system.toml_files import Fault, Section

_PORTS = {"http": 80, "https": 443}
_LOOPBACK = ("127.0.0.1", "localhost")


class Platform(Section, frozen=True):
    """`sites` are where people open it. It has no `client_id` until it has been told of us."""

    issuer: str
    login_url: str
    token_url: str
    keys_url: str
    sites: tuple[str, ...]
    client_id: str = ""

    @property
    def origins(self) -> list[str]:
        """All that the server may call, and all that may frame a launch."""
        return sorted({*map(origin, (self.login_url, self.token_url, self.keys_url, *self.sites))})


def origin(url: str) -> str:
    """It is empty for anything but a plain web address.

    >>> origin("HTTPS://LMS.example.edu:443/a?b"), origin("https://lms.example.edu@other.example")
    ('https://lms.example.edu', '')
    """
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return ""
    is_plain = re.fullmatch(r"[!-~]+", url) and re.fullmatch(r"[\w.-]+(:\d+)?", parts.netloc)
    if not is_plain or parts.scheme not in _PORTS:
        return ""
    shown = "" if port in (None, _PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{parts.hostname}{shown}"


def find(platforms: Sequence[Platform], issuer: str, client_id: str) -> Platform:
    """Every hosted Canvas has one issuer. A login may leave out a client id that is in no doubt."""
    ready = (one for one in platforms if one.issuer == issuer and one.client_id)
    found = [one for one in ready if client_id in ("", one.client_id)]
    if len(found) != 1:
        raise InputError(
            "This LMS is not registered here. The server's operator needs its issuer, "
            f"{issuer[:200]!r}, and its client id, {client_id[:200]!r}."
        )
    return found[0]


def faults(platforms: Sequence[Platform]) -> Iterator[Fault]:
    seen = set()
    for index, one in enumerate(platforms):
        urls = [(key, getattr(one, key)) for key in ("login_url", "token_url", "keys_url")]
        for key, url in (*urls, *(("sites", site) for site in one.sites)):
            found = urlsplit(origin(url))
            if found.scheme != "https" and found.hostname not in _LOOPBACK:
                yield ("lms", index, key), "Give a whole address that starts with https://."
        if not one.sites:
            yield ("lms", index, "sites"), "Give the address at which people open the LMS."
        if not one.issuer or one.issuer != one.issuer.strip():
            yield ("lms", index, "issuer"), "Give it exactly as the LMS does, with no spaces."
        if (one.issuer, one.client_id) in seen:
            yield ("lms", index, "issuer"), "This issuer and client id are registered above."
        seen.add((one.issuer, one.client_id))
