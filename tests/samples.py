"""A made-up exam, built from records alone, that uses every block, layer and answer kind."""

import math
from fractions import Fraction

from msgspec.structs import replace

from mlexam.records.blocks import Table, Text
from mlexam.records.exam import Credit, Exam, Form, Part, Problem, SlipValue
from mlexam.records.figures import Axis, Bars, Curve, Figure, Plot, Points, Region
from mlexam.records.marks import Marks, PartMark

FORMULAS = [
    r"-x + (-2) \cdot 3.14 - 1{,}000 \times 5\% \approx -0.5, \quad |-3| + |x| - 1 \le \|w\|_2^2",
    r"\frac{a+b}{c} + \tfrac12 \dfrac{1}{n} \sqrt{x^2+1} \sqrt[3]{8} \binom{n}{k} f'(x) g''_1(x)",
    r"\sum_{i=1}^n x_i^{(t)} \prod_{j} P(x_j \mid y) P(a|b) X^\top X^{-1} e^{-z} \int_0^1 x\,dx",
    r"\hat y \bar x \tilde x \hat{\theta}_0 \overline{xy} \mathbf{w} \boldsymbol\theta \Sigma"
    r"\mathcal{N}(\mu, \sigma^2) \mathbb{R}^d \mathrm{MSE} \hat{\mathbf{x}}",
    r"x \text{ if it's so, } \textbf{bold} \operatorname{sign}(x) \ln x + 2\log_2(8) - \exp(-x)",
    r"\arg\min_k \lVert x - \mu_k \rVert^2 + \max(0, 1 - y) \min_i a_i \ln\frac12",
    r"\left(\frac12\right)^2 \left[\frac ab\right] \left\{\frac ab\right\} \left|\frac ab\right|"
    r"\left\|\frac ab\right\| \left\lceil\frac ab\right\rceil \left\lfloor x\right\rfloor"
    r"\left\langle\frac ab, c\right\rangle \bigl(a\bigr) \left.\frac{dz}{dx}\right|_{x=1}",
    r"\nabla J = \frac{\partial J}{\partial w_1}, x_1, \dots, x_n, 1 + \cdots + n \; a \qquad b",
    r"\begin{bmatrix} 1 & -2 \\ 30 & \frac12 \end{bmatrix}^{-1}"
    r"\begin{pmatrix} a \\ b \end{pmatrix}"
    r"= \begin{cases} \frac12 r^2 & \text{if } |r| \le 1 \\ -1 & \text{otherwise} \end{cases}",
    r"\begin{aligned} a + b &= \frac12 + \frac13 \\[4pt] &= -\frac56 \\ &\quad + c \end{aligned}",
    r"\boxed{x = \frac12} + \underbrace{a + b}_{\text{bias}^2} \phantom{-}1"
    r"\begin{array}{c|lr} a & b & c \\ \hline 10 & 20 & 30 \end{array}",
]
LONG_SUM = "J = " + " + ".join(f"({i} - 2.5)^2" for i in range(14)) + r" = \frac{811}{2} = 405.5"

