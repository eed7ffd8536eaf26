"""The catalogue, the cards and the formula sheets of the app."""

import pytest
from playwright.sync_api import expect

from mlexam.exam.blueprint import Blueprint
from mlexam.practice import rounds, syllabus
from mlexam.practice.history import default_path
from mlexam.practice.records import Scope
from mlexam.web.app import create_app
from tests.browser import DESKTOP, PHONE
from tests.web.screens import look
from tests.web.test_web import post


def enter(page, target):
    target.first.focus()
    page.keyboard.press("Enter")


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_from_a_problem_to_its_card_and_a_formula_sheet(page, address, history, size, scheme):
    syllabus.choose(history, "standard", ("math",))
    round = rounds.start(history, Scope(families=("vector-ops",)), 10, "seed")
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/rounds/{round.id}")
    enter(page, page.get_by_role("link", name="Read the method card first"))
    expect(page.get_by_text("Show step 1 of 4")).to_be_visible()
    for step in range(1, 5):
        expect(page.locator(".answer:visible")).to_have_count(step - 1)
        expect(page.locator(".asked:visible")).to_have_count(step)
        enter(page, page.get_by_text(f"Show step {step} of 4"))
    look(page, "card")
    before = page.locator("#example").text_content()
    enter(page, page.get_by_role("link", name="Another example"))
    page.wait_for_url("**example=*")
    assert page.locator("#example").text_content() != before
    enter(page, page.get_by_role("link", name="Back to your problem"))
    expect(page.get_by_role("button", name="Hint")).to_be_enabled()
    assert not history.attempt(round, 1).hinted

    page.goto(f"{address}/methods")
    expect(page.locator(".catalogue h2")).to_have_text(["Mathematical background"])
    look(page, "methods")
    enter(page, page.get_by_role("link", name="Make a formula sheet"))
    page.wait_for_url("**/formulas")
    look(page, "formulas")
    enter(page, page.get_by_role("button", name="Show the sheet"))
    expect(page.locator(".formula-sheet h2")).to_have_text(["Mathematical background"])
    look(page, "formula-sheet")
    link = page.get_by_role("link", name="Get the PDF").get_attribute("href")
    assert page.request.get(address + link).body().startswith(b"%PDF")


def test_a_card_starts_a_round_on_its_family(page, address):
    page.goto(f"{address}/methods/distances")
    enter(page, page.get_by_role("button", name="Practise this"))
    page.wait_for_url("**/rounds/1/1")
    expect(page.locator("h1")).to_have_text("Distances between feature vectors")


def test_a_card_gives_an_example_of_each_variant():
    client = create_app(default_path()).test_client()
    for place, kernel in enumerate(["box kernel", "triangular kernel", "Gaussian kernel,"]):
        assert kernel in client.get(f"/methods/kde?option=kernel&value={place}").text
    assert client.get("/methods/kde?option=kernel&value=9").status_code == 200


def test_a_mock_has_its_formula_sheet_and_no_link_to_a_card():
    blueprint = Blueprint(families=("vector-ops",), formula_sheet=True)
    client = create_app(default_path(), blueprint).test_client()
    text = post(client, "/rounds", blueprint="named", kind="mock").text
    assert "Dot product" in text
    assert "/methods/" not in text


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/methods/nothing", 404, "no such method"),
        ("/formulas/sheet?course=nothing", 400, "nothing"),
        ("/formulas/sheet?topic=nothing", 400, "nothing"),
        ("/formulas/sheet?weakest=1", 400, "Practise first"),
    ],
)
def test_what_cannot_be_shown_is_explained(path, status, words):
    response = create_app(default_path()).test_client().get(path)
    assert response.status_code == status
    assert words in response.text


@pytest.mark.parametrize(
    "card", ["matrix-product?option=inner&value=1&", "summary-statistics?", "em-gaussian-mixture?"]
)
def test_long_sums_in_a_matrix_or_a_fraction_fold_to_fit_a_phone(page, address, card):
    page.goto(f"{address}/methods/{card}example=b")
    page.evaluate("document.querySelectorAll('details').forEach((step) => (step.open = true))")
    working = page.locator("#example").text_content()
    page.set_viewport_size(PHONE)
    expect(page.locator(".folded").first).to_be_visible()
    expect(page.locator(".display.scrolls")).to_have_count(0)
    assert page.locator("#example").text_content() == working
    page.set_viewport_size(DESKTOP)
    expect(page.locator(".folded")).to_have_count(0)
