import pytest

from mlexam.hosting import courses
from mlexam.hosting.lti.matching import match
from mlexam.hosting.tables import Course
from mlexam.records.students import Student
from tests.hosting.lti.fake import ASSISTANT, ROSTER, TEACHER
from tests.hosting.site import DAY, upload

ANN = Student("", "Ann Lee", "ann@x.edu", "alee", number="0042", canvas_id="7")


@pytest.mark.parametrize(
    ("roster", "candidates", "is_sure"),
    [
        ([Student("42")], [0], True),
        ([Student("ANN@x.edu", "A. Lee")], [0], True),
        ([Student("s1", "Lee, Ann", "ann@x.edu")], [0], True),
        ([Student("alee")], [0], True),
        ([Student("7", "Lee, Ann", canvas_id="7")], [0], True),
        ([Student("42", "Bo Wu", canvas_id="42")], [], True),
        ([Student("7", "Bo Wu")], [], True),
        ([Student("s1", "Bo Lee", "bo@x.edu")], [], True),
        ([Student("42", "Bo Wu", "bo@x.edu")], [0], False),
        ([Student("s1", "Ann Lee", "ann@x.edu", number="43")], [0], False),
        ([Student("42"), Student("s2", email="ann@x.edu")], [0, 1], False),
        ([Student("s1", "Lee, Ann B.", "home@y.org")], [0], False),
        ([Student("s1", "Annie Lee")], [0], False),
        ([Student("s1")], [0], False),
    ],
)
def test_who_someone_is(roster, candidates, is_sure):
    assert match([ANN], dict(enumerate(roster)), ()) == [(candidates, is_sure)]


def test_nobody_gets_a_student_whom_another_has_or_wants():
    assert match([ANN], {1: ANN}, {1}) == [([1], False)]
    assert match([ANN, ANN], {1: ANN}, ()) == [([1], False)] * 2


def students(site):
    with site.host.db() as db:
        return {one.details.id for one in courses.students(db, db.get(Course, 1))}


def test_a_doubt_is_put_to_the_instructor(campus, site, lms):
    listed = "id,name,email\n1,Ann Lee,ann@example.edu\n2,Bo Wu,bo@home.org\n3,Cy Poe,cy@home.org\n"
    site.teacher.open("/courses/1/people").press(
        "Add the students", {"roster": upload(listed, "r.csv")}
    )
    campus.link()
    for id, name in (("ann", "Ann Lee"), ("bo", "Bo Wu"), ("cy", "Cy Poe")):
        lms.enrol(id, name=name)
    first = campus.launch("ann")
    assert "not certain" in campus.launch("bo", status=400).text
    assert "say who they are: 1" in site.teacher.open("/courses/1/").text
    page = campus.sync()
    assert students(site) == {"1", "2", "3"}
    assert "No LMS account is known for Bo Wu, Cy Poe" in page.text
    likely = page.page.select_one("optgroup option")["value"]
    assert "Choose a student" in page.press("Save who they are", {"member": "1"}).text
    page.press("Save who they are", {"member": likely}).press("Save who", {"member": "new"})
    campus.launch("bo"), campus.launch("cy")
    assert students(site) == {"1", "2", "3", "cy@example.edu"}

    lms.enrol("twin", name="Ann Lee", email="ann@example.edu")
    campus.launch("twin", status=400)
    likely = campus.page().page.select_one("optgroup option")["value"]
    page.press("Save who they are", {"member": likely})
    first.open("/courses/1/", 401)
    campus.launch("twin"), campus.launch("ann", status=400)


def test_a_roster_of_several_pages_is_read_whole_or_not_at_all(campus, site, lms):
    for number in range(120):
        lms.enrol(f"s{number}", number=f"n{number}")
    lms.enrol("gone", status="Inactive")
    campus.link()
    assert students(site) == {f"n{number}" for number in range(120)}
    assert lms.asked.count("members") == 3
    del lms.people["spring"]["s0"]
    answers = iter([None, ("Gateway", 502)])
    lms.broken["members"] = lambda: next(answers, None)
    assert "answered 502" in campus.sync().text and len(students(site)) == 120
    site.work(61)
    assert "answered 502" not in campus.page().text and len(students(site)) == 119


def test_someone_who_leaves_keeps_their_work(campus, site, lms):
    for id in ("ann", "bo"):
        lms.enrol(id)
    lms.enrol("tam", TEACHER)
    campus.link()
    link = campus.place(exam := site.assign("exam"))
    ann, tam = campus.sit("ann", link, {"1a": "7319"}), campus.launch("tam")
    lms.enrol("admin", TEACHER)
    admin = campus.launch("admin")
    for id in ("ann", "admin"):
        del lms.people["spring"][id]
    lms.enrol("tam", ASSISTANT)
    site.work(DAY + 1)
    campus.launch("bo")  # which has a roster that is a day old read again
    site.work()
    assert students(site) == {"bo@example.edu"}
    ann.reload(404), tam.open("/courses/1/people", 403), admin.open("/courses/1/people")

    lms.enrol("ann")
    del lms.people["spring"]["tam"]
    site.teacher.open("/courses/1/people").follow("Bo").press("They have left")
    campus.sync()
    site.release(exam)
    site.work()
    assert (students(site), link["marks"]) == ({"ann@example.edu"}, {"ann": 0.5})
    tam.open("/courses/1/", 404)
    assert "no longer" in campus.launch("bo", status=400).text

    lms.people["spring"] = {}  # as when the term has ended
    campus.sync()
    assert students(site) == {"ann@example.edu"}


@pytest.mark.parametrize("kind", ["canvas", "moodle"])
def test_a_scope_that_is_withheld_is_named(campus, lms):
    lms.scopes.remove(ROSTER)
    campus.link()
    assert "does not let mlexam read the roster" in campus.page().text
    assert "members" not in lms.asked
