"""The app in Chromium. The only input that these tests give is from the keyboard."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from mlexam.practice import answering, exams, rounds
from mlexam.practice.records import Scope, Task
from mlexam.records.exam import part_id
from mlexam.writers.wording import labelled_options
from tests.browser import DESKTOP, PHONE, tab_to
from tests.practice.students import HOUR, play
from tests.samples import EXAM, HOSTILE, exam_saying
from tests.web.screens import look

both_widths = pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])


def press(page, name, role="button"):
    tab_to(page, page.get_by_role(role, name=name, exact=name == "Hand in"))
    page.evaluate("settled = 0")  # nobody is as quick as this test, unless they pressed twice
    with page.expect_navigation():
        page.keyboard.press("Enter")


def pick(page, name, value):
    radios, checked = page.locator(f"[name='{name}']"), page.locator(f"[name='{name}']:checked")
    tab_to(page, checked if checked.count() else radios)
    page.keyboard.press("Space")
    for _ in range(radios.count()):
        if checked.input_value() != value:
            page.keyboard.press("ArrowDown")


def enter(page, name, form, text):
    controls = page.locator(f"[name='{name}']")
    if form.kind in ("bool", "choice", "label"):
        pick(page, name, text)
    elif form.kind == "multi":
        for index, (option, _) in enumerate(labelled_options(form)):
            if option in text.split(", "):
                tab_to(page, controls.nth(index))
                page.keyboard.press("Space")
    elif form.kind == "labels":
        for index, option in enumerate(text.split(", ")):
            tab_to(page, controls.nth(index))
            for _ in range(form.options.index(option) + 1):
                page.keyboard.press("ArrowDown")
    else:
        tab_to(page, controls)
        page.keyboard.insert_text(text)


@pytest.fixture(autouse=True)
def same_problems(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "0" * 2 * size)


@both_widths
def test_a_whole_round(page, address, history, size):
    page.set_viewport_size(size)
    page.goto(address)
    pick(page, "course", "foundations")
    pick(page, "minutes", "10")
    look(page, "home")
    press(page, "Start practising")
    round, position = history.round(1), 0
    assert (round.scope, round.minutes) == (Scope("foundations"), 10)
    while "/rounds/1/" in page.url:
        position += 1
        for index, part in enumerate(history.attempt(round, position).task.parts):
            enter(page, part_id(position, index), part.form, part.expected)
            press(page, "Check")
            expect(page.locator(".mark.correct")).to_have_count(index + 1)
        expect(page.get_by_role("button", name="Next")).to_be_focused()
        press(page, "Next")
    assert position > 3
    expect(page.locator(".score")).to_contain_text("100%")
    look(page, "round")


@both_widths
def test_preview_hint_slip_solution_and_another_like_this(page, address, history, size):
    round = rounds.start(history, Scope(families=("normal-equations",)), 20, "one")
    gram, moment, weights, _ = rounds.advance(history, round, 0).task.parts
    page.set_viewport_size(size)
    page.goto(address)
    press(page, "Continue", "link")
    page.keyboard.insert_text("[1/2 sqrt(2); 3")
    expect(page.locator(".preview .fault")).to_be_visible()
    page.keyboard.insert_text(" 4]")
    expect(page.locator(".preview math mtable msqrt")).to_be_visible()
    page.reload()
    press(page, "Hint")
    expect(page.locator("[name='1a']").first).to_have_value("[1/2 sqrt(2); 3 4]")
    expect(page.get_by_role("note")).to_contain_text("dot product")
    look(page, "hint")

    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(gram.expected)
    slip = next(slip for slip in weights.slips if slip.id == "no-determinant")
    for key, text in [("Control+Enter", moment.expected), ("Enter", slip.value), ("Enter", "")]:
        with page.expect_navigation():
            page.keyboard.press(key)
        page.keyboard.insert_text(text)
    expect(page.locator("#mark-1c")).to_be_focused()
    expect(page.locator("#mark-1c")).to_contain_text("Divide by the determinant")
    expect(page.locator("details[open] .solution")).to_have_count(0)
    press(page, "Show me")
    expect(page.locator("details[open] .solution")).to_contain_text("swap its diagonal")
    press(page, "Show me")
    look(page, "marked")
    press(page, "Another like this")
    expect(page.locator(".reason")).to_have_text("Another like the last")


@both_widths
def test_a_timed_mock_hands_itself_in(page, address, history, size):
    page.set_viewport_size(size)
    page.clock.install()
    page.goto(address)
    pick(page, "minutes", "20")
    press(page, "Sit a timed mock exam")
    attempts = history.attempts(history.round(1))
    parts = [(part_id(a.position, i), p) for a in attempts for i, p in enumerate(a.task.parts)]
    for name, part in parts[:-1]:
        enter(page, name, part.form, part.expected)
    page.reload()  # sooner than the last draft would be saved
    page.wait_for_load_state("networkidle")
    page.reload()
    expect(page.locator("#answered")).to_have_text(f"{len(parts) - 1} of {len(parts)} answered")
    expect(page.get_by_role("timer")).to_contain_text("19:")
    look(page, "mock")
    with page.expect_navigation():
        page.clock.fast_forward("20:00")
    expect(page.locator(".mark.correct")).to_have_count(len(parts) - 1)
    expect(page.locator(".mark.blank")).to_have_count(1)
    look(page, "results")


def test_enter_does_not_hand_a_mock_in_and_the_button_asks_first(page, address, history):
    round = exams.start_mock(history, Scope(families=("normal-equations",)), 7, "mock")
    page.goto(f"{address}/rounds/1")
    tab_to(page, page.locator("[name='1d']"))
    page.keyboard.type("5\n")
    expect(page.locator("#part-1d .preview")).to_contain_text("Reads as")
    assert history.round(1).finished is None
    press(page, "Hand in")
    expect(page.locator("#unfinished")).to_be_focused()
    assert history.round(1).finished is None
    press(page, "Hand in anyway")
    assert history.attempt(round, 1).answers[3].typed == "5"


def test_a_mock_outlasts_a_server_that_is_down_when_the_time_is_up(page, address, history):
    round = exams.start_mock(history, Scope(families=("normal-equations",)), 7, "mock")
    page.clock.install()
    page.goto(f"{address}/rounds/1")
    page.route("**/*", lambda route: route.abort())
    enter(page, "1d", history.attempt(round, 1).task.parts[3].form, "5")
    expect(page.locator("#part-1d .preview")).to_contain_text("Not saved")
    page.clock.fast_forward("07:30")
    expect(page.locator("#answered")).to_contain_text("Start mlexam serve again")
    page.unroute("**/*")
    expect(page.locator("h1")).to_have_text("Mock exam results")
    assert history.attempt(round, 1).answers[3].typed == "5"


@both_widths
def test_progress_has_its_plots(page, address, history, size):
    page.set_viewport_size(size)
    page.goto(f"{address}/progress")
    look(page, "no-progress")
    history.now.time -= 365 * 24 * HOUR
    for day in range(6):
        play(
            history,
            Scope("foundations"),
            20,
            f"day {day}",
            lambda topic, day=day: {"bayes": 0.1, "knn": 0.2 + day / 8}.get(topic, 0.9),
        )
        history.now.time += 24 * HOUR
    page.reload()
    expect(page.locator(".timeline circle")).to_have_count(6)
    expect(
        page.locator("section", has_text="Recurring slips").locator(".meter").first
    ).to_be_visible()
    look(page, "progress")
    press(page, "Practise: Naive Bayes")
    expect(page.locator(".eyebrow")).to_contain_text("Naive Bayes")
    page.goto(address)
    look(page, "welcome")


def test_every_kind_of_answer_and_block_on_a_phone(page, address, history):
    round = history.add_round("all", "mock", Scope(), 50)
    for position, problem in enumerate(EXAM.problems, 1):
        parts = tuple(replace(p, name=str(i), slips=()) for i, p in enumerate(problem.parts))
        history.add_attempt(
            round, position, Task(replace(problem, parts=parts), len(parts), "exam")
        )
    page.set_viewport_size(PHONE)
    page.goto(f"{address}/rounds/1")
    for name, part in EXAM.parts():
        enter(page, name, part.form, part.expected)
    look(page, "kinds")
    press(page, "Hand in")
    expect(page.locator(".score")).to_contain_text("100%")


def test_stored_and_typed_text_stays_text(page, address, history):
    text = HOSTILE[0] + HOSTILE[1]
    round = history.add_round("hostile", "mock", Scope(), 50)
    history.add_attempt(round, 1, Task(exam_saying(text).problems[0], 6, "exam"))
    answering.keep_draft(history, round, 1, 3, text)
    page.goto(f"{address}/rounds/1")
    expect(page.locator("[name='1d']").first).to_have_value(text)
    assert page.locator("main :is(script, img)").count() == 0


def test_a_problem_is_dark_when_the_browser_is(page, address, history):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    rounds.start(history, Scope(families=("svm-margin",)), 10, "dark")
    page.goto(f"{address}/rounds/1")
    press(page, "Hint")
    paper = page.locator(".card").evaluate("card => getComputedStyle(card).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 60
    look(page, "dark")
