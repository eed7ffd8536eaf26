"""`export` for Moodle and Canvas, from a class and from one exam."""

import re
from pathlib import Path

import pytest

import mlexam
from mlexam.errors import MlexamWarning
from tests import running
from tests.running import refusal, run
from tests.writers.lms_exports import CORPUS, Export, both
from tests.writers.lms_readers import read_canvas, read_moodle

PLAN = """\
[[problems]]
family = "normal-equations"
points = 7

[[problems]]
family = "normal-equations"
points = 2.5
"""


def test_a_class_gives_a_variant_for_each_sheet_and_names_nobody(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    running.seed_secrets(monkeypatch)
    Path("plan.toml").write_text(PLAN, "utf-8")
    running.write_csv("roster.csv", [("id", "name"), *((f"zq{n}", f"Zoë {n}") for n in "123")])
    run("generate --blueprint plan.toml --roster roster.csv --seed 1 --format html -o class")
    exams = running.exams("class").values()
    handouts = running.contents("class/handouts")
    for system, name in [("moodle", "moodle.xml"), ("canvas", "canvas.zip")]:
        result = run(f"export class --format {system}")
        folder = Path("class/private", system)
        assert result.stdout.split() == [str(folder / name), str(folder / f"{system}-notes.txt")]
        assert "no follow-through" in result.stderr
        assert "students get" in refusal(f"export class --format {system} -o class/handouts/x")
    assert running.contents("class/handouts") == handouts

    xml = Path("class/private/moodle/moodle.xml").read_text("utf-8")
    questions = [q for q in read_moodle(xml) if q.type == "cloze"]
    places = [q.category[-1] for q in questions]
    assert [re.sub(r" .* \(", " (", name) for name in places] == [
        *["1. (7 points)"] * 3,
        *["2. (2.5 points)"] * 3,
    ]
    singles = [q for exam in exams for q in Export("moodle", exam).questions]
    assert sorted(repr((q.text, q.gaps)) for q in questions) == sorted(
        repr((q.text, q.gaps)) for q in singles
    )

    quiz = read_canvas(Path("class/private/canvas/canvas.zip").read_bytes())
    first = next(iter(exams))
    assert [(g.title[:2], g.pick) for g in quiz.groups] == [(id, 1) for id, _ in first.parts()]
    assert sum(group.points for group in quiz.groups) == quiz.points == 9.5
    singles = [group for exam in exams for group in Export("canvas", exam).quiz.groups]
    assert {(g.title, repr(item)) for g in quiz.groups for item in g.items} == {
        (g.title, repr(item)) for g in singles for item in g.items
    }
    notes = Path("class/private/canvas/canvas-notes.txt").read_text("utf-8")
    assert "1a matrix: one entry asked" in notes
    private = "|".join(["zq", "Zoë", *(exam.code for exam in exams)])
    assert not re.search(private, xml + repr(quiz) + notes)


@both
def test_one_exam_exports_beside_its_key_with_the_same_bytes_each_time(system, tmp_path):
    (tmp_path / "key.json").write_bytes((CORPUS / "kmeans-step/key.json").read_bytes())
    with pytest.warns(MlexamWarning, match=f"See {system}-notes.txt"):
        written = mlexam.export(tmp_path, system)
        again = mlexam.export(tmp_path, system, out=tmp_path / "again")
    assert [path.parent for path in written] == [tmp_path] * 2
    assert [path.read_bytes() for path in written] == [path.read_bytes() for path in again]
