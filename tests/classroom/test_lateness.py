"""A due time, a late rule and one student's allowances, with the times in real downloads."""

import json
from datetime import datetime, timedelta
from fractions import Fraction
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from mlexam.classroom import stamps
from mlexam.classroom.lateness import lateness
from mlexam.records.term import Allowance, Deadline
from tests.running import read_csv, refusal, right_answers, run, write_csv, write_zip

DUE = datetime(2027, 3, 1, 17)
LATE = "[late]\ndue = 2027-03-01 17:00:00\nper_day = 0.25\n"
PARIS = 'timezone = "Europe/Paris"\n'
NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("after", "share"),
    [
        (timedelta(days=-3), None),
        (timedelta(minutes=10, seconds=59), None),
        (timedelta(minutes=11), Fraction(1, 10)),
        (timedelta(days=1, seconds=30), Fraction(1, 10)),
        (timedelta(days=1, minutes=1), Fraction(2, 10)),
        (timedelta(days=3), Fraction(3, 10)),
        (timedelta(days=3, minutes=1), 1),
    ],
)
def test_each_day_begun_after_the_grace_costs_its_share(after, share):
    deadline = Deadline(DUE, timedelta(minutes=10), Fraction(1, 10), days=3)
    late = lateness(deadline, Allowance(), DUE + after)
    assert (late and late.share) == share


def test_a_day_is_24_hours_when_the_clocks_go_forward():
    due, handed_in = (datetime(2027, 3, d, h, tzinfo=NEW_YORK) for d, h in ((13, 17), (14, 18)))
    late = lateness(Deadline(due, per_day=Fraction(1, 10)), Allowance(), handed_in)
    assert (late.minutes, late.share) == (24 * 60, Fraction(1, 10))


@pytest.mark.parametrize(
    ("stamp", "times"),
    [
        ("2027/07/01 4:59:12 PM GMT+1", ["07-01 11:59"]),
        ("2027/07/01 4:59:12 PM GMT-4", ["07-01 16:59"]),
        ("2027/07/01 4:59:12 PM EST", ["07-01 17:59"]),
        ("2027-07-01 20:59:12.123456000 Z", ["07-01 16:59"]),
        ("2027-07-01T13:59:12-07:00", ["07-01 16:59"]),
        ("Thursday, 1 July 2027, 4:59 PM", ["07-01 16:59"]),
        ("7/1/27 16:59:12", ["01-07 16:59", "07-01 16:59"]),
        ("25.07.2027 16:59", ["07-25 16:59"]),
        ("2027-07-01", []),
        ("16:59", []),
        ("soon", []),
        ("9" * 5000, []),
    ],
)
def test_a_stamp_is_read_in_the_class_s_zone(stamp, times):
    found = stamps.readings(stamp, NEW_YORK, None)
    assert sorted(f"{time.astimezone(NEW_YORK):%m-%d %H:%M}" for time in found) == times


def graded(overrides, paths="form.csv"):
    Path("class/private/overrides.toml").write_text(overrides, "utf-8")
    printed = json.loads(run(f"grade {paths} --key class --json").stdout)
    return [(row["status"], row["score"]) for row in printed["students"]]


def form(sheets, *times, heading="Timestamp"):
    rows = [
        [time, exam.code, *right_answers(exam).values()]
        for time, exam in zip(times, sheets.values(), strict=False)
    ]
    write_csv("form.csv", table := [[heading, "Exam code", "1a", "1b", "1c", "1d"], *rows])
    return table


def allowance(student, keys):
    return f'[[allowance]]\nstudent = "{student}"\n{keys}\n'


def test_a_form_s_times_cost_marks_and_allowances_give_them_back(sheets):
    times = ("03/01 4:00:59", "03/01 4:20:00", "03/03 9:00:00")
    form(sheets, *(f"2027/{time} PM GMT" for time in times))
    assert graded("") == [("graded", 12)] * 3
    assert graded(f"never_lower = true\n{LATE}{PARIS}", "") == [("graded", s) for s in (12, 9, 3)]
    assert [row["late_penalty"] for row in read_csv("class/results/gradebook.csv")] == [
        "",
        "3.00",
        "9.00",
    ]
    assert "20 minutes late, which costs 25%" in read_csv("class/results/changes.csv")[0]["why"]
    assert "2 days 5 hours late" in Path("class/results/feedback/cy3.html").read_text("utf-8")

    minutes = sheets["bo2"].minutes
    enough, short = (f'extra_time = "{100 * extra / minutes:.4f}%"' for extra in (19.5, 18.5))
    extended = allowance("cy3", "due = 2027-03-03")
    assert graded(LATE + PARIS + allowance("BO2", enough) + extended) == [("graded", 12)] * 3
    assert graded(LATE + PARIS + allowance("bo2", short))[1] == ("graded", 9)


def test_a_time_in_doubt_costs_nothing_and_goes_to_review(sheets):
    form(sheets, "2027/03/09 4:00:00 PM GMT", "2/3/2027 09:00", "yesterday")
    assert graded(LATE) == [("needs-review", 12)] * 3
    reasons = " ".join(row["reason"] for row in read_csv("class/results/review.csv"))
    assert all(cause in reasons for cause in ("timezone", "day_first", "is not a date"))
    settled = f"{LATE}{PARIS}day_first = true\n" + allowance(
        "cy3", 'handed_in = "2027-03-01 16:00"'
    )
    assert graded(settled) == [("graded", 0), ("graded", 9), ("graded", 12)]


