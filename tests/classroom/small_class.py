"""Grading the class of three that the fixture `sheets` makes. Its 1a is worth 2 of 12 points."""

from pathlib import Path

from bs4 import BeautifulSoup

from tests.running import read_csv, run

GRADE = "grade in --key class/private"


def grade(flags="", overrides=None, paths="in"):
    """Each student's status and score."""
    if overrides is not None:
        Path("class/private/overrides.toml").write_text(overrides, "utf-8")
    run(f"grade {paths} --key class/private {flags}")
    rows = read_csv("class/results/gradebook.csv")
    assert all(row["q1"] == row["score"] for row in rows)
    return {row["id"]: f"{row['status']} {row['score']}".strip() for row in rows}


def table(name, folder="class"):
    return [list(row.values()) for row in read_csv(f"{folder}/results/{name}.csv")]


def listed(name):
    return " ".join(map(" ".join, table(name)))


def feedback(student):
    page = Path(f"class/results/feedback/{student}.html").read_text("utf-8")
    return " ".join(BeautifulSoup(page, "html.parser").body.get_text().split())


def set_mark(student, part, score):
    return f'[[mark]]\nstudent = "{student}"\npart = "{part}"\nscore = {score}\n'


def ruling(source, student=None):
    what = f'student = "{student}"' if student else "ignore = true"
    return f'[[submission]]\nsource = "{source}"\n{what}\n'
