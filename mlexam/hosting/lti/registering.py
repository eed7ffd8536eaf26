"""Tells an LMS of us. Canvas reads a file. Moodle asks to be called, by Dynamic Registration."""

from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import delete, func, select

from mlexam.errors import InputError
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import calls, claims
from mlexam.hosting.lti.launching import KEYS, LAUNCH, LOGIN
from mlexam.hosting.lti.services import SCOPES
from mlexam.hosting.lti.tables import Registration
from mlexam.hosting.lti.tickets import LASTS
from mlexam.hosting.platforms import Platform, origin

TITLE, ABOUT = "mlexam", "Homework, exams and practice in machine learning."
MAX_ASKED, MAX_TEXT = 20, 8000  # in an hour, and characters


class _Offered(msgspec.Struct):
    issuer: str
    registration_endpoint: str


class _Registered(msgspec.Struct):
    client_id: claims.Id


def for_canvas(host: Host) -> dict[str, object]:
    launch = host.url + LAUNCH
    picker = {"message_type": "LtiDeepLinkingRequest", "selection_height": 600}
    placements: dict[str, Mapping[str, object]] = {
        "course_navigation": {"message_type": "LtiResourceLinkRequest", "default": "disabled"},
        "assignment_selection": picker,
        "link_selection": picker,
    }
    listed = [
        {"placement": name, "target_link_uri": launch, **more} for name, more in placements.items()
    ]
    extension = {
        "platform": "canvas.instructure.com",
        "domain": urlsplit(host.url).netloc,
        "privacy_level": "public",
        "settings": {"text": TITLE, "placements": listed},
    }
    return {
        "title": TITLE,
        "description": ABOUT,
        "oidc_initiation_url": host.url + LOGIN,
        "target_link_uri": launch,
        "public_jwk_url": host.url + KEYS,
        "scopes": list(SCOPES),
        "custom_fields": claims.CUSTOM,
        "extensions": [extension],
    }


def ask(host: Host, db: Db, url: str, token: str) -> int:
    """Anyone may, so it is open only while the operator awaits that LMS's client id."""
    _awaited(host, url)
    if not token or max(len(url), len(token)) > MAX_TEXT:
        raise InputError(f"The LMS must send a token, of at most {MAX_TEXT:,} characters.")
    with db.writing():
        db.execute(delete(Registration).where(Registration.at < db.now() - LASTS))
        if db.execute(select(func.count(Registration.id))).scalar_one() >= MAX_ASKED:
            raise InputError("There have been too many tries. Try again in an hour.")
        db.add(asked := Registration(url=url, token=token, at=db.now()))
    return asked.id


def due(db: Db) -> Iterable[int]:
    return db.scalars(select(Registration.id).where(Registration.token != ""))


def register(host: Host, db: Db, id: int) -> None:
    """This gives the LMS no standing here. The operator does that, by adding its client id."""
    if not (asked := db.get(Registration, id)):
        return
    with db.writing(asked):
        token, asked.token = asked.token, ""
    if not token:
        return
    client_id = fault = ""
    try:
        platform, bearer = _awaited(host, asked.url), {"Authorization": f"Bearer {token}"}
        offered = calls.call(platform, asked.url, bearer).read(_Offered)
        if offered.issuer != platform.issuer:
            raise InputError(f"Its issuer is {offered.issuer[:200]!r}, and the settings differ.")
        headers, body = bearer | {"Content-Type": calls.JSON}, msgspec.json.encode(_tool(host))
        answer = calls.call(platform, offered.registration_endpoint, headers, body)
        client_id = answer.read(_Registered).client_id
    except InputError as error:
        fault = str(error)
    with db.writing(asked):
        asked.client_id, asked.fault = client_id, fault


def _awaited(host: Host, url: str) -> Platform:
    for one in host.settings.lms:
        if not one.client_id and origin(url) in one.origins:
            return one
    raise InputError(
        "This LMS is not expected. The server's operator must first add it to the settings, "
        "with no client id."
    )


def _tool(host: Host) -> dict[str, object]:
    launch = host.url + LAUNCH
    return {
        "application_type": "web",
        "client_name": TITLE,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "initiate_login_uri": host.url + LOGIN,
        "redirect_uris": [launch],
        "jwks_uri": host.url + KEYS,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(SCOPES),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(host.url).netloc,
            "description": ABOUT,
            "target_link_uri": launch,
            "custom_parameters": claims.CUSTOM,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [{"type": "LtiDeepLinkingRequest", "target_link_uri": launch}],
        },
    }
