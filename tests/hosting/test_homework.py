from datetime import UTC, datetime
from fractions import Fraction

from mlexam.hosting import homework
from tests.hosting.site import DAY, FAMILY, HOUR, MINUTE, OWN, WRITTEN

RIGHT = ["4127", "5381"]


def begun(site, *problems, **policy):
    ann = site.join("ann")
    work = site.assign("homework", *problems, **policy)
    return ann.open(f"{work}/work").press("Start").follow("Go to problem 1"), work


def check(tab, part, text):
    """A whole answer goes in a grid's first box."""
    return tab.press("Check", {part: text})


def test_a_part_has_its_tries_and_the_best_counts(site):
    ann, work = begun(site, tries=2)
    assert "Second?" not in ann.text
    assert "Advice-one" in check(ann, "1a", "8642").text
    assert "1 try left" in ann.text
    for free in ("x = 8642", "((", ""):
        assert "cost you no try" in check(ann, "1a", free).text
    assert "Second?" in check(ann, "1a", "7319").text
    check(ann, "1b", ["4127", "1"])
    assert "which earned 1 and counts" in check(ann, "1b", ["2", "1"]).text
    assert "3 / 4" in ann.follow("See your score").text
    assert site.score(work, ann) == 3


def test_no_key_is_sent_until_the_policy_allows_it(site):
    ann, work = begun(site, OWN, WRITTEN, tries=1, hints=False)
    check(check(ann, "1a", "1"), "1b", ["1", "2"])
    ann.follow("Next problem").press("Send this answer", {"2a": "Because."})
    ann.open(f"{work}/work").open("/")
    text = "".join(ann.seen).replace(ann.token, "")
    assert [s for s in ("7319", "4127", "8642", "-one", "-why") if s in text] == []

    site.teacher.open(f"{work}/policy").press(
        "Save the policy", {"shows_work": "on", "hints": "on"}
    )
    assert "Working-one" in ann.open(f"{work}/work/1").text
    assert "-why" not in ann.open(f"{work}/work/2").reply.text
    bo = site.join("bo").open(f"{work}/work").press("Start").follow("Go to problem 1")
    assert "Hint-one" in bo.text
    assert "7319" not in bo.reply.text.replace(bo.token, "")


def test_two_tabs_and_a_form_that_is_sent_twice_spend_one_try(site):
    ann, work = begun(site)
    other = ann.another()
    address, data, _ = ann.form("Check", {"1a": "1"})
    ann.post(address, data).post(address, data)
    assert "2 tries left" in ann.text
    assert "answered in another tab" in check(other, "1a", "2").text
    assert "2 tries left" in other.text
    assert other.page.select_one("[name='1a']")["value"] == "2"
    assert site.score(work, ann) == 0


def test_a_choice_between_two_has_one_try(site):
    ann, work = begun(site, {"parts": [{"prompt": "So?", "answer": True}]}, tries=5)
    assert "1 try left" in ann.text
    address, data, _ = ann.form("Check", {"1a": "false"})
    ann.post(address, data)
    ann.post(address, {"1a": "true", "seen": "1"})
    assert site.score(work, ann) == 0


def test_an_error_is_carried_forward(site):
    ann, work = begun(site, {"family": "normal-equations"}, tries=1)
    problem = site.sheet(work, ann).problems[0]
    for letter, part in zip("abcdefg", problem.parts, strict=False):
        slip = next((one for one in part.slips if letter == "a"), None)
        check(ann, f"1{letter}", slip.value if slip else part.expected)
    assert site.score(work, ann) >= problem.points - problem.parts[0].points
    assert f"{float(site.score(work, ann)):g} /" in ann.follow("See your score").text


def test_fresh_numbers_can_only_raise_the_score(site):
    ann, work = begun(site, FAMILY, draws=3)

    def work_through(right):
        with site.host.db() as db:
            problem = homework.problems(db, site.sitting(db, work, ann))[0][-1]
        for letter, part in zip("abcdefgh", problem.parts, strict=False):
            check(ann, f"1{letter}", part.expected) if letter in right else ann.press("Give it up")
        return problem

    first = work_through("a")
    address, data, _ = ann.form("Try fresh numbers (2 left)")
    ann.post(address, data).post(address, data)
    second = work_through("ab")
    assert second.given != first.given
    ann.press("Try fresh numbers (1 left)")
    work_through("")
    assert "fresh numbers" not in ann.text
    assert site.score(work, ann) == second.parts[0].points + second.parts[1].points


