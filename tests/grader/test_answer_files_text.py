"""Which lines of a text file belong to which part."""

import pytest

from mlexam.grader.answer_files import parse_answer_file


def parse(text):
    return parse_answer_file(text.encode(), "answers.txt")


def texts(file):
    return {part: answer.text for part, answer in file.answers.items()}


@pytest.mark.parametrize(
    "label",
    [
        "1b =",
        "1(b)",
        "1.b)",
        "Q1B:",
        "1 b:",
        "1b)",
        "1b.",
        "1b\t",
        "1b",
        "Question 1 (b):",
        "１ｂ：",
        "- 1b:",
        "• 1b",
        "**1b:**",
        "**1b**:",
        "(1b)",
        "2. 1b:",
        "01b:",
        "1-b:",
        "1_b =",
        "Problem 1, part b:",
        "1b ->",
        "\u200b1b\xa0:",
        "   1b:",
        "1(b).",
    ],
)
@pytest.mark.parametrize("above", ["3", "", "[1 2"])
def test_spellings_of_an_id_can_be_mixed(label, above):
    assert texts(parse(f"1a: {above}\n{label} 0.25")) == {"1a": above, "1b": "0.25"}


@pytest.mark.parametrize(
    "value",
    [
        "[1 2;\n3 4]",
        "[1 2\n\n3 4\n]",
        "1 2\n    3 4",
        "1\n-0.5",
        "ans =\n     1     2\n     3     4",
        "array([[1., 2.],\n       [3., 4.]])",
        "\\begin{bmatrix}\n1 & 2 \\\\\n3 & 4\n\\end{bmatrix}",
        "x^2 +\n2x + 1",
        "(1 +\n   2a)",
        "1/4\n= 0.25",
        "3C\n1B 2A",
        "[spam,\nham]",
        "spam\nham",
        "0.25\nor 0.75",
        "0.25 or\n0.75",
        "0.25\n(or maybe 0.75)",
        "0.25\n0.75",
        "0.25\n0.75 if it is biased",
        "0.25\nbut it could also be 0.75",
        "B\nOR C",
        "A\nand C",
        "true\nFalse",
        "spam\nMaybe ham?",
    ],
)
def test_a_value_continues_over_lines(value):
    file = parse(f"1a: {value}\n1b: 7")
    assert texts(file) == {"1a": value.replace("\n\n", "\n"), "1b": "7"}
    assert file.warnings == ()


@pytest.mark.parametrize(
    "value",
    [
        "0.25",
        "2x + 1",
        "2x",
        "2e-3",
        "2e - 3",
        "1B 2A",
        "1B\n2A",
        "1. B\n2. A",
        "1: B\n2: A",
        "2 x 10^3",
        "2a + b",
        "not spam",
        "∅",
        "Answer: C",
        "0.811 bits",
        "(b)",
        "Spam\nHam",
        "2w = 4",
        "-1",
        "1. spam\n2. ham",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n  ", "\n# my working\n"])
def test_a_value_may_start_below_its_id(value, gap):
    file = parse(f"3a:{gap}{value}\n3b: 7")
    assert texts(file) == {"3a": value, "3b": "7"}
    assert file.warnings == ()


def test_matlab_output_keeps_its_rows():
    file = parse("1a:\nans =\n\n   1.0e+03 *\n\n     1     2\n     3     4\n\n1b: 7")
    assert file.answers["1a"].text == "ans =\n   1.0e+03 *\n     1     2\n     3     4"


@pytest.mark.parametrize(
    "stray",
    [
        "Thanks!",
        "thanks",
        "Ann Lee",
        "-- Ann",
        "Li",
        "Sent from my phone",
        "Problem 2",
        "2. Naive Bayes",
        "2. A simple model",
        "-----",
        "???",
        "Student number: 1234",
        "20261234",
        "25/12/2026",
        "ann@example.org",
        "I ran out of time on 2b",
        "1a was hard",
        "Tell me if 1a is missing or unclear",
        "lb: 0.5",
        "(b) 0.5",
        "2: 0.5",
        "1b;0.5",
        "1bb: 4",
        "   because the prior is uniform",
        "asdf1234",
        "P.S.",
        "3D plots",
        "I probably spent 3 hours",
    ],
)
@pytest.mark.parametrize("answer", ["0.25", "[1 2;\n 3 4]", "true", "spam"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_stray_line_is_reported_and_spoils_nothing(stray, answer, gap):
    file = parse(f"1a: {answer}{gap}{stray}\n2b: 7")
    assert texts(file) == {"1a": answer, "2b": "7"}
    assert not file.answers["1a"].fault
    number = f"{answer}{gap}".count("\n") + 1
    assert [warning.split(": ignored")[0] for warning in file.warnings] == [
        f"answers.txt, line {number}"
    ]


@pytest.mark.parametrize("between", ["", "# hmm", "# (b) the mean", "I am not sure"])
def test_a_hedge_is_kept_whatever_comes_between(between):
    assert texts(parse(f"1a: 0.25\n{between}\nor 0.75")) == {"1a": "0.25\nor 0.75"}


def test_a_value_under_the_next_prompt_is_not_given_to_the_part_above():
    file = parse("1a: 3\n# (b) the mean\n0.5\n1b:")
    assert texts(file) == {"1a": "3", "1b": ""}
    assert file.warnings[0].startswith("answers.txt, line 3: ignored '0.5'")


def test_comments_and_titles_pass_in_silence():
    file = parse("Course: ML 101\n=====\n# 1a: 9\n1a: 3 # a guess\n1b: # later\n1c: {#1, #3}")
    assert texts(file) == {"1a": "3", "1b": "", "1c": "{#1, #3}"}
    assert file.warnings == ()


def test_a_mistyped_first_id_is_not_taken_for_a_title():
    assert "line 1: ignored 'la: 3'" in parse("la: 3\n1b: 4").warnings[0]


def test_a_stray_control_character_costs_only_its_part():
    assert texts(parse("1a: 3\0 4\n1b: 5"))["1b"] == "5"


def test_a_dash_is_a_separator_only_if_every_part_has_one():
    assert texts(parse("1a - 3\n1b – -4")) == {"1a": "3", "1b": "-4"}
    assert "minus sign" in parse("1a - 3\n1b: 4").answers["1a"].fault


def test_bullets_are_not_taken_for_minus_signs():
    assert "bullets or minus signs" in parse("1a:\n  - 1\n  - 2").answers["1a"].fault


def test_a_lone_id_under_a_blank_part_starts_its_own():
    assert texts(parse("1a:\n1b\n0.5")) == {"1a": "", "1b": "0.5"}
