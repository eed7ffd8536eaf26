"""The two halves of a launch: sending the browser to the LMS, and checking what it brings back."""

import json
from collections.abc import Mapping
from urllib.parse import urlencode

import jwt
import msgspec

from mlexam.errors import InputError
from mlexam.hosting import accounts, platforms
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import keys, tickets
from mlexam.hosting.lti.claims import Launch, Named
from mlexam.hosting.lti.tickets import Step
from mlexam.hosting.platforms import Platform, origin

LOGIN, LAUNCH, KEYS = "/lti/login", "/lti/launch", "/lti/jwks"
LASTS = 600  # seconds between the halves
SKEW = 60  # seconds by which the LMS's clock may differ
MAX_HINT = 8000


class _Login(Step, frozen=True):
    issuer: str
    client_id: str
    nonce: str
    browser: str


class Verified(Step, frozen=True):
    """A launch that this registration vouches for, from this `context`."""

    issuer: str
    client_id: str
    context: Named
    launch: Launch

    def platform(self, host: Host) -> Platform:
        return platforms.find(host.settings.lms, self.issuer, self.client_id)


def begin(host: Host, db: Db, asked: Mapping[str, str], browser: str) -> str:
    """Where to send the browser. `browser` names a cookie that it is given, and may not keep."""
    platform = platforms.find(host.settings.lms, asked.get("iss", ""), asked.get("client_id", ""))
    hints = {name: asked[name] for name in ("login_hint", "lti_message_hint") if name in asked}
    if not hints.get("login_hint") or max(map(len, hints.values())) > MAX_HINT:
        raise InputError(f"The LMS must send a login hint, of at most {MAX_HINT:,} characters.")
    login = _Login(platform.issuer, platform.client_id, accounts.new_secret(), browser)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": host.url + LAUNCH,
        "state": tickets.issue(db, login, lasts=LASTS),
        "nonce": login.nonce,
    }
    joint = "&" if "?" in platform.login_url else "?"
    return platform.login_url + joint + urlencode(query | hints)


def finish(host: Host, db: Db, form: Mapping[str, str]) -> tuple[Verified, str]:
    """The launch, and the `browser` that began it. Its state is spent even if it is refused."""
    login = tickets.spend(db, _Login, form.get("state", ""))
    platform = platforms.find(host.settings.lms, login.issuer, login.client_id)
    if "error" in form:
        cause = form.get("error_description") or form["error"]
        raise InputError(f"The LMS did not sign you in: {cause[:200]}")
    launch, now = _decoded(db, platform, form.get("id_token", "")), db.now()
    if launch.nonce != login.nonce:
        raise InputError("The launch answers another login. Open it again from the LMS.")
    if launch.exp <= now - SKEW or launch.iat <= now - LASTS - SKEW:
        raise InputError("The launch has expired. If it keeps doing so, a server's clock is wrong.")
    if max(launch.iat, launch.nbf) > now + SKEW:
        raise InputError("The launch is dated in the future, so a server's clock is wrong.")
    is_shared = isinstance(launch.aud, list) and len(launch.aud) > 1
    is_ours = launch.azp == platform.client_id or not (launch.azp or is_shared)
    is_picking = launch.kind == "LtiDeepLinkingRequest"  # which need name no target
    if not is_ours or origin(launch.target or host.url * is_picking) != origin(host.url):
        raise InputError("The launch is addressed to another tool.")
    if not (launch.picking if is_picking else launch.link):
        raise InputError("The launch does not say which link it is for.")
    if not launch.context:
        raise InputError("Open this from within a course in the LMS.")
    return Verified(platform.issuer, platform.client_id, launch.context, launch), login.browser


def _decoded(db: Db, platform: Platform, token: str) -> Launch:
    """PyJWT would check its times by its own clock, and not the host's."""
    try:
        claims = jwt.decode(
            token,
            keys.of_platform(db, platform, jwt.get_unverified_header(token).get("kid", "")),
            [keys.ALGORITHM],
            {"verify_exp": False, "verify_iat": False, "verify_nbf": False},
            audience=platform.client_id,
            issuer=platform.issuer,
        )
        return msgspec.json.decode(json.dumps(claims), type=Launch)
    except (jwt.InvalidAudienceError, jwt.InvalidIssuerError):
        raise InputError("The launch is addressed to another tool, or from another LMS.") from None
    except (jwt.MissingRequiredClaimError, msgspec.DecodeError) as error:
        raise InputError(f"The launch cannot be read: {error}") from None
    except jwt.PyJWTError:
        raise InputError("The launch is not signed by the LMS.") from None
