import io
import zipfile
from pathlib import Path

from mlexam.hosting.tables import Assignment
from mlexam.writers.archives import zipped
from mlexam.writers.jinja import TEMPLATES
from tests.hosting.site import on_sqlite, upload
from tests.hosting.test_marks import graded_from_export, sat

MIDTERM = Path(__file__).parents[2] / "examples" / "midterm"
BANK = (TEMPLATES / "new" / "concepts.toml").read_text("utf-8")
WORK = "/assignments/1"


def begun(site, kind="homework"):
    made = site.teacher.open("/courses/1/").press(
        "Make the assignment", {"title": "W", "kind": kind}
    )
    return made.follow("Choose")


def add(tab, family):
    return tab.open(f"{WORK}/problems/catalogue").press("Add", {"family": family})


def sample(site, id=1):
    with site.host.db() as db:
        return db.get(Assignment, id).sample


def send(tab, files):
    sent = [upload(data, name) for name, data in files.items()]
    return tab.open(f"{WORK}/problems").press("Upload it", {"files": sent}).text


def test_problems_parts_and_points_are_chosen_with_no_toml(site):
    tab = begun(site).follow("Add from the catalogue").press("Search", {"q": "normal EQUATIONS"})
    assert len(tab.page.select(".families li")) == 1
    first = tab.follow("Preview").text
    assert first != tab.follow("other numbers").text
    address, data, _ = tab.form("Add it")
    assert "had changed" in tab.post(address, data).post(address, data).text  # a double click
    assert "2 problems" in add(tab, "confusion-matrix").text

    a, b, c, *_ = (part.name for part in sample(site).problems[0].parts)
    fields = {f"ask {a}": None, f"points {b}": "2,5", f"explain {c}": "on", "title": "Fit"}
    tab.follow("See the list").follow("The normal equations").press("Save the problem", fields)
    fit = sample(site).problems[0]
    assert (fit.title, fit.parts[0].name, fit.parts[0].points) == ("Fit", b, 2.5)
    assert fit.parts[2].is_written
    assert tab.press("Save the problem") and sample(site).problems[0] == fit
    assert "not '-1'" in tab.press("Save the problem", {f"points {b}": "-1"}, status=400).text

    tab.follow("See the list").press("Down").press("Remove")
    assert [one.title for one in sample(site).problems] == ["Fit"]
    assert f"1 problem · {float(fit.points):g} points · about {fit.minutes} minutes" in tab.text
    assert "none yet" in tab.press("Remove").text
    assert "Give it some problems" in tab.post(f"{WORK}/publish").text


def test_a_form_is_chosen_and_a_published_problem_is_fixed(site):
    tab = add(begun(site), "knn-vote").open(f"{WORK}/problems/1")
    name = tab.page.select_one("select")["name"]
    for at in "01":
        tab.press("Change the version", {name: at})
        assert tab.page.select_one(f"[name='{name}'] [selected]")["value"] == at
    address, data, _ = tab.form("Save the problem", {"multiple_choice": "on"})
    assert all(
        part.form.options for part in tab.post(address, data) and sample(site).problems[0].parts
    )
    address, data, _ = tab.form("Save the problem", {"title": "Later"})
    tab.open(f"{WORK}/").press("Publish")
    assert "cannot be changed while it is published" in tab.post(address, data, status=400).text


def test_a_question_of_one_s_own(site):
    tab = begun(site).follow("Write your own question")
    fields = {"prompt 0": r"Find $\oops{1}$.", "answer 0": "3/8", "points 0": "2"}
    assert "3/8" in tab.press("Save the problem", fields, status=400).reply.text
    tab.press("Save the problem", {"prompt 0": "Find $p$."})
    rubric = "1.5 Names the loss.\r\nSays why."
    tab.press("Save the problem", {"prompt 1": "Why?", "solution 1": "So.", "rubric 1": rubric})
    keyed, written = sample(site).problems[0].parts
    assert (keyed.key, keyed.points, written.points, len(written.rubric)) == ("3/8", 2, 2.5, 2)
    assert "title: Expected" in tab.press("Save the problem", {"title": "x" * 301}, 400).text
    tab.reload().press("Save the problem", {"prompt 0": ""})
    assert [part.prompt for part in sample(site).problems[0].parts] == ["Why?"]


