import csv
import io
import json
import zipfile
from fractions import Fraction

from mlexam.grader import marking as grader
from mlexam.hosting import courses, homework, review
from mlexam.hosting.demo import add_demo
from mlexam.hosting.tables import Course
from tests.hosting.site import DAY, FAMILY, HOUR, OWN, WRITTEN, on_sqlite
from tests.running import run


def sat(site, exam, name, answers):
    tab = site.join(name).open(f"{exam}/work").press("Start the clock")
    address, data, _ = tab.form("Hand in", {**answers, "action": "anyway"})
    return tab.post(address, data)


def table(tab, address):
    return list(csv.DictReader(io.StringIO(tab.open(address).reply.text)))


def graded_from_export(site, address, folder):
    """Each student's score as `mlexam grade` gives it, and as the host does."""
    data = site.teacher.open(f"{address}/files/class.zip").reply.data
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
    out = json.loads(run(f"grade {folder}/submissions --key {folder} --json").stdout)
    with (folder / "results" / "gradebook.csv").open(newline="") as file:
        assert list(csv.DictReader(file)) == table(site.teacher, f"{address}/files/gradebook.csv")
    return {one["id"]: one["score"] for one in out["students"]}


def test_a_request_a_regrade_and_its_reply(site):
    exam = site.assign("exam")
    ann, marker = sat(site, exam, "ann", {"1a": "7000"}), site.join("Tam", "assistant")
    ann.post(f"{exam}/work/request", {"part": "1a", "text": "Too soon."}, status=400)
    site.release(exam, "marks")
    site.work()
    address, data, _ = ann.open(f"{exam}/work").form("Send the request", {"text": "It was close."})
    assert ann.post(address, data).post(address, data).text.count("It was close.") == 1

    marker.open(f"{exam}/").follow("Requests").follow("See and change the mark")
    assert "0/2 → 1.5/2" in marker.press("Change the mark", {"score": "1.5"}).text
    assert site.score(exam, ann) == 0
    marker.press("Save", {"comment": "Near enough."})
    assert "“Near enough.” Tam, 01 Mar 2027, 09:00" in marker.follow("Decisions").text
    marker.follow("Requests").press("Send the reply", {"reply": "Agreed."})
    assert "1.5 / 4" in ann.reload().text
    assert "Tam replied: Agreed." in ann.text

    marker.follow("Decisions").follow("Undo").press("Save")
    assert site.score(exam, ann) == 0


def test_a_written_answer_is_pending_until_it_is_marked(site):
    exam = site.assign("exam", OWN, WRITTEN)
    ann = sat(site, exam, "ann", {"1a": "7319", "2a": "Because."})
    site.work(2 * DAY)
    assert "Ann ann pending 33.3% so far" in site.teacher.open("/courses/1/gradebook").text
    assert table(site.teacher, f"{exam}/files/moodle.csv") == []
    assert "Because." in site.teacher.open(f"{exam}/written/2a").text
    site.teacher.press("Save", {"ticked": "1", "comment": "Good."})
    site.release(exam, "marks")
    assert site.score(exam, ann) == 4
    assert "Marker’s comment: Good." in ann.reload().text
    assert "Ann ann 66.7% 66.7%" in site.teacher.open("/courses/1/gradebook").text


def test_an_upgrade_changes_no_mark_until_a_regrade(site, monkeypatch):
    exam = site.assign("exam")
    ann = sat(site, exam, "ann", {"1a": "7319"})
    assert site.score(exam, ann) == 2
    monkeypatch.setattr(grader, "read_part", lambda *_: grader.Judgement("wrong"))
    sat(site, exam, "bo", {})
    site.teacher.open(f"{exam}/policy").press("Save the policy", {"title": "Renamed"})
    site.work(2 * DAY)
    site.join("cy")
    assert site.score(exam, ann) == 2
    assert "2/2 → 0/2" in site.teacher.open(f"{exam}/decisions").follow("Mark everyone again").text
    site.teacher.press("Save")
    assert site.score(exam, ann) == 0


def test_a_long_regrade_is_left_to_the_worker(site, monkeypatch):
    exam = site.assign("exam")
    tabs = [sat(site, exam, name, {"1a": "1"}) for name in ("ann", "bo", "cy")]
    site.work()
    monkeypatch.setattr(review, "PATIENCE", 0)
    assert "1 of 3" in site.teacher.open(f"{exam}/decide/full-marks?part=1a", 202).text
    site.work()
    assert "raises 3" in site.teacher.reload().text
    site.teacher.press("Save")
    assert [site.score(exam, tab) for tab in tabs] == [2, 2, 2]


def test_a_fault_in_marking_one_student_leaves_theirs_pending(site, monkeypatch, caplog):
    exam, read = site.assign("exam"), grader.read_part

    def faulty(problem, part, answer):
        return read(problem, part, answer) if answer.text != "6060" else int(f"x{answer.text}")

    ann, bo = sat(site, exam, "ann", {"1a": "6060"}), sat(site, exam, "bo", {"1a": "7319"})
    monkeypatch.setattr(grader, "read_part", faulty)
    site.work(2 * DAY)
    assert [site.score(exam, tab) for tab in (ann, bo)] == [None, 2]
    assert "Ann ann pending" in site.teacher.open("/courses/1/gradebook").text
    assert "could not mark it" in site.teacher.open(f"{exam}/flagged").text
    assert "failed with ValueError" in caplog.text
    assert "x6060" not in caplog.text


