"""No width bound is less than what Typst measures, or the PDF could overflow its margins."""

import json
import re
import string

import pytest
import typst

from mlexam.records.blocks import Table
from mlexam.records.key_file import load
from mlexam.writers import pdf
from mlexam.writers.jinja import TEMPLATES
from mlexam.writers.markup import Formula, spans
from mlexam.writers.mathml import parse
from mlexam.writers.typst_math import row
from mlexam.writers.widths import formula_width, markup_width
from tests.samples import FORMULAS, LONG_SUM

CORPUS = sorted((TEMPLATES.parent.parent / "tests" / "corpus").rglob("*key*.json"))
CHARACTERS = [*string.ascii_letters, *string.digits, *"+-=<>.,:;|()[]/?!", *"αβθλμπσωΣΦΩ≈≤≥×"]
SIGNS = [
    r"\top ",
    r"\partial ",
    r"\|",
    r"\cdot ",
    r"\%",
    r"\{",
    r"\mid ",
    r"\sum ",
    r"\Longrightarrow ",
    r"\mathbf{W}",
]


def measured(contents):
    """The natural width of each piece of Typst, in em."""
    lines = (f"#context [#metadata(measure({each}).width / 10.5pt)<w>]" for each in contents)
    source = "\n".join(['#import "sheet.typ": *', "#show: sheet", *lines]).encode()
    compiler = typst.Compiler(source, root=str(TEMPLATES / "typst"), ignore_system_fonts=True)
    return json.loads(compiler.query("<w>", field="value"))


@pytest.fixture(scope="module")
def blocks():
    assert CORPUS
    problems = [problem for path in CORPUS for problem in load(path).problems]
    return [b for p in problems for part in p.parts for b in (*p.stem, *part.lead, *part.work)]


def test_formulas(blocks):
    printed = (span for block in blocks for span in spans(getattr(block, "markup", "")))
    shapes = {re.sub(r"[\d.]+", "0", f.latex): f for f in printed if isinstance(f, Formula)}
    latex = [*FORMULAS, LONG_SUM, *(each * 12 for each in CHARACTERS + SIGNS)]
    formulas = [*shapes.values(), *(Formula(each, True) for each in latex)]
    widths = measured(f"${' ' * f.display}{row(parse(f))}{' ' * f.display}$" for f in formulas)
    assert [f for f, w in zip(formulas, widths, strict=True) if formula_width(f) < w - 1e-6] == []


def test_cells(blocks):
    texts = [each * 12 for each in [*CHARACTERS, "'", "%", "{", "−", "⊤", "∂", "é", "—"]]
    tables = [
        *dict.fromkeys(block for block in blocks if isinstance(block, Table)),
        *(Table((), ((cell,),)) for text in texts for cell in (text, f"**{text}**")),
    ]
    cells = list(dict.fromkeys(c for t in tables for row in (t.header, *t.rows) for c in row))
    widths = measured(map(pdf._cell, cells))
    assert [c for c, w in zip(cells, widths, strict=True) if markup_width(c) < w - 1e-6] == []


def test_figures_in_a_cell_are_as_wide_as_their_formula():
    cells = ["$-12.5$", "$(3, -1)$", "$(-0.5, 10, 2)$"]
    assert not any("$" in pdf._cell(cell) for cell in cells)
    assert measured(map(pdf._cell, cells)) == pytest.approx(
        measured(map(pdf._markup, cells)), abs=0.01
    )
