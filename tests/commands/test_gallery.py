"""`mlexam list --gallery`."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from mlexam.families import drawing, registry
from mlexam.writers import html
from tests.browser import DESKTOP, PHONE, serious_violations
from tests.running import contents, refusal, run


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(path):
    return Path(path).read_text("utf-8")


def test_each_family_has_a_page_with_its_answers_and_card_and_every_link_leads_somewhere():
    assert run("list --topic bayes --topic knn --seed 4 --gallery g").output == "g/index.html\n"
    markup = html.ENV.filters["markup"]
    for family in registry.listed(topics=["knn", "bayes"]):
        assert f'href="families/{family.id}.html"' in read("g/index.html")
        text = read(f"g/families/{family.id}.html")
        for part in drawing.sample(registry.load(family.id), 4).problem.parts:
            assert f"<b>Answer</b> {markup(part.shown)}" in text
        assert 'class="idea"' in text
    for path in Path("g").rglob("*.html"):
        assert "@font-face" not in read(path)
        for link in BeautifulSoup(read(path), "html.parser").select("a, [rel=stylesheet]"):
            name, _, anchor = link["href"].partition("#")
            target = read(path.parent / (name or path.name))
            assert not anchor or f'id="{anchor}"' in target


def test_a_course_sets_the_notation():
    courses = ("foundations", "applied")
    name = next(f.id for f in registry.listed() if {*courses} <= {*f.options.get("course", ())})
    for course in courses:
        run(f"list {name} --course {course} --gallery {course}")
    assert len({read(f"{course}/families/{name}.html") for course in courses}) == 2


def test_an_instructors_family_needs_no_card_and_its_title_stays_text():
    run("new q")
    Path("q/spread.card.toml").unlink()
    Path("q/spread.py").write_text(read("q/spread.py").replace('"Mean', '"<i> '), "utf-8")
    run("list q/spread.py --gallery g")
    pages = [read(path) for path in Path("g").rglob("*.html")]
    assert len(pages) == 2
    assert all("&lt;i&gt; " in page and "<i>" not in page for page in pages)


def test_it_replaces_a_gallery_and_nothing_else():
    run("list knn-vote --gallery g")
    first = contents()
    run("list knn-vote --seed 1 --gallery g")
    assert contents() != first
    Path("index.html").write_text("My course", "utf-8")
    assert "index.html: a gallery would replace this file" in refusal("list knn-vote --gallery .")
    assert "needs a folder" in refusal("list knn-vote --gallery index.html")
    alone = next(f.topic for f in registry.listed() if not registry.listed("applied", [f.topic]))
    assert "has no family" in refusal(f"list --course applied --topic {alone} --gallery h")
    assert "cannot be given with" in run("list --json --gallery h", status=2).stderr


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_it_works_from_a_folder(page, size, scheme):
    run("list --topic knn --gallery g")
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    page.goto(Path("g/index.html").resolve().as_uri())
    assert serious_violations(page) == []
    page.get_by_role("link", name=registry.listing("knn-vote").title).click()
    page.wait_for_load_state()
    assert page.evaluate("""document.fonts.load('1em "mlexam maths"').then(f => f.length)""") == 1
    assert serious_violations(page) == []
