"""A strict LMS on the loopback address, which behaves as Canvas or as Moodle is known to.

It shares no code with the tool, and refuses whatever either of them would.
"""

import json
import secrets
import threading
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from html import escape
from urllib.parse import urlencode
from urllib.request import urlopen

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, Response, abort, jsonify, request
from jwt.algorithms import RSAAlgorithm
from werkzeug.serving import WSGIRequestHandler, make_server

from mlexam.hosting.platforms import Platform

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP = "https://purl.imsglobal.org/spec/lti-dl/claim/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/"
NRPS = "https://purl.imsglobal.org/spec/lti-nrps/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
STUDENT, TEACHER = [f"{ROLE}#Learner"], [f"{ROLE}#Instructor"]
ASSISTANT = [*TEACHER, f"{ROLE}/Instructor#TeachingAssistant"]
ROSTER, SCORE = f"{NRPS}scope/contextmembership.readonly", f"{AGS}scope/score"
COLUMNS = f"{AGS}scope/lineitem.readonly"
BOOKMARK = "Bookmark%3aWyJ%7E,x"  # which a client that tidies addresses would change


@cache
def key(kid):
    return rsa.generate_private_key(65537, 2048)


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def listening():
    """Yield a server, to be given its `app`."""
    server = make_server("127.0.0.1", 0, None, threaded=True, request_handler=Quiet)
    (thread := threading.Thread(target=server.serve_forever, args=[0.02])).start()
    try:
        yield server
    finally:
        server.shutdown()
        thread.join()


def form(action, fields, target="_self"):
    inputs = (f'<input type="hidden" name="{k}" value="{escape(v)}">' for k, v in fields.items())
    opening = f'<form method="post" action="{escape(action)}" target="{target}">'
    return f"{opening}{''.join(inputs)}</form><script>document.forms[0].submit()</script>"