SCATTER = Plot(
    Axis(-1, 6, "x₁"),
    Axis(-1, 5, "x₂"),
    (
        Region((((-1, -1), (3, -1), (3, 5)), ((-1, -1), (-1, 5), (3, 5))), legend="predicted +"),
        Points(((0, 1), (1, 4), (2, 2)), "dot", ("A", "B", "C"), "class +"),
        Points(((4, 0), (5, 3), (6, 5)), "triangle", ("D", "E", "F"), "class −"),
        Points(((2, 2),), "ring"),
        Points(((3, 2),), "star", ("query",)),
        Curve(((-3, -3), (9, 7)), "dashed", label="θᵀx = 0"),
        Curve(((4, 2), (5, 1)), arrow=True, label="w"),
    ),
    equal=True,
)
DECAY = tuple((x / 4, math.exp(-x / 12)) for x in range(41))
PANELS = Figure(
    (
        Plot(
            Axis(0, 10, "step"),
            Axis(0, 1, "loss"),
            (
                Curve(DECAY, label="α = 0.1", legend="train"),
                Curve(tuple((x, y + x / 15) for x, y in DECAY), "dotted", label="B", legend="test"),
            ),
            title="I",
        ),
        Plot(Axis(0, 8), Axis(0, 0.3), (Bars((0, 2, 4, 8), (0.1, 0.25, 0.075)),), title="II"),
        Plot(
            Axis(0, 6, step=0),
            Axis(0, 6, step=0),
            (
                Curve(((0, 1), (6, 4)), "dashdot"),
                Curve(((0, 6), (6, 0)), "thin"),
                Points(((1, 1),), "circle"),
                Points(((2, 5),), "square"),
                Points(((3, 1),), "diamond"),
                Points(((5, 5),), "cross"),
                Points(((5, 2),), "none", ("μ₁",)),
            ),
            title="III",
        ),
    ),
    "Three panels: loss curves, a histogram and a scatter plot.",
)
NUMBER_LINE = Plot(
    Axis(-2, 10, "x", step=1),
    Axis(-1, 1, step=0),
    (Points(((-1, 0), (2, 0), (2.3, 0), (8, 0)), labels=("A", "B", "C", "D")),),
)


def part(form=None, prompt="Find $x$.", expected="417/13", **changes):
    """A part in which each piece of the solution has a word that no question has."""
    whole = Part(
        name="part",
        prompt=prompt,
        form=form or Form("number"),
        points=Fraction(2),
        key=expected,
        expected=expected,
        shown=r"$\frac{417}{13} \approx 32.08$",
        hint="Start from the **definition** of $x$.",
        work=(Text(r"Substituting gives $$x = \frac{400 + 17}{13}.$$"),),
        slips=(SlipValue("unnormalised", "You forgot to divide by $P(x)$.", "9731", "$9731$"),),
    )
    return replace(whole, **changes)


def problem(*parts, stem=(), title="A problem", topic="math", minutes=6):
    return Problem("made-up", 1, title, topic, minutes, {"secret": 8642}, stem, parts or (part(),))


def exam(*problems, **changes):
    whole = Exam(
        format=1,
        release="0.1.0",
        code="7KQ2-M9XD",
        title="Machine learning: practice exam",
        instructions="Answer every question.\nShow your working.",
        minutes=50,
        calculator=True,
        paper="a4",
        credit=Credit(Fraction(1), partial=True),
        problems=problems or (problem(),),
    )
    return replace(whole, **changes)


LETTERS = ("A", "B", "C")
METHODS = ("$k$-means", "Ridge regression", "Principal component analysis")
TASKS = (
    "Group customers by what they buy, with no labels to learn from.",
    "Predict a price from many features that are strongly correlated with one another.",
)

