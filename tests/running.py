"""Running commands as a user does, and reading and writing the files that they use."""

import csv
import zipfile
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from click.testing import CliRunner

from mlexam.api import classes
from mlexam.classroom.store import Store
from mlexam.cli import main
from mlexam.exam.blueprint_file import open_blueprint


def run(command, status=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def load_blueprint(path):
    with open_blueprint(path) as blueprint:
        return blueprint


def seed_secrets(monkeypatch):
    """Give each new class the next of a fixed run of secrets, so that a failure can be repeated."""
    numbers = count()
    fixed = SimpleNamespace(token_hex=lambda size: f"{next(numbers):0{2 * size}x}")
    monkeypatch.setattr(classes, "secrets", fixed)


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refusal(command):
    """The message of a command that must fail as bad input, and change no file."""
    before = contents()
    result = run(command, status=1)
    assert result.stdout == ""
    assert contents() == before
    return result.stderr


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, delimiter=","):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def exams(folder):
    """Each student's exam, by id."""
    store = Store(Path(folder) / "private")
    return {sheet.student.id: store.exam(sheet) for sheet in store.load().sheets}


def answer_text(code, answers):
    return "".join(f"{name}: {text}\n" for name, text in {"exam": code, **answers}.items())


def right_answers(exam):
    return {name: part.expected for name, part in exam.parts()}
