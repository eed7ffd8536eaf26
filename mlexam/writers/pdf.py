"""The exam paper and its solutions as PDF, typeset by Typst."""

import re
import threading
import warnings
from contextlib import suppress
from functools import cache, lru_cache, partial
from math import ceil
from xml.etree.ElementTree import Element

import typst
from markupsafe import Markup
from msgspec.structs import replace

from mlexam.errors import MlexamError, MlexamWarning
from mlexam.records.blocks import Table
from mlexam.records.exam import Exam
from mlexam.records.formulas import Formulas
from mlexam.records.handwriting import Handwriting
from mlexam.records.layout import Layout
from mlexam.records.marks import Marks, PartMark
from mlexam.records.students import Student
from mlexam.writers import breaks, bubbles
from mlexam.writers.figures import Drawing, draw, images
from mlexam.writers.jinja import TEMPLATES, environment
from mlexam.writers.markup import Formula, Words, one_line, spans
from mlexam.writers.mathml import filled, shape
from mlexam.writers.operators import inline_terms, is_short, steps
from mlexam.writers.scannable import scannable
from mlexam.writers.typst_math import DISPLAY, row, string
from mlexam.writers.widths import column_widths, markup_width, shape_width, text_width

_FIGURES = r"-?[0-9]{1,12}(?:\.[0-9]{1,12})?"
_TUPLE = re.compile(rf"\$\(({_FIGURES}(?:, {_FIGURES})+)\)\$")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONG_WORD = re.compile(r"\S{30}(?=\S)")
_NUMBER = re.compile(rf"\$({_FIGURES})\$")
_ZERO_WIDTH_SPACE = "\u200b"
_WIDER_THAN_A_PAGE = 1000  # em

_in_own_fonts: set[str] = set()
# Threads that took turns at their sources would both be late to Typst, which can use another core.
_one_at_a_time = threading.Lock()


def exam_pdf(exam: Exam, student: Student | None = None) -> bytes:
    """The question paper, with room to work and a box for each answer."""
    return exam_layout(exam, student).pdf


def exam_layout(exam: Exam, student: Student | None = None, digits: int | None = None) -> Layout:
    """The question paper, with where its boxes are. Store it before its `pdf` is handed out.

    With `digits` the sheet is unnamed, and `student` only labels it. It has a box for a name, and
    bubbles for an id of that many digits.
    """
    if student and not all(map(_can_print, student.name)):
        warnings.warn(
            f"No installed font can print the name of {student}, so their PDF has their id and "
            "room to write it. Install a font that can (Noto, say), and export the PDFs again.",
            MlexamWarning,
            stacklevel=2,
        )
        student = replace(student, name="")
    return scannable(typeset("exam", exam.as_sat(), student, digits=digits), exam)


def solutions_pdf(exam: Exam) -> bytes:
    """Each question with its working, its answer and its common slips."""
    return typeset("solutions", exam)


def feedback_pdf(exam: Exam, marks: Marks, handwriting: Handwriting, stamp: str) -> bytes:
    """A scanned script with its marks and solutions. `stamp` is among the file's keywords."""
    by_id = {mark.id: mark for mark in marks.parts}
    values = {"marks": marks, "mark_of": by_id, "handwriting": handwriting, "stamp": stamp}
    return typeset("feedback", exam, None, **values)


def formulas_pdf(title: str, formulas: Formulas) -> bytes:
    source = _ENV.get_template("typst/formulas.typ.jinja").render(title=title, formulas=formulas)
    return _in_its_fonts(source, "the formula sheet")


def typeset(document: str, exam: Exam, student: Student | None = None, **values: object) -> bytes:
    """A document about an exam, from its template and these values."""
    with _one_at_a_time:
        source = typst_source(document, exam, student, **values)
    return _in_its_fonts(source, f"exam {exam.code}")


def typst_source(
    document: str, exam: Exam, student: Student | None = None, **values: object
) -> str:
    """What Typst compiles for the "exam" or the "solutions"."""
    template = _ENV.get_template(f"typst/{document}.typ.jinja")
    return template.render(values, exam=exam, student=student)


def _in_its_fonts(source: str, what: str) -> bytes:
    # The machine's own fonts are a last resort, because they make the file depend on the machine.
    lacking = _lacking(set(_NOT_ASCII.findall(source)))
    if boxes := [char for char in lacking if not _has_glyphs(char, system_fonts=True)]:
        warnings.warn(
            f"No installed font has {' '.join(boxes[:10])}{' …' if boxes[10:] else ''}, so the PDF "
            "shows empty boxes there. Install a font that does (Noto, say), or use the HTML.",
            stacklevel=4,
        )
    return _compile(source, what, system_fonts=len(boxes) < len(lacking))


def _lacking(chars: set[str]) -> list[str]:
    """The characters that Typst's own fonts do not have. One probe usually clears them all."""
    doubted = sorted(chars - _in_own_fonts)
    if doubted and not _has_glyphs("".join(doubted), system_fonts=False):
        lacking = [char for char in doubted if not _has_glyphs(char, system_fonts=False)]
    else:
        lacking = []
    _in_own_fonts.update(chars.difference(lacking))
    return lacking


def _can_print(char: str) -> bool:
    return char.isascii() or _has_glyphs(char, system_fonts=False) or _has_glyphs(char, True)


@cache
def _has_glyphs(chars: str, system_fonts: bool) -> bool:
    """Typst prints a missing glyph as a box, and objects only when held to PDF/UA."""
    words = " ".join(f"a{char}" for char in chars)
    probe = f'#set document(title: "Probe")\n#{string(words)}'
    try:
        _compiler(system_fonts).compile(probe.encode(), pdf_standards="ua-1")
    except typst.TypstError:
        return False
    return True


