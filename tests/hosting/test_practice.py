import sqlite3
from contextlib import closing
from importlib import resources

from mlexam.hosting.history import MemberHistory
from mlexam.hosting.tables import Member, Table

PRACTICE = "/courses/1/practice"


def test_it_has_the_tables_of_a_local_history():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript((resources.files("mlexam.practice") / "schema.sql").read_text("utf-8"))
        names = db.execute(
            "SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'"
        ).fetchall()
        for (name,) in names:
            local = [(row[1], bool(row[5])) for row in db.execute(f"PRAGMA table_info({name})")]
            assert [(c.name, c.primary_key) for c in Table.metadata.tables[name].c] == local
    assert len(names) == 11


def test_a_round_a_mock_and_a_plan_on_the_course_s_topics(site):
    topics = {"course": "standard", "topic": "metrics"}
    site.teacher.open("/courses/1/settings").press("Save the settings", topics)
    ann = site.join("ann").open("/").follow("Practise")
    assert "Print an exam" not in ann.text
    ann.post(f"{PRACTICE}/rounds", {"family": "confusion-matrix", "minutes": "20", "token": "t"})
    with site.host.db() as db:
        history = MemberHistory(db, db.get(Member, ann.member))
        assert history.syllabus().topics == ("metrics",)
        part = history.attempt(history.round(1), 1).task.parts[0]
    ann.type("1a", "1\0")
    assert (
        "Try once more"
        in ann.press("Check", {"1a": str([[9] * part.form.shape[1]] * part.form.shape[0])}).text
    )
    assert "Second try: correct" in ann.press("Check", {"1a": part.expected}).text
    ann.press("Hint").press("Show me")
    assert "You have done 1 problem" in ann.open(f"{PRACTICE}/").text
    ann.press("Sit a timed mock", {"minutes": "10"}).press("Hand in").press("Hand in anyway")
    assert "Mock exam results" in ann.text
    ann.open(f"{PRACTICE}/plan/date").press("plan", {"day": "2027-03-20"})
    assert "confusion matrix" in ann.follow("Mistakes").text
    ann.follow("Progress").follow("Plan").follow("Method cards")
    assert "Practise what you are worst at" in site.join("bo").open(f"{PRACTICE}/").text

    site.teacher.reload().press("Save the settings", {"practice": None})
    ann.open(f"{PRACTICE}/", 404)