EXAM = exam(
    problem(
        part(
            Form("vector", (3, 1), entries=("$d_A$", "$d_B$", "$d_C$")),
            "Find each distance.",
            "[1, 2, 3]",
        ),
        part(Form("set", options=tuple("ABCDEF")), "Which are the 3 nearest?", "{C, D, E}"),
        part(Form("label", options=("+", "-")), "What does $k = 3$ predict?", "-"),
        stem=(
            Text("A shop pays \\$5 to label each point. Use **Euclidean** distance."),
            Table(("Point", "$x_1$", "$x_2$"), (("A", "$0$", "$1$"), ("B", "$-1$", "$4$")), True),
            Figure((SCATTER,), "Six points of two classes around a query point."),
        ),
        title="Nearest neighbours",
        topic="knn",
    ),
    problem(
        part(Form("matrix", (2, 2)), r"Find $X^\top X$.", "[4 10; 10 30]"),
        part(Form("direction", (2, 1)), "Find the first principal direction.", "[4, 5]"),
        part(Form("expression", variables=("x",)), r"Find $\frac{dz}{dx}$.", "2*x + 1"),
        part(Form("integer"), "How many?", "12", lead=(Text("Now drop the last row."),)),
        part(work=(Text(f"Add the squares: $${LONG_SUM}$$"), Figure((NUMBER_LINE,), "A line."))),
        stem=(
            Text(r"Fit $h(x) = \theta_0 + \theta_1 x$ to minimise $$\sum_i (y_i - h(x_i))^2.$$"),
        ),
        title="Normal equations",
        topic="regression",
        minutes=10,
    ),
    problem(
        part(Form("bool"), "Training error never rises as a model grows.", "true"),
        part(Form("choice", options=LETTERS, choices=METHODS), "Which is supervised?", "B"),
        part(Form("multi", options=LETTERS[:2], choices=TASKS), "Which need labels?", "B"),
        part(Form("labels", (2, 1), LETTERS, METHODS, TASKS), "Match each task.", "A, B"),
        part(
            Form("labels", (3, 1), ("1", "2"), entries=("I", "II", "III")),
            "Put each panel in a group.",
            "1, 2, 1",
            lead=(PANELS,),
        ),
        title="Concepts",
        topic="basics",
    ),
)


def _mark(index, id, part):
    verdict, share, typed, message = [
        ("correct", 1, part.expected, ""),
        ("wrong", 0, "1/16", "That is the joint. Divide by P(x)."),
        ("carried", 1, "1/8", "This follows from your answer to (b)."),
        ("partial", Fraction(3, 4), "[4 10;\n10 31]", "3 of 4 entries are right."),
        ("unreadable", 0, "about <b>3", "This is not a number."),
        ("blank", 0, "", ""),
    ][index % 6]
    is_read = verdict not in ("unreadable", "blank")
    return PartMark(
        id=id,
        topic=EXAM.problems[int(id[:-1]) - 1].topic,
        kind=part.form.kind,
        verdict=verdict,
        score=part.points * share,
        max_score=part.points,
        typed=typed,
        read_as=typed if is_read else "",
        read_latex=r"\frac{1}{16}" if verdict == "wrong" else "",
        expected=part.expected,
        slip="unnormalised" if verdict == "wrong" else None,
        message=message,
    )


MARKS = Marks(
    EXAM.code,
    "Ada",
    tuple(_mark(index, id, part) for index, (id, part) in enumerate(EXAM.parts())),
    ("Line 9: this exam has no part 7z.",),
)


def exam_saying(text):
    """An exam with this text in every place that holds a string. `text` has no dollar sign."""
    two = (text, "other")
    plot = Plot(
        Axis(0, 1, text),
        Axis(0, 1, text),
        (Points(((0.5, 0.5),), "dot", (text,), text), Curve(((0, 0), (1, 1)), label=text)),
        title=text,
    )
    blocks = (Text(f"**{text}** {text}"), Table(two, (two,), True), Figure((plot,), text))
    forms = (
        Form("choice", options=two, choices=two),
        Form("label", options=two),
        Form("labels", (2, 1), two, two, two),
        Form("vector", (2, 1), entries=two),
        Form("set", options=two),
        Form("expression", variables=two),
    )
    slips = (SlipValue(text, text, text, text),)
    parts = (part(f, text, text, shown=text, hint=text, work=blocks, slips=slips) for f in forms)
    return exam(problem(*parts, stem=blocks, title=text, topic=text), title=text, instructions=text)


HOSTILE = [
    "</title></style></script><script>window.ran = 1</script>",
    '"><img src=x onerror="window.ran = 1">',
    '") #panic("ran") ("',
    '#import "@preview/x:1.0.0" ] } */ /* //',
    "{{ 7 * 7 }} ends in \\",
    "one\n1a: 5\r\nexam: X\u2028two\x00\x1b[31m",
]
