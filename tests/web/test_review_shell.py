"""The review app's shell, and its gradebook."""

import shutil
from pathlib import Path

import pytest
from flask import Blueprint

from mlexam.web.review.shell import Area, page, review_app
from tests.running import read_csv, refusal
from tests.web.reviewing import Reviewer, words

RELEASED = Path(__file__).parent.parent / "released" / "0.2.0"


def test_a_class_with_no_results_is_graded_from_the_overview(hand_in):
    hand_in("ann1"), hand_in("bo2", a="999")
    user = Reviewer("class")
    assert "Nothing has been graded yet" in words(user.open("/"))
    assert not Path("class/results").exists()
    assert "name the submissions" in words(user.press("Grade and show", status=400))
    user.open("/")
    assert "Ann Ash ann1 graded 12 / 12" in words(user.press("Grade and show", submissions="in"))
    assert "Ann Ash" in words(user.follow("Feedback"))
    assert (
        user.client.get("/results/canvas.csv").data == Path("class/results/canvas.csv").read_bytes()
    )
    for name in ("marks.json", "../private/class.json", "feedback/cy3.html"):
        assert user.client.get(f"/results/{name}").status_code == 404


@pytest.mark.parametrize("name", ["roster", "variants"])
def test_a_class_of_the_last_release_keeps_its_marks(name, tmp_path):
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    user = Reviewer(folder)
    user.open("/")
    user.press("Grade and show")
    then, now = (read_csv(f / "results" / "gradebook.csv") for f in (RELEASED / name, folder))
    assert [row["score"] for row in now] == [row["score"] for row in then]


def test_another_site_is_refused_and_learns_nothing(sheets):
    client = Reviewer("class").client
    assert client.post("/gradebook", headers={"Origin": "http://example.org"}).status_code == 403
    refused = client.get("/", headers={"Host": "example.org"})
    assert (refused.status_code, "Gradebook" in refused.text) == (403, False)
    assert "script-src" not in client.get("/").headers["Content-Security-Policy"]


def test_the_overview_lists_the_areas_that_are_open_in_order():
    def area(name, waiting):
        routes = Blueprint(name, __name__)
        routes.add_url_rule(f"/{name}", "index", lambda: page("overview"))
        return Area(name, routes, lambda: waiting, f"Do {name}.")

    app = review_app("Quiz", [area("one", 0), area("two", None), area("three", 7)])
    text = words(app.test_client().get("/").text)
    assert "Overview one three 7" in text
    assert "one Nothing to do. Open 7 three Do three." in text


def test_a_folder_with_no_class_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "holds no exam and no class" in refusal("review .")
