"""What an LMS says in a launch and on a roster. It may give any optional value as null."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, field

from mlexam.hosting import accounts
from mlexam.hosting.tables import Role
from mlexam.records.students import Student

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP = "https://purl.imsglobal.org/spec/lti-dl/claim/"
VERSION = "1.3.0"
# What the LMS is asked to fill in, so that a student can be found on a roster that it exported.
CUSTOM = {"canvas_id": "$Canvas.user.id", "login": "$User.username"}

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"

Id = Annotated[str, Meta(min_length=1, max_length=255)]


class User(NamedTuple):
    """`role` is None for someone who has no place here, such as an observer."""

    subject: str
    role: Role | None
    details: Student


class Named(Struct, frozen=True):
    id: Id
    title: str | None = None


class Grades(Struct, frozen=True):
    lineitems: str | None = None
    lineitem: str | None = None


class Roster(Struct, frozen=True):
    context_memberships_url: str | None = None


class Picking(Struct, frozen=True):
    deep_link_return_url: str
    accept_types: list[str]
    accept_lineitem: bool | None = None
    data: Any = None


class _Person(Struct, frozen=True, kw_only=True):
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    def details(self, number: object, login: object, canvas_id: object = None) -> Student:
        name = words(self.name) or words(f"{self.given_name or ''} {self.family_name or ''}")
        email, number, login, canvas_id = map(_filled, (self.email, number, login, canvas_id))
        return Student(number or email or login, name, email, login, "", number, canvas_id)


class Launch(_Person, frozen=True, kw_only=True):
    sub: Id
    nonce: str
    iat: float
    exp: float
    nbf: float = 0
    aud: str | list[str]
    azp: str | None = None
    version: Literal["1.3.0"] = field(name=f"{LTI}version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(
        name=f"{LTI}message_type"
    )
    deployment: Id = field(name=f"{LTI}deployment_id")
    target: str | None = field(name=f"{LTI}target_link_uri", default=None)
    roles: list[str] = field(name=f"{LTI}roles")
    context: Named | None = field(name=f"{LTI}context", default=None)
    link: Named | None = field(name=f"{LTI}resource_link", default=None)
    custom: dict[str, Any] | None = field(name=f"{LTI}custom", default=None)
    lis: dict[str, Any] | None = field(name=f"{LTI}lis", default=None)
    picking: Picking | None = field(name=f"{DEEP}deep_linking_settings", default=None)
    grades: Grades | None = field(
        name="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint", default=None
    )
    roster: Roster | None = field(
        name="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice", default=None
    )

    @property
    def user(self) -> User:
        custom, number = self.custom or {}, (self.lis or {}).get("person_sourcedid")
        details = self.details(number, custom.get("login"), custom.get("canvas_id"))
        return User(self.sub, role_of(self.roles), details)


class Listed(_Person, frozen=True, kw_only=True):
    user_id: Id | int
    roles: list[str]
    status: str | None = None
    lis_person_sourcedid: str | None = None
    ext_user_username: str | None = None

    @property
    def user(self) -> User:
        role = role_of(self.roles) if self.status in (None, "Active") else None
        details = self.details(self.lis_person_sourcedid, self.ext_user_username)
        return User(str(self.user_id), role, details)


def role_of(roles: Collection[str]) -> Role | None:
    """Only a role in the course counts: a professor may be a student in this one.

    Canvas calls an assistant an instructor too, and Open edX calls a forum's helper an assistant.
    """
    own = {role.removeprefix(f"{_MEMBERSHIP}#") for role in roles}
    assists = any(role.startswith(f"{_MEMBERSHIP}/Instructor#TeachingAssistant") for role in roles)
    if "Instructor" in own:
        return "assistant" if assists else "instructor"
    if "Learner" in own:
        return None if _TEST_USER in own else "student"
    return "assistant" if assists else None


def words(text: str | None) -> str:
    """On one line, and cut to the length of a name."""
    return accounts.tidied((text or "")[:1000])[: accounts.MAX_NAME].strip()


def _filled(value: object) -> str:
    """An LMS leaves a variable that it has no value for as it was, the same for everyone."""
    text = words(str(value)) if isinstance(value, str | int) else ""
    return "" if text.startswith("$") else text
