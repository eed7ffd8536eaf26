import pytest

from mlexam.answers import check_answer
from tests.answers.cases import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}-{case['why']}")
def test_each_answer_gets_its_verdict(case):
    check = check_answer(case["kind"], case["key"], case["typed"], case.get("options"))
    assert check.verdict == case["verdict"], (case["typed"], check)