def test_an_answer_that_was_never_checked_counts_only_at_the_end(site):
    ann, work = begun(site)
    ann.type("1a", "7319")
    assert site.score(work, ann) is None
    site.work(2 * DAY)
    assert site.score(work, ann) == 2


def test_late_work_counts_only_where_it_is_worth_its_penalty(site):
    ann, work = begun(site, late_days=2, per_day=Fraction(2, 5))
    check(ann, "1a", "7319")
    site.work(DAY + HOUR)
    check(ann, "1b", ["4127", "1"])  # one more point, for a penalty of 1.6
    assert site.score(work, ann) == 2
    check(ann, "1b", RIGHT)
    assert site.score(work, ann) == Fraction(12, 5)


def test_a_deadline_at_a_clock_change(site):
    """London's clocks go from 01:00 to 02:00 on 28 March 2027, and back on 31 October."""
    ann, work = begun(site)
    policy = site.teacher.open(f"{work}/policy")
    for due, cause in (("2027-03-28T01:30", "skip 01:30"), ("2027-10-31T01:30", "repeat 01:30")):
        assert cause in policy.press("Save the policy", {"due": due}, status=400).text
    policy.press("Save the policy", {"due": "2027-03-28T02:00"})
    site.clock.now = datetime(2027, 3, 28, 1, 0, 59, tzinfo=UTC).timestamp()
    assert "due Sun 28 Mar 2027, 02:00 BST" in ann.another().follow("All problems").text
    check(ann, "1a", "7319")
    site.work(2)  # a second after its last minute
    assert "does not count" in check(ann, "1b", RIGHT).text
    site.work(MINUTE)
    assert site.score(work, ann) == 2


def test_an_extension_opens_it_again_and_holds_back_the_release(site):
    ann, work = begun(site, releases_itself=True)
    bo = site.join("bo").open(f"{work}/work").press("Start").follow("Go to problem 1")
    check(bo, "1a", "7319")
    site.clock.now += DAY + HOUR
    theirs = site.teacher.open(f"{work}/students/{ann.member}")
    theirs.press("Save their times", {"due": "2027-03-05T12:00"})
    site.work()
    assert "This has closed" in bo.open(f"{work}/work").text
    check(check(ann.reload(), "1a", "7319"), "1b", RIGHT)
    site.work(5 * DAY)
    assert "Working-one" in bo.reload().text
    assert "4 / 4" in ann.open("/").text


def test_the_instructor_sees_how_it_is_going(site):
    ann, work = begun(site)
    site.join("cy")
    bo = site.join("bo").open(f"{work}/work").press("Start").follow("Go to problem 1")
    check(check(check(ann, "1a", "8642"), "1a", "7319"), "1b", RIGHT)
    check(bo, "1a", "8642").type("1a", "73")
    site.work()
    overview = site.teacher.open(f"{work}/").text
    assert "1 not started 1 under way 1 finished" in overview
    assert "1a First? 2 0%" in overview
    assert "1a Advice-one. 2 students" in overview
    theirs = site.teacher.follow("Students").follow("Bo").text
    assert "Try 1 8642" in theirs
    assert "Not checked 73" in theirs


def test_a_mistyped_due_time_releases_nothing_and_loses_nothing(site):
    ann, work = begun(site, releases_itself=True)
    site.work(5 * HOUR)
    check(ann, "1a", "7319")
    said = site.teacher.open(f"{work}/policy").press("Save", {"due": "2027-03-01T10:00"}).text
    assert "will not release itself" in said
    assert "Some answers of 1 student came after" in said
    assert site.score(work, ann) is None
    assert "This has closed" in ann.open(f"{work}/work").text
    site.teacher.open(f"{work}/policy").press("Save", {"due": "2027-03-10T10:00"})
    assert site.score(work, ann) == 2
