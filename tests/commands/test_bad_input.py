"""Mistakes at the command line, and in a TOML file, get a message that names the cause."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.running import refusal, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("grade in --key a --key b", "--key"),
        ("grade in -o a --out=b", "--out"),
        ("generate --seed 1 --format html --seed 2", "--seed"),
        ("export a --format pdf --format html", "--format"),
    ],
)
def test_two_values_for_an_option_that_takes_one_are_refused(command, option):
    assert f"{option} is given twice" in run(command, status=2).stderr


def test_an_option_may_be_repeated_with_one_value_or_if_it_takes_several():
    shown = run("list --course applied --course applied --topic knn --topic bayes --json").stdout
    assert '"knn"' in shown
    assert '"bayes"' in shown


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("command", ["list", "list --json", "--help"])
def test_a_full_disk_on_standard_output_is_one_line(command):
    with Path("/dev/full").open("wb") as full:
        arguments = [sys.executable, "-m", "mlexam", *command.split()]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr == "Error: cannot write the output: No space left on device.\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("student = 0042", 'Put it in quotes: "0042"'),
        ("reviewed = [0042, 0043]", 'Put it in quotes: "0042"'),
        ("score = 1,5  # it’s half", "decimal comma. Write 1.5"),
        ("title = “Quiz”", "curly quotes"),
        ('part =\xa0"1a"', "no-break space"),
        ("part = 1a", 'Put text in quotes: "1a"'),
        ("share = .5", "Write 0.5"),
        ("never_lower = True", "in lower case"),
    ],
)
def test_a_line_that_is_not_toml_is_shown_with_its_cause(line, cause):
    run("generate --family rmse-r2 --variants 1 --format html -o class")
    Path("bad.toml").write_text(f"format = 1\n\n{line}\n# the end\n", "utf-8")
    for command in ("generate --blueprint", "grade class/handouts --key class --overrides"):
        first, second = refusal(f"{command} bad.toml").splitlines()
        assert first.startswith("Error: bad.toml, line 3: ")
        assert cause in first
        assert second.strip() == line.replace("\xa0", "<U+00A0>")


def test_a_title_that_is_not_text_is_no_crash():
    run("generate --family rmse-r2 --format html --title Quiz\udcff -o quiz")
    assert "Quiz?" in Path("quiz/exam.html").read_text("utf-8")


def test_another_fault_with_no_file_is_not_blamed_on_the_output(monkeypatch):
    def fail(*_):
        raise OSError(24, "Too many open files")

    monkeypatch.setattr("mlexam.api.term.gradebook", fail)
    assert run("gradebook class", status=1).stderr == "Error: Too many open files.\n"
