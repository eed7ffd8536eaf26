import logging
import time
from copy import copy
from dataclasses import replace

import jwt
import pytest
from flask import Response, redirect
from msgspec import structs
from sqlalchemy import select

from mlexam.errors import InputError
from mlexam.hosting import settings
from mlexam.hosting.lti import calls
from mlexam.hosting.lti.tables import Ticket
from mlexam.web.host.app import host_app
from tests.hosting.lti.campus import fetch
from tests.hosting.lti.fake import ASSISTANT, DEEP, LTI, ROLE, STUDENT, TEACHER, listening
from tests.hosting.site import DAY, HOUR, START, Tab
from tests.running import run


def changed(lms, fields, changes=(), **signing):
    claims = jwt.decode(fields["id_token"], options={"verify_signature": False}) | dict(changes)
    kept = {name: value for name, value in claims.items() if value is not None}
    return fields | {"id_token": lms.sign(kept, **signing)}


def with_platforms(site, *platforms):
    return replace(site.host, settings=structs.replace(site.host.settings, lms=platforms))


def is_signed_out(tab):
    return "not signed in" in tab.open("/").text


def test_a_launch_that_is_not_right_is_refused(campus, site, lms, caplog):
    caplog.set_level(logging.DEBUG, "mlexam")
    campus.link()
    lms.enrol("ann")
    for changes, signing, cause in (
        ({"exp": START - 61}, {}, "has expired"),
        ({"iat": START - HOUR}, {}, "has expired"),
        ({"iat": START + HOUR}, {}, "in the future"),
        ({"exp": None}, {}, "cannot be read"),
        ({}, {"signer": "second"}, "not signed by the LMS"),
        ({}, {"kid": "second"}, "unknown key"),
        ({"aud": "another"}, {}, "another tool"),
        ({"aud": None}, {}, "cannot be read"),
        ({"aud": [lms.client_id, "another"]}, {}, "another tool"),
        ({"azp": "another"}, {}, "another tool"),
        ({"iss": "https://other.example"}, {}, "another LMS"),
        ({f"{LTI}target_link_uri": "https://other.example/lti/launch"}, {}, "another tool"),
        ({"nonce": "another"}, {}, "another login"),
        ({"sub": ""}, {}, "cannot be read"),
        ({"name": "\ud800"}, {}, "cannot be read"),
        ({f"{LTI}version": "1.1"}, {}, "cannot be read"),
        ({f"{LTI}deployment_id": None}, {}, "cannot be read"),
        ({f"{LTI}resource_link": None}, {}, "which link"),
        ({f"{LTI}context": None}, {}, "within a course"),
        ({f"{LTI}context": {"id": "autumn"}}, {}, "not been set up"),
    ):
        fields = changed(lms, campus.begin(tab := site.tab(), "ann"), changes, **signing)
        assert cause in campus.finish(tab, fields, 400).text, changes
        assert is_signed_out(tab)
    for algorithm, secret in (("none", None), ("HS256", lms.keys()["keys"][0]["n"])):
        fields = campus.begin(tab, "ann")
        claims = jwt.decode(fields["id_token"], options={"verify_signature": False})
        fields["id_token"] = jwt.encode(claims, secret, algorithm, {"kid": lms.kid})
        assert "not signed by" in campus.finish(tab, fields, 400).text
    assert (
        "not signed by"
        in campus.finish(tab, campus.begin(tab, "ann") | {"id_token": "é"}, 400).text
    )

    slow = campus.begin(tab, "ann")
    site.work(601)
    assert "has expired" in campus.finish(tab, slow, 400).text
    good = changed(lms, campus.begin(tab, "ann"))
    assert not is_signed_out(campus.finish(tab, good))
    other = site.tab()
    assert "has been used" in campus.finish(other, good, 400).text
    replayed = campus.begin(other, "ann") | {"id_token": good["id_token"]}
    assert "another login" in campus.finish(other, replayed, 400).text
    assert "lti.launch" in caplog.text
    assert "eyJ" not in caplog.text and good["state"] not in caplog.text
    site.work(2 * HOUR)
    with site.host.db() as db:
        assert db.scalars(select(Ticket)).all() == []


def test_an_unregistered_platform_is_refused_and_never_called(campus, site, lms):
    tab, fields = site.tab(), lms.login("prof")
    for wrong in ({"iss": lms.url}, {"client_id": "another school's"}, {"iss": ""}):
        reply = tab.client.post("/lti/login", data=fields | wrong)
        assert (reply.status_code, "not registered" in reply.text) == (400, True)
    asked = {"openid_configuration": f"{lms.url}/openid", "registration_token": "once"}
    assert "not expected" in tab.client.get("/lti/register", query_string=asked).text
    site.work()
    assert lms.asked == []

    begun = campus.begin(tab, "prof")
    removed = Tab(host_app(with_platforms(site)).test_client())
    assert "not registered" in campus.finish(removed, begun, 400).text
    assert lms.asked == ["auth"]


