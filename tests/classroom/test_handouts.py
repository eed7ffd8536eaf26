import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mlexam.classroom import handouts
from mlexam.writers import pdf
from tests.layout import page_texts
from tests.running import contents, exams, read_csv, refusal, run, write_csv

MAKE = "generate --family rmse-r2 --roster roster.csv -o class"
PEOPLE = [["007", "Zoë Müller"], ["b2", "Bo Berg"]]
HOSTILE = ["=1+1", "<script>alert(1)</script>", '#import "x": *', "../x", "CON", "all.pdf"]


@pytest.fixture(autouse=True)
def roster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv("roster.csv", [["id", "name"], *PEOPLE])


def text_of(path):
    return " ".join(page_texts(Path(path).read_bytes()))


def test_a_sheet_has_its_students_name_and_code_and_nothing_private():
    run(f"{MAKE} --seed tellTale")
    secret = json.loads(Path("class/private/class.json").read_bytes())["secret"]
    exam = exams("class")["007"]
    folder = Path("class/handouts/007")
    texts = [(folder / name).read_text("utf-8") for name in ("exam.html", "answers.txt")]
    for text in [*texts, text_of(folder / "exam.pdf")]:
        assert "Zoë Müller" in text
        assert exam.code in text
        hidden = [secret, "tellTale", *(s.advice for _, p in exam.parts() for s in p.slips)]
        assert [word for word in hidden if word in text] == []
    assert "Hint" not in texts[0]
    assert re.findall(r"^\d+[a-z]: *(\S.*)", texts[1], re.MULTILINE) == []
    assert {p.name for p in contents("class/handouts")} == {*handouts.NAMES, "all.pdf"}


def test_the_seed_does_not_give_the_numbers():
    run(f"{MAKE} --seed 1 --format html")
    run(f"{MAKE}-2 --seed 1 --format html")
    assert exams("class")["007"].code != exams("class-2")["007"].code


def test_each_sheet_starts_a_new_leaf_and_a_large_class_comes_in_volumes(monkeypatch):
    monkeypatch.setattr(handouts, "VOLUME", 2)
    run("generate --family rmse-r2 --variants 3 -o class")
    pages = page_texts(Path("class/handouts/all.pdf").read_bytes())
    assert [bool(page) for page in pages] == [True, False, True, False]
    assert "v002" in pages[2]
    assert "v003" in text_of("class/handouts/all-2.pdf")


def test_a_late_student_changes_nobody_elses_files():
    run(MAKE)
    Path("class/handouts/b2/answers.txt").write_text("1a: typed", encoding="utf-8")
    before = contents("class")
    write_csv("roster.csv", [["id", "name"], ["a0", "Late Comer"], *PEOPLE])
    run(MAKE)
    after = contents("class")
    assert {path.name for path in before if before[path] != after[path]} == {
        "all.pdf",
        "class.json",
    }
    assert "Late Comer" in text_of("class/handouts/all.pdf")


def test_a_corrected_name_keeps_its_numbers_and_a_leaver_keeps_their_sheet():
    run(MAKE)
    before = exams("class")
    write_csv("roster.csv", [["id", "name"], ["007", "Zoe Miller"]])
    assert "Bo Berg (b2)" in run(MAKE).stderr
    assert exams("class") == before
    assert "Zoe Miller" in text_of("class/handouts/all.pdf")
    assert "name: Zoe Miller" in Path("class/handouts/007/answers.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (MAKE.replace("rmse-r2", "knn-vote"), "another exam"),
        (f"{MAKE} --seed 5", "another exam"),
        ("generate --family rmse-r2 -o class", "another exam"),
        ("generate --family rmse-r2 --variants 2 -o class", "another exam"),
        (MAKE.replace("roster.csv", "stripped.csv"), "seems to be Zoë Müller (007)"),
        ("export class --format answers -o class/handouts", "students get this folder"),
        ("export class --format html --solutions -o class/handouts/x", "students get this folder"),
        ("grade class/handouts --key class -o class/handouts", "students get this folder"),
    ],
)
def test_a_class_is_never_overwritten_or_given_away(command, message):
    run(f"{MAKE} --format html")
    write_csv("stripped.csv", [["id", "name"], ["7", "Zoë Müller"]])
    assert message in refusal(command)


def test_a_name_that_no_font_has_is_left_for_the_student_to_write(monkeypatch):
    monkeypatch.setattr(pdf, "_can_print", str.isascii)
    assert "Zoë Müller (007)" in run(MAKE).stderr
    assert "Name ID 007" in text_of("class/handouts/007/exam.pdf")


