import json

import pytest
from sqlalchemy import func, select

from mlexam.hosting.lti import tables
from mlexam.hosting.tables import Mark, Table
from tests.hosting.lti.fake import ASSISTANT, STUDENT, TEACHER
from tests.hosting.site import DAY, HOUR, OWN, WRITTEN


def regrade(site, exam, student, part, score):
    address = f"{exam}/decide/mark?student={student}&part={part}&score={score}"
    site.teacher.open(address).press("Save", {"comment": "Looked again."})


def rows(site):
    own = (tables.Context, tables.Identity, tables.Placement, tables.Column, tables.Sent)
    with site.host.db() as db:
        return [db.scalar(select(func.count()).select_from(table)) for table in own]


@pytest.mark.parametrize(("kind", "engine"), [("canvas", "postgresql"), ("moodle", "sqlite")])
def test_a_term(campus, site, lms):
    ann = site.join("ann")
    for id in ("ann", "bo", "cy", "di"):
        lms.enrol(id, number=id)
    campus.link()
    link = campus.place(exam := site.assign("exam"))
    assert link["item"]["lineItem"]["scoreMaximum"] == 4
    campus.sit("ann", link, {"1a": "7319"})
    campus.sit("bo", link, {"1a": "7319", "1b": "[4127, 5381]"})
    campus.launch("cy", link).press("Start the clock")
    assert site.score(exam, ann) == 2 and lms.posts == []

    site.release(exam, "marks")
    site.work()
    assert link["marks"] == {"ann": 0.5, "bo": 1}
    regrade(site, exam, "ann", "1b", 1)
    site.work(0.2)  # within the same second
    assert link["marks"] == {"ann": 0.75, "bo": 1} and len(lms.posts) == 3
    site.work(2 * DAY)
    assert link["marks"] == {"ann": 0.75, "bo": 1, "cy": 0, "di": 0}
    site.teacher.open(f"{exam}/").follow("Students").follow("Di").press("Save", {"excused": "on"})
    site.work()
    assert link["marks"]["di"] is None and len(lms.posts) == 6
    assert "3 sent" in campus.page().text and "Not sent" not in campus.page().text

    held = json.loads(site.teacher.open(f"/courses/1/people/{ann.member}/data").reply.text)["lms"]
    assert (held["user_id"], held["marks"][0]["share"]) == ("ann", "3/4")
    unused = campus.launch("ann", link, within="iframe")
    assert rows(site) == [1, 5, 1, 1, 4]
    site.teacher.open(f"/courses/1/people/{ann.member}").press("Erase them", {"id": "ann"})
    assert rows(site) == [1, 4, 1, 1, 3]
    unused.press("Open in a new window", status=400)
    with site.host.db() as db:
        kept = (db.execute(select(table)).all() for table in Table.metadata.tables.values())
        assert "ann@example.edu" not in repr([[*map(tuple, found)] for found in kept])
    site.teacher.open("/courses/1/settings").press("Delete", {"title": "ML"})
    assert rows(site) == [0] * 5


def test_a_mark_that_is_not_final_is_never_sent(campus, site, lms):
    for id in ("ann", "bo", "cy"):
        lms.enrol(id, number=id)
    campus.link()
    link = campus.place(exam := site.assign("exam", OWN, WRITTEN))
    campus.sit("ann", link, {"1a": "7319", "2a": "Because."})
    campus.sit("bo", link, {"1a": "7319 or ((", "1b": "[4127, 5381]"})
    cy = campus.launch("cy", link).press("Start the clock")
    cy.type("1a", "1")
    site.work(1)
    regrade(site, exam, "cy", "1a", 1)  # of an answer that she goes on to change
    site.work(1)
    cy.press("Hand in", {"1a": "2", "action": "anyway"})
    campus.launch("prof", link).follow("Try it as a student").press("Start the clock")
    site.release(exam)
    site.work(2 * DAY)
    assert lms.posts == [] and "0 sent, 3 not final" in campus.page().text
    for id in ("ann", "bo", "cy"):
        site.teacher.open(f"{exam}/written/2a?student={id}").press("Save")
    site.work()
    with site.host.db() as db:
        assert sorted(db.scalars(select(Mark.standing))) == ["final", "provisional", "provisional"]
    assert link["marks"] == {"ann": 2 / 6}


