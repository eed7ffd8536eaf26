"""The worksheet, the solutions and the report, each as one HTML file that makes no request."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from html import escape as escape_xml
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from mlexam.errors import MlexamError
from mlexam.records.exam import Exam
from mlexam.records.formulas import Formulas
from mlexam.records.handwriting import Handwriting
from mlexam.records.marks import Marks, PartMark
from mlexam.records.results import Backlog, Change, MendReport, Results, Statistics
from mlexam.records.students import Student
from mlexam.writers import class_plots
from mlexam.writers.figures import draw, images
from mlexam.writers.gradebooks import review_rows
from mlexam.writers.jinja import TEMPLATES, environment
from mlexam.writers.markup import Formula, Words, spans
from mlexam.writers.mathml import filled, shape
from mlexam.writers.operators import Term, inline_terms, steps

# A browser would break a line between a formula and the punctuation that touches it.
_PUNCTUATED = re.compile(r"\(?<math>.*?</math>[-.,;:?)]*")
_PRIME = re.compile("<mo>(?=[′″‴]<)")


def exam_html(exam: Exam, student: Student | None = None) -> str:
    """The worksheet. It holds no answer, and has hints only when it is for practice."""
    return render("exam", exam=exam.as_sat(), student=student)


def solutions_html(exam: Exam) -> str:
    """Each question with its working, its answer and its common slips."""
    return render("solutions", exam=exam)


def formulas_html(title: str, formulas: Formulas) -> str:
    return render("formulas", title=title, formulas=formulas)


def report_html(
    exam: Exam, marks: Marks, awaits_marker: bool = False, handwriting: Handwriting | None = None
) -> str:
    """One attempt's marks and feedback. In a class, a person will settle what is not final."""
    return render(
        "report",
        exam=exam,
        marks=marks,
        mark_of={mark.id: mark for mark in marks.parts},
        awaits_marker=awaits_marker,
        is_provisional=awaits_marker and not marks.is_final,
        handwriting=handwriting,
    )


def class_report_html(
    exam: Exam,
    results: Results,
    statistics: Statistics | None,
    changes: Sequence[Change],
    mends: Sequence[MendReport],
    backlog: Sequence[Backlog],
    pages: Mapping[str, str],
    pdfs: Mapping[str, str] = {},
) -> str:
    """How a class did. `exam` is any one of its sheets, and the feedback's paths are by id."""
    return render(
        "class",
        exam=exam,
        results=results,
        statistics=statistics,
        changes=changes,
        mends=mends,
        backlog=backlog,
        pages=pages,
        pdfs=pdfs,
        review=review_rows(results),
        plots=class_plots,
    )


def gallery_css() -> str:
    """The font and the style, which the pages of a gallery share."""
    return ENV.get_template("html/gallery/style.css.jinja").render(font=_font())


def render(page: str, **values: object) -> str:
    return ENV.get_template(f"html/{page}.html.jinja").render(values, font=_font())


@cache
def _font() -> Markup:
    return Markup(b64encode((TEMPLATES / "font" / "maths.woff2").read_bytes()).decode("ascii"))


@lru_cache(maxsize=4096)
def _markup(markup: str) -> Markup:
    html = "".join(map(_span, spans(markup)))
    return Markup(_PUNCTUATED.sub(_unbroken, html) if "<math>" in html else html)


def _unbroken(formula: re.Match[str]) -> str:
    return f'<span class="unbroken">{formula[0]}</span>'


def _span(span: Words | Formula) -> str:
    if isinstance(span, Formula):
        return _formula(span)
    return f"<strong>{escape(span.text)}</strong>" if span.bold else escape(span.text)


@lru_cache(maxsize=4096)
def _formula(formula: Formula) -> str:
    math, numbers = shape(formula)
    return filled(_shape(math, formula.display), numbers)


@lru_cache(maxsize=4096)
def _shape(math: Element, display: bool) -> str:
    """Chromium never breaks a line inside <math>, so a long formula is set in several."""
    if not display:
        return "<wbr>".join(_math(term, display=False) for term in inline_terms(math))
    pieces = ("".join(_math(term, display=True) for term in step) for step in steps(math))
    body = "".join(f"<span>{piece}</span>" for piece in pieces)
    return f'<span class="display"><span>{body}</span></span>'


def _math(term: Term, display: bool) -> str:
    math = Element("math", {"displaystyle": "true"} if display else {})
    math.extend(term)
    return _PRIME.sub('<mo class="prime">', _xml(math))


def _xml(element: Element) -> str:
    """What `tostring` gives, more quickly."""
    start, end = _tags(element.tag, element.text, element.tail, *element.items())
    return f"{start}{''.join(map(_xml, element))}{end}" if len(element) else start + end


@lru_cache(maxsize=1024)
def _tags(tag: str, text: str | None, tail: str | None, *items: tuple[str, str]) -> tuple[str, str]:
    """What is written before an element's children, and after them."""
    attributes = "".join([f' {name}="{escape_xml(value)}"' for name, value in items])
    inside, after = (escape_xml(each or "", quote=False) for each in (text, tail))
    return f"<{tag}{attributes}>{inside}", f"</{tag}>{after}"


def _reading(mark: PartMark) -> Markup:
    """How an answer was read. A student's oddest input must not cost them their report."""
    with suppress(MlexamError):
        if mark.read_latex:
            return Markup(_formula(Formula(mark.read_latex, False)))
    return escape(mark.read_as)


ENV = environment(
    markup=_markup, reading=_reading, draw=draw, size=images.size, address=images.address
)
