from fractions import Fraction

import pytest

from mlexam.errors import InputError
from mlexam.exam.drawing import draw_exam
from mlexam.families import registry
from tests.running import load_blueprint

FULL = """\
title = "Révision"
instructions = "No notes."
minutes = 30
paper = "letter"

[credit]
carried = 0.5
partial = false

[[problems]]
family = "knn-vote"
count = 2
points = 10
options = { metric = "manhattan" }

[[problems]]
topic = "regression"
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "plan.toml").write_bytes(text.encode(encoding))
        return load_blueprint(tmp_path / "plan.toml")

    return load


def test_every_setting_reaches_the_exam(load):
    exam = draw_exam(load(FULL), "1")
    assert (exam.title, exam.instructions) == ("Révision", "No notes.")
    assert (exam.minutes, exam.paper) == (30, "letter")
    assert (exam.credit.carried, exam.credit.partial) == (Fraction(1, 2), False)
    first, second, third = exam.problems
    assert [(p.family, p.points, p.given["metric"]) for p in (first, second)] == [
        ("knn-vote", 10, "manhattan")
    ] * 2
    assert first.given != second.given
    assert third.topic == "regression"


def test_levels_and_the_calculator_rule_narrow_the_choice(load):
    exam = draw_exam(load("count = 8\nlevels = [1]\ncalculator = false"), "1")
    families = [registry.load(problem.family) for problem in exam.problems]
    assert {(family.level, family.calculator) for family in families} == {(1, False)}
    assert (len(families), exam.calculator) == (8, False)


def test_adding_a_problem_changes_no_other(load):
    before = draw_exam(load(FULL), "1").problems
    after = draw_exam(load(f'{FULL}[[problems]]\nfamily = "rmse-r2"'), "1").problems
    assert after[:3] == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_it_reads_the_same_however_it_is_saved(load, encoding, newline):
    assert load(FULL.replace("\n", newline), encoding) == load(FULL)


def test_keys_and_names_may_be_in_any_case(load):
    assert load('Paper = "A4"\nTOPICS = ["KNN"]') == load('paper = "a4"\ntopics = ["knn"]')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ('title = "a"\nminutes = ', "line 2: Nothing follows the ="),
        ("format = 2", "newer mlexam"),
        ('title = "a"\nminuts = 5', "line 2: .*minutes"),
        ('title = "a"\n\nminutes = "long"', "line 3: minutes"),
        ("minutes = 0", "line 1: minutes"),
        ('paper = "a5"', "a4 or letter"),
        ('topics = ["bays"]', "line 1: .*bayes"),
        ("[credit]\ncarried = 2", "line 2: carried"),
        ("[mix]\nconcept = 0.7\nfigure = 0.7", "more than 1"),
        (FULL.replace("regression", "regresion"), "line 17: .*regression"),
        (FULL.replace("manhattan", "taxi"), "line 14: .*'manhattan'"),
        (FULL.replace("metric", "metrik"), "line 14: .*metric"),
        (FULL + 'family = "rmse-r2"', "line 16: .*either a family or a topic"),
        ("count = 3\n" + FULL, "line 1: .*cannot be given too"),
        ('calculator = false\nfamilies = ["em-gaussian-mixture"]', "line 2: .*calculator"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 1_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_blueprint_is_refused_with_its_file_line_and_cause(load, text, message):
    with pytest.raises(InputError, match=f"plan.toml.*{message}"):
        load(text)