def _compile(source: str, what: str, system_fonts: bool) -> bytes:
    try:
        pdf = _compiler(system_fonts).compile(source.encode())
    except typst.TypstError as error:
        raise MlexamError(f"Cannot typeset {what}: {error.message}.") from None
    assert isinstance(pdf, bytes)
    return pdf


_thread = threading.local()


def _compiler(system_fonts: bool) -> typst.Compiler:
    """This thread's compiler: one cannot be shared, and a new one starts with empty caches."""
    compilers: dict[bool, typst.Compiler] = vars(_thread).setdefault("compilers", {})
    if system_fonts not in compilers:
        fonts = _fonts(system_fonts)
        compilers[system_fonts] = typst.Compiler(root=str(TEMPLATES / "typst"), font_paths=fonts)
    return compilers[system_fonts]


@cache
def _fonts(system_fonts: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system_fonts)


def _literal(value: object) -> Markup:
    """Any value as a Typst expression. Text becomes a string, so it is never run as code."""
    if isinstance(value, Markup):
        return value
    if isinstance(value, bool | int | float):
        return Markup(str(value).lower())
    return _text(str(value))


@lru_cache(maxsize=4096)
def _text(text: str) -> Markup:
    lines = "\n".join(map(one_line, text.splitlines()))
    return Markup(string(_LONG_WORD.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", lines)))


@lru_cache(maxsize=4096)
def _cell(markup: str) -> Markup:
    """Typst is much quicker to set plain text than an equation."""
    if number := _NUMBER.fullmatch(markup):
        return Markup(f"number({string(number[1].replace('-', '−'))})")
    if point := _TUPLE.fullmatch(markup):
        return Markup(f"numbers({string(point[1].replace('-', '−'))})")
    return _markup(markup)


@lru_cache(maxsize=4096)
def _markup(markup: str) -> Markup:
    return _content(spans(markup))


@lru_cache(maxsize=4096)
def _content(run: tuple[Words | Formula, ...]) -> Markup:
    return Markup(f"[{''.join(map(_span, run))}]")


def _span(span: Words | Formula) -> str:
    if isinstance(span, Formula):
        return _formula(span)
    words = _literal(span.text)
    return f"#strong({words})" if span.bold else f"#{words}"


@lru_cache(maxsize=4096)
def _formula(formula: Formula) -> str:
    math, numbers = shape(formula)
    return f"#formula({string(filled(_shape(math, formula.display), numbers))})"


@lru_cache(maxsize=4096)
def _shape(math: Element, display: bool) -> str:
    if not display and is_short(math):
        return f"${row(math)}$"  # measuring each cell of a table would take most of the time
    most = _length(shape_width(math))
    if not display:
        terms = (f"${row(term)}$" for term in inline_terms(math))
        return f"inline-formula({most},{','.join(terms)})"
    arrays = ("".join(f"${row(term, DISPLAY)}$," for term in step) for step in steps(math))
    return f"display-formula({most},{','.join(f'({array})' for array in arrays)})"


def _reading(mark: PartMark) -> Markup:
    """How an answer was read. A student's oddest input must not cost them their script."""
    with suppress(MlexamError):
        if mark.read_latex:
            return _content((Formula(mark.read_latex, False),))
    return _text(mark.read_as)


def _length(ems: float) -> Markup:
    return Markup(f"{ceil(min(ems, _WIDER_THAN_A_PAGE))}em")


def _column_widths(table: Table) -> Markup:
    widths = column_widths(table)
    return Markup(f"({''.join(f'{width:.2f}em,' for width in widths)})" if widths else "none")


def _drawing_width(drawing: Drawing) -> Markup:
    """None if it has several rows, which a page may end between."""
    return Markup(f"{drawing.width:.2f}pt" if len(drawing.panels) == 1 else "none")


def _run_in(markup: str) -> Markup:
    """With its displayed formulas in the line, at their full size, which saves much room."""
    run: list[Words | Formula] = []
    found = spans(markup)
    for index, span in enumerate(found):
        if isinstance(span, Words) or not span.display:
            run.append(span)
            continue
        # The line that a display had to itself stood for a comma or a full stop.
        rest = "".join(s.text if isinstance(s, Words) else "$" for s in found[index + 1 :]).strip()
        mark = "." if rest[:1].isupper() else "," if rest[:1].isalpha() or rest[:1] == "$" else ""
        run += [Formula(rf"\displaystyle {span.latex}", display=False), Words(mark, bold=False)]
    return _content(tuple(run))


def _quoted(code: str) -> Markup:
    """What a template has written, as a string for Typst to evaluate."""
    return Markup(string(str(code)))


_ENV = environment(
    finalize=_literal,
    markup=_markup,
    content=_content,
    passages=breaks.passages,
    is_long=breaks.is_long,
    has_figure=breaks.has_figure,
    cell=_cell,
    run_in=_run_in,
    draw=draw,
    svg=partial(images.svg, among=0, to_draw_on=False),
    reading=_reading,
    quoted=_quoted,
    column_widths=_column_widths,
    drawing_width=_drawing_width,
    markup_width=lambda markups: _length(sum(map(markup_width, markups))),
    widest=lambda markups: _length(max(map(markup_width, markups))),
    text_width=lambda text: _length(text_width(text)),
)
_ENV.globals.update(bubbles=bubbles)
