"""What a change in mid-run does to marks: of a key, a decision, a policy or a student's time."""

from fractions import Fraction
from pathlib import Path
from shutil import unpack_archive

import pytest

from tests.hosting.site import DAY, FAMILY, HOUR, MINUTE, OWN, WRITTEN, on_sqlite
from tests.hosting.test_homework import RIGHT, begun, check
from tests.hosting.test_marks import graded_from_export, sat, table
from tests.hosting.test_people import enrol
from tests.running import read_csv, refusal, run

LATE = {"late_days": 2, "per_day": Fraction(1, 10)}


def start(site, work, name):
    return site.join(name).open(f"{work}/work").press("Start").follow("Go to problem 1")


@pytest.mark.parametrize(("mark", "score"), [("2", Fraction(17, 5)), ("0.5", 2)])
def test_a_late_written_answer_reaches_its_marker(site, mark, score, tmp_path):
    ann, work = begun(site, OWN, WRITTEN, **LATE)
    check(ann, "1a", "7319")
    site.work(DAY + HOUR)
    ann.open(f"{work}/work/2").press("Send this answer", {"2a": "Late words."})
    site.work(3 * DAY)
    assert "Late words." in site.teacher.open(f"{work}/written/2a").text
    site.teacher.press("Save", {"mark 1": mark})
    assert site.score(work, ann) == score
    assert graded_from_export(site, work, tmp_path / "class") == {"ann": float(score)}


def test_a_written_answer_that_was_touched_late_is_first_marked_as_it_was_on_time(site):
    ann, work = begun(site, WRITTEN, **LATE)
    ann.type("1a", "On time.")
    site.work(DAY + HOUR)
    ann.type("1a", "On time!")
    site.work(3 * DAY)
    assert "On time." in site.teacher.open(f"{work}/written/1a").text
    site.teacher.press("Save", {"ticked": "1"})
    assert site.score(work, ann) == 2


def test_a_written_mark_is_for_the_answer_that_was_marked_and_no_other(site):
    ann, exam = site.join("ann"), site.assign("exam", WRITTEN)
    site.work()
    site.teacher.open(f"{exam}/written/1a", 404)  # nobody waits for a mark
    site.teacher.open(f"{exam}/written/1a?student=ann").press("Save")
    ann.open(f"{exam}/work").press("Start the clock").press("Hand in", {"1a": "Words."})
    site.work(2 * DAY)
    assert "Ann ann pending pending" in site.teacher.open("/courses/1/gradebook").text
    assert "Words." in site.teacher.open(f"{exam}/written/1a").text


def test_an_accepted_answer_and_a_credited_slip_reach_earlier_tries(site):
    ann, work = begun(site)
    bo, cy = start(site, work, "bo"), start(site, work, "cy")
    check(check(check(ann, "1a", "55"), "1a", "1"), "1a", "2")
    check(bo, "1a", "55")
    check(check(cy, "1a", "8642"), "1a", "3")
    site.teacher.open(f"{work}/decide/accept?student=bo&part=1a&everyone=1").press("Save")
    slip = site.sheet(work, cy).problems[0].parts[0].slips[0].id
    site.teacher.open(f"{work}/decide/credit?part=1a&slip={slip}&percent=50").press("Save")
    assert [site.score(work, tab) for tab in (ann, bo, cy)] == [2, 2, 1]
    assert "Correct 2 / 2 Your answer 55 (b)" in bo.reload().text
    assert "8642 , which earned 1 and counts" in cy.reload().text


def test_a_corrected_key_reaches_the_page_and_gives_back_the_tries_that_were_left(site):
    ann, work = begun(site)
    bo = start(site, work, "bo")
    check(check(ann, "1a", "7319"), "1b", RIGHT)
    check(bo, "1a", "6000")
    site.teacher.open(f"{work}/parts/1a").press("Correct the key", {"answer": "6000"}).press("Save")
    assert "Correct 2 / 2" in bo.reload().text
    assert "Wrong 0 / 2" in ann.reload().text
    assert "2 tries left" in ann.text
    assert "4 / 4" in check(ann, "1a", "6000").text
    assert site.score(work, ann) == 4
    assert "Key 6000" in site.teacher.open(f"{work}/students/{ann.member}").text


