from xml.etree.ElementTree import tostring

import pytest

from mlexam.errors import MlexamError
from mlexam.writers.html import exam_html
from mlexam.writers.markup import Formula
from mlexam.writers.mathml import filled, parse, shape
from mlexam.writers.operators import steps
from mlexam.writers.pdf import exam_pdf
from mlexam.writers.plain import plain
from mlexam.writers.typst_math import row
from tests.samples import FORMULAS, exam, part, problem


@pytest.mark.parametrize("write", [exam_pdf, exam_html])
@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (r"$\nonsense{x}$", "Unknown command"),
        (r"$\frac{1$", "Cannot typeset"),
        ("costs $5", "never closed"),
        ("$$x$", "never closed"),
        ("$5% of x$", "percent"),
        (r"$a \\ b$", "line break"),
        (r"$\cancel{x}$", "menclose notation"),
        (r"$\color{red} x$", "mrow style"),
        (r"$\eqref{a}$", "<a>"),
        (r"$\breve x$", "accent"),
        (r"$\newcommand{\a}{x}\a$", "define"),
    ],
)
def test_bad_markup_is_refused_and_quoted(write, markup, cause):
    with pytest.raises(MlexamError, match=cause) as error:
        write(exam(problem(part(prompt=markup))))
    assert markup.strip("$") in str(error.value)


@pytest.mark.parametrize(
    "latex", ["x+" * 6000, r"\sqrt{" * 50 + "x" + "}" * 50, "x^{" * 2400 + "x" + "}" * 2400]
)
def test_a_huge_formula_is_refused(latex):
    with pytest.raises(MlexamError, match=r"longer than|deep"):
        plain(f"${latex}$")


def pieces(latex):
    cut = steps(parse(Formula(latex, display=True)))
    return [["".join("".join(e.itertext()) for e in term) for term in step] for step in cut]


def test_a_formula_is_cut_at_relations_and_then_at_operators():
    assert pieces("J = a + b = -c") == [["J", "=a", "+b"], ["=−c"]]


def test_a_short_bracket_is_never_cut():
    assert pieces(r"P(y = 1 \mid x) \cdot (a - b)") == [["P(y=1∣x)", "⋅(a−b)"]]


def test_a_filled_shape_is_the_formula_itself():
    reordered = [r"\sqrt[3]{27.5} + x^2_1", r"\sqrt[4]{81.0} + x^3_9", r"1\,2{,}3 \text{ 45 } 66"]
    for latex in [*FORMULAS, *reordered, "1 + \\text{\U000f0000} + 2"]:
        formula = Formula(latex, True)
        (math, numbers), whole = shape(formula), parse(formula)
        assert filled(tostring(math, "unicode"), numbers) == tostring(whole, "unicode")
        assert filled(row(math), numbers) == row(whole)
    assert shape(Formula(reordered[0], True))[0] is shape(Formula(reordered[1], True))[0]
