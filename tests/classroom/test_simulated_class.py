"""A large class gets exactly the marks and statuses planted in it, by every route.

The wrong and carried answers are worked out here from each sheet's givens, apart from the grader.
"""

import html
import json
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openpyxl
import pytest
from scipy import stats

from tests.running import (
    answer_text,
    contents,
    exams,
    read_csv,
    right_answers,
    run,
    seed_secrets,
    write_csv,
    write_zip,
)
from tests.sweeping import IS_SWEEP

FIRST = "Ada Bo Chidi Dana Émile Farah Gus Hana Ivo Jun Kofi Lía Mei Noor Omar Pia Raj Sol Tam Uma"
LAST = "Ash Berg Cole Díaz Eze Fox Gill Hart Ito Jain Kim Lund Moss Ng O'Neil"
SIZE = 300 if IS_SWEEP else 100
NAMES = list(product(FIRST.split(), LAST.split()))[:SIZE]
IDS = [str(5000 + n) for n in range(len(NAMES))]
PLAN = """
[[problems]]
family = "normal-equations"
[[problems]]
family = "naive-bayes-posterior"
"""


class HandIn(NamedTuple):
    """`sender` is a place in the roster. `raw` is a file that holds no answers."""

    sender: int
    code: str = ""
    answers: dict | None = None
    raw: bytes = b""
    renamed: bool = False


def attempt(exam, way):
    """Answers of one kind, and the ids of the parts that must lose their marks."""
    answers, parts = right_answers(exam), dict(exam.parts())
    if way == "rounded":
        return answers | {n: f"{float(Fraction(parts[n].key)):.3g}" for n in ("2a", "2c")}, set()
    if way == "carried":
        w0, w1 = (Fraction(w) + 11 for w in parts["1c"].key.strip("[]").split(","))
        query = exam.problems[0].given["query"]
        return answers | {"1c": f"[{w0}, {w1}]", "1d": str(w0 + w1 * query)}, {"1c"}
    if way == "slipped":
        return answers | {"2c": str(1 - Fraction(parts["2c"].key))}, {"2c"}
    if way == "blank":
        return answers | {"1a": "", "2b": "", "2d": ""}, {"1a", "2b", "2d"}
    return answers, set()


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The class's folder, what is handed in, and each id's status and scores by part."""
    folder = tmp_path_factory.mktemp("class")
    rows = [[f"{b}, {a}", i, f"00{i}", f"u{i}", "A"] for i, (a, b) in zip(IDS, NAMES, strict=True)]
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    write_csv(folder / "roster.csv", [header, ["    Points Possible", "", "", "", ""], *rows])
    (folder / "plan.toml").write_text(PLAN, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        seed_secrets(patch)
        run("generate --blueprint plan.toml --roster roster.csv --format html -o .")

    handed, expected, sheets = [], {}, exams(folder)
    for n, student in enumerate(IDS):
        exam = sheets[student]
        answers, lost = attempt(exam, ("right", "rounded", "carried", "slipped", "blank")[n % 5])
        scores = {name: float(part.points) * (name not in lost) for name, part in exam.parts()}
        if "2c" in lost:  # the other class's posterior has the right method
            scores["2c"] = {1: 0, 2: 1, 3: 2}[dict(exam.parts())["2c"].points]
        own, status = HandIn(n, exam.code, answers), "graded"
        match n % 31:
            case 3:
                handed.append(own._replace(renamed=True))
            case 7:
                handed += [own._replace(answers=answers | {"1b": ""}), own]
                status = "duplicate"
            case 11 | 13:
                handed.append(HandIn(n, raw=b"" if n % 31 == 11 else bytes(range(256))))
                status, scores = "needs-review", None
            case 17 | 18:
                handed.append(own._replace(sender=n + 1 if n % 31 == 17 else n - 1))
                status = "needs-review"
            case 19:
                status, scores = "missing", None
            case _:
                handed.append(own)
        expected[student] = (status, scores)
    return folder, handed, expected


def data(one):
    return answer_text(one.code, one.answers).encode() if one.answers else one.raw


def typed_entry(one):
    lines = (html.escape(line).replace(" ", "&nbsp;", 1) for line in data(one).decode().split("\n"))
    body = "".join(f"<p><span>{line}</span></p>" for line in lines)
    return f"<!DOCTYPE html><html><head><title>Quiz</title></head><body>{body}</body></html>"


def as_folder(handed):
    for n, one in enumerate(handed):
        path = Path("in", f"answers({n}).TXT" if one.renamed else f"{n}/{IDS[one.sender]}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data(one))
    return "in"


def as_files(handed):
    return " ".join(map(str, contents(as_folder(handed))))


def as_canvas(handed):
    members = {}
    for n, one in enumerate(handed):
        first, last = NAMES[one.sender]
        start = f"{last}{first}{'_LATE' * (n % 40 == 0)}_{IDS[one.sender]}".replace("'", "")
        if n % 4 == 0 and one.answers:
            members[f"{start}_text.html"] = typed_entry(one)
        else:
            members[f"{start}_9{n}_{'my_work.dat' if one.renamed else 'answers.txt'}"] = data(one)
    write_zip("submissions.zip", members)
    return "submissions.zip"


def as_moodle(handed):
    members = {}
    for n, one in enumerate(handed):
        start = f"{' '.join(NAMES[one.sender])}_{70 + one.sender}_assignsubmission"
        if n % 4 == 0 and one.answers:
            members[f"{start}_onlinetext/onlinetext.html"] = typed_entry(one)
        else:
            members[f"{start}_file{'_/'[: 1 + n % 2]}answers{n}.txt"] = data(one)
    write_zip("moodle.zip", members)
    return "moodle.zip"


def responses(handed):
    """The part ids, and each one's email, code and answers. A form takes no files."""
    names = list(handed[0].answers)
    return names, [
        (
            f"u{IDS[one.sender]}@example.edu",
            one.code,
            [(one.answers or {}).get(n, "") for n in names],
        )
        for one in handed
    ]


