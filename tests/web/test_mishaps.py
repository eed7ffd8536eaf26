"""The app in Chromium, with a server that fails, a finger that taps twice, or no script."""

import time
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

from mlexam.errors import InputError
from mlexam.practice import answering, exams, rounds
from mlexam.practice.records import Scope
from mlexam.writers.jinja import TEMPLATES
from tests.browser import DESKTOP, PHONE
from tests.practice.students import HOUR
from tests.web.screens import look

SCOPE, TYPED = Scope(families=("normal-equations",)), "[1 2; 3 4]"
ACTIONS = ["Check", "Hint", "Show me", "Skip this problem", "End the round"]
FAILURES = {"down": lambda route: route.abort(), "error": lambda route: route.fulfill(status=500)}

both_widths = pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])


@pytest.fixture(autouse=True)
def impatience(page):
    page.set_default_timeout(10_000)


@pytest.fixture
def practice(history, address):
    rounds.advance(history, rounds.start(history, SCOPE, 60, "round"), 0)
    return f"{address}/rounds/1/1"


@pytest.fixture
def mock(history, address):
    exams.start_mock(history, SCOPE, 7, "mock")
    return f"{address}/rounds/1"


@pytest.fixture
def scriptless(browser):
    with browser.new_context(java_script_enabled=False) as context:
        yield context.new_page()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click(page, name):
    expect(button(page, name)).to_have_css("pointer-events", "auto")
    with page.expect_navigation():
        button(page, name).click()


def kept(history):
    attempt = history.attempt(history.round(1), 1)
    return attempt.answers[0].typed if attempt.answers else attempt.draft(0)


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("action", [*ACTIONS, "Hand in"])
def test_an_action_that_fails_leaves_the_page_as_it_is(request, page, history, action, failure):
    page.goto(request.getfixturevalue("mock" if action == "Hand in" else "practice"))
    if failure == "error":  # then it is the action itself that fails, and not the draft
        page.fill("[name='1a']", TYPED)
        expect(page.locator("#part-1a .preview")).to_contain_text("Reads as")
    page.route("**/*", FAILURES[failure])
    if failure == "down":
        page.fill("[name='1a']", TYPED)
    button(page, action).click()
    expect(page.locator("#trouble")).to_contain_text("did not go through")
    expect(page.locator("[name='1a']").first).to_have_value(TYPED)
    if action == "Check":
        page.set_viewport_size(PHONE)
        look(page, failure)
    page.unroute("**/*")
    click(page, action)
    assert kept(history) == TYPED


@pytest.mark.parametrize("back_at", ["/rounds/1/1", "/progress"])
def test_a_tab_closed_while_the_server_is_down_loses_nothing(
    page, address, practice, history, back_at
):
    tab = page.context.new_page()
    tab.goto(practice)
    page.context.set_offline(True)
    tab.evaluate("navigator.sendBeacon = () => false")  # which would outlive the outage
    tab.fill("[name='1a']", TYPED)
    expect(tab.locator(".preview")).to_contain_text("Not saved")
    tab.close()
    page.context.set_offline(False)
    with page.expect_response("**/draft*", timeout=5000):
        page.goto(address + back_at)
    assert kept(history) == TYPED
    page.goto(practice)
    expect(page.locator("[name='1a']").first).to_have_value(TYPED)


def test_ticks_and_text_that_were_not_saved_come_back(page, address, history, monkeypatch):
    scope = Scope(families=("normal-equations", "knn-concepts", "learning-types"))
    exams.start_mock(history, scope, 20, "mock")
    page.goto(f"{address}/rounds/1")
    monkeypatch.setattr(answering, "keep_draft", Mock(side_effect=InputError("The disk is full.")))
    page.locator(".matrix input").first.fill(TYPED)
    page.get_by_role("radio").last.check()
    page.locator("select").last.select_option(index=2)
    expect(page.get_by_text("The disk is full.")).to_have_count(3)
    page.get_by_role("link", name="Progress").click()
    page.goto(f"{address}/rounds/1")
    expect(page.locator(".matrix input").first).to_have_value(TYPED)
    expect(page.get_by_role("radio").last).to_be_checked()
    expect(page.locator("select").last).to_have_js_property("selectedIndex", 2)


