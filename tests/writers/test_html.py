import re
import unicodedata
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont
from msgspec.structs import replace
from playwright.sync_api import expect

from mlexam.records.blocks import Table, Text
from mlexam.records.students import Student
from mlexam.writers.html import exam_html, report_html, solutions_html
from mlexam.writers.jinja import TEMPLATES
from mlexam.writers.markup import Formula
from mlexam.writers.mathml import parse
from mlexam.writers.self_check import self_check_html
from tests.browser import PHONE, serious_violations
from tests.layout import page_texts
from tests.samples import EXAM, FORMULAS, HOSTILE, LONG_SUM, MARKS, exam, exam_saying, problem


def sample_report(exam):
    marks = (replace(MARKS.parts[1], id=id, typed=exam.title) for id, _ in exam.parts())
    return report_html(exam, replace(MARKS, name=exam.title, parts=tuple(marks)))


every_page = pytest.mark.parametrize("write", [exam_html, solutions_html, sample_report])


def downloaded(page, press):
    with page.expect_download() as download:
        press()
    assert download.value.suggested_filename == "answers.txt"
    return download.value.path().read_text(encoding="utf-8")


def download(page):
    """The answer file of a sheet that has gaps."""
    page.get_by_role("button", name="Download answers").click()
    return downloaded(page, page.get_by_role("button", name="Download anyway").click)


def fill_in(page):
    page.get_by_label("Name").fill("Zoë")
    page.fill("[name='1a']", "1, √2, 50%")
    page.fill("[name='2a']", "4 10\n\n10 30")
    page.check("[name='3a'][value=false]")
    page.check("[name='3c'][value=A]")
    page.check("[name='3c'][value=B]")
    page.locator("[name='3d']").nth(1).select_option("C")


FILLED = (
    "format: 1\nexam: 7KQ2-M9XD\nname: Zoë\n1a: 1, √2, 50%\n1b: \n1c: \n2a: 4 10\n    10 30\n"
    "2b: \n2c: \n2d: \n2e: \n3a: false\n3b: \n3c: A, B\n3d: ?, C\n3e: \n"
)


def test_the_worksheet_does_not_depend_on_any_answer():
    secrets = {"key": "?", "expected": "?", "shown": "?", "work": (), "slips": (), "also": ("?",)}
    problems = tuple(
        replace(each, given={}, parts=tuple(replace(part, **secrets) for part in each.parts))
        for each in EXAM.problems
    )
    assert exam_html(replace(EXAM, problems=problems)) == exam_html(EXAM)


def test_the_font_stretches_and_has_the_symbols_in_use():
    font = TTFont(BytesIO((TEMPLATES / "font" / "maths.woff2").read_bytes()))
    used = {c for latex in FORMULAS for c in "".join(parse(Formula(latex, True)).itertext())}
    lacking = {c for c in used - {"\ufe00"} if ord(c) not in font.getBestCmap()}
    assert "MATH" in font
    assert [c for c in lacking if unicodedata.category(c) != "Cf"] == []


def test_an_answer_that_cannot_be_typeset_is_shown_as_text():
    odd = replace(MARKS.parts[0], read_as="as plain text", read_latex=r"\nonsense")
    assert "as plain text" in report_html(EXAM, replace(MARKS, parts=(odd, *MARKS.parts[1:])))


def test_answers_download_as_an_answer_file(visit):
    page = visit(exam_html(EXAM))
    fill_in(page)
    assert download(page) == FILLED
    assert page.get_by_role("status").inner_text() == "4 of 13 answered"  # 3d has a gap


def test_answers_survive_a_reload_and_stay_with_their_exam(visit):
    page = visit(exam_html(EXAM))
    fill_in(page)
    page.reload()
    assert download(page) == FILLED
    assert visit(exam_html(replace(EXAM, code="AAAA-AAAA"))).input_value("[name='1a']") == ""


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


