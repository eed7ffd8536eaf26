from fractions import Fraction

from sqlalchemy import func, select

from mlexam.hosting.tables import Response
from mlexam.web.host.access import WAITED
from tests.hosting.site import DAY, HOUR, MINUTE, OWN, WRITTEN


def begun(site, name="ann", **policy):
    student = site.join(name)
    exam = site.assign("exam", **{"minutes": 30, **policy})
    return student.open(f"{exam}/work").press("Start the clock"), exam


def stored(site):
    with site.host.db() as db:
        return db.scalar(select(func.count(Response.id)))


def test_it_can_be_started_only_between_its_times(site):
    ann, bo = site.join("ann"), site.join("bo")
    exam = site.assign("exam", opens=site.clock.now + HOUR, minutes=30)
    assert "It opens Mon 1 Mar 2027, 10:00 GMT" in ann.open(f"{exam}/work").text
    assert "First?" not in ann.post(f"{exam}/work/start").text
    site.work(DAY - 10 * MINUTE)
    assert "only 10 minutes" in ann.reload().text
    assert ann.press("Start the clock").page.select_one("[data-seconds]")["data-seconds"] == "600.0"
    site.work(10 * MINUTE)
    assert "closed before you started" in bo.post(f"{exam}/work/start").text


def test_it_has_one_hand_in_and_then_takes_nothing(site):
    ann, exam = begun(site)
    other = ann.another()
    assert "7319" in ann.type("1a", "7319")
    assert "1 part is unfinished" in ann.reload().press("Hand in").text
    assert "Handed in" in ann.press("Hand in anyway").text
    site.work(1)
    assert "does not count" in other.type("1b", "[4127, 5381]", status=409)
    assert site.score(exam, ann) == 2


def test_an_answer_that_arrives_a_second_late_counts_and_a_later_one_waits_for_extra_time(site):
    ann, exam = begun(site)
    site.work(30 * MINUTE + 1)
    ann.type("1a", "7319")
    site.work(10)
    # The browser's word for when it was typed changes nothing.
    ann.type("1b", "[4127, 5381]", status=409, at=site.clock.now - MINUTE)
    assert site.score(exam, ann) == 2
    theirs = site.teacher.open(f"{exam}/students/{ann.member}")
    assert "1b [4127, 5381] 1 second after it closed for them" in theirs.text
    theirs.press("Save their times", {"extra": "1"})
    site.work(2 * MINUTE)
    assert site.score(exam, ann) == 4


def test_two_tabs_do_not_undo_each_other(site):
    ann, exam = begun(site)
    other, then = ann.another(), site.clock.now
    site.work(5)
    ann.type("1a", "7319")
    other.type("1a", "1", at=then)  # it was held up, and is older
    other.press("Hand in", {"1b": ["4127", "5381"]})  # whose box for 1a is still empty
    assert "Handed in" in ann.press("Hand in").text
    assert site.score(exam, ann) == 4


def test_an_answer_that_is_sent_again_is_recorded_once(site):
    ann, _ = begun(site)
    for _ in range(3):
        ann.type("1a", "7319", at=site.clock.now)
        site.work(1)
    ann.press("Hand in", {"1a": "7319"})
    assert stored(site) == 1


def test_what_was_typed_for_one_student_never_reaches_another_s_sheet(site):
    ann, exam = begun(site)
    bo = site.join("bo").open(f"{exam}/work").press("Start the clock")
    bo.page = ann.page  # as on a shared computer, whose storage holds her drafts
    bo.type("1a", "7319", status=404)
    assert stored(site) == 0


def test_the_page_s_clock_does_not_hand_in_an_exam_that_has_been_given_more_time(site):
    ann, exam = begun(site)
    site.teacher.open(f"/courses/1/people/{ann.member}").press(
        "Save their details", {"percent": "50%"}
    )
    site.work(30 * MINUTE)
    ann.press("Hand in", {"action": None, "1a": "7319"})
    assert float(ann.page.select_one("[data-seconds]")["data-seconds"]) == 15 * MINUTE
    site.work(16 * MINUTE)
    assert "Time is up" in ann.reload().text
    assert site.score(exam, ann) == 2


