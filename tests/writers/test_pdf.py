import re
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pypdfium2
import pytest
import typst
from msgspec.structs import replace

from mlexam.records.blocks import Table, Text
from mlexam.records.exam import Form
from mlexam.records.figures import Figure
from mlexam.records.formulas import FormulaGroup, NamedFormula
from mlexam.writers.pdf import exam_pdf, solutions_pdf
from mlexam.writers.wording import MARKING_RULE
from tests.layout import overflows, page_texts
from tests.samples import (
    EXAM,
    FORMULAS,
    HOSTILE,
    LONG_SUM,
    SCATTER,
    exam,
    exam_saying,
    part,
    problem,
)

both = pytest.mark.parametrize("write", [exam_pdf, solutions_pdf])


def text_of(pdf):
    return " ".join(page_texts(pdf))


def squeezed(text):
    return re.sub(r"[\s\u200b]", "", text)


def showing(*blocks):
    return exam(problem(stem=blocks))


def box_of(words, page):
    """The left, bottom, right and top of some words."""
    text = page.get_textpage()
    start, count = text.search(words).get_next()
    left, bottom, right, top = zip(*map(text.get_charbox, range(start, start + count)), strict=True)
    return min(left), min(bottom), max(right), max(top)


def test_the_paper_states_its_conditions():
    first = page_texts(exam_pdf(EXAM))[0]
    for words in (EXAM.title, "Name", "50 minutes", "26 points", "Calculator allowed"):
        assert words in first
    assert "Show your working." in first and MARKING_RULE in first and "earns full marks" in first
    assert "No calculator" in text_of(exam_pdf(exam(calculator=False)))


@both
def test_every_page_has_the_code_and_its_number(write):
    pages = page_texts(write(EXAM))
    assert len(pages) > 1
    for number, page in enumerate(pages, 1):
        assert f"Exam code {EXAM.code} Page {number} of {len(pages)}" in page


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_footers_are_alike_where_only_typst_can_count_the_pages(paper):
    formulas = (FormulaGroup("Sums", (NamedFormula("Sum", "$a + b$"),) * 150),)
    table = Table(("a",), (("405.5",),) * 200)
    sheets = [
        exam(problem(), paper=paper),
        exam(problem(), paper=paper, formulas=formulas),
        exam(problem(), problem(stem=(table,)), *[problem()] * 4, paper=paper),
    ]
    places = set()
    for pdf in map(exam_pdf, sheets):
        pages = pypdfium2.PdfDocument(pdf)
        for number, (page, text) in enumerate(zip(pages, page_texts(pdf), strict=True), 1):
            assert re.findall(r"Page \d+ of \d+", text) == [f"Page {number} of {len(pages)}"]
            places.add(tuple(round(edge, 1) for edge in box_of(EXAM.code, page)))
    assert len(places) == 1


@both
@pytest.mark.parametrize("rows", [1, 15], ids=["known to fit", "measured"])
def test_a_table_is_centred_unless_a_figure_shares_its_row(write, rows):
    table, figure = Table(("HHH",), (("1",),) * rows), Figure((SCATTER,), "Some points.")
    alone, shared = (
        pypdfium2.PdfDocument(write(showing(*blocks)))[0] for blocks in ([table], [table, figure])
    )
    left, _, right, _ = box_of("HHH", alone)
    assert left + right == pytest.approx(alone.get_width(), abs=1)
    assert box_of("HHH", shared)[2] < left - 100


def test_only_the_solutions_give_anything_away():
    paper, solutions = text_of(exam_pdf(EXAM)), text_of(solutions_pdf(EXAM))
    for secret in ("417", "Substituting", "You forgot"):
        assert secret in solutions and secret not in paper
    assert "definition" not in paper


@both
@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_the_sample_fits_either_paper(write, paper, size):
    pdf = write(replace(EXAM, paper=paper))
    assert tuple(map(round, pypdfium2.PdfDocument(pdf)[0].get_size())) == size
    assert overflows(pdf) == []


def test_bytes_repeat_in_any_thread():
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(exam_pdf, [EXAM] * 3)) == {exam_pdf(EXAM)}


def test_a_problem_stays_on_one_page_with_its_figure():
    stem = (Figure((SCATTER,), "points"),)
    problems = [
        problem(*[part()] * count, part(prompt=f"End{count}"), stem=stem, title=f"Start{count}")
        for count in range(5)
    ]
    for page in page_texts(exam_pdf(exam(*problems))):
        assert re.findall(r"Start(\d)", page) == re.findall(r"End(\d)", page)


def test_a_problem_longer_than_a_page_keeps_each_part_with_its_box():
    pdf = exam_pdf(exam(problem(*[part(Form("matrix", (3, 3)), "Multiply.")] * 20)))
    pages = page_texts(pdf)
    assert len(pages) > 2 and overflows(pdf) == []
    assert [page.count("Multiply") for page in pages] == [page.count("3×3") for page in pages]


def test_room_to_work_follows_the_minutes_and_concepts_get_none():
    def pages(form, minutes):
        return len(page_texts(exam_pdf(exam(*[problem(part(form), minutes=minutes)] * 8))))

    assert pages(Form("number"), 2) < pages(Form("number"), 15)
    assert pages(Form("bool"), 2) == pages(Form("bool"), 15)


@pytest.mark.parametrize("latex", FORMULAS)
def test_a_formula_prints_all_its_digits(latex):
    pdf = exam_pdf(showing(Text(f"From ${latex}$ and $${latex}$$ until")))
    printed = re.search("From(.*)until", text_of(pdf))[1]
    digits = re.findall(r"\d", latex.replace("[4pt]", ""))
    assert sorted(re.findall(r"\d", printed)) == sorted(digits * 2)
    assert overflows(pdf) == []