@pytest.mark.parametrize("is_asleep", [False, True], ids=["awake", "asleep"])
def test_two_tabs_keep_each_others_answers(page, visit, is_asleep):
    if is_asleep:  # a tab that the browser has put away is told of no change
        page.context.add_init_script(
            "addEventListener('storage', (event) => event.stopImmediatePropagation())"
        )
    first = visit(exam_html(EXAM))
    second = second_tab(first)
    first.check("[name='3a'][value=true]")
    second.fill("[name='2d']", "12")
    second.locator("[name='3d']").first.select_option("B")
    second.check("[name='3a'][value=false]")
    fill_in(first)
    second.fill("[name='2e']", "5")
    both = FILLED.replace("2d: ", "2d: 12").replace("2e: ", "2e: 5").replace("?, C", "B, C")
    if not is_asleep:
        expect(second.locator("[name='1a']")).to_have_value("1, √2, 50%")
        expect(first.get_by_role("status")).to_have_text("7 of 13 answered")
    assert (download(first), download(second)) == (both, both)
    first.reload()
    assert download(first) == both


def test_two_self_check_tabs_keep_each_others_entries_in_one_part(visit):
    first = visit(self_check_html(EXAM))
    second = second_tab(first)
    first.locator("[name='3d']").first.select_option("A")
    expect(second.locator("[name='3d']").first).to_have_value("A")
    second.locator("[name='3d']").last.select_option("B")
    second.click("#part-3d button")
    expect(first.locator("#part-3d .mark")).to_be_visible()
    first.reload()
    assert [menu.input_value() for menu in first.locator("[name='3d']").all()] == ["A", "B"]


# What release 0.2.0 stored after `fill_in`.
STORED_BY_0_2 = (
    '["Zoë","1, √2, 50%","",false,false,"4 10\\n\\n10 30","","","","",'
    'false,true,false,false,false,true,true,"","C","","",""]'
)


def test_answers_stored_by_release_0_2_are_restored_and_can_be_changed(visit):
    page = visit(exam_html(EXAM))
    page.evaluate("text => localStorage.setItem('mlexam:7KQ2-M9XD', text)", STORED_BY_0_2)
    page.reload()
    assert download(page) == FILLED
    page.fill("[name='1a']", "")
    page.check("[name='3a'][value=true]")
    page.uncheck("[name='3c'][value=A]")
    page.reload()
    changed = FILLED.replace("1, √2, 50%", "").replace("false", "true").replace("A, B", "B")
    assert download(page) == changed


def test_an_answer_that_full_storage_refused_is_still_downloaded(visit):
    page = visit(exam_html(EXAM))
    page.fill("[name='1a']", "an older answer")
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    fill_in(page)
    assert download(page) == FILLED
    assert "Not saved" in page.get_by_role("status").inner_text()


def test_a_download_first_lists_the_parts_that_the_count_leaves_out(visit):
    page = visit(exam_html(EXAM))
    fill_in(page)
    page.get_by_role("button", name="Download answers").click()
    empty, partly = (" ".join(line.split()) for line in page.locator("dialog p").all_inner_texts())
    assert (empty, partly) == ("Empty: 1b 1c 2b 2c 2d 2e 3b 3e", "Partly empty: 3d")
    assert page.inner_text("dialog h2") == "9 of 13 parts are not finished"
    assert serious_violations(page) == []
    page.get_by_role("link", name="3d").click()
    assert page.get_by_role("dialog").count() == 0
    expect(page.locator("[name='3d']").first).to_be_focused()
    assert page.get_by_role("status").inner_text() == "4 of 13 answered"


def test_the_worksheet_works_without_storage(page, visit):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})"
    )
    fill_in(visit(exam_html(EXAM)))
    assert download(page) == FILLED
    assert "Not saved" in page.get_by_role("status").inner_text()


def test_every_part_can_be_answered_by_keyboard(visit):
    page = visit(exam_html(EXAM))
    keys = {"text": "7", "textarea": "7", "radio": "Space", "checkbox": "Space"}
    for _ in range(60):
        page.keyboard.press("Tab")
        kind = page.evaluate("document.activeElement.type")
        if kind == "button":
            break
        if kind:
            page.keyboard.press(keys.get(kind, "ArrowDown"))
    lines = downloaded(page, lambda: page.keyboard.press("Enter")).splitlines()
    assert len(lines) == 16
    assert [line for line in lines if line.endswith((" ", "?"))] == []