def test_a_mark_that_fails_is_shown_and_tried_again_until_it_has_gone(campus, site, lms):
    for id in ("ann", "bo"):
        lms.enrol(id, number=id)
    campus.link()
    link = campus.place(exam := site.assign("exam"))
    for id in ("ann", "bo"):
        campus.sit(id, link, {"1a": "7319"})
    lms.broken["scores"] = lambda: ("<html>Down</html>", 503)
    site.release(exam)
    tries = []
    for wait in (0, 59, 1, 119, 1):
        site.work(wait)
        tries.append(lms.asked.count("scores"))
    assert tries == [1, 1, 2, 2, 3]
    assert "Not sent for Ann, Bo. The LMS answered 503" in campus.page().text

    lms.broken, link["is_published"] = {}, False
    site.work(HOUR)
    assert "This assignment is still unpublished" in campus.page().text
    link["is_published"], lms.people["spring"]["ann"]["roles"] = True, ASSISTANT
    campus.page().press("Try again now")
    site.work()
    assert link["marks"] == {"bo": 0.5}
    assert "Not sent for Ann. The LMS answered 422" in campus.page().text
    for address in ("/courses/1/", f"{exam}/"):
        assert "Marks that could not be sent: 1" in site.teacher.open(address).text
    lms.people["spring"]["ann"]["roles"] = STUDENT
    site.work(6 * HOUR)
    assert link["marks"] == {"ann": 0.5, "bo": 0.5}
    assert "could not be sent" not in site.teacher.reload().text


@pytest.mark.parametrize("kind", ["moodle"])
def test_marks_find_their_column_and_no_other(campus, site, lms):
    lms.enrol("ann", number="ann")
    campus.link()
    exam, other = site.assign("exam"), site.assign("exam", title="Other")
    ann = campus.launch("ann").open(f"{exam}/work").press("Start the clock")
    ann.press("Hand in", {"1a": "7319", "action": "anyway"})
    site.release(exam)
    site.work()
    assert "no column" in campus.page().text
    first = campus.place(exam)
    site.work(HOUR)
    assert first["marks"] == {"ann": 0.5}

    first["course"], second = None, campus.place(exam)  # deleted, and placed again
    regrade(site, exam, "ann", "1b", 1)
    site.work()
    assert "does not exist" in campus.page().text
    site.work(HOUR)
    assert second["marks"] == {"ann": 0.75}

    second["item"]["custom"] = campus.place(other)["item"]["custom"]
    assert campus.launch("prof", second).address == f"{other}/"
    regrade(site, exam, "ann", "1b", 2)
    site.work(HOUR)
    assert second["marks"] == {"ann": 0.75} and "no column" in campus.page().text


def test_a_copied_course_leads_to_the_copy_and_never_to_last_term(campus, site, lms):
    lms.enrol("ann")
    campus.link()
    old = campus.place(site.assign("exam"))
    lms.deployment, copied = "2:second", lms.add_link(old["item"], "autumn")
    lms.enrol("prof", TEACHER, "autumn")
    lms.enrol("ann", course="autumn")
    campus.launch("ann", copied, course="autumn", status=400)
    assert campus.launch("ann", old).address == "/assignments/1/work"
    teacher = campus.launch("prof", copied, course="autumn")
    teacher.press("Copy the course", {"first_day": "2027-03-01"})
    assert "not ready" in campus.launch("ann", copied, course="autumn").text
    campus.launch("prof", copied, course="autumn", tab=teacher).press("Publish")
    ann = campus.launch("ann", copied, course="autumn").press("Start the clock")
    ann.press("Hand in", {"1a": "7319", "action": "anyway"}).open("/assignments/1/work", 404)
    site.work()
    teacher.open("/assignments/2/").press("Save the release", {"what": "marks"})
    site.work()
    assert (old["marks"], copied["marks"]) == ({}, {"ann": 0.5})

    stray = lms.add_link(campus.place(site.assign("exam", title="Later"))["item"], "autumn")
    assert campus.launch("ann", stray, course="autumn").address == "/courses/2/"
    assert "Later" in campus.launch("prof", stray, course="autumn", tab=teacher).text
    assert "Choose an" in teacher.press("Save where it leads", {"assignment": "3"}).text
    teacher.press("Save where it leads", {"assignment": "2"})
    assert campus.launch("ann", stray, course="autumn").address == "/assignments/2/work"

    teacher.press("Unlink it")
    assert "Ann" in teacher.open("/courses/2/gradebook").text
    campus.launch("ann", copied, course="autumn", status=400)
