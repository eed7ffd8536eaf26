"""The review in a real browser, by the keyboard."""

from pathlib import Path

from mlexam.api.desk import Desk
from mlexam.classroom.store import Store
from mlexam.web.review.app import class_app
from tests.browser import DESKTOP, PHONE
from tests.classroom.test_written_parts import ANSWER, KEYED, WRITTEN, hand_in, make
from tests.practice.fixtures import running
from tests.web.reviewing import scores
from tests.web.screens import look


def test_a_class_goes_from_submissions_to_its_gradebook(page):
    def press(key, name=None, size=DESKTOP):
        with page.expect_navigation():
            page.keyboard.press(key)
        if name:
            page.set_viewport_size(size)
            look(page, f"review-{name}")

    make(KEYED + WRITTEN)
    hand_in("007", "A first try.")
    Path("in/007.json").rename("in/first.json")
    hand_in("007", ANSWER)
    hand_in("bo", "It fits noise.")
    with running(class_app(Desk(Store.find(Path("class")))), page) as address:
        page.goto(address)
        page.get_by_label("Submissions").fill("in")
        press("Enter")
        page.goto(address)
        press("Enter")
        press("Enter", "student", PHONE)
        press("1", "preview")
        press("Enter")
        page.goto(f"{address}/written")
        press("Enter", "marking", PHONE)
        page.keyboard.type("12")
        assert page.get_by_label("Score").inner_text() == "3 / 3"
        press("Enter")
        press("u")
        page.keyboard.type("1cSee 2 of the quiz.")
        press("Enter")
        page.keyboard.press("2")
        press("Enter")
        assert scores() == {"007": "graded 4.00", "bo": "graded 3.00", "cy": "missing"}
        page.goto(f"{address}/results/feedback/007.html")
        assert page.get_by_text("See 2 of the quiz.").is_visible()
