"""Decisions about scanned scripts, whose readings can change between two runs of `grade`."""

from tests.paper.sitting import as_read
from tests.running import contents, run
from tests.web.reviewing import Reviewer, assert_grade_agrees, scores, words


def test_a_mark_is_set_for_the_reading_that_was_shown_and_not_the_last_runs(quiz):
    as_read("101", _2b=["4/1"])
    run("grade --key quiz")
    user = Reviewer("quiz")
    user.open("/boxes/2b")
    user.press("Confirm", text="3/7")
    assert "Their answer, as read 3/7" in words(user.open("/student?student=101"))
    files = contents()
    assert "needs review" not in words(user.press("Change the mark", "#part-2b", score="0.5"))
    assert contents() == files
    user.press("Save")
    user.open("/written/2c")
    user.press("Save", ticked="1")
    assert scores("quiz")["101"] == "graded 11.50"
    assert user.client.get("/results/feedback/101.pdf").data.startswith(b"%PDF")  # made on request
    assert_grade_agrees("quiz")
