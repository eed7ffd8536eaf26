"""`mlexam check FILE` says where a fault is, and shows its draw again."""

import re

import pytest

from tests.running import run


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            "x, n =",
            "1 / (given.x[0] % 2)\n    x, n =",
            r"\(spread.py, line 18\): ZeroDivisionError",
        ),
        ("gives these", r"$\\frak{$ these", r"does not render \(spread.py, line 19\)"),
        ('$n$.", squares', '$n.", squares', r"render \(spread.py, line 27\)"),
        ('"Add the readings, and divide by their number."', '""', r"hint.*\(spread.py, line 21\)"),
        ("length(2,", "length(5,", "its own givens fail their check"),
    ],
)
def test_a_fault_names_its_seed_and_line_and_can_be_seen_again(edit, old, new, fault):
    edit("spread.py", old, new)
    report = run("check q/spread.py --draws 4", status=1).stdout
    line = re.search(rf"! seed \d: .*{fault}", report)
    assert "FAIL spread" in report
    again = run(re.search(r"To see that draw: mlexam (.*)", report)[1], status=1).stdout
    assert line[0] in again
    assert re.search(r"^x = \[\d+, \d+, \d+, \d+\]$", again, re.MULTILINE)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("rng.integer(5, 20)", "next(COUNT)", "the same seed gives another problem"),
        ('slip("sum", ', "slip(", "line 25): write q.slip(id, value, advice)"),
        ('"Find their mean."', "7", "seed 0: spread failed"),
        ('"$x$": x', "5: x", "Expected `str`, got `int`"),
        ("    mean = q", "    q.hint('Add.')\n    mean = q", "q.hint comes after the q.ask"),
        ('"{} / {}", ml.sum_of("{}"', '"{} * {}", ml.sum_of("{}"', "line 26): the working"),
        ("total(x) / n)", "total(x) > n)", "Put bool(...) round it"),
    ],
)
def test_an_authors_likely_mistakes_are_named(edit, old, new, fault):
    edit("spread.py", "class Given", "COUNT = iter(range(5, 99))\n\nclass Given")
    edit("spread.py", old, new)
    assert fault in run("check q/spread.py --draws 4", status=1).stdout