@on_sqlite
def test_an_unchecked_answer_still_counts_when_a_part_before_it_opens_again(site):
    ann, work = begun(site)
    check(ann, "1a", "7319").type("1b", "[4127, 5381]")
    site.work(2 * DAY)
    assert site.score(work, ann) == 4
    site.teacher.open(f"{work}/decide/key?part=1a&answer=1").press("Save")
    assert site.score(work, ann) == 2


@on_sqlite
def test_someone_who_has_left_does_not_set_the_maximum_for_an_lms(site):
    exam = site.assign("exam")
    _, bo = (sat(site, exam, name, {"1a": "7319"}) for name in ("ann", "bo"))
    site.work()
    site.teacher.open(f"/courses/1/people/{bo.member}").press("They have left")
    site.teacher.open(f"{exam}/decide/drop?part=1b").press("Save")
    site.work()
    most, ann = ([*row.values()][-1] for row in table(site.teacher, f"{exam}/files/canvas.csv"))
    assert (most, ann) == ("2.00", "2.00")


@on_sqlite
@pytest.mark.parametrize(
    ("folder", "score"), [("{}/files", "2.00"), ("/courses/1/gradebook", "50.00")]
)
def test_a_file_for_an_lms_does_not_wait_for_the_worker_to_have_a_change(site, folder, score):
    exam = site.assign("exam", late_days=1, per_day=Fraction(1, 4))
    site.work(DAY + HOUR)
    sat(site, exam, "ann", {"1a": "7319"})
    site.work()
    site.teacher.open(f"{exam}/policy").press("Save", {"per_day": "0"})
    (ann,) = table(site.teacher, f"{folder.format(exam)}/moodle.csv")
    assert [*ann.values()][-1] == score


def test_more_tries_open_a_part_again_and_cannot_cost_what_followed_from_it(site):
    ann, work = begun(
        site,
        {
            "family": "normal-equations",
            "parts": [{"name": "theta", "points": 1}, {"name": "prediction", "points": 5}],
        },
        tries=1,
    )
    problem = site.sheet(work, ann).problems[0]
    theta = problem.parts[0]
    slip = next(one.value for one in theta.slips if not one.execution)
    intercept, slope = map(Fraction, slip.strip("[]").split(","))
    check(check(ann, "1a", slip), "1b", str(intercept + slope * Fraction(problem.given["query"])))
    before = site.score(work, ann)
    assert before >= 5
    site.teacher.open(f"{work}/policy").press("Save", {"tries": "2"})
    check(ann.reload(), "1a", theta.expected)
    assert site.score(work, ann) == before
    assert f"{float(before):g} / 6" in ann.open(f"{work}/work").text


def test_decisions_go_when_it_is_made_a_draft(site):
    ann, work = site.join("ann"), site.assign("homework")
    site.teacher.open(f"{work}/decide/key?part=1a&answer=1").press("Save")
    site.teacher.open(f"{work}/").press("Make it a draft").press("Publish")
    check(ann.open(f"{work}/work").press("Start").follow("Go to"), "1a", "7319")
    assert site.score(work, ann) == 2


def test_a_finished_exam_keeps_the_extra_time_that_it_was_sat_with(site):
    ann = site.join("ann")
    theirs = f"/courses/1/people/{ann.member}"
    site.teacher.open(theirs).press("Save their details", {"percent": "50"})
    exam = site.assign("exam", minutes=60)
    ann.open(f"{exam}/work").press("Start the clock")
    site.work(80 * MINUTE)
    ann.type("1a", "7319")
    site.work(HOUR)
    site.teacher.open(theirs).press("Save their details", {"percent": "0"})
    site.teacher.open(f"{exam}/policy").press("Save", {"title": "Renamed"})
    assert site.score(exam, ann) == 2


def test_a_new_due_time_does_not_reopen_sheets_whose_solutions_are_out(site):
    ann, work = begun(site, releases_itself=True)
    site.work(2 * DAY)
    later = {"due": "2027-04-01T10:00"}
    assert (
        "take the release back"
        in site.teacher.open(f"{work}/policy").press("Save", later, 400).text
    )
    site.release(work, "nothing")
    site.teacher.open(f"{work}/policy").press("Save", later)
    assert "Go to problem 1" in ann.open(f"{work}/work").text


