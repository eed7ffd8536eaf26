import pytest

from mlexam.writers.plain import plain


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"$X^\top X$", "XᵀX"),
        (r"$\theta_0 + x_{i+1}^2$", "θ₀ + xᵢ₊₁²"),
        (r"$e^{-z} + d_A$", "e^(−z) + d_A"),
        (r"$P(y = 1 \mid x_1, x_2)$", "P(y = 1 | x₁, x₂)"),
        (r"$-1 - (-2) \cdot |-3|$", "−1 − (−2) · |−3|"),
        (r"$\ln x + \max(0, 1)$", "ln x + max(0, 1)"),
        (r"$\hat y - \mathbf{w}$", "y\u0302 − w"),
        (r"$\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}$", "[1, −2; 3, 4]"),
        (r"$\begin{aligned} a &= b \\[4pt] c &= d \end{aligned}$", "a = b; c = d"),
        (r"$\underbrace{a + b}_{\text{bias}}$", "a + b [bias]"),
        ("Minimise$$x^2$$now,\n**twice**.", "Minimise x² now, twice."),
        (r"\$5, x**2 and a \ b", r"$5, x**2 and a \ b"),
    ],
)
def test_markup_reads_as_one_line(markup, text):
    assert plain(markup) == text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{1}{2}", "1/2"),
        (r"\frac{\partial J}{\partial w_1}", "∂J/∂w₁"),
        (r"\frac{\text{SSE}}{n}", "SSE/n"),
        (r"\frac{a + b}{2n}", "(a+b)/(2n)"),
        (r"\frac{1}{abc}", "1/(abc)"),
        (r"\frac12 x", "(1/2)x"),
        (r"\frac12 \|w\|^2", "(1/2)‖w‖²"),
        (r"2\frac12", "2(1/2)"),
        (r"\ln\frac12", "ln (1/2)"),
        (r"\frac{\frac12}{3}", "(1/2)/3"),
        (r"\sqrt{x + 1} - \sqrt2", "√(x + 1) − √2"),
    ],
)
def test_brackets_keep_the_meaning(latex, text):
    assert plain(f"${latex}$") == text