class Lms:
    """To a browser it is on another site than the tool, since it is called localhost.

    `people` has each course's roster, and `links` its links. `broken` answers in place of a view.
    """

    def __init__(self, kind, port, tool, clock):
        self.is_moodle, self.url = kind == "moodle", f"http://localhost:{port}"
        self.tool, self.clock = tool, clock
        self.issuer = self.url if self.is_moodle else "https://canvas.instructure.com"
        self.client_id, self.kid, self.kids = "10000000000042", "first", ["first"]
        self.scopes, self.deployment = {ROSTER, SCORE, COLUMNS}, "1:first"
        self.people, self.links, self.broken = {"spring": {}, "autumn": {}}, [], {}
        self.asked, self.posts, self.signers, self.registered = [], [], [], None
        self._hints, self._tokens, self._used = {}, {}, set()
        self.app = Flask(__name__)
        self.app.before_request(self._note)
        for rule, method, view in (
            ("/page", "GET", self.page),
            ("/auth", "GET", self.auth),
            ("/keys", "GET", self.keys),
            ("/token", "POST", self.token),
            ("/<course>/picked", "POST", self.picked),
            ("/<course>/members", "GET", self.members),
            ("/<course>/items", "GET", self.items),
            ("/items/<int:id>/scores", "POST", self.scores),
            ("/openid", "GET", self.openid),
            ("/register", "POST", self.register),
        ):
            self.app.add_url_rule(rule, view_func=view, methods=[method])

    @property
    def platform(self):
        urls = (f"{self.url}/{name}" for name in ("auth", "token", "keys"))
        return Platform(self.issuer, *urls, (self.url,), self.client_id)

    def enrol(self, id, roles=STUDENT, course="spring", **details):
        usual = {"name": id.title(), "email": f"{id}@example.edu", "number": None}
        self.people[course][id] = usual | details | {"roles": roles}

    def add_link(self, item, course="spring"):
        link = {"id": len(self.links), "course": course, "item": item, "marks": {}, "times": {}}
        self.links.append(link | {"is_published": True, "attempts": 0})
        return self.links[-1]

    def login(self, user, link=None, course="spring", is_picking=False):
        """What the LMS's page posts to the tool."""
        self._hints[hint := secrets.token_hex(8)] = user, link, course, is_picking
        return {
            "iss": self.issuer,
            "client_id": self.client_id,
            "login_hint": f"hint of {user}&",
            "lti_message_hint": hint,
            "target_link_uri": f"{self.tool}/lti/launch",
        }

    def address(self, *arguments, target="tool", **more):
        return f"{self.url}/page?{urlencode(self.login(*arguments, **more) | {'target': target})}"

    def sign(self, claims, kid=None, signer=None):
        headers = {"kid": kid or self.kid}
        return jwt.encode(claims, key(signer or kid or self.kid), "RS256", headers)

    def page(self):
        fields = request.args.to_dict()
        frame = '<iframe name="tool" title="Tool" style="width:100%;height:90vh"></iframe>'
        return frame + form(f"{self.tool}/lti/login", fields, fields.pop("target"))

    def auth(self):
        asked = request.args
        user, link, course, is_picking = self._hints.pop(asked["lti_message_hint"])
        wanted = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "redirect_uri": f"{self.tool}/lti/launch",
            "login_hint": f"hint of {user}&",
        }
        self._require({name: asked.get(name) for name in wanted} == wanted, 400, "invalid_request")
        one, now = self.people[course][user], int(self.clock())
        custom = {"canvas_id": one.get("canvas_id", "$Canvas.user.id"), "login": "$User.username"}
        grades = {"scope": sorted(self.scopes), "lineitems": f"{self.url}/{course}/items"}
        claims = {
            "iss": self.issuer,
            "aud": self.client_id,
            "sub": user,
            "nonce": asked["nonce"],
            "iat": now,
            "exp": now + 60,
            "name": one["name"],
            "email": one["email"],
            f"{LTI}version": "1.3.0",
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}deployment_id": self.deployment,
            f"{LTI}target_link_uri": wanted["redirect_uri"],
            f"{LTI}roles": one["roles"],
            f"{LTI}context": {"id": course, "title": f"Learning in {course}"},
            f"{LTI}lis": {"person_sourcedid": one["number"]},
            f"{LTI}custom": custom | (link["item"].get("custom", {}) if link else {}),
            f"{AGS}claim/endpoint": grades | ({"lineitem": self._item(link)} if link else {}),
            f"{NRPS}claim/namesroleservice": {
                "context_memberships_url": f"{self.url}/{course}/members"
            },
        }
        if is_picking:
            claims[f"{LTI}message_type"] = "LtiDeepLinkingRequest"
            claims[f"{DEEP}deep_linking_settings"] = {
                "deep_link_return_url": f"{self.url}/{course}/picked?key=1&for=2",
                "accept_types": ["ltiResourceLink"],
                "data": "to be echoed",
            }
        else:
            name, title = (link["id"], link["item"]["title"]) if link else ("menu", None)
            claims[f"{LTI}resource_link"] = {"id": f"link {name}", "title": title}
        return form(asked["redirect_uri"], {"state": asked["state"], "id_token": self.sign(claims)})

    def keys(self):
        public = (RSAAlgorithm.to_jwk(key(kid).public_key(), as_dict=True) for kid in self.kids)
        return {"keys": [one | {"kid": kid} for one, kid in zip(public, self.kids, strict=True)]}

    def token(self):
        asked = request.form
        self._require(asked["grant_type"] == "client_credentials", 400, "unsupported_grant_type")
        kind = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        self._require(asked["client_assertion_type"] == kind, 400, "invalid_request")
        claims = self._from_tool(asked["client_assertion"], f"{self.url}/token", "jti")
        self._require(claims["sub"] == self.client_id, 400, "invalid_client")
        scopes = {*asked["scope"].split()}
        self._require(self.is_moodle or scopes <= self.scopes, 400, "invalid_scope")
        self._tokens[token := secrets.token_hex(16)] = (scopes := scopes & self.scopes)
        return {"access_token": token, "token_type": "Bearer", "scope": " ".join(scopes)}

    def picked(self, course):
        claims = self._from_tool(request.form["JWT"], self.issuer, "nonce")
        wanted = {
            f"{LTI}message_type": "LtiDeepLinkingResponse",
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": self.deployment,
            f"{DEEP}data": "to be echoed",
        }
        self._require(wanted.items() <= claims.items() and request.args["for"], 400, "bad reply")
        (item,) = claims[f"{DEEP}content_items"]
        self._require(item["type"] == "ltiResourceLink", 400, "bad type")
        self.add_link(item, course)
        return f"<h1>Placed {escape(item['title'])}</h1>"

    def members(self, course):
        self._allow(ROSTER, "Accept", "application/vnd.ims.lti-nrps.v2.membershipcontainer+json")
        query = request.environ["RAW_URI"].partition("?")[2]
        self._require(not query or query.startswith(f"Page={BOOKMARK}"), 400, "invalid page")
        first, listed = int(query.removeprefix(f"Page={BOOKMARK}") or 0), []
        for id, one in self.people[course].items():
            roles = [role.removeprefix(f"{ROLE}#" * self.is_moodle) for role in one["roles"]]
            details = {"name": one["name"], "email": one["email"], "status": one.get("status")}
            listed.append(
                {"user_id": id, "roles": roles, "lis_person_sourcedid": one["number"]} | details
            )
        response = jsonify(members=listed[first : first + 50])
        links = [f'<{request.base_url}>; rel="first"']
        if listed[first + 50 :]:
            links.append(f'<{request.base_url}?Page={BOOKMARK}{first + 50}>; rel="next"')
        response.headers["Link"] = ",".join(links)
        return response

    def items(self, course):
        self._allow(COLUMNS, "Accept", "application/vnd.ims.lis.v2.lineitemcontainer+json")
        own = (one for one in self.links if one["course"] == course and "lineItem" in one["item"])
        return [one["item"]["lineItem"] | {"id": self._item(one)} for one in own]

    def scores(self, id):
        self._allow(SCORE, "Content-Type", "application/vnd.ims.lis.v1.score+json")
        link, score = self.links[id], json.loads(request.data)
        self.posts.append(score)
        self._require(link["course"], 404, "The specified resource does not exist.")
        self._require(request.query_string == b"type_id=3" * self.is_moodle, 401, "no such type")
        user, at = score["userId"], datetime.fromisoformat(score["timestamp"]).timestamp()
        is_student = self.people[link["course"]].get(user, {}).get("roles") == STUDENT
        self._require(score["activityProgress"] and score["gradingProgress"], 400, "missing")
        last, given = link["times"].get(user, 0), score.get("scoreGiven")
        if self.is_moodle:
            self._require(is_student, 400, "Incorrect score received")
            self._require(int(at) > int(last), 409, "Refusing score with an earlier timestamp")
            given = given if score["gradingProgress"] == "FullyGraded" else None
        else:
            self._require(at > last, 400, "Provided timestamp before last updated timestamp")
            self._require(link["is_published"], 422, "This assignment is still unpublished")
            self._require(is_student, 422, "User not found in course or is not a student")
            self._require(
                given is None or "scoreMaximum" in score, 422, "ScoreMaximum not supplied"
            )
            own = score.get("https://canvas.instructure.com/lti/submission", {})
            if own.get("new_submission", True):
                self._require(link["attempts"], 422, "The maximum number of attempts was reached")
                link["attempts"] -= 1
        link["times"][user] = at
        link["marks"][user] = None if given is None else given / score["scoreMaximum"]
        return {}

    def openid(self):
        return {"issuer": self.issuer, "registration_endpoint": f"{self.url}/register"}

    def register(self):
        self._require(request.headers["Authorization"] == "Bearer once", 401, "bad token")
        self._require(not self.registered, 401, "token_already_used")
        asked = request.json
        tool = asked["https://purl.imsglobal.org/spec/lti-tool-configuration"]
        needed = ("initiate_login_uri", "redirect_uris", "client_name", "jwks_uri")
        is_whole = all(map(asked.get, needed)) and tool["domain"] and tool["target_link_uri"]
        is_right = asked["token_endpoint_auth_method"] == "private_key_jwt"
        self._require(is_whole and is_right and "id_token" in asked["response_types"], 400, "bad")
        self.registered, self.scopes = asked, {*asked["scope"].split()}
        return asked | {"client_id": self.client_id}

    def _note(self):
        self.asked.append(request.endpoint)
        return self.broken[request.endpoint]() if request.endpoint in self.broken else None

    def _item(self, link):
        return f"{self.url}/items/{link['id']}" + "?type_id=3" * self.is_moodle

    def _from_tool(self, token, audience, once):
        with urlopen(f"{self.tool}/lti/jwks") as published:
            keys = jwt.PyJWKSet.from_json(published.read())
        self.signers.append(kid := jwt.get_unverified_header(token)["kid"])
        options = {"verify_exp": False, "verify_iat": False, "strict_aud": True}
        claims = jwt.decode(
            token, keys[kid], ["RS256"], options, audience=audience, issuer=self.client_id
        )
        is_fresh = self.clock() - 300 < claims["iat"] <= self.clock() < claims["exp"]
        self._require(is_fresh and claims[once] not in self._used, 400, "invalid_request")
        self._used.add(claims[once])
        return claims

    def _allow(self, scope, header, kind):
        token = request.headers["Authorization"].removeprefix("Bearer ")
        self._require(scope in self._tokens.get(token, ()), 401, "Insufficient permissions")
        self._require(request.headers[header] == kind, 415, "Unsupported type")

    def _require(self, holds, status, reason):
        if not holds and self.is_moodle:
            abort(Response("", f"{status} {reason}"))
        if not holds:
            abort(Response(json.dumps({"errors": {"type": "error", "message": reason}}), status))
