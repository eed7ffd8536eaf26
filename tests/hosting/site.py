"""A hosted class in this process, on a clock of its own, and tabs that use it as people do."""

from datetime import UTC, datetime
from io import BytesIO
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from msgspec import convert
from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from mlexam.exam.blueprint import Blueprint
from mlexam.hosting import accounts, assignments, courses, dealing, jobs
from mlexam.hosting.tables import Assignment, Course, Member
from mlexam.records.students import Student
from mlexam.web.host.app import host_app

MINUTE, HOUR, DAY = 60, 3600, 86_400
START = datetime(2027, 3, 1, 9, tzinfo=UTC).timestamp()
FAMILY = {"family": "confusion-matrix"}
# Its keys are the same on every sheet, and are in no other text.
OWN = {
    "title": "Sums",
    "parts": [
        {
            "prompt": "First?",
            "answer": 7319,
            "points": 2,
            "hint": "Hint-one.",
            "solution": "Working-one.",
            "slips": [{"answer": 8642, "advice": "Advice-one."}],
        },
        {"prompt": "Second?", "answer": "[4127, 5381]", "kind": "vector", "points": 2},
    ],
}
WRITTEN = {
    "title": "Prose",
    "parts": [
        {"prompt": "Why?", "solution": "Model-why.", "rubric": [{"text": "Line-why.", "points": 2}]}
    ],
}

on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now


class Tab:
    """A page with no script. `seen` has the text of every response."""

    def __init__(self, client, seen=None):
        self.client, self.seen = client, [] if seen is None else seen

    def another(self):
        """A second tab of the same browser, on the same page."""
        return Tab(self.client, self.seen).open(self.address)

    def open(self, address, status=200):
        address = address.removeprefix("http://127.0.0.1:8644")
        return self._show(self.client.get(address, follow_redirects=True), status)

    def reload(self, status=200):
        return self.open(self.address, status)

    def post(self, address, data=(), status=200):
        data, address = MultiDict(data), address.removeprefix("http://127.0.0.1:8644")
        data.setdefault("csrf_token", self.token)
        return self._show(self.client.post(address, data=data, follow_redirects=True), status)

    def follow(self, words, status=200):
        links = [a for a in self.page.select("a[href]") if words in _words(a)]
        assert links, f"no link {words!r} in: {self.text}"
        exact = [a for a in links if _words(a) == words]
        return self.open(urljoin(self.address, (exact or links)[0]["href"]), status)

    def form(self, words, fields=(), within="body"):
        """What pressing a button would send. A field of None is left out."""
        buttons = [b for b in self.page.select(f"{within} button") if words in _words(b)]
        assert buttons, f"no button {words!r} in: {self.text}"
        form, data = buttons[0].find_parent("form"), MultiDict()
        for control in (*form.select("input[name], textarea[name], select[name]"), buttons[0]):
            if control.get("type") in ("radio", "checkbox") and not control.has_attr("checked"):
                continue
            if control.name == "select":
                value = (control.select("[selected]") or control.select("option"))[0]["value"]
            else:
                usual = "on" if control.get("type") == "checkbox" else ""
                value = control.text if control.name == "textarea" else control.get("value", usual)
            if control.get("name"):
                data.add(control["name"], value)
        for name, value in dict(fields).items():
            data.setlist(name, value if isinstance(value, list) else [value] * (value is not None))
        return urljoin(self.address, form.get("action", "")), data, form.get("method", "get")

    def press(self, words, fields=(), status=200, within="body"):
        address, data, method = self.form(words, fields, within)
        if method == "get":
            reply = self.client.get(address, query_string=data, follow_redirects=True)
        else:
            reply = self.client.post(address, data=data, follow_redirects=True)
        return self._show(reply, status)

    def type(self, part, text, status=200, **more):
        """Save a part's box as the page's script does, and return the preview."""
        address = self.page.select_one(f"#part-{part} [data-draft]")["data-draft"]
        reply = self.client.post(address, data={part: text, "csrf_token": self.token, **more})
        self.seen.append(reply.text)
        assert reply.status_code == status, reply.text
        return reply.text

    def _show(self, reply, status):
        self.reply, self.address = reply, reply.request.full_path.rstrip("?")
        is_page = reply.mimetype == "text/html"
        self.seen.append(reply.data.decode(errors="replace"))
        if is_page:
            self.page = BeautifulSoup(reply.text, "html.parser")
            self.text = _words(self.page.select_one("main") or self.page)
            if sealed := self.page.select_one("[name=csrf_token]"):
                self.token = sealed["value"]
        assert reply.status_code == status, self.text if is_page else reply.data[:200]
        return self


def _words(element):
    return " ".join(element.get_text(" ").split())


def upload(text, name):
    return BytesIO(text if isinstance(text, bytes) else text.encode()), name


class Site:
    """It has a course, whose instructor has the tab `teacher`."""

    def __init__(self, host):
        self.host, self.clock, self.app = host, host.clock, host_app(host)
        with host.db() as db:
            link = accounts.first_link(db)
            self.course = courses.make(db, accounts.first_instructor(db), "ML", "Europe/London").id
        self.teacher = self.tab(link)

    def tab(self, link=None):
        tab = Tab(self.app.test_client())
        return tab.open(link).press("Sign in") if link else tab

    def join(self, id, role="student", name=None):
        """Someone new, signed in. Their tab has the id of their `member`."""
        with self.host.db() as db:
            course = db.get(Course, self.course)
            if role == "student":
                listed = [Student(id, name or id.title(), f"{id}@example.edu")]
                (member,) = courses.enrol(db, course, listed, is_whole=False).added
            else:
                member = courses.add_staff(db, course, name or id, "", role)
            tab = self.tab(courses.new_links(db, [member])[member])
        tab.member = member.id
        return tab

    def assign(self, kind, *problems, title="Work", publish=True, blueprint=(), **policy):
        """Return its address. By default it opens now, and is due in a day."""
        policy = {"opens": self.clock.now, "due": self.clock.now + DAY, **policy}
        with self.host.db() as db:
            made = assignments.make(db, db.get(Course, self.course), kind, title)
            wanted = {"title": title, "problems": problems or [OWN], **dict(blueprint)}
            assignments.set_problems(db, made, convert(wanted, Blueprint))
            usual = replace(made.policy, releases_itself=False)
            assignments.set_policy(db, made, title, replace(usual, **policy))
            if publish:
                assignments.publish(db, made)
        self.work()
        return f"/assignments/{made.id}"

    def work(self, after=0):
        """Let some seconds pass, and do what the worker would."""
        self.clock.now += after
        jobs.finish(self.host)

    def sheet(self, address, tab):
        with self.host.db() as db:
            return self.sitting(db, address, tab).sheet

    def sitting(self, db, address, tab):
        assignment = db.get(Assignment, int(address.rpartition("/")[2]))
        return dealing.find(db, assignment, db.get(Member, tab.member))

    def score(self, address, tab):
        """The stored one, once the worker has caught up."""
        self.work()
        with self.host.db() as db:
            return self.sitting(db, address, tab).mark.score

    def release(self, address, what="solutions"):
        self.teacher.open(f"{address}/").press("Save the release", {"what": what})
