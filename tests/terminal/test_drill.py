import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mlexam.cli import main
from mlexam.practice import rounds
from mlexam.practice.records import Scope
from mlexam.system import desktop
from tests.running import refusal, run


def practise(*lines, options=""):
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(main, f"practice {options}", input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def begin(history, family, minutes=7):
    round = rounds.start(history, Scope(families=(family,)), minutes, "drill")
    return round, rounds.advance(history, round, 0).task.parts


def test_a_round_with_a_hint_a_slip_and_follow_through(history):
    round, (gram, moment, weights, _) = begin(history, "normal-equations")
    slip = next(slip for slip in weights.slips if slip.id == "no-determinant")
    w0, w1 = slip.value.strip("[]").split(",")
    query = history.attempt(round, 1).task.problem.given["query"]
    shown = practise(
        *("/hint", "3 or 4", "1 2", gram.expected.replace(";", "\n"), moment.expected),
        *(slip.value, slip.value, "/hint", "/show", f"{w0} + ({w1}) * ({query})", ""),
    )
    in_order = [
        "Hint:",
        "Not marked.",
        "asks for a 2×2 matrix",
        "✓ Correct 2/2",
        "◐ Partly right 2/3",
    ]
    in_order += [
        "Divide by the determinant",
        "Try once more",
        "Type another answer",
        "Right answer:",
    ]
    in_order += ["carried forward", "This round: 6/7"]
    places = [shown.index(text) for text in in_order]
    assert places == sorted(places)
    assert "│ x │" in shown
    assert "\\" not in shown
    assert "86%" in run("progress").stdout


def test_a_right_second_try_shows_no_solution_and_a_matrix_is_printed_as_one(history):
    _, (gram, moment, *_) = begin(history, "normal-equations")
    typed = f"[0, 0; 0, 0]\n[0, 0; 0, 1]\n[0, 0]\n{moment.expected}\n/skip\n"
    shown = CliRunner().invoke(main, "practice", input=typed).stdout
    a, b, _, d = re.findall(r"-?\d+", gram.expected)
    assert re.search(rf"Right answer: \[ +{a} +{b} \] *\n +\[ +{b} +{d} \]", shown)
    assert "Correct  (only the first try counts)" in shown
    assert shown.count("Right answer:") == 1
    assert "That leaves out 2 parts" in shown


@pytest.mark.parametrize("leave", [["/quit"], []])
def test_leaving_keeps_the_answers_and_the_place(history, leave):
    round, parts = begin(history, "normal-equations")
    assert "Your answers are saved" in practise(parts[0].expected, *leave)
    assert "This round: 7/7" in practise(*(part.expected for part in parts[1:]), "")
    assert len(history.attempts(round)) == 1


def test_an_unfinished_round_is_taken_up_after_a_later_one_has_ended(history):
    begin(history, "normal-equations")
    history.finish(rounds.start(history, Scope(), 20, "later"))
    assert practise().startswith("The normal equations, 7 minutes")


def test_another_like_this_goes_on_past_the_time(history):
    round, parts = begin(history, "rmse-r2", minutes=5)
    practise(*["/show"] * len(parts), "s", "a", "/skip")
    first, second = (attempt.task.problem for attempt in history.attempts(round))
    assert first.family == second.family
    assert first.given != second.given


def test_a_killed_process_has_lost_nothing(history):
    round, parts = begin(history, "normal-equations")
    command = [sys.executable, "-u", "-X", "utf8", "-m", "mlexam", "practice"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, encoding="utf-8") as process:
        print(parts[0].expected, file=process.stdin, flush=True)
        next(line for line in process.stdout if "Correct" in line)
        process.kill()
    assert [a.verdict for a in history.attempt(round, 1).answers.values()] == ["correct"]


def test_a_command_ends_an_open_bracket(history):
    begin(history, "normal-equations")
    assert "Hint:" in practise("[1, 2", "/hint")


def test_a_terminal_without_unicode_has_the_maths_spelt_out():
    runner = CliRunner(charset="ascii")
    for family in ("ridge", "svm-hinge", "em-gaussian-mixture"):
        shown = runner.invoke(main, f"practice --family {family} --seed 1", input="/show\n" * 3)
        assert "Right answer:" in shown.stdout
        assert not re.search(r"\?\S| \?", shown.stdout)
    assert "sigma" in shown.stdout


def test_a_figure_that_is_needed_is_opened(monkeypatch):
    opened = []
    monkeypatch.setattr(desktop, "open_page", opened.append)
    assert "[Figure: " in practise(options="--family knn-boundary --figures")
    figure = Path("home/figure.html").absolute()
    assert opened == [figure.as_uri()]
    assert "<svg" in figure.read_text("utf-8")


def test_the_next_round_keeps_the_course_and_the_time(history):
    practise(options="--course foundations --minutes 12")
    history.finish(history.rounds()[0])
    practise()
    assert [(r.scope, r.minutes) for r in history.rounds()] == [(Scope("foundations"), 12)] * 2
    assert len(json.loads(run("progress --json").stdout)["topics"]) == 7


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("practice --topic bays", "Did you mean 'bayes'"),
        ("practice --course foundations --family kde", "does not have the family kde"),
        ("practice --minutes 5000", "from 1 to 1000 minutes"),
        ("progress --course aplied", "Did you mean 'applied'"),
    ],
)
def test_bad_choices_are_explained(command, cause):
    assert cause in refusal(command)


def test_a_shape_that_is_being_asked_is_not_printed():
    said = practise("[1, 2; 3, 4]", "/quit", options="--family design-matrix")
    assert "Give a matrix, with commas" in said
    assert "Try once more" in said