def test_an_answer_typed_in_time_is_not_late_for_reaching_the_server_late(page, mock, history):
    page.clock.install()
    page.goto(mock)
    page.route("**/*", FAILURES["down"])
    page.fill("[name='1a']", TYPED)
    page.clock.fast_forward("08:00")
    page.fill("[name='1d']", "5")
    with pytest.MonkeyPatch.context() as patch:
        later = time.time() + HOUR
        patch.setattr(
            "mlexam.practice.history.open_history.__wrapped__.__defaults__",
            (None, lambda: later, "local"),
        )
        page.unroute("**/*")
        expect(page.locator("h1")).to_have_text("Mock exam results")
    expect(page.locator("main .warning")).to_have_text("1 answer came after the time was up.")
    assert kept(history) == TYPED


def places(page):
    return [button(page, name).bounding_box() for name in ACTIONS]


@both_widths
def test_no_button_moves_for_a_preview_a_warning_or_a_hint(page, practice, size):
    page.set_viewport_size(size)
    page.goto(practice)
    page.evaluate("document.fonts.ready")
    button(page, "Hint").evaluate("it => it.scrollIntoView({block: 'center'})")
    page.focus("[name='1a']")
    before = places(page)
    page.fill("[name='1a']", "[1/2 2; 3 4; 5 6]")
    expect(page.locator(".preview mtable")).to_be_visible()
    assert places(page) == before
    assert page.locator(".preview").bounding_box()["y"] < before[0]["y"]
    for action in ("Check", "Hint"):
        click(page, action)
        page.evaluate("document.fonts.ready")
        assert places(page) == before


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("action", ["Hint", "Skip this problem"])
def test_a_double_tap_acts_once(page, scriptless, practice, history, action, script):
    page = page if script else scriptless
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(practice)
    # Drawn out, so that the second tap is within it however slow this machine is.
    style = (TEMPLATES / "app" / "app.css").read_text("utf-8").replace("500ms", "60s")
    page.route("**/app.css", lambda route: route.fulfill(content_type="text/css", body=style))
    spot = button(page, action).bounding_box()
    click(page, action)
    spot = spot if action == "Hint" else button(page, action).bounding_box()
    page.mouse.click(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    page.wait_for_timeout(500)  # for any request that it made
    attempts = history.attempts(history.round(1))
    assert [attempt.answers for attempt in attempts] == [{}] * (1 if action == "Hint" else 2)


def test_a_tap_while_an_action_is_under_way_does_nothing(page, practice):
    held = []
    page.goto(practice)
    page.route("**/rounds/1/1/0", lambda route: held.append(route))
    for name in ("Hint", "Show me", "Hint"):
        button(page, name).click(no_wait_after=True)
    assert ["action=hint" in route.request.post_data for route in held] == [True]
    held[0].abort()


@pytest.mark.parametrize("held", [True, False])
def test_enter_pressed_twice_does_not_leave_the_marks_unseen(page, practice, history, held):
    page.clock.install(time=0)
    page.clock.pause_at(60)
    for index in range(3):
        answering.submit(history, history.round(1), 1, index, None)
    page.goto(practice)
    page.fill("[name='1d']", str(history.attempt(history.round(1), 1).task.parts[3].expected))
    with page.expect_navigation():
        page.keyboard.down("Enter") if held else page.keyboard.press("Enter")
    expect(button(page, "Next")).to_be_focused()
    page.clock.run_for(5000 if held else 200)
    page.keyboard.down("Enter")
    page.wait_for_timeout(500)  # for any request that it made
    assert len(history.attempts(history.round(1))) == 1


@pytest.mark.parametrize("action", ACTIONS)
def test_without_the_script_every_button_keeps_what_is_typed(scriptless, practice, history, action):
    scriptless.goto(practice)
    scriptless.fill("[name='1a']", TYPED)
    click(scriptless, action)
    assert kept(history) == TYPED


@pytest.mark.parametrize("script", [True, False])
def test_hand_in_first_lists_what_is_unfinished(page, scriptless, mock, history, script):
    page = page if script else scriptless
    page.goto(mock)
    for name, text in {"1a": TYPED, "1b": "[12, ]", "1d": "3 or 4"}.items():
        page.fill(f"[name='{name}']", text)
    click(page, "Hand in")
    links = page.locator("#unfinished").get_by_role("link")
    expect(links).to_have_text(["Part 1b", "Part 1c", "Part 1d"])
    for size in [PHONE, DESKTOP] * script:
        page.set_viewport_size(size)
        look(page, "unfinished")
    links.last.click()
    expect(page.locator("[name='1d']")).to_be_in_viewport()
    assert history.round(1).finished is None
    page.fill("[name='1d']", "3")
    click(page, "Hand in anyway")
    answers = history.attempt(history.round(1), 1).answers.values()
    assert [answer.typed for answer in answers] == [TYPED, "[12, ]", "", "3"]