def test_hostile_text_stays_text_everywhere(tmp_path):
    write_csv("roster.csv", [["id", "name"], *([text, text] for text in HOSTILE)])
    run(MAKE)
    run("export class --format answers -o in")
    for path, text in zip(sorted(Path("in").iterdir()), HOSTILE, strict=True):
        path.write_text(re.sub("(?m)^1a: .*", f"1a: x{text}", path.read_text("utf-8")), "utf-8")
    Path("in/=cmd.txt").write_text("nothing", encoding="utf-8")
    run("grade in --key class/private")

    assert {path.name for path in tmp_path.iterdir()} == {"roster.csv", "class", "in"}
    assert len(list(Path("class/handouts").iterdir())) == len(HOSTILE) + 1
    assert len(list(Path("class/results/feedback").iterdir())) == len(HOSTILE)
    printed = text_of("class/handouts/all.pdf")
    assert [text for text in HOSTILE if text not in printed] == []
    pages = [data for path, data in contents("class").items() if path.suffix == ".html"]
    assert sum(b"&lt;script&gt;alert" in page for page in pages) >= 3
    assert not any(b"<script>alert" in page for page in pages)
    tables = [read_csv(path) for path in Path("class/results").glob("*.csv")]
    cells = [cell for table in tables for row in table for cell in row.values()]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_is_finished_by_repeating_it(stop):
    command = "generate --family rmse-r2 --variants 30 -o class"
    child = subprocess.Popen(
        [sys.executable, "-m", "mlexam", *command.split()], stderr=subprocess.PIPE
    )
    while not Path("class/handouts/v002").exists() and child.poll() is None:
        time.sleep(0.005)
    child.send_signal(getattr(signal, stop))
    _, errors = child.communicate()  # returns only when its workers have gone too
    assert b"Traceback" not in errors
    before = {path: data for path, data in contents("class").items() if path.name[0] != "."}
    run(command)
    after = contents("class")
    assert [p for p in before if before[p] != after[p] and p.name != "all.pdf"] == []
    assert len(after) == 30 * 5 + 3
    assert len(page_texts(after[Path("class/handouts/all.pdf")])) == 60


def test_the_solutions_of_a_class_are_joined_for_the_printer():
    run(f"{MAKE} --format html")
    run("export class --format pdf --solutions -o out")
    pages = page_texts(Path("out/all.pdf").read_bytes())
    own = [page_texts(Path(f"out/{id}/solutions.pdf").read_bytes()) for id, _ in PEOPLE]
    assert list(filter(None, pages)) == [*own[0], *own[1]]


def test_a_corrected_name_keeps_its_sheet_in_a_roster_with_no_ids():
    write_csv("roster.csv", [["name"], ["Zoe Muller"], ["Bo Berg"]])
    run(f"{MAKE} --format html")
    before = exams("class")
    run("export class --format answers -o in")
    run("grade in --key class")
    write_csv("roster.csv", [["name"], ["Bo Berg"], ["Zoë Mueller"], ["Cy Cole"]])
    assert "corrected name of Zoe Muller" in run(f"{MAKE} --format html").stderr
    after = exams("class")
    assert (list(after), after["Zoë Mueller"]) == (
        ["Zoë Mueller", "Bo Berg", "Cy Cole"],
        before["Zoe Muller"],
    )
    assert len(list(Path("class/handouts").iterdir())) == 3
    assert json.loads(run("grade in --key class --json").stdout)["changes"] == []
    assert len(contents("class/results/feedback")) == 2


@pytest.mark.parametrize(("old", "new"), [("Jo Ng", "Jo Anderson"), ("Student 11", "Student 12")])
def test_a_name_that_may_be_someone_elses_is_not_guessed_at(old, new):
    write_csv("roster.csv", [["name"], [old], ["Bo Berg"]])
    run(f"{MAKE} --format html")
    write_csv("roster.csv", [["name"], ["Bo Berg"], [new]])
    assert f"whether {new} is {old}" in refusal(f"{MAKE} --format html")


def test_a_name_with_two_close_spellings_is_not_guessed_at():
    write_csv("roster.csv", [["name"], ["Anna Berger"]])
    run(f"{MAKE} --format html")
    write_csv("roster.csv", [["name"], ["Anna Berg"], ["Anne Berger"]])
    assert "does not say whether" in refusal(f"{MAKE} --format html")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
@pytest.mark.parametrize("blocked", ["b2", "all.pdf"])
def test_a_failed_write_takes_the_progress_bar_off_the_screen(blocked):
    run(f"{MAKE} --format pdf")
    path = Path("class/handouts", blocked)
    was_folder = path.is_dir()
    path.rename("elsewhere")
    (path.touch if was_folder else path.mkdir)()
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "mlexam", *f"{MAKE} --format pdf".split()]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        while b"Error:" not in shown:
            assert select.select([screen], [], [], 60)[0]
            shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    hide_cursor, show_cursor = b"\x1b[?25l", b"\x1b[?25h"
    assert shown.rindex(hide_cursor) < shown.rindex(show_cursor) < shown.index(b"Error:")