def test_another_row_can_show_the_order_of_day_and_month(sheets):
    form(sheets, "2/28/27 9:00:00", "3/2/27 9:00:00", heading="Completion time")
    assert graded(LATE)[:2] == [("graded", 12), ("graded", 9)]


def test_a_workbook_s_time_cells_are_read(sheets):
    book = openpyxl.Workbook()
    for row in form(sheets, DUE, DUE + timedelta(hours=1), heading="Completion time"):
        book.active.append(row)
    book.save("form.xlsx")
    assert graded(LATE, "form.xlsx")[:2] == [("graded", 12), ("graded", 9)]


def test_of_two_submissions_the_better_after_lateness_counts(sheets):
    header, right = form(sheets, "2027-03-03 09:00")
    write_csv("form.csv", [header, right, ["2027-03-01 09:00", *right[1:-1], ""]])
    assert graded(LATE)[0] == ("duplicate", 10)


def test_gradescope_s_export_has_times(hand_in):
    text = "submission_7:\n  :submitters:\n  - :sid: ann1\n  :created_at: 2027-03-01 16:30:00.5 Z\n"
    text += "  :history:\n  - :created_at: 2027-02-01 16:30:00.5 Z\n"
    write_zip(
        "export.zip", {"submission_metadata.yml": text, "submission_7/a.txt": hand_in("ann1")}
    )
    assert graded(LATE + PARIS, "export.zip")[0] == ("graded", 9)


def test_canvas_says_only_that_a_file_is_late(hand_in):
    hand_in("ann1", "ashann_LATE_1_5_a.txt")
    hand_in("bo2", "bergbo_2_6_a.txt")
    assert graded(LATE, "in")[:2] == [("needs-review", 12), ("graded", 12)]
    assert graded(LATE + allowance("ann1", "handed_in = 2027-03-01 18:00:00"), "")[0][1] == 9


def test_moodle_s_worksheet_gives_the_times_that_its_zip_lacks(hand_in):
    for student, name in (("ann1", "Ann Ash_71"), ("bo2", "Bo Berg_72"), ("cy3", "Cy Cole_73")):
        hand_in(student, f"{name}_assignsubmission_file/a.txt")
    rows = [
        ["Identifier", "Full name", "Last modified (submission)", "Last modified (grade)"],
        ["Participant 71", "", "Tuesday, 2 March 2027, 5:30 PM", "-"],
        ["Participant 72", "Bo Berg", "Monday, 1 March 2027, 5:00 PM", "Friday, 5 March 2027"],
        ["Participant 73", "Cy Cole", "-", "-"],
    ]
    write_csv("class/private/grades.csv", rows)
    assert graded(LATE + 'times = "grades.csv"', "in") == [("graded", s) for s in (6, 12, 12)]
    assert "1 of the submissions, such as cy3's, have no time" in run("grade --key class").stderr


def test_an_excused_student_has_no_score_and_is_excused_in_canvas(hand_in):
    hand_in("ann1", a="99")
    hand_in("bo2")
    excused = "".join(allowance(student, "excused = true") for student in ("ann1", "cy3"))
    assert [status for status, _ in graded(excused, "in")] == ["excused", "graded", "excused"]
    assert [row["score"] for row in read_csv("class/results/gradebook.csv")] == ["", "12.00", ""]
    sent = [[*row.values()][-1] for row in read_csv("class/results/canvas.csv")[1:]]
    assert (sent, len(read_csv("class/results/moodle.csv"))) == (["12.00", "EX", "EX"], 1)
    assert json.loads(run("grade --key class --json").stdout)["statistics"]["scores"] == [12]


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ('[late]\ndue = "Monday"', "line 2: Write a date and a time"),
        ("[late]\ndue = 17:00:00", "line 2: Write a date and a time"),
        ("[late]\ndue = 2027-03-01T17:00:00Z", "line 2: Give the class's timezone"),
        (LATE + 'timezone = "Europe/Londn"', "line 4: Unknown time zone"),
        (LATE.replace("0.25", "10"), "line 3: per_day"),
        (LATE + 'times = "gone.csv"', "gone.csv: cannot read it"),
        (LATE + 'times = "../../roster.csv"', "roster.csv: it needs a column"),
        (allowance("ann1", "extra_time = 30"), "line 3: There is no due time"),
        (LATE + allowance("ann1", 'extra_time = "half"'), "line 6: Give minutes"),
        (LATE + allowance("ann1", "due = 3"), "line 6: Write a date"),
        (LATE + allowance("zed", ""), "line 5: No student has the id"),
        (LATE + allowance("ann1", "") * 2, "line 7: ann1 has two allowances"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(hand_in, overrides, cause):
    hand_in("ann1")
    Path("class/private/overrides.toml").write_text(overrides, "utf-8")
    assert cause in refusal("grade in --key class")


def test_a_penalty_and_an_ignored_file_are_notes_and_need_no_review(hand_in):
    hand_in("ann1")
    hand_in("bo2")
    Path("class/private/overrides.toml").write_text(
        '[late]\ndue = 2027-03-01\nper_day = 0.1\n[[allowance]]\nstudent = "ann1"\n'
        'handed_in = 2027-03-02\n[[submission]]\nsource = "bo2.txt"\nignore = true'
    )
    said, report = run("grade in --key class").stdout, Path("class/results/report.html")
    assert "Notes, which need no action (2)" in said
    assert "Needs review" not in said + report.read_text("utf-8")
    assert "Left out" in report.read_text("utf-8")