def test_two_schools_on_one_issuer_are_kept_apart(campus, site, lms):
    campus.link()
    other = structs.replace(lms.platform, client_id="other")
    tab = Tab(host_app(with_platforms(site, lms.platform, other)).test_client())
    vague = lms.login("prof") | {"client_id": ""}
    assert tab.client.get("/lti/login", query_string=vague).status_code == 400
    assert site.tab().client.get("/lti/login", query_string=vague).status_code == 303
    lms.client_id = "other"
    campus.launch("prof", tab=tab)
    assert "is not linked to an mlexam course yet" in tab.text and "Copy" not in tab.text


def test_a_browser_cannot_be_made_to_finish_the_launch_of_another(campus, site, lms):
    campus.link()
    lms.enrol("mal")
    victim = campus.finish(site.tab(), campus.begin(site.tab(), "mal"), 400)
    assert "did not begin" in victim.text and is_signed_out(victim)

    framed = campus.launch("mal", within="iframe")
    assert framed.reply.headers["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    assert "Set-Cookie" not in framed.reply.headers
    address, data, _ = framed.form("Open in a new window")
    for origin in ("https://other.example", "null"):
        assert victim.client.post(address, data=data, headers={"Origin": origin}).status_code == 400
    last_step = framed.client.post(address, data=data, headers={"Origin": site.host.url}).location
    assert is_signed_out(victim.open(last_step, 400))
    assert "'none'" in framed.open(last_step).reply.headers["Content-Security-Policy"].split()[-1]
    framed.open(last_step, 400)
    assert framed.client.post(address, data=data).status_code == 400


def test_a_launch_gives_the_role_in_the_lms_and_no_more(campus, site, lms):
    campus.link()
    site.teacher.post("/courses", {"title": "Mine", "zone": "UTC"}, status=403)
    professor = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    for roles, may_mark, may_change in (
        (TEACHER, 200, 200),
        (ASSISTANT, 200, 403),
        ([*STUDENT, professor], 403, 403),
        ([*STUDENT, ASSISTANT[1]], 403, 403),
        (TEACHER, 200, 200),
    ):
        lms.enrol("sam", roles, email="prof@example.edu")
        tab = campus.launch("sam")
        tab.open("/courses/1/gradebook", may_mark).open("/courses/1/people", may_change)
    test_student = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
    for roles in ([], [professor], [f"{ROLE}#Mentor"], [*STUDENT, test_student]):
        lms.enrol("sam", roles)
        assert is_signed_out(campus.launch("sam", status=400))
    lms.enrol("sam", ASSISTANT)
    assert "Only an instructor" in campus.launch("sam", is_picking=True, status=400).text


def test_only_a_course_that_they_teach_can_be_linked(campus, site):
    assistant = site.join("Tam", "assistant")
    campus.launch("prof", tab=assistant)
    assert "Link the course" not in assistant.text
    for action in ("link", "copy"):
        asked = {"action": action, "course": "1", "title": "Mine", "first_day": "2027-09-20"}
        assert "Nothing shows" in assistant.post(assistant.address, asked).text
    assert "time zone" in assistant.press("Make the course", {"zone": "Nowhere"}).text
    second = campus.launch("prof")
    assistant.press("Make the course", {"zone": "UTC"})
    assert (assistant.address, "Learning in spring" in assistant.text) == ("/courses/2/", True)
    assert "linked already" in second.press("Make the course", {"zone": "UTC"}).text
    assert campus.launch("prof").address == "/courses/2/"


def test_a_reply_goes_only_to_the_lms_and_only_once(campus, site, lms):
    campus.link()
    asked = {"deep_link_return_url": "https://other.example/", "accept_types": ["ltiResourceLink"]}
    fields = campus.begin(tab := site.tab(), "prof", is_picking=True)
    elsewhere = changed(lms, fields, {f"{DEEP}deep_linking_settings": asked})
    assert "https://other.example" in campus.finish(tab, elsewhere, 400, "iframe").text
    address, data, _ = campus.launch("prof", is_picking=True, within="iframe").form("Place it")
    assert tab.client.post("/lti/open", data=data).status_code == 400
    assert [tab.client.post(address, data=data).status_code for _ in "12"] == [200, 400]
    assert campus.launch("prof", campus.place()).address == "/courses/1/"


def test_the_platform_changes_its_key(campus, site, lms):
    campus.link()
    campus.launch("prof")
    assert lms.asked.count("keys") == 1
    site.work(31)
    lms.kid, lms.kids = "second", ["first", "second"]
    campus.launch("prof")
    for kid in ("x", "y", "z"):
        fields = changed(lms, campus.begin(tab := site.tab(), "prof"), kid=kid, signer="second")
        campus.finish(tab, fields, 400)
    assert lms.asked.count("keys") == 2

    lms.broken["keys"] = lambda: ("Down", 503)
    site.work(HOUR)
    campus.launch("prof")
    lms.broken, lms.kid, lms.kids = {}, "first", ["second"]
    site.work(HOUR)
    assert "unknown key" in campus.launch("prof", status=400).text


def test_we_change_our_key(campus, site, lms):
    def published():
        keys = site.tab().client.get("/lti/jwks").json["keys"]
        assert all(key.keys() == {"kty", "n", "e", "kid", "alg", "use"} for key in keys)
        return [key["kid"] for key in keys]

    site.clock.now = time.time()  # the command's
    campus.link()
    (old,) = published()
    tab = campus.launch("prof", is_picking=True, within="iframe").press("Place it")
    run(f"host {site.host.folder} --rotate-key")
    new, kept = published()
    address, data, _ = tab.form("Go back")
    assert "Placed" in fetch(address, data)
    assert "last read" in campus.sync().text
    assert (kept, lms.signers) == (old, [old, old, new])
    site.work(8 * DAY)
    assert published() == [new]


def test_no_other_address_is_called_and_no_answer_can_hold_the_worker(campus, lms, monkeypatch):
    def trickle():
        for _ in range(50):
            yield b" "
            time.sleep(0.05)

    campus.link()
    reached = []
    with listening() as other:
        other.app = lambda *_: reached.append(True)
        url = f"http://localhost:{other.port}/"
        disguised = f"{lms.url}@localhost:{other.port}/"

        def paging(to):
            return lambda: ({"members": []}, {"Link": f'<{to}>; rel="next"'})

        monkeypatch.setattr(calls, "MAX_BYTES", 5000)
        for view, cause in (
            (paging(url), "was not called"),
            (paging(disguised), "was not called"),
            (paging(f"{lms.url}/spring/members"), "did not come to an end"),
            (lambda: redirect(url), "answered 302"),
            (lambda: " " * 5001, "over the limit"),
            (lambda: {"members": [{}]}, "cannot be read"),
            (lambda: ({"error": "bad eyJabc.def"}, 400), "bad …"),
        ):
            lms.broken["members"] = view
            assert cause in campus.sync().text
    assert reached == []
    monkeypatch.setattr(calls, "PATIENCE", 0.3)
    lms.broken["members"] = lambda: Response(trickle())
    assert "timed out" in campus.sync().text


@pytest.mark.parametrize("kind", ["moodle"])
def test_each_lms_takes_our_configuration_by_its_address(site, lms):
    host = with_platforms(site, structs.replace(lms.platform, client_id=""))
    awaiting = copy(site)
    awaiting.host, awaiting.app = host, host_app(host)
    address = f"/lti/register?openid_configuration={lms.url}/openid&registration_token=once"
    tab, again = awaiting.tab().open(address, 202), awaiting.tab().open(address, 202)
    assert lms.asked == []
    awaiting.work()
    assert f'client_id = "{lms.client_id}"' in tab.reload().text
    assert "token_already_used" in again.reload(400).text
    assert (
        tab.client.post("/lti/login", data=lms.login("prof") | {"client_id": ""}).status_code == 400
    )

    canvas, moodle = tab.client.get("/lti/canvas.json").json, lms.registered
    assert canvas["oidc_initiation_url"] == moodle["initiate_login_uri"] == f"{host.url}/lti/login"
    assert [canvas["target_link_uri"]] == moodle["redirect_uris"] == [f"{host.url}/lti/launch"]
    assert canvas["public_jwk_url"] == moodle["jwks_uri"] == f"{host.url}/lti/jwks"
    assert {*canvas["scopes"]} == lms.scopes and len(lms.scopes) == 3


def test_a_mistake_in_the_settings_is_given_its_line(tmp_path):
    settings.prepare(folder := tmp_path / "host")
    path = folder / "settings.toml"
    head, _, example = path.read_text().partition("# [[lms]]")
    good = "[[lms]]" + example.replace("# ", "")
    path.write_text(head + good)
    assert settings.load(folder).lms[0].origins == ["https://moodle.example.edu"]
    second = good.replace('client_id = ""', 'client_id = "2"')
    for text, key, cause in (
        (second.replace('token_url = "https', 'token_url = "http'), "token_url", "https://"),
        (second.replace('["https://', '["'), "sites", "https://"),
        (second.replace("keys_url", "key_url"), "key_url", "keys_url"),
        (good, "issuer", "registered above"),
    ):
        path.write_text(whole := head + good + text)
        line = whole[: whole.rindex(f"\n{key}") + 1].count("\n") + 1
        with pytest.raises(InputError, match=f"settings.toml, line {line}:.*{cause}"):
            settings.load(folder)
