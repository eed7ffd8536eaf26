"""Empty entries, from an answer file to what a class run does with the marks."""

from fractions import Fraction

import pytest

from mlexam.classroom import lookalikes
from mlexam.classroom.overrides import Accept, Overrides
from mlexam.grader.answer_files import read_answer_file
from mlexam.grader.deciding import decided
from mlexam.grader.marking import mark
from mlexam.records.exam import Form, SlipValue
from tests.samples import exam, part, problem

MATCHING = Form("labels", (3, 1), ("A", "B", "C"), ("mean", "median", "mode"), ("p", "q", "r"))
SLIP = SlipValue("zero", "That is not zero.", "[12, 0]", "")
EXAM = exam(
    problem(
        part(Form("vector", (2, 1)), expected="[12, 5]", name="pair", slips=(SLIP,)),
        part(MATCHING, expected="A, B, C", name="matching", slips=()),
    )
)


@pytest.fixture
def marked(tmp_path):
    def marked(pair, matching):
        path = tmp_path / "answers.txt"
        path.write_text(f"exam: {EXAM.code}\n1a: {pair}\n1b: {matching}\n", encoding="utf-8")
        return mark(EXAM, read_answer_file(path))

    return marked


@pytest.mark.parametrize(
    "typed", [("[12, ]", "A, B, ?"), ("12,", "A, B,"), ("12 _", "mean, median, ?")]
)
def test_the_other_entries_earn_their_share_and_no_slip_is_named(marked, typed):
    found = [(p.read_as, p.score / p.max_score, p.slip) for p in marked(*typed).parts]
    assert found == [("[12, ?]", Fraction(1, 2), None), ("A, B, ?", Fraction(2, 3), None)]


def test_neither_an_override_nor_another_sheet_takes_an_empty_entry_for_zero(marked):
    marks = marked("[12, ?]", "?, ?, ?")
    assert [p.verdict for p in marks.parts] == ["partial", "blank"]
    overrides = Overrides(accept=(Accept("ann", "1a", "[12, 0]"),))
    assert (
        decided(marks.parts[0], EXAM.problems[0].parts[0], [*overrides.on("ann", EXAM)])
        == marks.parts[0]
    )
    assert lookalikes.prints(EXAM, marks).others == frozenset()
