import pytest

from mlexam.answers import latex, parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(2) + (-3) * (4)", r"2 + (-3) \cdot 4"),
        (
            "((1/2) * (3/4)) / ((1/2) + (1/3))",
            r"\frac{\frac{1}{2} \cdot \frac{3}{4}}{\frac{1}{2} + \frac{1}{3}}",
        ),
        ("((3) - (-1))^2", "(3 - (-1))^2"),
        ("(1/2)^2", r"\left(\frac{1}{2}\right)^2"),
        ("(-2)^2 - 2^10", "(-2)^2 - 2^{10}"),
        ("-(-2)", "-(-2)"),
        ("(-1/2) + (-1/2)", r"-\frac{1}{2} + \left(-\frac{1}{2}\right)"),
        ("1 - (2 - 3) + (4 * 5)", r"1 - (2 - 3) + 4 \cdot 5"),
        ("(2) * ((1) + (3))", r"2 \cdot (1 + 3)"),
        ("exp(-(2))", "e^{-2}"),
        ("exp(2)^2", "(e^2)^2"),
        ("sqrt((5))", r"\sqrt{5}"),
        ("3*sqrt(5)/10", r"\frac{3\sqrt{5}}{10}"),
        ("abs((1) - (4))", "|1 - 4|"),
        ("log((0.5))", r"\ln 0.5"),
        ("log(1 + 2)", r"\ln(1 + 2)"),
        ("log(2) * 3", r"(\ln 2) \cdot 3"),
        ("-(1/4) * log2((1/4))", r"-\frac{1}{4} \log_2 \frac{1}{4}"),
        ("max((0), (1) - (3))", r"\max(0, 1 - 3)"),
        ("min(1, 2, 3)", r"\min(1, 2, 3)"),
        ("6*x*(x^2 + 1)^2", "6x(x^2 + 1)^2"),
        ("2*lambda*w1*x", r"2\lambda w_1x"),
        ("0.50 * 25%", r"0.50 \cdot 25\%"),
        ("1.2e-5", r"1.2 \times 10^{-5}"),
        ("(1.2e-5)^2", r"(1.2 \times 10^{-5})^2"),
    ],
)
def test_working_is_printed_as_a_teacher_would_write_it(text, expected):
    assert latex(parse(text)) == expected