def test_someone_who_never_started_does_not_see_their_own_sheet(site):
    work = site.assign("homework", FAMILY, releases_itself=True)
    site.join("ann")
    site.work(2 * DAY)
    late = site.join("late")
    site.work()
    shown = late.open(f"{work}/work").page.select_one("table").text
    site.teacher.open(f"{work}/students/{late.member}").press("Save", {"due": "2027-04-01T10:00"})
    assert late.reload().press("Start").follow("Go to").page.select_one("table").text != shown


def test_time_that_the_instructor_gives_is_not_late(site):
    exam = site.assign("exam", minutes=60, late_days=1, per_day=Fraction(1, 2))
    ann = sat(site, exam, "ann", {"1a": "7319"})
    site.work(DAY - 30 * MINUTE)
    assert "due in 30 minutes" in site.join("bo").open(f"{exam}/work").text
    site.work(HOUR)
    site.teacher.open(f"{exam}/students/{ann.member}").press("Open it again", {"minutes": "5"})
    ann.reload().press("Hand in", {"1b": RIGHT})
    assert site.score(exam, ann) == 4


def test_a_roster_with_fewer_columns_takes_no_detail_away(site):
    enrol(site, "id,name,email\n1,Ann,ann@example.edu\n")
    assert "changed: 0" in enrol(site, "id,name\n1,Ann\n").text


@on_sqlite
def test_whoever_still_has_time_is_pending_in_a_download(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ann, work = begun(site, OWN, WRITTEN)
    bo, _ = site.join("bo"), start(site, work, "cy")
    check(ann, "1a", "7319")
    for one in (ann, bo):
        site.teacher.open(f"{work}/students/{one.member}")
        site.teacher.press("Save their times", {"due": "2027-03-09T09:00"})

    def download(folder):
        Path("hw.zip").write_bytes(site.teacher.open(f"{work}/files/class.zip").reply.data)
        unpack_archive("hw.zip", folder)
        run(refusal(f"gradebook {folder}").partition("Grade it first: mlexam ")[2])
        run(f"gradebook {folder}")
        return {row["id"]: (row["standing"], row["total"]) for row in read_csv("term.csv")}

    site.work(2 * DAY)
    assert download("a") == {"ann": ("pending", ""), "bo": ("pending", ""), "cy": ("final", "0.00")}
    assert read_csv("a/results/gradebook.csv") == table(site.teacher, f"{work}/files/gradebook.csv")
    assert read_csv("a/results/moodle.csv") == []
    assert "Unzip it" in refusal("gradebook hw.zip")
    assert "1 not started 1 under way 0 finished 1 missing" in site.teacher.open(f"{work}/").text
    assert "not started" in site.teacher.open(f"{work}/student?student=bo").text
    site.work(9 * DAY)
    site.teacher.open(f"{work}/written/2a").press("Save")
    assert download("b")["ann"] == ("final", "33.33")


@on_sqlite
def test_a_corrected_key_is_explained_at_once_and_a_late_retry_is_warned_of(site):
    ann, work = begun(site, **LATE)
    check(ann, "1a", "7319")
    correct = f"{work}/decide/key?part=1a&answer=9157"
    assert "would be late" not in site.teacher.open(correct).text
    site.work(DAY + HOUR)
    assert "another try would be late: Ann" in site.teacher.open(correct).text
    site.teacher.press("Save", {"comment": "It is 9157."})
    assert "marked again" in ann.open(f"{work}/work").text
    assert "right answer to this part was corrected" in ann.open(f"{work}/work/1").text
    assert "it had earned 2. You can try it again." in ann.text
    assert "9157" not in ann.reply.text
    check(ann, "1a", "9157")
    assert "1.6 / 4 so far Your answers below earn 2 before" in ann.open(f"{work}/work").text
    site.work()
    assert "1.6 / 4 so far" in site.teacher.open(f"{work}/students").text


@on_sqlite
def test_a_try_is_marked_again_when_the_decision_that_it_was_marked_by_is_undone(site):
    ann, work = begun(site)
    site.teacher.open(f"{work}/decide/key?part=1a&answer=9157").press("Save")
    check(ann, "1a", "9157")
    site.teacher.open(f"{work}/decisions").follow("Undo").press("Save")
    assert "it had earned 2. You can try it again." in ann.open(f"{work}/work/1").text