WIDE_MATRIX = r"\begin{bmatrix}" + " & ".join(["405.5"] * 30) + r"\end{bmatrix}"


@both
@pytest.mark.parametrize(
    "block",
    [
        Text(f"$${LONG_SUM}$$"),
        Text(f"${LONG_SUM}$"),
        Text(rf"$$\left({LONG_SUM}\right)$$"),
        Text(f"${WIDE_MATRIX}$"),
        Text("W" * 300 + " 405.5"),
        Table((), (("$405.5$",) * 30,)),
        Table(("a", "b"), (("405.5 " + "word " * 60, "more " * 60),)),
        Table(("a",), (("405.5",),) * 120),
        Table(("a",), ((), ("1", "2", "405.5")), stub=True),
    ],
)
def test_what_is_too_big_stays_within_the_margins(write, block):
    pdf = write(exam(problem(part(work=(block,)), stem=(block,))))
    assert "405.5" in text_of(pdf)
    assert overflows(pdf) == []


def test_a_long_sum_wraps_at_full_size():
    page = pypdfium2.PdfDocument(exam_pdf(showing(Text(f"$${LONG_SUM}$$"))))[0].get_textpage()
    search = page.search("2.5")
    boxes = [page.get_charbox(index) for index, _ in iter(search.get_next, None)]
    assert len({round(bottom) for _, bottom, _, _ in boxes}) > 1
    assert min(top - bottom for _, bottom, _, top in boxes) > 6.5


@both
@pytest.mark.parametrize(
    "odd",
    [
        part(Form("matrix", (30, 30))),
        part(Form("matrix", (100, 1))),
        part(Form("vector", (100, 1), entries=("one",))),
        part(Form("labels", (2, 1))),
        part(Form("choice", choices=("stray",))),
        part(Form("multi", options=("A", "B"), choices=("$$x$$",))),
        part(points=Fraction(0), work=(Table((), ()), Text("")), shown=""),
    ],
)
def test_an_odd_part_still_prints(write, odd):
    pdf = write(exam(problem(odd)))
    assert "(a)" in text_of(pdf) and overflows(pdf) == []


@both
def test_a_displayed_formula_prints_wherever_markup_goes(write):
    form = Form("choice", options=("A",), choices=("long " * 30 + "$$222$$",))
    shown = part(form, "Find $$111$$ now.", lead=(Table((), (("$$333$$",),)),))
    assert {"111", "222", "333"} <= set(text_of(write(exam(problem(shown)))).split())


@both
@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_is_printed_and_not_run(write, text):
    pdf = write(exam_saying(text))
    assert squeezed(text.split("\x00")[0]) in squeezed(text_of(pdf))
    assert overflows(pdf) == []


def test_typst_syntax_in_a_formula_is_printed_and_not_run():
    pdf = exam_pdf(showing(Text(r"$\text{\#panic(); */ \$} \# panic \backslash // ; \&$")))
    assert "#panic();*/$#panic\\//;&" in squeezed(text_of(pdf))


def test_a_character_in_no_font_is_warned_of():
    with pytest.warns(UserWarning, match="No installed font has \u0378"):
        pdf = exam_pdf(exam(title="Exam \u0378"))
    assert overflows(pdf) == ["a glyph is missing"]


@pytest.mark.parametrize("title", ["机器学习", "Ελληνικά", "Հայերեն", "ᚠᚢᚦ"])
def test_boxes_are_never_silent(title):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pdf = exam_pdf(exam(title=title))
    assert bool(overflows(pdf)) == bool(caught)


STRAY = "page 1: text outside the margins: 'Stray'"


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("#box(width: 30cm)[#h(17cm) Stray]", STRAY),
        ("#place(bottom, dy: 15mm)[Stray]", STRAY),
        ("#place(dx: 30cm)[Stray]", STRAY),
        ("Fine 中", "a glyph is missing"),
        ("$x^中$", "a glyph is missing"),
    ],
)
def test_the_layout_check_catches_a_planted_fault(source, fault):
    pdf = typst.compile(f"#set page(margin: 20mm)\n{source}".encode(), ignore_system_fonts=True)
    assert overflows(pdf) == [fault]


@both
def test_the_pages_settle_when_questions_are_about_as_tall_as_a_page(write):
    """Each pass of layout goes by heights from the last, and Typst gives up after five."""
    tables = [Table(("a",), (("405.5",),) * rows) for rows in (24, 3, 38, 60)]
    pdf = write(exam(*(problem(part(), part(), stem=(table,)) for table in tables)))
    pages = page_texts(pdf)
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    again = 24 * (write is exam_pdf)  # the first stem, over the part that goes on to page 2
    assert " ".join(pages).count("405.5") == 125 + again and overflows(pdf) == []


def test_a_sheet_does_not_depend_on_those_typeset_before_it():
    """They share Typst's cache, which a process of its own starts without."""
    script = (
        "import sys, tests.samples as s, mlexam.writers.pdf as p;"
        "sys.stdout.buffer.write(p.exam_pdf(s.EXAM))"
    )
    root = Path(__file__).parents[2]
    alone = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True).stdout
    exam_pdf(replace(EXAM, code="AAAA-AAAA", problems=EXAM.problems[::-1]))
    exam_pdf(replace(EXAM, code="BBBB-BBBB"))
    assert exam_pdf(EXAM) == alone
