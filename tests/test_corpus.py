"""Stored exams keep their marks in every release. `tools/extend_corpus.py` adds new families."""

import json
from pathlib import Path

import pytest

import mlexam
from mlexam.families import registry

CORPUS = Path(__file__).parent / "corpus"
STORED = sorted(path.parent.name for path in CORPUS.glob("*/key.json"))


def test_every_family_is_stored():
    assert set(registry.ids()) <= set(STORED)


@pytest.mark.parametrize("family_id", STORED)
def test_a_stored_exam_gives_the_marks_that_it_gave(family_id, tmp_path):
    folder, path = CORPUS / family_id, tmp_path / "answers.json"
    code = json.loads((folder / "key.json").read_bytes())["code"]
    attempts = list(map(json.loads, (folder / "attempts.jsonl").read_bytes().splitlines()))
    assert any(mark[1] in ("wrong", "partial") for one in attempts for mark in one.values())
    for expected in attempts:
        typed = {name: mark[0] for name, mark in expected.items()}
        path.write_text(json.dumps({"exam": code, **typed}), "utf-8")
        marks = mlexam.grade(path, key=folder)
        assert marks["warnings"] == []
        assert expected == {
            part["id"]: [part["typed"], part["verdict"], part["score"], part["slip"]]
            for part in marks["parts"]
            if part["typed"]
        }


@pytest.mark.parametrize("family_id", STORED)
def test_a_stored_exam_still_exports(family_id, tmp_path):
    (model,) = mlexam.export(CORPUS / family_id, "answers", out=tmp_path)
    marks = mlexam.grade(model, key=CORPUS / family_id, out=tmp_path)
    assert marks["score"] == marks["max_score"]
    assert marks["exam"] in (tmp_path / "report.html").read_text("utf-8")