def test_the_term_adds_up(site):
    exam = site.assign("exam", title="Exam")
    works = [site.assign("homework", title="Sheet") for _ in range(2)]
    site.assign("homework", title="Later", due=site.clock.now + 9 * DAY)
    ann, bo = sat(site, exam, "ann", {"1a": "7319"}), site.join("bo")
    ann.open(f"{works[0]}/work").press("Start").follow("Go to").press("Check", {"1a": "7319"})
    ann.press("Check", {"1b": ["4127", "5381"]})
    site.teacher.open(f"{exam}/students/{bo.member}").press("Save their times", {"excused": "on"})
    rule = {"homework": "25", "exams": "75", "drop_lowest": "1", "grades": "A 70, B 62.5, F 0"}
    site.teacher.open("/courses/1/settings").press("Save the settings", rule)
    site.work(2 * DAY)
    rows = table(site.teacher, "/courses/1/gradebook/gradebook.csv")
    assert [(r["total"], r["grade"], r["Exam"], r["Later"]) for r in rows] == [
        ("62.50", "B", "50.00", ""),
        ("0.00", "F", "", ""),
    ]
    rows = table(site.teacher, "/courses/1/gradebook/canvas.csv")
    assert [row["mlexam total"] for row in rows] == ["100.00", "62.50", "0.00"]
    assert "EX" in site.teacher.open(f"{exam}/files/canvas.csv").reply.text


def test_an_exported_exam_gets_the_same_marks_from_grade(site, tmp_path):
    problems = OWN, WRITTEN, {"family": "normal-equations"}
    exam = site.assign("exam", *problems, late_days=1, per_day=Fraction(1, 10))
    ann = sat(site, exam, "ann", {"1a": "8642", "1b": ["4127", "1"], "2a": "One\r\n\r\n1a: two"})
    bo = site.join("bo").open(f"{exam}/work").press("Start the clock")
    for name, part in site.sheet(exam, ann).parts():  # he has her answers, and not his own
        bo.type(name, part.expected)
    site.join("cy")
    excused = site.join("di").member
    site.work(DAY + HOUR)
    sat(site, exam, "ed", {"1a": "7319", "1b": ["4127", "5381"], "3a": "(("})
    site.work(DAY)
    teacher = site.teacher
    teacher.open(f"{exam}/students/{excused}").press("Save their times", {"excused": "on"})
    teacher.open(f"{exam}/written/2a?student=ann").press("Save", {"mark 1": "0.5"})
    teacher.open(f"{exam}/decide/mark?student=ann&part=1a&score=0.25").press("Save")
    teacher.open(f"{exam}/decide/drop?part=3b").press("Save")
    site.work()
    assert "right for the sheet of Ann" in teacher.open(f"{exam}/flagged").text
    scores = graded_from_export(site, exam, tmp_path / "class")
    assert (scores["ann"], scores["cy"]) == (1.75, None)
    assert scores["ed"] == 3  # a tenth of the ten points that are left


def test_exported_homework_has_the_numbers_and_the_tries_that_count(site, tmp_path):
    ann = site.join("ann")
    work = site.assign("homework", FAMILY, draws=2)
    ann.open(f"{work}/work").press("Start").follow("Go to problem 1")
    while "Give it up" in ann.text:
        ann.press("Give it up")
    ann.press("Try fresh numbers")
    with site.host.db() as db:
        part = homework.problems(db, site.sitting(db, work, ann))[0][1].parts[0]
    ann.press("Check", {"1a": part.expected})
    site.work(2 * DAY)
    assert graded_from_export(site, work, tmp_path / "class") == {"ann": part.points}


@on_sqlite
def test_the_demo_is_added_once_and_says_that_it_is_made_up(site):
    add_demo(site.host)
    add_demo(site.host)
    with site.host.db() as db:
        assert db.get(Course, 3) is None
        assert len(courses.students(db, db.get(Course, 2))) == 8
    assert "made up" in site.teacher.open("/courses/2/gradebook").page.text
    assert "%" in site.teacher.text


def test_a_corrected_key_finds_the_try_that_was_right_and_checks_later_ones(site):
    ann, bo = site.join("ann"), site.join("bo")
    work = site.assign("homework", OWN, FAMILY)
    for tab in (ann, bo):
        tab.open(f"{work}/work").press("Start").follow("Go to problem 1")
    ann.press("Check", {"1a": "6000"}).press("Check", {"1a": "5"}).press("Give it up")
    assert site.score(work, ann) == 0
    site.teacher.open(f"{work}/parts/1a").press("Correct the key", {"answer": "600"}).press("Save")
    site.teacher.press("Correct the key", {"answer": "6000"}).press("Save")
    assert site.score(work, ann) == 2
    assert "Correct 2 / 2" in bo.press("Check", {"1a": "6000"}).text
    site.teacher.open(f"{work}/parts/2a").follow("Work out the keys again").press("Save")
    assert len(site.teacher.open(f"{work}/decisions").page.select(".lines li")) == 2


@on_sqlite
def test_every_kind_of_concept_item_can_be_corrected(site):
    exam = site.assign("exam", {"family": "knn-concepts", "count": 3})
    ann = sat(site, exam, "ann", {})
    site.work()
    kinds = set()
    for name, part in site.sheet(exam, ann).parts():
        last = [*part.form.choices[-1:]]
        fields = {"pair": last * len(part.form.entries)} if part.form.entries else {"right": last}
        page = site.teacher.open(f"{exam}/parts/{name}")
        page.press("Correct the key", fields if last else {"answer": "true"}).press("Save")
        kinds.add(part.form.kind)
    assert len(kinds) > 1
    assert "Correct the key of item" in site.teacher.open(f"{exam}/decisions").text