def test_inputs_and_figures_are_named_and_hints_are_closed(visit):
    page = visit(exam_html(EXAM))
    tree = page.locator("form").aria_snapshot()
    assert re.findall(r"- (?:textbox|radio|checkbox|combobox|radiogroup|img):?$", tree, re.M) == []
    assert page.get_by_role("textbox", name="(d) How many?").get_attribute("name") == "2d"
    assert page.get_by_role("img", name="Six points").is_visible()
    assert (page.locator("details").count(), page.locator("details[open]").count()) == (13, 0)


def test_a_printed_worksheet_has_no_hints_or_buttons(visit):
    printed = " ".join(page_texts(visit(exam_html(EXAM)).pdf()))
    assert "Nearest neighbours" in printed
    assert "Hint" not in printed and "Download" not in printed


@pytest.mark.parametrize("write", [exam_html, self_check_html])
def test_printing_shows_long_answers_whole_and_a_menus_options(visit, write):
    page = visit(write(EXAM))
    boxes = page.locator("[type=text], textarea").all()
    typed = [[f"{box}0{entry}.25" for entry in range(100, 130)] for box in range(len(boxes))]
    page.pdf()  # a second printing must not show the first one's answers
    for box, entries in zip(boxes, typed, strict=True):
        rows = (" ".join(entries[start : start + 5]) for start in range(0, 30, 5))
        box.fill(("\n" if box.get_attribute("rows") else " ").join(rows))
    printed = " ".join(page_texts(page.pdf()))
    assert [entry for entries in typed for entry in entries if entry not in printed] == []
    assert "Choose each from: A, B, C." in printed and "Choose each from: 1, 2." in printed


@pytest.mark.parametrize("id", ["2026004", "a.very.long.address.of.a.student@mail.example.edu"])
def test_a_phone_shows_the_whole_id(page, visit, id):
    page.set_viewport_size(PHONE)
    visit(exam_html(EXAM, Student(id, "Zoë Ng")))
    assert page.locator(".name .code").evaluate("id => id.scrollWidth <= id.clientWidth")
    assert page.get_by_label("Name").bounding_box()["width"] > 150
    assert serious_violations(page) == []


@every_page
def test_a_page_makes_no_request_and_loads_its_font(page, visit, write):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: requests.append(message.text))  # one that was blocked
    visit(write(EXAM))
    assert page.evaluate("document.fonts.ready.then(all => [...all][0].status)") == "loaded"
    assert [url for url in requests if not url.startswith("data:")] == [page.url]


@every_page
def test_nothing_is_wider_than_a_phone(page, visit, write):
    unbreakable = rf"\left({LONG_SUM}\right)"
    wide = (Text(f"${unbreakable}$ $${unbreakable}$$"), Table((), (("405.5",) * 30,)))
    page.set_viewport_size({"width": 360, "height": 700})
    visit(write(exam(*EXAM.problems, problem(stem=wide), title="W" * 80)))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".table").last.evaluate("box => box.scrollWidth > box.clientWidth")


@every_page
def test_hostile_text_is_shown_and_not_run(visit, write):
    text = " ".join(HOSTILE[:5])
    page = visit(write(exam_saying(text)))
    assert page.evaluate("window.ran") is None
    assert page.locator("img").count() == 0
    assert page.inner_text("h1") == text
    assert text in page.locator("svg text").all_text_contents()


@every_page
def test_formulas_are_typeset_and_no_tag_shows_as_text(visit, write):
    page = visit(write(exam(problem(stem=(Text(r"Take ($\frac{1}{n}$), so $$x^2.$$"),)))))
    paragraph = page.locator("p", has_text="Take")
    assert (paragraph.locator("mfrac").count(), paragraph.locator("msup").count()) == (1, 1)
    assert "<" not in page.inner_text("main")


def test_the_report_explains_each_part(visit):
    page = visit(report_html(EXAM, MARKS))
    assert "13 / 26" in page.inner_text(".score")
    assert "3.5 / 10" in page.get_by_role("row", name="regression").inner_text()
    assert "no part 7z" in page.inner_text(".warning")
    wrong = page.inner_text("#part-1b")
    for words in ("Wrong", "0 / 2", "1/16", "Read as", "{C, D, E}", "Divide by", "Substituting"):
        assert words in wrong
    assert "about <b>3" in page.inner_text("#part-2b")
    assert "Substituting" not in page.inner_text("#part-1a")
