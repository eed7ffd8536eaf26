"""Method cards, their examples, and formula sheets."""

import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest

from mlexam.exam.blueprint import Blueprint
from mlexam.exam.cards import checked_card, formulas_of
from mlexam.exam.drawing import draw_exam
from mlexam.exam.entries import Entry
from mlexam.families import cards, items, registry
from mlexam.paper.scripts import Script
from mlexam.practice import answering, formulas, lessons, rounds, syllabus
from mlexam.practice.records import Scope, Task
from mlexam.records import key_file, layout
from tests.running import refusal, run
from tests.terminal.test_drill import begin, practise


def names(groups):
    return [formula.name for group in groups for formula in group.formulas]


def pages(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def test_every_built_in_family_has_a_card_that_typesets():
    assert set(cards.built_in()) == set(registry.ids())
    for family in registry.listed():
        card = checked_card(family.id)
        assert card.formulas or card.key_ideas, family.id
        assert not (family.id.endswith("-concepts") and card.formulas)


def test_no_two_cards_write_the_same_formula_or_use_the_same_name():
    own = [
        formula
        for family, card in cards.built_in().items()
        for formula in card.formulas.items()
        if formula[0] not in cards.borrowed(family)
    ]
    assert [text for text, n in Counter(t for pair in own for t in pair).items() if n > 1] == []
    assert sorted(names(formulas_of(registry.ids()))) == sorted(name for name, _ in own)


def test_check_fails_a_built_in_family_with_no_card(monkeypatch):
    run("check lp-norms --draws 5")
    monkeypatch.delitem(cards.built_in(), "lp-norms")
    assert "it has no card" in run("check lp-norms --draws 5", status=1).stdout


def test_an_instructors_card_is_optional_and_must_typeset():
    run("new q")
    card = Path("q/spread.card.toml")
    assert "Variance of the readings" in run("list q/spread.py").stdout
    assert "this is a card" in refusal("check q/spread.card.toml")
    card.write_text(card.read_text().replace(r"\bar{x} =", r"\color{red} ="))
    said = " ".join(run("check q/spread.py --draws 2", status=1).stdout.split())
    assert "spread.card.toml, line 6" in said
    card.unlink()
    run("check q/spread.py --draws 2")
    assert "A worked example" in run("list q/spread.py").stdout


def test_list_prints_the_card_and_then_the_sample():
    said = run("list ridge").stdout
    headings = ("The idea", "Formulas", "Conventions", "A worked example", "Usual slips")
    places = [said.index(text) for text in (*headings, "A sample", "# Its givens")]
    assert places == sorted(places)


@pytest.mark.parametrize("family", ["vector-ops", "knn-concepts"])
@pytest.mark.parametrize("kind", ["practice", "mock"])
def test_the_example_is_not_an_open_problem(history, family, kind):
    first = lessons.lesson(history, family, "1").example
    assert lessons.lesson(history, family, "1").example == first
    round = history.add_round("seed", kind, Scope(), 10, None)
    history.add_attempt(round, 1, Task(first, len(first.parts), "new"))
    second = lessons.lesson(history, family, "1").example
    assert second.given != first.given
    if family == "knn-concepts":
        assert not {p.prompt for p in first.parts} & {p.prompt for p in second.parts}


def test_the_example_is_not_pinned_or_printed(history):
    first = lessons.lesson(history, "vector-ops", "1").example
    pinned = Blueprint(problems=(Entry(family="vector-ops", given=first.given),))
    assert lessons.lesson(history, "vector-ops", "1", pinned).example.given != first.given
    assert lessons.lesson(history, "vector-ops", "1", printed=[first]).example.given != first.given


def test_a_bank_whose_items_are_all_set_has_no_example(history):
    run("new q")
    with registry.using([Path("q/concepts.toml")]):
        assert lessons.lesson(history, "spread-concepts", "1").example
        ids = tuple(items.items_of(registry.load("spread-concepts")))
        chosen = Blueprint(problems=(Entry(items=ids),))
        assert lessons.lesson(history, "spread-concepts", "1", chosen).example is None


@pytest.mark.parametrize(("course", "weight"), [("foundations", r"\theta"), ("standard", "w")])
def test_the_example_is_in_the_students_notation(history, course, weight):
    syllabus.choose(history, course, ())
    examples = [lessons.lesson(history, "lp-norms", seed).example for seed in "abcde"]
    assert {example.given["weight"] for example in examples} == {weight}


def test_the_drill_shows_the_card_and_counts_no_hint(history):
    round, _ = begin(history, "vector-ops")
    shown = practise("/card", "/quit")
    assert "Dot product" in shown
    assert "(a)" in shown.rpartition("Usual slips")[2].partition("Vector operations")[2]
    attempt = history.attempt(round, 1)
    assert not attempt.hinted
    assert not attempt.answers


def test_a_borrowed_formula_is_printed_once_and_at_home_if_it_can_be():
    def topic_of_mse(*families):
        groups = formulas_of(families)
        return [group.title for group in groups if "Mean squared error" in names([group])]

    assert topic_of_mse("cross-validation") == ["Learning from data"]
    assert topic_of_mse("cross-validation", "rmse-r2") == ["Measuring error"]


def test_the_commands_write_a_sheet_of_what_is_named():
    run("list --topic trees --formulas trees.pdf")
    (page,) = pages("trees.pdf")
    assert "Gini index" in page
    assert "Sigmoid" not in page
    run("list --course foundations --formulas course.HTML")
    text = Path("course.HTML").read_text("utf-8")
    assert "Sigmoid" in text
    assert "Gini index" not in text
    assert ".pdf or .html" in refusal("list --formulas key.json")
    assert "have no formulas" in refusal("list knn-concepts --formulas none.pdf")


def test_the_weakest_families_are_those_that_lost_marks(history):
    assert "Practise first" in refusal("progress --formulas weak.html")
    for family, right in [("vector-ops", 4), ("distances", 1), ("lp-norms", 0)]:
        round = rounds.start(history, Scope(families=(family,)), 5, family)
        for index, part in enumerate(rounds.advance(history, round, 0).task.parts):
            answering.submit(history, round, 1, index, part.expected if index < right else None)
    assert formulas.weakest(history) == ["lp-norms", "distances"]
    run("progress --formulas weak.html")
    assert re.findall("<h2>(.*)</h2>", Path("weak.html").read_text("utf-8")) == [
        "Nearest neighbours",
        "Linear regression",
    ]
    syllabus.choose(history, "standard", ("knn",))
    assert formulas.weakest(history) == ["distances"]


def test_without_titles_the_appended_sheet_does_not_depend_on_the_problems():
    def sheet(family, **keys):
        return draw_exam(Blueprint(course="foundations", families=(family,), **keys), "1").formulas

    assert sheet("vector-ops") == ()
    assert names(sheet("vector-ops", formula_sheet=True))[-1] == "Dot product"
    assert sheet("vector-ops", formula_sheet=True) != sheet("distances", formula_sheet=True)
    for keys in ({"formula_sheet": True, "titles": False}, {"formula_sheet": ("knn", "math")}):
        assert sheet("vector-ops", **keys) == sheet("distances", **keys) != ()


def test_a_blueprints_unknown_topic_is_refused_at_its_line():
    Path("plan.toml").write_text('minutes = 10\nformula_sheet = ["KNN", "tres"]\n')
    assert "plan.toml, line 2" in refusal("generate --blueprint plan.toml -o quiz")


def test_an_appended_sheet_is_stored_and_leaves_the_boxes_alone(monkeypatch):
    for name, more in [("plain", ""), ("quiz", "formula_sheet = true")]:
        Path("plan.toml").write_text(f'families = ["vector-ops"]\n{more}\n')
        run(f"generate --blueprint plan.toml --seed 1 -o {name}")
    plain, printed = (layout.load(Path(name) / layout.LAYOUT) for name in ("plain", "quiz"))
    assert printed.boxes == plain.boxes
    assert (printed.pages, printed.appended) == (plain.pages + 1, 1)
    assert Script("key", printed, 0, False).missing == Script("key", plain, 0, False).missing != []
    assert key_file.is_as_drawn(key_file.load(Path("quiz/key.json")))

    monkeypatch.delitem(cards.built_in(), "vector-ops")
    for format in ("pdf", "html", "self-check"):
        run(f"export quiz --format {format} -o again")
    assert "Dot product" in pages("again/exam.pdf")[-1]
    for name in ("exam", "self-check"):
        assert "Dot product" in Path(f"again/{name}.html").read_text("utf-8")


def test_a_card_gives_titles_only_to_options_that_its_family_has():
    for family, card in cards.built_in().items():
        assert card.options.keys() <= registry.listing(family).options.keys()
    assert cards.option_title("matrix-product", "inner") == "Columns of A"
    assert cards.option_title("kde", "kernel") == "Kernel"
