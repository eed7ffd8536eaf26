"""The second try, and entering an answer in a grid."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from mlexam.practice import answering, exams, rounds
from mlexam.practice.history import default_path
from mlexam.practice.records import Scope, Task
from mlexam.records.exam import Form
from mlexam.web.app import create_app
from tests.browser import DESKTOP, PHONE
from tests.web.reviewing import Reviewer, words
from tests.web.screens import look
from tests.web.test_browser import press


@pytest.fixture
def round(history):
    """Its first problem's first parts are a matrix and a vector."""
    round = rounds.start(history, Scope(families=("normal-equations",)), 20, "web")
    rounds.advance(history, round, 0)
    return round


@pytest.fixture
def tab(round):
    tab = Reviewer(None, create_app(default_path()).test_client())
    tab.open("/rounds/1/1")
    return tab


def entries(history, round, index=0):
    key = history.attempt(round, 1).task.parts[index].key
    return key.replace("[", "").replace("]", "").split(", ")


def check(tab, values):
    return words(tab.press("Check", **{"1a": values}))


def test_a_wrong_answer_gets_help_and_a_second_try_and_the_first_counts(tab, history, round):
    *right, last = entries(history, round)
    shown = check(tab, [*right, "999"])
    assert "Entry (2, 2) is off" in shown
    assert "Show a hint" in shown
    assert last not in shown.split()
    assert "Worked solution" not in shown
    assert [one["value"] for one in tab.page.select(".cells input")] == [*right, "999"]

    assert "your first answer again" in check(tab, [*right, "999"])
    assert "cost you nothing" in check(tab, [*right, "3 or 4"])
    shown = check(tab, [*right, last])
    assert "Second try: correct" in shown
    assert "Part 2 of 4" in shown
    (outcome,) = history.outcomes()
    assert ([a.verdict for a in outcome.answers], outcome.hinted) == (["partial"], False)
    assert history.attempt(round, 1).drafts == {}


@pytest.mark.parametrize("button", ["Check", "Show me"])
def test_the_key_comes_after_a_second_miss_or_on_request(tab, button):
    check(tab, ["1", "2", "3", "4"])
    shown = words(tab.press(button, **{"1a": ["4", "3", "2", "1"]}))
    assert "Worked solution" in shown
    assert ("Second try" in shown) == (button == "Check")
    assert "You also sent" not in shown


def test_answering_the_next_part_gives_the_second_try_up(history, round):
    answering.submit(history, round, 1, 0, "[1, 2; 3, 4]")
    attempt = answering.submit(history, round, 1, 1, "\t".join(entries(history, round, 1)))
    assert (attempt.next_part, attempt.answers[1].verdict, attempt.drafts) == (2, "correct", {})


@pytest.mark.parametrize(("options", "retrying"), [(("A", "B"), None), (("A", "B", "C"), 0)])
def test_a_choice_of_two_has_no_second_try(history, round, options, retrying):
    problem = history.attempt(round, 1).task.problem
    part = replace(problem.parts[0], form=Form("choice", options=options), key="A", slips=())
    history.add_attempt(round, 2, Task(replace(problem, family="", parts=(part,)), 1, "new"))
    assert answering.submit(history, round, 2, 0, "B").retrying == retrying


@pytest.mark.parametrize("kind", ["practice", "mock"])
def test_a_shape_that_is_being_asked_is_not_shown_and_is_marked(history, kind):
    begin = rounds.start if kind == "practice" else exams.start_mock
    round = begin(history, Scope(families=("design-matrix",)), 5, "shape")
    tab = Reviewer(None, create_app(default_path()).test_client())
    tab.open("/rounds/1")
    assert not tab.page.select("#part-1a .cells")
    assert "Give a matrix" in " ".join(tab.page.select_one("#form-1a").text.split())
    slip = next(s for s in history.attempt(round, 1).task.parts[0].slips if s.id == "no-ones")
    assert "asks for" not in tab.client.post("/rounds/1/1/0/draft", data={"1a": slip.value}).text
    tab.client.post(
        f"/rounds/1/{'1/0' if kind == 'practice' else 'hand-in'}", data={"1a": slip.value}
    )
    assert history.attempt(round, 1).answers[0].slip == "no-ones"


def test_a_round_that_was_ended_early_says_what_was_left(tab, history, round):
    check(tab, entries(history, round))
    shown = words(
        tab.client.post("/rounds/1/1", data={"action": "finish"}, follow_redirects=True).text
    )
    assert "Round ended The normal equations" in shown
    assert "3 parts were left unanswered" in shown
    assert "1 of 4 parts answered" in shown


def test_a_mock_that_is_shorter_than_was_asked_says_why(tab):
    form = {"kind": "mock", "family": "knn-concepts", "minutes": 50}
    shown = tab.client.post("/rounds", data=form, follow_redirects=True).text
    assert "and not 50, because" in shown


PASTE = """([field, text]) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  const options = { clipboardData, bubbles: true, cancelable: true };
  field.dispatchEvent(new ClipboardEvent("paste", options));
}"""


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_a_grid_takes_arrow_keys_pasting_and_signs(page, address, history, round, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/rounds/1/1")
    cells = page.locator(".cells input")

    def values():
        return [cell.input_value() for cell in cells.all()]

    for text, key in [("1", "ArrowDown"), ("3", "ArrowRight"), ("0,5", "ArrowUp"), ("2", "End")]:
        page.keyboard.type(text)
        page.keyboard.press(key)
    expect(page.get_by_label("Divide")).to_be_visible(visible=size == PHONE)
    if size == PHONE:
        page.get_by_label("Divide").click()
    else:
        page.keyboard.type("/")
    page.keyboard.type("7")
    expect(page.locator(".preview mtd")).to_have_text(["1", "27", "3", "0.5"])
    page.reload()
    assert values() == ["1", "2/7", "3", "0,5"]

    for whole in ("[[1 2]\n [3 4]]", "1\t2\t3\n4\t5\t6\n"):
        page.evaluate(PASTE, [cells.first.element_handle(), whole])
        expect(page.locator(".preview mtd")).to_have_text([*filter(str.isdigit, whole)])
    a, b, c, d = entries(history, round)
    page.evaluate(PASTE, [cells.first.element_handle(), f"{a}\t{b}\r\n{c}\t-{d}\r\n"])
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#mark-1a")).to_be_focused()
    assert values() == [a, b, c, f"-{d}"]
    look(page, "second-try")
    cells.last.fill(d)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("#mark-1a")).to_contain_text("Second try: correct")
    look(page, "second-try-done")


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_half_filled_menus_and_grids_cost_nothing_and_a_round_ends_early(
    page, address, history, size, scheme
):
    round = rounds.start(history, Scope(families=("ridge",)), 20, "half")
    loss, system, weights, _ = rounds.advance(history, round, 0).task.parts
    answering.submit(history, round, 1, 0, loss.expected)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/rounds/1/1")
    for place in (0, 1, 3):
        page.locator(".cells input").nth(place).fill("1")
    press(page, "Check")
    expect(page.get_by_label("Row 2, column 1")).to_be_focused()
    for index, part in [(1, system), (2, weights)]:
        answering.submit(history, round, 1, index, part.expected)
    page.goto(f"{address}/rounds/1/1")
    page.locator("select").first.select_option("ridge")
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("cost you nothing. 2 entries are empty.")
    expect(page.locator("select").nth(1)).to_be_focused()
    assert 3 not in history.attempt(round, 1).answers
    look(page, "half-filled")
    press(page, "End the round")
    expect(page.locator("main .warning")).to_contain_text("1 part was left unanswered")
    look(page, "ended-early")
