"""The package in processes of its own."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import mlexam

ROOT = Path(__file__).parent.parent
EVERY_KEY = """
from mlexam.families import drawing, registry
for family in registry.select():
    print(ascii(drawing.sample(family, 1).problem))
"""
IMPORTS = """
import sys
from mlexam.cli import main
main(["list"], standalone_mode=False)
print("sympy" in sys.modules)
from mlexam.exam.blueprint import Blueprint, Mix
from mlexam.exam.drawing import draw_exam
draw_exam(Blueprint(course="applied", count=1, mix=Mix(0, 0)), "1")
print(sum("pose" in vars(m) for name, m in sys.modules.items() if "mlexam.problems" in name))
"""


def python(*arguments, cwd, **environment):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=os.environ | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def test_the_same_seed_gives_the_same_files_in_separate_processes(tmp_path):
    for run in "12":
        command = f"-m mlexam generate --course applied --minutes 25 --seed 7 -o {run}"
        python(*command.split(), cwd=tmp_path, PYTHONHASHSEED=run)
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / run).iterdir()} for run in "12")
    assert len(first) == 7
    assert first == second


def test_no_family_depends_on_the_order_of_a_set(tmp_path):
    first, second = (python("-c", EVERY_KEY, cwd=tmp_path, PYTHONHASHSEED=run) for run in "12")
    assert first.splitlines() == second.splitlines() != []


def test_the_wheel_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def installed(*arguments):
        return python(*arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site")).decode()

    assert str(tmp_path) in installed("-c", "import mlexam; print(mlexam.__file__)")
    installed("-m", "mlexam", "generate", "--course", "foundations", "-o", "exam")
    installed("-m", "mlexam", "export", "exam", "--format", "answers")
    assert "(100%)" in installed("-m", "mlexam", "grade", "exam/model")

    # The authoring page, with a student who takes the sum for the mean and goes on from it.
    page = (ROOT / "docs/authoring.md").read_text("utf-8")
    *making, grading = (line.split() for line in re.findall(r"^mlexam [^#\n]*", page, re.MULTILINE))
    for command in making:
        installed("-m", *command)
    assert (tmp_path / "quiz/exam.pdf").read_bytes().startswith(b"%PDF")
    assert "Every reading is doubled" in (tmp_path / "quiz/exam.html").read_text("utf-8")
    x = json.loads((tmp_path / "quiz/key.json").read_bytes())["problems"][0]["given"]["x"]
    variance = sum((value - sum(x)) ** 2 for value in x) / len(x)
    (tmp_path / "quiz/answers.txt").write_text(f"1a: {sum(x)}\n1b: {variance}\n2a: true", "utf-8")
    parts = json.loads(installed("-m", *grading, "--json"))["parts"]
    assert [part["verdict"] for part in parts] == ["wrong", "carried", "correct", "blank"]


def test_an_exam_with_an_image_and_the_review_need_no_pillow(tmp_path):
    script = (
        "import sys; sys.modules['PIL'] = None; import mlexam.web.review.paper;"
        "from mlexam.cli import main; main()"
    )
    blueprint = ROOT / "examples/midterm/midterm.toml"
    options = "--blueprint", blueprint, "--format", "html", "-o", "exam"
    python("-c", script, "generate", *options, cwd=tmp_path)
    assert "data:image/png" in (tmp_path / "exam/exam.html").read_text("utf-8")


def test_listing_and_planning_import_only_the_families_that_are_drawn(tmp_path):
    listed, drawn = python("-c", IMPORTS, cwd=tmp_path).decode().splitlines()[-2:]
    assert (listed, drawn) == ("False", "1")


def test_marking_right_answers_loads_neither_sympy_nor_numpy(tmp_path):
    folder = ROOT / "tests" / "corpus" / "normal-equations"
    (model,) = mlexam.export(folder, "answers", out=tmp_path)
    script = (
        "import sys, mlexam; marks = mlexam.grade(sys.argv[1], key=sys.argv[2]);"
        "print(marks['score'] == marks['max_score'], *{'sympy', 'numpy'} & set(sys.modules))"
    )
    assert python("-c", script, model, folder, cwd=tmp_path).split() == [b"True"]


def test_only_hosting_needs_its_extra(tmp_path):
    script = """
import sys
for name in "alembic flask_limiter flask_wtf gunicorn huey jwt psycopg sqlalchemy".split():
    sys.modules[name] = None
from pathlib import Path
from click.testing import CliRunner
from mlexam.cli import main
from mlexam.web.app import create_app
import mlexam.web.review.app
print(create_app(Path("history.sqlite")).test_client().get("/").status_code)
print(CliRunner().invoke(main, ["host", "class"]).stderr)
"""
    status, refusal = python("-c", script, cwd=tmp_path).decode().split(maxsplit=1)
    assert status == "200"
    assert 'pip install ".[host]"' in refusal
    assert not (tmp_path / "class").exists()
