import csv
import io
import json
import re
from dataclasses import replace

import pytest
from aiosmtpd.controller import Controller
from msgspec import structs
from sqlalchemy import select

from mlexam.hosting.settings import Mail
from mlexam.hosting.tables import Table
from tests.hosting.postgres import free_port
from tests.hosting.site import DAY, OWN, WRITTEN, upload

PEOPLE = "/courses/1/people"
ROSTER = (
    "Class list\n\nID;Name;Email\n007;Zoë Ash;zoe@example.edu\n008;Bo;bounce@example.edu\n9;Cy;\n"
)


def enrol(site, text=ROSTER):
    roster = upload(text.encode("cp1252"), "roster.csv")
    return site.teacher.open(PEOPLE).press("Add the students", {"roster": roster})


def everything(site):
    with site.host.db() as db:
        return repr([db.execute(select(table)).all() for table in Table.metadata.sorted_tables])


def test_a_roster_gives_links_that_are_stored_only_as_hashes(site):
    assert "Students added: 3" in enrol(site).text
    text = site.teacher.press("Download the links").reply.data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [(r["id"], r["name"]) for r in rows] == [("008", "Bo"), ("9", "Cy"), ("007", "Zoë Ash")]
    zoe = site.tab(rows[2]["link"])
    assert rows[2]["link"].rpartition("/")[2] not in everything(site)

    again = enrol(site, "id,name\n007,Zoë Birch\n10,Di\n").text
    assert "Students added: 1. Students whose details changed: 1." in again
    assert "No longer listed, but kept" in again
    assert "Zoë Birch" in zoe.open("/").page.text
    assert site.teacher.press("Download the links").reply.text.count("/join/") == 1


def test_a_bad_roster_names_its_row_and_adds_nobody(site):
    assert "roster.csv, rows 2 and 3" in enrol(site, "id,name\n1,A\n1,B\n").text
    assert "Personal links" not in site.teacher.text


@pytest.fixture
def inbox(site):
    class Inbox(list):
        async def handle_RCPT(self, server, session, envelope, address, options):
            envelope.rcpt_tos.append(address)
            return "550 No such user" if address.startswith("bounce") else "250 OK"

        async def handle_DATA(self, server, session, envelope):
            self.append(envelope)
            return "250 OK"

    server = Controller(Inbox(), "127.0.0.1", free_port())
    mail = Mail("127.0.0.1", "ML <ml@example.edu>", server.port, "none")
    site.host = replace(site.host, settings=structs.replace(site.host.settings, mail=mail))
    site.app.config["HOST"] = site.host
    yield server
    server.stop(no_assert=True)


def test_links_go_by_mail_and_each_failure_is_shown(site, inbox):
    assert "1 could not be" in enrol(site).press("Email the links").text
    site.work()
    assert site.teacher.reload().text.count("Not sent: [Errno") == 2
    inbox.start()
    site.teacher.press("Email the links")
    site.work()
    assert "Bo 008 Not sent: the mail server refused this address." in site.teacher.reload().text
    (sent,) = inbox.handler
    assert sent.rcpt_tos == ["zoe@example.edu"]
    link = re.search(r"http://\S+", sent.content.decode())[0]
    assert "Zoë Ash" in site.tab(link).page.text


def test_someone_who_has_left_keeps_their_work_and_someone_erased_leaves_no_trace(site):
    ann, _ = site.join("ann", name="Annabel"), site.join("bo")
    exam = site.assign("exam", OWN, WRITTEN)
    ann.open(f"{exam}/work").press("Start the clock")
    ann.press("Hand in", {"1a": "7319", "2a": "Annabel's words", "action": "anyway"})
    ann.open("/courses/1/practice/topics").press("Save").press("Start practising")
    site.work(2 * DAY)
    teacher = site.teacher
    teacher.open(f"{exam}/written/2a?student=ann").press("Save", {"comment": "For Annabel"})
    teacher.open(f"{exam}/decide/mark?student=ann&part=1b&score=1").press("Save")

    teacher.open(f"{PEOPLE}/{ann.member}").press("They have left")
    ann.open("/courses/1/", 404)
    site.work()
    assert "Annabel" not in teacher.open("/courses/1/gradebook").text
    teacher.open(f"{exam}/decide/drop?part=1a")
    teacher.open(f"{PEOPLE}/{ann.member}").press("Put them back")
    assert site.score(exam, ann) == 3

    held = teacher.follow("Download their data").reply.text
    (work,) = json.loads(held)["assignments"]
    assert [answer["text"] for answer in work["answers"]] == ["7319", "Annabel's words"]
    assert json.loads(held)["practice"]
    assert "4127" not in json.dumps(work)

    teacher.open(f"{PEOPLE}/{ann.member}").press("Erase them for good", {"id": "bo"})
    assert "Annabel" in everything(site)
    teacher.press("Erase them for good", {"id": "ann"})
    site.work()
    assert not re.search("Annabel|ann@|'ann'|'practice'|diagnostic", everything(site))
    ann.open("/courses/1/", 401)


def test_a_course_is_deleted_only_by_its_title(site):
    site.join("ann", name="Annabel").open("/courses/1/practice/").press("Start practising")
    site.assign("homework")
    site.teacher.open("/courses/1/settings").press("Delete the course", {"title": "Other"})
    assert "Your courses" in site.teacher.press("Delete the course", {"title": "ML"}).text
    assert not re.search("Annabel|Sums|diagnostic", everything(site))


def test_published_work_cannot_be_lost(site):
    ann = site.join("ann")
    work = site.assign("homework")
    overview = site.teacher.open(f"{work}/")
    ann.open(f"{work}/work").press("Start")
    assert "1 student has started it" in overview.press("Make it a draft").text
    assert "1 student has started it" in overview.post(f"{work}/delete").text