def test_extra_time_runs_past_the_class_s_due_time(site):
    ann = site.join("ann")
    site.teacher.open(f"/courses/1/people/{ann.member}").press(
        "Save their details", {"percent": "25"}
    )
    exam = site.assign("exam", minutes=60, due=site.clock.now + HOUR)
    ann.open(f"{exam}/work").press("Start the clock")
    assert float(ann.page.select_one("[data-seconds]")["data-seconds"]) == 75 * MINUTE


def test_an_exam_can_be_opened_again(site):
    ann, exam = begun(site)
    ann.press("Hand in", {"1a": "7319"}).press("Hand in anyway")
    site.work(2 * DAY)
    site.teacher.open(f"{exam}/students/{ann.member}").press("Open it again", {"minutes": "5"})
    assert site.score(exam, ann) is None
    assert ann.reload().page.select_one("[name='1a']")["value"] == "7319"
    ann.press("Hand in", {"1b": ["4127", "5381"]})
    assert site.score(exam, ann) == 4


def test_a_late_exam_loses_its_share(site):
    ann = site.join("ann")
    exam = site.assign("exam", late_days=1, per_day=Fraction(1, 4))
    site.work(DAY + HOUR)
    assert "past its due time" in ann.open(f"{exam}/work").text
    ann.press("Start the clock").press("Hand in", {"1a": "7319", "1b": ["4127", "5381"]})
    assert site.score(exam, ann) == 3


def test_practice_is_closed_during_an_exam(site):
    ann, exam = begun(site)
    assert "closed while" in ann.open("/courses/1/practice/methods", 403).text
    ann.open(f"{exam}/work").press("Hand in").press("Hand in anyway")
    ann.open("/courses/1/practice/methods")


def test_no_response_holds_a_key_before_its_release(site):
    secrets = ["7319", "4127", "8642", "Hint-one", "Working-one", "Advice-one", "-why"]
    ann, bo = site.join("ann"), site.join("bo")
    exam = site.assign("exam", OWN, WRITTEN, minutes=30)

    def leaked(tab):
        text = "".join(tab.seen)
        return [secret for secret in secrets if secret in text]

    ann.open("/").follow("Work").press("Start the clock").type("1a", "8642")
    ann.press("Hand in", {"2a": "Because."}).press("Hand in anyway")
    bo.open(f"{exam}/work").press("Start the clock")
    site.work()
    assert "/ 4" not in ann.reload().text + ann.open("/").text
    site.release(exam, "marks")
    assert "0 / 4" in ann.open(f"{exam}/work").text
    assert leaked(ann) == ["8642"]  # which she typed

    site.release(exam)
    bo.reload().type("1a", "5")
    bo.open("/")
    assert leaked(bo) == []  # his own time is not over
    ann.reload()
    assert leaked(ann) == ["7319", "4127", "8642", "Working-one", "Advice-one", "-why"]


def test_staff_can_try_a_draft_and_are_in_no_results(site):
    site.join("ann")
    exam = site.assign("exam", publish=False, opens=site.clock.now + HOUR)
    trial = site.teacher.open(f"{exam}/").follow("Try it").press("Start the clock")
    trial.press("Hand in", {"1a": "7319", "1b": ["1", "2"]})
    assert "2 / 4" in trial.text
    assert "Working-one" in trial.text
    assert "Before you start" in trial.press("Start again").text
    site.teacher.open(f"{exam}/").press("Publish")
    site.work()
    assert len(site.teacher.follow("Students").page.select("tbody tr")) == 1


def test_an_answer_that_waited_for_a_busy_server_is_in_time(site):
    ann, exam = site.join("ann"), site.assign("exam", minutes=10)
    ann.open(f"{exam}/work").press("Start")
    site.work(10 * MINUTE + 15)
    ann.client.environ_base[WAITED] = 4
    ann.type("1b", "[4127, 5381]", 409)
    ann.client.environ_base[WAITED] = 6
    ann.type("1a", "7319")
    assert site.score(exam, ann) == 2
