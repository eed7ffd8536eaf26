"""Sheets that scan: their marks, their codes, and where they say that their boxes are."""

import pypdfium2
import pytest
import segno
from msgspec.structs import replace
from pypdfium2.raw import FPDF_DocumentHasValidCrossReferenceTable, FPDFPage_GetAnnotCount

from mlexam import answers
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.records.blocks import Table, Text
from mlexam.records.exam import Form
from mlexam.records.layout import NAME, NUMBER, Tag
from mlexam.records.students import Student
from mlexam.writers import html, stamps
from mlexam.writers.pdf import exam_layout
from mlexam.writers.scannable import numbered_copy
from tests.layout import MM, overflows, page_texts
from tests.samples import EXAM, exam, part, problem
from tests.writers.midterm import MIDTERM
from tests.writers.printed import faults, tags

LONG = "an option that is far too long for a column"


def sizes(boxes):
    return {
        (round((r - x) / MM, 1), round((b - y) / MM, 1)) for x, y, r, b in (o.rect for o in boxes)
    }


@pytest.mark.parametrize(("sheet", "paper"), [(EXAM, "a4"), (MIDTERM, "letter")])
def test_every_kind_of_answer_is_where_the_layout_says(sheet, paper):
    layout = exam_layout(replace(sheet, paper=paper))
    assert faults(layout, sheet) == [] and layout.signature == ()
    assert not any(FPDFPage_GetAnnotCount(page) for page in pypdfium2.PdfDocument(layout.pdf))


@pytest.mark.parametrize(("rows", "pages"), [(3, 1), (4, 1), (16, 2), (70, 6)])
def test_a_matrix_keeps_its_columns_where_it_runs_over_a_page(rows, pages):
    layout = exam_layout(exam(problem(part(Form("matrix", (rows, 2))))))
    assert len({box.rect[0] for box in layout.boxes}) == 2
    assert layout.pages == pages


def test_some_families_are_where_the_layout_says():
    sheet = draw_exam(Blueprint(families=("lsh", "dbscan", "attention")), "1")
    layout = exam_layout(sheet)
    assert faults(layout, sheet) == []
    assert all(w >= 25 and h == 14 for w, h in sizes(b for b in layout.boxes if not b.option))
    assert sizes(box for box in layout.boxes if box.option) == {(4.4, 4.4)}


def test_boxes_are_true_in_a_grid_that_is_scaled_and_an_answer_that_runs_over_a_page():
    forms = [Form("matrix", (2, 8)), Form("matrix", (20, 2)), Form("vector", (7, 1))]
    sheet = exam(problem(*map(part, forms), stem=(Table((), (("1",),) * 50),)))
    layout = exam_layout(sheet)
    assert faults(layout, sheet) == []
    assert max(sizes(box for box in layout.boxes if box.part == "1a"))[0] < 25
    assert len({box.page for box in layout.boxes if box.part == "1b"}) > 1


def test_the_check_of_boxes_catches_one_that_is_a_millimetre_out():
    layout = exam_layout(exam())
    [box] = layout.boxes
    moved = replace(box, rect=tuple(edge + MM for edge in box.rect))
    assert faults(replace(layout, boxes=(moved,)), exam()) == [f"{moved} is not as printed"]


def test_options_that_would_not_fit_as_bubbles_get_boxes():
    labels = Form("labels", (2, 1), options=(LONG, LONG.upper()))
    sheet = exam(problem(part(labels), part(Form("set"))))
    layout = exam_layout(sheet)
    assert [box.option for box in layout.boxes] == [None] * 3 and faults(layout, sheet) == []


def test_a_subset_has_a_bubble_for_each_member_and_one_for_the_empty_set():
    form = Form("set", options=("-1", "2"))
    boxes = exam_layout(exam(problem(part(form)))).boxes
    read = [answers.read("set", box.option, form.options).names for box in boxes]
    assert read == [("-1",), ("2",), ()]


@pytest.mark.parametrize("digits", [0, 4, 12, 20])
def test_an_unnamed_sheet_has_a_box_for_a_name_and_bubbles_for_an_id(digits):
    layout = exam_layout(exam(), Student("v001"), digits)
    bubbles = [(NUMBER, place, digit) for place in range(digits) for digit in "0123456789"]
    assert [(b.part, b.entry, b.option) for b in layout.signature] == [(NAME, 0, None), *bubbles]
    assert faults(layout, exam()) == [] and overflows(layout.pdf) == []


def test_the_id_changes_with_the_printing_and_not_otherwise():
    others = [
        exam_layout(exam(paper="letter")),
        exam_layout(exam(), Student("7", "Ann")),
        exam_layout(exam(), Student("7"), 3),
    ]
    assert exam_layout(exam()) == exam_layout(exam())
    assert len({layout.id for layout in (exam_layout(exam()), *others)}) == 4


def test_a_copy_differs_only_in_its_number():
    layout = exam_layout(EXAM)
    copy = numbered_copy(layout, 4321)
    assert tags(copy) == [Tag(EXAM.code, layout.id, 4321, n + 1) for n in range(layout.pages)]
    assert page_texts(copy) == [f"Copy 4321 {text}" for text in page_texts(layout.pdf)]


def test_a_reader_need_not_repair_a_sheet_or_its_copy():
    layout = exam_layout(EXAM)
    for pdf in (layout.pdf, numbered_copy(layout, 1)):
        assert FPDF_DocumentHasValidCrossReferenceTable(pypdfium2.PdfDocument(pdf))


def test_text_that_looks_like_part_of_a_pdf_is_only_text():
    text = "/URI(mlexam:1a/7/) /Annots[1 0 R] endobj 1 0 obj trailer startxref 0"
    sheet = exam(problem(stem=(Text(text),), title=text), title=text)
    assert faults(exam_layout(sheet), sheet) == []


def test_only_paper_says_how_to_write_and_to_correct():
    assert "cross it out" in page_texts(exam_layout(exam()).pdf)[0]
    assert "cross it out" not in html.exam_html(exam())


@pytest.mark.parametrize("copy", [0, 7, 42, 300, 12345])
def test_a_pages_code_is_what_the_encoder_gives(copy):
    for code, layout in [("7KQ2-M9XD", "3F9A1C"), ("ZZZZ-0000", "AAAAA2")]:
        for page in (1, 2, 9, 10, 11, 37, 100, 254, 1999):
            tag = Tag(code, layout, copy, page)
            matrix = segno.make_qr(str(tag), error="M", version=2, mask=2).matrix
            assert stamps.modules(tag).to_bytes(25 * 26) == b"\0".join(matrix) + b"\0"
