import csv
import io
import logging
import re

import pytest
from flask import url_for

from mlexam.hosting import accounts
from mlexam.web.host import access
from mlexam.writers.jinja import TEMPLATES
from tests.hosting.site import DAY, OWN, WRITTEN, upload

# What anyone, and anyone in the course, may ask for. All else is for staff.
OPEN = {"asset", "entrance.health", "entrance.home", "entrance.sign_out"}
BY_LINK = {"entrance.welcome", "entrance.join"}
# What an LMS uses. Without a launch or a ticket, the first two are all that anyone gets.
OPEN |= {"lti.key_set", "lti.canvas"}
UNSEALED = {"lti.login", "lti.launch", "lti.open_window", "lti.place"}
BY_LAUNCH = UNSEALED | {"lti.enter", "lti.set_up", "lti.register", "lti.registered"}
OF_STUDENTS = ("courses.show", "work.", "homework.", "app.", "methods.", "plan.", "back.")
OF_ASSISTANTS = (
    *("overview", "assignments.file", "gradebook.", "sittings.index", "sittings.show"),
    *("appeals.", "flagged.", "written.", "parts.", "decisions.", "students.", "work.try_again"),
)
MARKUP = "=<i x='\"'>&{{1}}"


def requests_of(site, **values):
    """Every route and method, with an address at which there is something."""
    values = {
        **dict.fromkeys(
            ("course_id", "assignment_id", "round", "attempt", "position", "number"), 1
        ),
        "index": 0,
        "kind": "drop",
        "family": "ridge",
        "secret": "wrong",
        "ticket": "wrong",
        **values,
    }
    for rule in site.app.url_map.iter_rules():
        own = {"id": "2a"} if rule.endpoint.startswith(("written.", "parts.")) else {}
        own |= {"name": "app.css" if rule.endpoint == "asset" else "gradebook.csv"}
        own |= {"id": 1} if rule.endpoint == "appeals.reply" else {}
        with site.app.test_request_context():
            address = url_for(rule.endpoint, **{k: (values | own)[k] for k in rule.arguments})
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, address


def sat_by_ann(site, name=None, text="Ann's own words"):
    ann = site.join("ann", name=name)
    exam = site.assign("exam", OWN, WRITTEN, title=name or "Work")
    ann.open(f"{exam}/work").press("Start the clock")
    ann.press("Hand in", {"1a": text, "2a": text, "action": "anyway"})
    site.release(exam, "marks")
    site.work()
    ann.reload().press("Send the request", {"text": text})
    ann.open("/courses/1/practice/").press("Start practising")
    return ann, exam


def test_the_whole_url_map_as_each_kind_of_person(site):
    ann, _ = sat_by_ann(site)
    with site.host.db() as db:
        stranger = site.tab(accounts.operator_link(db, "Someone else"))
    stranger.press("Make the course", {"title": "Other", "zone": "UTC"})
    nobody = site.tab().open(unused_link(site))
    tabs = {"nobody": nobody, "stranger": stranger, "student": ann, "other": site.join("bo")}
    tabs["assistant"] = site.join("Tam", "assistant")
    assert tabs["other"].client.get("/courses/1/practice/rounds/1/1").status_code == 404
    assert ann.client.get("/courses/1/practice/rounds/1/1").status_code == 200
    walked = [one for one in requests_of(site, id=ann.member) if one[0] != "entrance.sign_out"]
    assert len(walked) > 70
    for endpoint, method, address in walked:
        with site.app.app_context():
            assert access.need_of(endpoint), endpoint
        is_for_students = endpoint.startswith(OF_STUDENTS) and endpoint != "work.try_again"
        refusals = {
            "nobody": 401,
            "stranger": None if endpoint == "entrance.make_course" else 404,
            **dict.fromkeys(("student", "other"), None if is_for_students else 403),
            "assistant": None if is_for_students or endpoint.startswith(OF_ASSISTANTS) else 403,
        }
        for who, tab in tabs.items():
            reply = tab.client.open(address, method=method, data={"csrf_token": tab.token})
            place = f"{method} {address} as {who}"
            if endpoint in OPEN | BY_LINK:
                assert reply.status_code in ((410,) if endpoint in BY_LINK else (200, 303)), place
            elif endpoint in BY_LAUNCH:
                assert (reply.status_code, "Set-Cookie" in reply.headers) == (400, False), place
                assert not re.search("<(form|a) ", reply.text), place  # so it may be framed
            elif refusals[who]:
                assert reply.status_code == refusals[who], place
            else:
                assert reply.status_code in (200, 202, 303, 400, 404, 409), place
            is_framable = "frame-ancestors 'none'" not in reply.headers["Content-Security-Policy"]
            assert is_framable == (endpoint in BY_LAUNCH), place
            if who not in ("student", "assistant"):
                assert "own words" not in reply.text, place
            if who != "assistant" and "/practice/" not in address and endpoint != "asset":
                assert not re.search("7319|-one|-why", reply.text), place


def unused_link(site):
    """Its page gives a token to someone who is not signed in."""
    member = site.join("unused").member
    page = site.teacher.open(f"/courses/1/people/{member}").press("Make a new link").page
    return page.select_one("[name=link]")["value"]