def as_google(handed):
    names, rows = responses(handed)
    header = ["Timestamp", "Username", "Score", "Exam code", *(f"{n}. Find it" for n in names)]
    body = [["2026/03/01 9:00:00 AM", email, "0 / 0", code, *cells] for email, code, cells in rows]
    write_csv("form.csv", [header, *body])
    return "form.csv"


def as_microsoft(handed):
    names, rows = responses(handed)
    book = openpyxl.Workbook()
    asked = [text for n in names for text in (f"Q{n}", f"Points - Q{n}", f"Feedback - Q{n}")]
    book.active.append(
        ["ID", "Start time", "Completion time", "Email", "Name", *asked, "Sheet code"]
    )
    for number, (email, code, cells) in enumerate(rows, 5003):  # row numbers that look like ids
        spread = [text for cell in cells for text in (cell, 0, "")]
        book.active.append([number, "9:00", "9:30", email, "", *spread, code.lower()])
    book.save("form.xlsx")
    return "form.xlsx"


def test_everyone_has_the_same_parts_and_points_and_no_two_sheets_are_the_same(planted):
    sheets = exams(planted[0]).values()
    assert len({str([(n, p.name, p.points) for n, p in exam.parts()]) for exam in sheets}) == 1
    assert len({str([problem.given for problem in exam.problems]) for exam in sheets}) == SIZE


@pytest.mark.parametrize(
    "route", [as_folder, as_files, as_canvas, as_moodle, as_google, as_microsoft]
)
def test_the_planted_marks_and_statuses_come_back(planted, route, tmp_path, monkeypatch):
    folder, handed, expected = planted
    monkeypatch.chdir(tmp_path)
    if not IS_SWEEP and route is not as_folder:  # workers mark files that have been read already
        monkeypatch.setattr("os.cpu_count", lambda: 1)
    printed = json.loads(run(f"grade {route(handed)} --key {folder}/private -o out --json").stdout)

    assert expected == {
        s["id"]: (s["status"], {part["id"]: part["score"] for part in s["parts"]} or None)
        for s in printed["students"]
    }
    assert {row["id"]: (row["status"], row["score"]) for row in read_csv("out/gradebook.csv")} == {
        student: (status, f"{sum(scores.values()):.2f}" if scores else "")
        for student, (status, scores) in expected.items()
    }
    flagged = {i for i, (status, _) in expected.items() if status in ("duplicate", "needs-review")}
    assert {row["id"] for row in read_csv("out/review.csv") if row["status"] != "graded"} == flagged
    marked = {student for student, (_, scores) in expected.items() if scores}
    assert {path.stem for path in Path("out/feedback").iterdir()} == marked
    check_statistics(printed["statistics"], [expected[student][1] for student in sorted(marked)])


def check_statistics(found, planted_scores):
    names = list(planted_scores[0])
    scores = np.array([list(row.values()) for row in planted_scores])
    totals = scores.sum(axis=1)
    assert (found["mean"], found["sd"]) == pytest.approx((stats.tmean(totals), stats.tstd(totals)))
    for part, column in zip(found["parts"], scores.T, strict=True):
        assert part["difficulty"] == pytest.approx(column.mean() / column.max())
        r = stats.pearsonr(column, totals - column).statistic if np.ptp(column) else None
        assert part["discrimination"] == pytest.approx(r)

    def alpha(items):
        """By the mean covariance between items, which is not how the product does it."""
        covariance, k = np.cov(items.T), items.shape[1]
        return k**2 * covariance[~np.eye(k, dtype=bool)].mean() / covariance.sum()

    by_problem = scores @ np.array([[name[0] == number for number in "12"] for name in names])
    assert found["alpha"] == pytest.approx(alpha(by_problem))
    assert found["alpha_by_part"] == pytest.approx(alpha(scores))
    slipped = sum(row["2c"] == 1 for row in planted_scores)
    top = found["slips"][0]
    assert (top["part"], top["slip"], top["students"]) == ("2c", "other-class", slipped)
