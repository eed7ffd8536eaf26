"""Every offline page on a phone, in the dark and on paper."""

import re
from base64 import b64encode

import pypdfium2
import pytest
from msgspec.structs import replace

from mlexam.classroom.analysis import analyse
from mlexam.classroom.questions import Answered
from mlexam.records.blocks import Table, Text
from mlexam.records.decisions import Mend
from mlexam.records.exam import Form
from mlexam.records.results import Backlog, Change, Effect, Flag, MendReport, Result, Results
from mlexam.records.students import Student
from mlexam.writers import html
from mlexam.writers.jinja import TEMPLATES
from mlexam.writers.self_check import self_check_html
from tests.browser import DESKTOP, PHONE, serious_violations
from tests.samples import EXAM, LONG_SUM, MARKS, exam, part, problem


def report(exam):
    marks = (replace(mark, id=id) for mark, (id, _) in zip(MARKS.parts, exam.parts(), strict=False))
    return html.report_html(exam, replace(MARKS, parts=tuple(marks)))


def class_report(exam):
    flags = (Flag("late.txt", "It is for another exam."),)
    rows = (Result(Student("2026004", "Zoë Ng"), "needs-review", MARKS, flags=flags),)
    weaker = replace(MARKS, parts=tuple(replace(p, score=p.score / 2) for p in MARKS.parts))
    results = Results(1, "class", MARKS.max_score, rows)
    student, asked = rows[0].student, exam.problems[0].parts[0].prompt
    scripts = [[Answered(p, question=asked) for p in marks.parts] for marks in (MARKS, weaker)]
    return html.class_report_html(
        EXAM,
        results,
        analyse(scripts),
        [Change(student, weaker, MARKS, "The key was corrected.")],
        [MendReport(Mend("full", part="1a"), [Effect(student, weaker, MARKS)], asked)],
        [Backlog("1a", asked, 3)],
        {student.id: "feedback/2026004.html"},
    )


def figure_page(exam):
    return html.render("figure", title="A figure", blocks=exam.problems[0].stem)


PAGES = [html.exam_html, html.solutions_html, report, class_report, figure_page, self_check_html]
every_page = pytest.mark.parametrize("write", PAGES)

FORMULA = rf"$\left({LONG_SUM}\right)$"
WIDE = exam(
    problem(
        part(Form("choice", options=("A", "B"), choices=(FORMULA, "Short")), FORMULA, "A"),
        part(Form("labels", (2, 1), ("1", "2"), entries=(FORMULA, "Short")), "Match.", "1, 2"),
        stem=(Text(FORMULA), Text(f"${FORMULA}$"), Table((), (("405.5",) * 30,)), Text("$x$")),
    )
)

# Whether each box hides something to one side, and whether it says so. A new size is observed late
# in the first frame and marked in the second, after this script's own turn in it.
BOXES = """async () => {
  await document.fonts.ready;
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  return [...document.querySelectorAll("main *:not(svg, svg *, input, select, textarea)")]
    .filter((box) => getComputedStyle(box).overflowX !== "visible")
    .map((box) => [
      box.scrollWidth > box.clientWidth + 1,
      getComputedStyle(box, "::after").content.includes("Scroll"),
    ]);
}"""

GREYS = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (c) => c.charCodeAt());
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const { data } = canvas.getImageData(0, 0, image.width, image.height);
  return data.filter((_, i) => i % 4 === 1).join(" "); // a long list is slow to hand over
}"""


def greys(element):
    """The pixels that an element is painted with, darkest first."""
    pixels = element.page.evaluate(GREYS, b64encode(element.screenshot()).decode())
    return sorted(map(int, pixels.split()))


@every_page
def test_whatever_is_wider_than_a_phone_says_that_it_scrolls(page, visit, write):
    page.set_viewport_size(PHONE)
    boxes = visit(write(WIDE)).evaluate(BOXES)
    assert [True, True] in boxes
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert [box for box in boxes if box[0] != box[1]] == []
    assert serious_violations(page) == []


def test_a_table_stops_saying_that_it_scrolls_once_it_fits(page, visit):
    page.set_viewport_size(PHONE)
    visit(figure_page(exam(problem(stem=(Table((), (("405.5",) * 9,)),)))))
    assert page.evaluate(BOXES) == [[True, True]]
    page.set_viewport_size(DESKTOP)
    assert page.evaluate(BOXES) == [[False, False]]


@every_page
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_page_follows_the_theme_with_enough_contrast(page, visit, write, scheme):
    page.emulate_media(color_scheme=scheme)
    heading = greys(visit(write(EXAM)).locator("h1"))
    assert (heading[len(heading) // 2] < 50) == (scheme == "dark")
    assert serious_violations(page) == []


@pytest.mark.parametrize(
    ("scheme", "is_forced"), [("dark", False), ("dark", True), ("light", True)]
)
def test_a_figures_marks_are_light_on_a_dark_page(page, visit, scheme, is_forced):
    page.emulate_media(color_scheme=scheme)
    if is_forced:
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    visit(figure_page(EXAM))
    figure = greys(page.locator(".figure"))
    assert figure[len(figure) // 2] < 50
    dot, tick = (greys(page.locator(f".figure {it}").first) for it in ("[r='2.7']", "text"))
    assert dot[len(dot) // 2] > 150 and tick[-1] > 150


def test_every_grey_of_a_figure_has_a_dark_twin():
    drawing = (TEMPLATES / "figure.svg.jinja").read_text("utf-8")
    style = (TEMPLATES / "html" / "style.css").read_text("utf-8")
    paints = set(re.findall(r'(fill|stroke)="(#\w+)"', drawing))
    paints |= {(p, grey) for p in ("fill", "stroke") for grey in re.findall(r': "(#\w+)"', drawing)}
    twins = re.findall(r'\[(fill|stroke)="(#\w+)"\] \{ \1: light-dark\(\2,', style)
    assert paints == set(twins)


@every_page
def test_a_dark_page_prints_as_a_light_one(page, visit, write):
    def printed(scheme):
        page.emulate_media(color_scheme=scheme)
        sheet = pypdfium2.PdfDocument(page.pdf(print_background=True))[0]
        return bytes(sheet.render(grayscale=True).buffer)

    visit(write(EXAM))
    dark = printed("dark")
    assert dark == printed("light")
    assert sorted(dark)[len(dark) // 2] == 255