@on_sqlite
def test_the_example_midterm_goes_up_and_comes_down_the_same(site):
    tab = begun(site, "exam")
    assert "now those of" in send(tab, {path.name: path.read_bytes() for path in MIDTERM.iterdir()})
    first = sample(site)
    assert first.points == 100
    assert "90 minutes" in tab.follow("Overview").text
    for number in range(1, len(first.problems) + 1):  # saving a form unchanged changes nothing
        tab.open(f"{WORK}/problems/{number}").press("Save the problem")
    assert sample(site).problems == first.problems
    packed = tab.open(f"{WORK}/blueprint").reply.data
    assert "digits.png" in zipfile.ZipFile(io.BytesIO(packed)).namelist()
    assert "now those of" in send(tab, {"again.zip": packed})
    assert sample(site).problems == first.problems


def test_a_concept_bank_is_its_assignment_s_alone(site, tmp_path):
    tab = begun(site, "exam")
    plan = 'include = ["in/bank.toml"]\nfamilies = ["spread-concepts"]\n'
    for _ in range(2):
        assert "now those of" in send(
            tab, {"a.zip": zipped({"p.toml": plan, "in/bank.toml": BANK})}
        )
    assert "2 problems" in add(tab, "ridge").text
    tab.open(f"{WORK}/").press("Publish")
    ann = sat(site, WORK, "ann", {})
    ann.open("/courses/1/practice/methods/spread-concepts", 404)
    site.work(10**6)
    assert graded_from_export(site, WORK, tmp_path / "class") == {"ann": 0}
    assert len(list((tmp_path / "class/private/families").iterdir())) == 2


@on_sqlite
def test_an_upload_runs_no_code_and_reads_nothing_else_on_the_server(site, tmp_path):
    tab, ran = begun(site), tmp_path / "ran"
    (tmp_path / "bank.toml").write_text(BANK, "utf-8")
    program = f"open({str(ran)!r}, 'w')"
    refusals = {
        "p.toml, line 1: f.py is a program": {"p.toml": 'include = ["f.py"]', "f.py": program},
        "bank.toml is outside": {"p.toml": f"include = ['{tmp_path}/bank.toml']"},
        "../k.json is outside": {"p.toml": "[concepts]\nnot_in = ['../k.json']"},
        "cannot be the name": {"a.zip": zipped({"../../p.toml": "count = 1"})},
        "larger than the limit": {"a.zip": zipped({"p.toml": "#" * 11_000_000})},
        "at most 100 files": {"a.zip": zipped({f"{n}.png": "" for n in range(101)})},
        "damaged": {"a.zip": "PK"},
        "could each be": {"a.toml": "course = 'applied'", "b.toml": "course = 'applied'"},
        "Choose a blueprint": {"notes.txt": "x"},
        "p.toml, line 2: Unknown family": {"p.toml": "\nfamilies = ['ridg']"},
    }
    for cause, files in refusals.items():
        said = send(tab, files)
        assert cause in said
        assert "mlexam-upload" not in said
    assert not ran.exists()
    assert sample(site) is None


@on_sqlite
def test_many_warnings_do_not_crowd_out_what_came_of_a_form(site):
    part = "[[problems]]\n[[problems.parts]]\nprompt = 'Find it.'\nanswer = 0.14\n"
    said = send(begun(site), {"p.toml": part * 6})
    assert "0.14" in said
    assert "now those of the blueprint" in said


def test_a_copy_has_drafts_at_the_same_hours_with_new_numbers_and_no_students(site):
    ann = site.join("ann")
    work = site.assign("homework", {"family": "ridge"}, tries=7)
    fields = {"title": "Next", "first_day": "2027-09-20"}
    copy = site.teacher.open("/courses/1/settings").press("Make the copy", fields)
    assert "Work draft" in copy.text
    assert "no students yet" in copy.text
    assert "opens Mon 20 Sep 2027, 09:00 BST" in copy.follow("Work").text
    assert "up to 7 tries" in copy.text
    ann.open("/courses/2/", 404)
    first, site.course = site.sheet(work, ann), 2
    again = site.join("ann")
    copy.press("Publish")
    site.work()
    assert site.sheet("/assignments/2", again).problems[0].given != first.problems[0].given


@on_sqlite
def test_prices_that_would_be_set_as_maths_are_caught(site):
    tab = begun(site).follow("Write your own question")
    fields = {"prompt 0": "It costs $5 to run and $10 to train.", "answer 0": "15"}
    assert tab.press("Save the problem", fields).reply.text.count("looks like prices") == 1
    fields["prompt 0"] = r"It costs \$5 to run and \$10 to train, or $2 + 3$ and $4$."
    assert "looks like prices" not in tab.press("Save the problem", fields).reply.text
    assert "Topic preset" in tab.open("/courses/1/settings").text
