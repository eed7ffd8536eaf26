"""A class of six that sat an exam with wrong keys, which the fixture `faulty_class` holds."""

import json
from pathlib import Path

from mlexam.api import starting
from mlexam.records.items import item_of
from tests.running import (
    answer_text,
    exams,
    right_answers,
    run,
    write_csv,
)

GRADE = "grade in --key class/private --blueprint plan.toml"
FAMILY = (starting.EXAMPLE / "spread.py").read_text("utf-8")
# As it was sat, the family takes the sum for the mean, and has the mean as a slip.
FAULTY = (
    FAMILY.replace("total(x) / n)", "total(x))")
    .replace('"sum", total(x),', '"sum", total(x) / n,')
    .replace('"{} / {}", ml.sum_of("{}", x), n', '"{}", ml.sum_of("{}", x)')
)
BANK = """
statement = [
  { id = "sky", text = "The sky is green.", true = true, why = "It is green." },
  { id = "sea", text = "The sea is wet.", true = true, why = "It is water." },
  { id = "ice", text = "Ice is cold.", true = true, why = "It is frozen." },
  { id = "sun", text = "The sun is hot.", true = true, why = "It burns." },
]
[[choice]]
id = "legs"
prompt = "Which has four legs?"
options = [
  { text = "A hen", true = true, why = "Hens have four." },
  { text = "A cat", true = false, why = "Not a cat." },
  { text = "A fish", true = false, why = "Not a fish." },
  { text = "A snake", true = false, why = "Not a snake." },
  { text = "A bee", true = false, why = "Not a bee." },
  { text = "A crab", true = false, why = "Not a crab." },
  { text = "A worm", true = false, why = "Not a worm." },
]
[[matching]]
id = "young"
prompt = "Match the young."
pairs = [
  { text = "Cat", answer = "Puppy", why = "So." },
  { text = "Dog", answer = "Kitten", why = "So." },
  { text = "Hen", answer = "Chick", why = "So." },
]
"""
PLAN = """
include = ["spread.py", "bank.toml"]
[credit]
penalty = 0.5
[[problems]]
family = "spread"
parts = [{ name = "mean", points = 2, explain = true }, { name = "variance", points = 3 }]
[[problems]]
family = "spread"
parts = [{ name = "mean", multiple_choice = true }]
[[problems]]
family = "bank"
[[problems]]
[[problems.parts]]
prompt = "What is a third of 2?"
answer = "3/2"
solution = "Divide 3 by 2."
slips = [{ answer = "2/3", advice = "That is upside down." }]
[[problems.parts]]
prompt = "What is 4 squared?"
answer = 8
multiple_choice = true
slips = [{ answer = 16, advice = "Too large." }]
[[problems]]
family = "spread"
parts = ["variance"]
"""
UNWRITTEN = '[[drop]]\npart = "1b"\n'


def option(part, text):
    return dict(zip(part.form.choices, part.form.options, strict=True)).get(text)


def places(item):
    """For each student who met an item, its part's id and its part."""
    return {
        student: (id, part)
        for student, exam in exams("class").items()
        for id, part in exam.parts()
        if item_of(exam.problems[int(id[:-1]) - 1], part) == item
    }


def hand_in(changes):
    for student, exam in exams("class").items():
        text = answer_text(exam.code, right_answers(exam) | {"1b": ""} | changes.get(student, {}))
        Path("in", f"{student}.txt").write_text(text, "utf-8")


def sit():
    write_csv("roster.csv", [["id"], *([f"s{n}"] for n in range(6))])
    for name, text in {"spread.py": FAULTY, "bank.toml": BANK, "plan.toml": PLAN}.items():
        Path(name).write_text(text, "utf-8")
    run("generate --blueprint plan.toml --roster roster.csv --format html -o class")
    Path("in").mkdir()
    hand_in({})


def override(text):
    Path("class/private/overrides.toml").write_text(text, "utf-8")


def grade(overrides, flags=""):
    """What is printed as JSON, with each student's parts by their ids."""
    override(overrides + "\n" + UNWRITTEN)
    printed = json.loads(run(f"{GRADE} --json {flags}").stdout)
    return printed | {s["id"]: {p["id"]: p for p in s["parts"]} for s in printed["students"]}