def test_every_form_is_refused_without_its_seal(site):
    ann, _ = sat_by_ann(site)
    for endpoint, method, address in requests_of(site, id=ann.member):
        for token in ({}, {"csrf_token": ann.token}) if method == "POST" else ():
            reply = site.teacher.client.post(address, data=token)
            cause = "not registered|has expired" if endpoint in UNSEALED else "not from a page"
            assert (reply.status_code, bool(re.search(cause, reply.text))) == (400, True), endpoint


def test_every_form_that_posts_has_a_seal():
    texts = [path.read_text("utf-8") for path in TEMPLATES.glob("*/*.jinja")]
    forms = [line for text in texts for line in text.splitlines() if 'method="post"' in line]
    assert len(forms) > 40
    # In an LMS's frame, a form spends a ticket, or takes a signed reply to the LMS.
    framed = r"""url_for\('lti\.(open_window|place)'\).*name="ticket"|name="JWT" value"""
    assert [line for line in forms if not ("{{ seal() }}" in line or re.search(framed, line))] == []


def test_a_draft_is_not_there_for_a_student(site):
    ann = site.join("ann")
    draft = site.assign("homework", publish=False, title="Secret")
    assert "Secret" not in ann.open("/").text
    assert "Secret" not in ann.open(f"{draft}/work", 404).reply.text


def test_a_link_does_nothing_until_its_button_is_pressed_and_can_be_revoked(site, caplog):
    caplog.set_level(logging.INFO)
    link = unused_link(site)
    scanner, owner = site.tab().open(link), site.tab(link)
    assert "not signed in" in scanner.open("/").text
    other = owner.another()
    owner.open(link).press("Sign in")
    other.press("Sign out")  # so her first tab's forms still work
    owner.open(link).press("Sign in")
    site.teacher.open(site.teacher.address.removesuffix("/link")).press("Revoke it")
    owner.open("/courses/1/", 401)
    assert "revoked" in owner.open(link, 410).text
    owner.post(link, status=410)
    secret = link.rpartition("/")[2]
    assert "entrance.join" in caplog.text
    assert secret not in caplog.text


def test_a_course_cannot_hand_out_a_link_that_opens_more_than_itself(site):
    colleague = site.join("Col", "instructor")
    colleague.post("/courses/1/people/1/link", {"action": "show"}, status=403)
    colleague.post("/courses", {"title": "Mine", "zone": "UTC"}, status=403)


@pytest.mark.parametrize("address", ["/courses/1/people", "/courses/1/people/roster", "/sign-out"])
def test_an_oversized_request_is_refused_unread(site, address):
    class Endless(io.BytesIO):
        def read(self, *_):
            pytest.fail("it was read")

        readinto = read

    environ = {"wsgi.input": Endless(), "CONTENT_LENGTH": str(10**9)}
    kind = "application/x-www-form-urlencoded"
    reply = site.teacher.client.post(address, content_type=kind, environ_overrides=environ)
    assert (reply.status_code, "the limit of" in reply.text) == (413, True)


def test_one_person_cannot_flood_it(site):
    ann = site.join("ann")
    assert 429 in (ann.client.get("/assets/zone.js").status_code for _ in range(1300))
    site.teacher.open("/")


def test_names_comments_and_answers_stay_text(site):
    ann, exam = sat_by_ann(site, name=MARKUP, text=MARKUP + "\0")
    teacher = site.teacher
    teacher.open("/courses/1/settings").press("Save the settings", {"title": MARKUP})
    teacher.open("/courses/1/people").press("Add them", {"name": MARKUP, "id": MARKUP})
    roster = upload(f"id,name,email\n+1,@{MARKUP[:3]},-x@y.z\n", f"{MARKUP[:3]}.csv")
    teacher.open("/courses/1/people").press("Add the students", {"roster": roster})
    marker = site.join(MARKUP, "assistant")
    site.work()
    marker.open(f"{exam}/written/2a?student=ann").press("Save", {"comment": MARKUP})
    marker.open(f"{exam}/decide/mark?student=ann&part=1a&score=1").press(
        "Save", {"comment": MARKUP}
    )
    marker.open(f"{exam}/requests").press("Send the reply", {"reply": MARKUP})
    site.work(2 * DAY)
    shown = 0
    for _, method, address in requests_of(site, id=ann.member):
        for tab in (teacher, ann) if method == "GET" else ():
            reply = tab.client.get(f"{address}?student=ann", follow_redirects=True)
            assert reply.status_code < 500, address
            if reply.mimetype == "text/html":
                assert "<i x" not in reply.text, address
                shown += "=&lt;i x" in reply.text
    assert shown > 30

    folders = (f"{exam}/files", "/courses/1/gradebook")
    files = [f"{f}/{name}.csv" for f in folders for name in ("gradebook", "canvas", "moodle")]
    texts = [teacher.open(address).reply.text for address in files]
    texts.append(teacher.post("/courses/1/people/links", {"whose": "all"}).reply.text)
    for text in texts:
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert f"'{MARKUP}" in cells
        assert [cell for cell in cells if cell[:1] in tuple("=+-@")] == []
