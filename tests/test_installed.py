"""The package in processes of its own."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent
EVERY_KEY = """
from mlexam.problems import drawing, registry
for family in registry.select():
    print(ascii(drawing.sample(family, 1).problem))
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
    assert len(first) == 6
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
