"""A small class that sits a two-page quiz on paper. Everyone has the same numbers."""

import json
from pathlib import Path

from PIL import Image

from mlexam.paper.folder import Folder
from mlexam.paper.pile import Pile
from mlexam.records import layout
from mlexam.records.scans import FORMAT, Page, Sight
from mlexam.scanner import simulating
from mlexam.scanner.pictures import SCALE
from tests.running import read_csv, run

VECTORS = """
format = 1
title = "Quiz"

[[problems]]
family = "vector-ops"
points = 8
given = { story = "Two words have these vectors.", x = [-4, 5], y = [7, 3], a = 3 }
"""
QUIZ = f"""{VECTORS}
[[problems]]
[[problems.parts]]
prompt = "Which grows with k?"
options = ["Variance", "Bias", "Noise"]
answer = "B"

[[problems.parts]]
prompt = "What is the precision?"
answer = "4/7"

[[problems.parts]]
prompt = "Say why."
solution = "Four of the seven are right."
lines = 8
rubric = [{{ text = "Counts the positives.", points = 2 }}]
"""
RIGHT = {"1a": ["3", "8"], "1b": ["-12", "15"], "1c": ["-13"], "1d": ["84"]}
RIGHT |= {"2a": ["B"], "2b": ["0.571"], "2c": ["four of seven"]}


def make_class(students, more="", blueprint=QUIZ):
    """Its ids are 101 and so on."""
    Path("quiz.toml").write_text(blueprint)
    rows = "".join(f"{101 + n},Student {chr(65 + n)}\n" for n in range(students))
    Path("roster.csv").write_text(f"id,name\n{rows}")
    run(f"generate --blueprint quiz.toml --roster roster.csv --format pdf -o quiz {more}")


def layout_of(student):
    folder = Folder(Path("quiz"))
    (code,) = (sheet.code for sheet in folder.sheets() if sheet.student.id == student)
    return layout.load(folder.layout_file(code))


def written(student, **changes):
    """Their pages, with right answers but for `changes`, such as `_1c=["5"]`."""
    answers = RIGHT | {name.lstrip("_"): entries for name, entries in changes.items()}
    return simulating.fill(layout_of(student), answers, student)


def save(name, *pages):
    first, *rest = map(Image.fromarray, pages)
    first.save(name, save_all=bool(rest), append_images=rest)


def as_read(student, pages=(1, 2), file="pile", copy=0, **changes):
    """Put pages in the pile as if the machine had read these entries, which may be sights."""
    sheet, pile = layout_of(student), Pile(Path("quiz/scans"))
    answers = RIGHT | {name.lstrip("_"): entries for name, entries in changes.items()}

    def sight(box):
        entry = [*answers.get(box.part, []), *[""] * 20][box.entry]
        if isinstance(entry, Sight):
            return entry
        if box.option is not None:
            return Sight(box.option in entry.split(","))
        return Sight(bool(entry), entry)

    for number in pages:
        tag = layout.Tag(sheet.exam, sheet.id, copy, number)
        key, sights = f"{file}-{student}-{copy}-{number}", tuple(map(sight, sheet.on(number)))
        pile.add(Page(FORMAT, key, file, number, tag, sights=sights), None)


def readings(sheet):
    """Each part's status and text."""
    found = json.loads(Path("quiz/scans/readings.json").read_text("utf-8"))["readings"]
    return {one["part"]: (one["status"], one["text"]) for one in found if one["sheet"] == sheet}


def waiting(sheet):
    found = json.loads(Path("quiz/scans/readings.json").read_text("utf-8"))["readings"]
    return {r["part"]: r["waiting"] for r in found if r["sheet"] == sheet and "waiting" in r}


def graded():
    """Each student's marks by part, with None for a pending one, and the ids sent to an LMS."""
    result = run("grade quiz/scans/answers --key quiz/private --json")
    marks = {
        row["id"]: {p["id"]: None if p["state"] == "pending" else p["score"] for p in row["parts"]}
        for row in json.loads(result.stdout)["students"]
    }
    sent = [row["ID number"] for row in read_csv("quiz/results/moodle.csv")]
    assert sent == [row["SIS User ID"] for row in read_csv("quiz/results/canvas.csv")[1:]]
    return marks, sent


def covered(page, rect, grey=255):
    left, top, right, bottom = (round(edge * SCALE) for edge in rect)
    page[top - 20 : bottom + 20, left - 20 : right + 20] = grey
    return page
