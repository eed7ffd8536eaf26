"""Families that an installed package adds."""

import json
import sys
from pathlib import Path

import pytest

from mlexam.families import plugins
from tests.running import refusal, run

POINTS = """[mlexam.families]
spread = spread:pose
broken = broken:FAMILY
ridge = spread:pose
"""


@pytest.fixture(autouse=True)
def installed(edit, monkeypatch):
    Path("q/course-1.dist-info").mkdir()
    Path("q/course-1.dist-info/METADATA").write_text("Name: course\nVersion: 1\n", "utf-8")
    Path("q/course-1.dist-info/entry_points.txt").write_text(POINTS, "utf-8")
    Path("q/broken.py").write_text("\nimport not_installed\n", "utf-8")
    monkeypatch.syspath_prepend(Path("q").absolute())
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # a refusal must leave no new file
    plugins.offered.cache_clear()
    yield
    plugins.offered.cache_clear()
    plugins.load.cache_clear()
    sys.modules.pop("spread", None)


def test_a_packages_family_is_listed_and_the_broken_ones_are_left_out():
    result = run("list --json")
    topics = {family["id"]: family["topic"] for family in json.loads(result.stdout)}
    assert (topics["spread"], topics["ridge"], "broken" in topics) == (
        "statistics",
        "regression",
        False,
    )
    assert "package course (broken.py, line 2): ModuleNotFoundError" in result.stderr
    assert "'ridge' of the package course: another family has the same id" in result.stderr


def test_it_is_drawn_and_marked_with_no_blueprint():
    run("generate --topic statistics -n 1 --format html -o exam")
    assert run("grade exam").stderr == ""


def test_a_broken_one_fails_when_it_is_asked_for():
    assert "ModuleNotFoundError" in refusal("generate --family broken")
    assert "FAIL broken" in run("check broken", status=1).stdout


def test_a_file_cannot_take_its_id():
    assert "the package course already has" in refusal("check q/spread.py")
