import pytest

from mlexam.answers import Unreadable, check_answer, compare, read, read_key
from tests.answers.cases import CASES, ON_SHEETS


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}-{case['why']}")
def test_each_answer_gets_its_verdict(case):
    check = check_answer(case["kind"], case["key"], case["typed"], case.get("options"))
    assert check.verdict == case["verdict"], (case["typed"], check)


def verdict_on_its_sheet(case):
    kind, options = case["kind"], case.get("options", ())
    key = read_key(kind, case["key"], options)
    printed = case.get("choices", ()), case.get("prose", ""), case.get("question", "")
    try:
        answer = read(kind, case["typed"], options, (), key.shape, lambda: printed)
    except Unreadable:
        return "unreadable"
    return "correct" if compare(answer, key).accepted else "wrong"


@pytest.mark.parametrize("case", ON_SHEETS, ids=lambda case: case["typed"])
def test_each_answer_gets_its_verdict_on_its_sheet(case):
    assert verdict_on_its_sheet(case) == case["verdict"]


def test_a_fraction_is_not_taken_for_two_verdicts():
    message = check_answer("bool", "true", "1/2").message
    assert message == "'1/2' is not an option. Choose from: true, false."
