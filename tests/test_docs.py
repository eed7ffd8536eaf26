"""The docs say what the code does. Their Python examples run as doctests."""

import re
import shutil
from pathlib import Path

import pytest
from waitress.server import BaseWSGIServer

from mlexam import authoring
from mlexam.api import starting
from mlexam.exam.drawing import draw_exam
from mlexam.families import listings
from mlexam.hosting import worker
from mlexam.system import desktop, extras
from mlexam.web.host import serving
from tests.long.scripts import SMALL
from tests.running import load_blueprint, read_csv, run
from tests.skipping import NO_SCAN
from tools import catalogue

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    return re.findall(r"^mlexam ([^#\n]*)", "".join(blocks(page, "sh")), re.MULTILINE)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", catalogue.PAGES, ids=lambda page: page.name)
def test_the_generated_lists_are_current(page):
    assert page.read_text("utf-8") == catalogue.up_to_date(page), "Run python tools/catalogue.py"


def test_the_index_of_families_is_current():
    index = listings.index_of(catalogue.built_in_families())
    assert listings.INDEX.read_bytes().splitlines() == index.splitlines(), "Run tools/catalogue.py"


@pytest.mark.parametrize("module", catalogue.solver_modules(), ids=lambda module: module.__name__)
def test_every_solver_has_an_example(module):
    functions = catalogue.public_functions(module)
    assert functions
    assert [name for name, f in functions.items() if ">>>" not in (f.__doc__ or "")] == []


def test_every_link_leads_somewhere():
    links = [
        page.parent / link
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[#)]", page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


@pytest.mark.usefixtures("checkout")
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, monkeypatch):
    if any("scan" in command for command in commands(page)) and not extras.is_installed("scan"):
        pytest.skip(NO_SCAN)
    opened = []
    monkeypatch.setattr(desktop, "open_page", opened.append)
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)  # as if by Ctrl-C
    monkeypatch.setenv("MLEXAM_HOME", "home")
    # A hosted class would run until it is stopped, and its usual port may be taken.
    listen = serving.listen
    monkeypatch.setattr(serving, "listen", lambda address, _: listen(address, 0))
    monkeypatch.setattr(serving, "serve", lambda _, app, listener, has_worker: listener.close())
    monkeypatch.setattr(worker, "work", lambda host, parent: None)
    for command in commands(page):
        run(command)
    assert len(opened) == sum(command.startswith(("serve", "review")) for command in commands(page))


def test_a_command_in_a_sentence_has_the_options_of_one_that_is_run():
    def shape(command):
        return {command.split()[0], *re.findall(r"(?<= )--?[\w-]+", command)}

    run_here = [shape(command) for page in PAGES for command in commands(page)]
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"(?:`|bin/)mlexam ([^`\n]+)", text)) - {"total"}  # a column's heading
    assert named
    assert {one for one in named if not any(shape(one) <= other for other in run_here)} == set()


def test_each_script_that_is_named_is_run_by_the_sweep():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = re.findall(r"(?:benchmarks|tools)/\w+\.py|-m (?:benchmarks|tests)[\w.]+", text)
    assert set(named) == set(SMALL)


def test_the_blueprints_draw(tmp_path):
    pages = ("blueprints.md", "own-exams.md")
    examples = [text for page in pages for text in blocks(ROOT / "docs" / page, "toml")]
    assert examples
    for text in examples:
        (tmp_path / "plan.toml").write_text(text, "utf-8")
        assert draw_exam(load_blueprint(tmp_path / "plan.toml"), "1").problems


@pytest.mark.usefixtures("checkout")
def test_the_demo_shows_what_the_readme_says():
    recipe = re.search(
        r"^demo:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE
    )
    results = [run(line.partition("mlexam ")[2]) for line in recipe[1].splitlines()]
    shown = " ".join(results[-1].stdout.split())
    (excerpt,) = blocks(ROOT / "README.md", "text")
    assert " ".join(excerpt.split()) in shown
    assert "carried" in excerpt
    assert "Slip (" in excerpt
    assert results[-1].stderr == ""


def test_the_authoring_page_shows_what_new_writes_and_names_all_that_is_public():
    page = ROOT / "docs/authoring.md"
    shown = [*blocks(page, "python"), *blocks(page, "toml")]
    assert all((starting.EXAMPLE / name).read_text("utf-8") in shown for name in starting.NAMES)
    assert len(shown[0].splitlines()) < 50
    assert set(authoring.__all__) <= set(re.findall(r"\w+", page.read_text("utf-8")))


def test_the_overrides_in_the_docs_are_the_ones_that_the_commands_use():
    shown = blocks(ROOT / "docs/classes.md", "toml")
    assert shown == [(ROOT / "examples/overrides.toml").read_text("utf-8")]


@pytest.mark.usefixtures("checkout")
def test_the_class_commands_go_from_roster_to_gradebook_with_no_warning():
    assert {run(command).stderr for command in commands(ROOT / "docs/classes.md")} == {""}
    rows = read_csv("quiz1/results/gradebook.csv")
    assert [(row["status"], row["score"]) for row in rows] == [("graded", "20.00")] * 4
