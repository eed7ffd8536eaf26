import pytest

from mlexam.writers.answer_file import blank_answers, model_answers
from tests.samples import EXAM, HOSTILE, exam_saying


def entries(text):
    lines = [line for line in text.splitlines() if line and not line.startswith("#")]
    return [(name, value.strip()) for name, value in (line.split(":", 1) for line in lines)]


HEAD = [("format", "1"), ("exam", EXAM.code), ("name", "")]


def test_a_blank_file_has_an_empty_line_for_each_part():
    assert entries(blank_answers(EXAM)) == HEAD + [(id, "") for id, _ in EXAM.parts()]


def test_model_answers_are_the_expected_ones():
    assert entries(model_answers(EXAM)) == HEAD + [(id, p.expected) for id, p in EXAM.parts()]


def test_comments_give_the_question_and_the_form_but_no_answer():
    text = blank_answers(EXAM)
    assert "# (a) Find XᵀX.\n#     Give a 2×2 matrix, typed as [a, b; c, d].\n2a: \n" in text
    assert "B. Ridge regression" in text
    assert "417" not in text


@pytest.mark.parametrize("text", HOSTILE)
def test_no_text_escapes_its_line(text):
    exam = exam_saying(text)
    written = model_answers(exam)
    names = [name for name, _ in entries(written)]
    assert names == ["format", "exam", "name", *(id for id, _ in exam.parts())]
    assert written.replace("\n", "").isprintable()
