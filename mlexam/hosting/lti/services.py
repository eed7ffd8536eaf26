"""Calls an LMS's services, with a token that it gives us for one scope."""

import secrets
import time
from collections.abc import Iterator
from urllib.parse import urlencode

import msgspec

from mlexam.hosting import platforms
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import calls, keys
from mlexam.hosting.lti.calls import Answer, Failed
from mlexam.hosting.lti.tables import Context

ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
SCOPES = {ROSTER: "read the roster", COLUMNS: "see the gradebook's columns", SCORES: "send marks"}
MAX_PAGES, MAX_SECONDS = 600, 180


class _Granted(msgspec.Struct):
    access_token: str
    scope: str | None = None


class Service:
    """It lasts for one turn of a job, so its token cannot grow old."""

    def __init__(self, host: Host, db: Db, context: Context, scope: str) -> None:
        self._platform = one = platforms.find(host.settings.lms, context.issuer, context.client_id)
        about = {"iss": one.client_id, "sub": one.client_id, "aud": one.token_url}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": keys.sign(db, about | {"jti": secrets.token_hex(16)}),
            "scope": scope,
        }
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        refused = f"The LMS does not let mlexam {SCOPES[scope]}."
        try:
            granted = calls.call(one, one.token_url, kind, urlencode(form).encode()).read(_Granted)
        except Failed as error:
            raise Failed(
                f"{refused} {error}" if error.status in (400, 401) else str(error)
            ) from None
        if granted.scope is not None and scope not in granted.scope.split():  # as Moodle may
            raise Failed(f"{refused} Its administrator can allow that in the tool's services.")
        self._bearer = {"Authorization": f"Bearer {granted.access_token}"}

    def post(self, url: str, kind: str, content: object) -> None:
        headers = self._bearer | {"Content-Type": kind}
        calls.call(self._platform, url, headers, msgspec.json.encode(content))

    def pages(self, url: str, kind: str) -> Iterator[Answer]:
        seen: set[str] = set()
        stop = time.monotonic() + MAX_SECONDS
        while url:
            if url in seen or len(seen) == MAX_PAGES or time.monotonic() > stop:
                raise Failed("The LMS's list did not come to an end.")
            seen.add(url)
            yield (page := calls.call(self._platform, url, self._bearer | {"Accept": kind}))
            url = page.next_page
