"""No mark is lost to a reading that no person has seen, and no pending mark is exported."""

import json
from pathlib import Path
from random import Random

import pytest

from mlexam.records.scans import Sight
from tests.paper.sitting import RIGHT, as_read, graded, layout_of, readings, waiting
from tests.running import answer_text, run
from tests.web.reviewing import Reviewer

pytestmark = pytest.mark.usefixtures("quiz")


@pytest.fixture(autouse=True)
def no_written_part(quiz):
    Path("quiz/private/overrides.toml").write_text('[[drop]]\npart = "2c"\n')


def scan():
    return run("scan quiz").stdout


def correct(part, text, status=200):
    tab = Reviewer("quiz")
    tab.open(f"/boxes/{part}")
    return tab, tab.press("Confirm", text=text, status=status)


def test_right_readings_blanks_and_plain_bubbles_need_nobody():
    as_read("101")
    as_read("102", _1d=[""], _2a=["C"], _2b=["4/7"])
    assert "Nothing waits" in scan()
    assert {status for status, _ in readings("101").values()} == {"confirmed"}
    assert readings("102")["1d"] == ("blank", "")
    marks, sent = graded()
    assert [marks["102"][part] for part in ("1d", "2a", "2b")] == [0, 0, 1]
    assert sent == ["101", "102"]


@pytest.mark.parametrize(
    ("part", "entries", "places"),
    [
        ("2b", ["4/1"], [0]),
        ("2b", ["4//"], [0]),
        ("2b", [Sight(ink=True)], [0]),
        ("2b", [Sight(True, "4/7", "It is crossed out.")], [0]),
        ("2a", ["A,B"], [0]),
        ("1b", ["-12", "75"], [1]),
        ("1b", ["15", "-12"], [0, 1]),
        ("1b", ["1 2 x", "15"], [0]),
    ],
)
def test_any_other_box_waits_and_keeps_its_student_out_of_the_lms_files(part, entries, places):
    as_read("101", **{part: entries})
    scan()
    assert waiting("101") == {part: places}
    Path("quiz/private/overrides.toml").write_text('reviewed = ["101"]\n[[drop]]\npart = "2c"\n')
    marks, sent = graded()
    assert [id for id, score in marks["101"].items() if score is None] == [part]
    assert sent == []


def test_what_followed_from_a_box_is_judged_again_when_it_is_corrected():
    as_read("101", _1a=["3", "9"], _1d=["99"])
    scan()
    assert waiting("101") == {"1a": [1]}
    assert readings("101")["1d"] == ("confirmed", "99")
    marks, _ = graded()
    assert (marks["101"]["1a"], marks["101"]["1c"], marks["101"]["1d"]) == (None, 2, None)

    tab, _ = correct("1a", "8")
    assert waiting("101") == {"1d": [0]}
    tab.press("Undo")
    assert waiting("101") == {"1a": [1]}
    tab.press("Confirm")
    assert readings("101")["1a"] == ("reviewed", "[3, 9]")
    marks, sent = graded()
    assert (marks["101"]["1a"], marks["101"]["1d"], sent) == (1, 2, ["101"])


def test_a_corrected_key_sends_the_readings_that_it_would_mark_down_to_a_person():
    as_read("101")
    scan()
    assert graded()[1] == ["101"]
    with Path("quiz/private/overrides.toml").open("a") as file:
        file.write('[[key]]\npart = "2b"\nanswer = "4/9"\n')
    marks, sent = graded()
    assert (marks["101"]["2b"], sent, waiting("101")) == (None, [], {"2b": [0]})


def test_a_correction_that_cannot_be_read_is_refused_and_an_empty_one_is_a_blank():
    as_read("101", _2b=["4/1"])
    assert "empty the field" in correct("2b", "4//", status=400)[1]
    assert waiting("101") == {"2b": [0]}
    correct("2b", "")
    assert readings("101")["2b"] == ("reviewed", "")
    assert graded()[0]["101"]["2b"] == 0


def test_a_form_that_is_sent_twice_is_one_step():
    as_read("101", _2b=["4/1"])
    tab = Reviewer("quiz")
    tab.open("/boxes/2b")
    form = tab.page
    tab.press("Confirm")
    tab.page = form
    tab.press("Confirm")
    assert len(json.loads(Path("quiz/scans/review.json").read_text())["steps"]) == 1


@pytest.mark.parametrize("seed", range(2))
def test_after_review_the_marks_are_those_of_typing_what_was_written(seed):
    rng, truths = Random(seed), {}
    for student in ("101", "102", "103"):
        truth = {id: [rng.choice([x, x, "6", ""]) for x in RIGHT[id]] for id in list(RIGHT)[:4]}
        misread = {id: [x and rng.choice([x, x, "77", "/"]) for x in truth[id]] for id in truth}
        as_read(student, **misread)
        truths[layout_of(student).exam] = student, truth
    tab = Reviewer("quiz")
    while "No box is waiting" not in tab.open("/boxes"):
        row = {field["name"]: field["value"] for field in tab.page.select(".box input")[:3]}
        part = tab.page.h1.text.split()[-1]
        tab.press("Confirm", text=truths[row["script"][:9]][1][part][int(row["entry"])])
    marks, _ = graded()
    for code, (student, truth) in truths.items():
        typed = {
            id: f"[{', '.join(x or '?' for x in xs)}]" if xs[1:] else xs[0]
            for id, xs in truth.items()
        }
        Path("typed.txt").write_text(answer_text(code, typed))
        found = json.loads(
            run(f"grade typed.txt --key quiz/private/keys/{code}.json --json").stdout
        )
        assert [marks[student][id] for id in truth] == [p["score"] for p in found["parts"][:4]]


def test_an_answer_file_that_was_typed_in_is_kept():
    as_read("101", _2b=["4/1"])
    scan()
    path = Path("quiz/scans/answers/101.txt")
    path.write_text(typed := path.read_text().replace("(waiting for review)", "4/7"))
    assert "it has been typed in, so it was kept" in correct("2b", "1")[1]
    assert path.read_text() == typed


def test_a_box_that_could_not_be_read_is_not_shown_as_a_blank_with_no_marks():
    as_read("101", **{"2b": [Sight(ink=True)]})
    scan()
    shown = Reviewer("quiz").client.get("/boxes/2b").text
    assert "Not read yet: pending /" in shown
    assert "Not answered" not in shown
