"""Computed parts as multiple choice. `guessing` has the long sweep."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from mlexam import answers
from mlexam.authoring import Rng
from mlexam.classroom import rekeying
from mlexam.exam.choices import as_choices, choice_prompt
from mlexam.families import drawing, registry
from mlexam.records import stored
from mlexam.records.exam import Form, Part, Problem, SlipValue
from mlexam.writers.plain import plain
from tests.exam import guessing


@pytest.fixture(scope="module")
def tally():
    return guessing.Tally(draws=2, guesses=0)


def test_no_rule_that_ignores_the_question_does_much_better_than_chance(tally):
    edges = tally.overall()
    assert tally.counts["parts"] > 400
    assert {rule: edge for rule, edge in edges.items() if edge > guessing.LIMIT} == {}


def test_no_two_options_are_confused_and_none_gives_away_an_earlier_part(tally):
    assert tally.faults == []
    assert tally.counts["given away"] == 0


def test_most_parts_with_slips_offer_one(tally):
    assert tally.counts["offering a slip"] > 0.85 * tally.counts["with slips"]


def drawn(family_id, **options):
    return drawing.sample(registry.load(family_id), 1, **options).problem


def names(problem):
    return [part.name for part in problem.parts]


@pytest.mark.parametrize("options", [3, 6])
def test_only_the_named_parts_change_and_they_keep_their_points(options):
    typed = drawn("gradient-descent", steps=1)
    problem = as_choices(typed, ["gradient", "new-loss"], Rng(1), options)
    assert problem == as_choices(typed, ["gradient", "new-loss"], Rng(1), options)
    assert problem == stored.as_reloaded(problem)
    assert problem.parts[::2] == typed.parts[::2]
    for part, was in zip(problem.parts[1::2], typed.parts[1::2], strict=True):
        assert (part.points, part.computed.form, part.computed.key) == (
            was.points,
            was.form,
            was.key,
        )
        assert part.form.options == tuple("ABCDEF"[:options])
        assert part.shown == f"{part.key}: {part.form.choices[part.form.options.index(part.key)]}"


def test_a_slip_is_the_letter_of_its_value():
    typed = drawn("ridge")
    problem = as_choices(typed, names(typed), Rng(1))
    found = [
        (
            was.form.kind,
            dict(zip(part.form.options, part.computed.values, strict=True))[slip.value],
            old.value,
        )
        for part, was in zip(problem.parts, typed.parts, strict=True)
        for slip in part.slips
        for old in was.slips
        if old.id == slip.id and not was.form.options
    ]
    assert found
    assert {answers.check_answer(kind, old, value).verdict for kind, value, old in found} == {
        "correct"
    }


def test_prompts_name_the_entries_and_say_nothing_of_typing():
    typed = drawn("distances")
    prompts = " ".join(part.prompt for part in as_choices(typed, names(typed), Rng(1)).parts)
    assert "square root" in " ".join(part.prompt for part in typed.parts)
    assert "square root" not in prompts
    votes = as_choices(drawn("knn-vote"), ["distances"], Rng(1))
    assert "An option's entries are for A, B, C, D" in votes.parts[0].prompt


def test_a_sentence_that_is_part_of_the_question_stays_in_its_prompt():
    prompt = "Count the weights. You may leave out the biases."
    assert choice_prompt(replace(drawn("distances").parts[0], prompt=prompt)).startswith(prompt)


def test_a_matching_spells_out_its_choices():
    typed = drawn("knn-cost").parts[0]
    part = as_choices(drawn("knn-cost"), [typed.name], Rng(1)).parts[0]
    first = typed.form.choices[typed.form.options.index(typed.key[0])]
    assert part.shown.startswith(f"{part.key}: {first.rstrip('.')}; ")
    assert all(entry.rstrip(".") in part.prompt for entry in typed.form.entries)


def test_dont_know_comes_last_in_each_single_choice():
    typed = drawn("knn-cost")
    parts = as_choices(typed, names(typed), Rng(1), dont_know=True).parts
    assert [part.form.dont_know for part in parts] == [*"EEEE", "Don't know"]
    assert parts[0].form.choices[-1] == "Don't know" and len(parts[0].computed.values) == 4
    assert parts[-1].form.options == ("true", "false", "Don't know")


def test_a_sheet_of_choices_can_be_marked_again_on_its_family():
    typed = drawn("knn-vote")
    problem = as_choices(typed, names(typed), Rng(1), dont_know=True)
    assert [p.key for p in rekeying.posed_again(problem).parts] == [p.key for p in problem.parts]


def own(form, key, **more):
    part = Part("a", "Find it.", form, Fraction(1), key, key, key, "", (), **more)
    return Problem("", 1, "", "math", 1, {}, (), (part,))


OWN = [
    *((Form("number"), key) for key in ("0", "1", "-2.50", "33%", "e^-2", "pi/4", "1e-9", "1e30")),
    *((Form("number"), key) for key in ("0.99999", "1234.5678", "1/3000", "sqrt(2)/2", "2^100")),
    *((Form("integer"), key) for key in ("0", "-1", "1000000")),
    *((Form("vector", (2, 1)), key) for key in ("[0, 0]", "[1, 0]", "[0.5, 0.5]")),
    (Form("vector", (1, 1)), "[3]"),
    (Form("matrix", (2, 2)), "[[1, 0], [0, 1]]"),
    (Form("matrix", (1, 2)), "[[1, 2]]"),
    *((Form("direction", (2, 1)), key) for key in ("[0, -2]", "[1, sqrt(2)]", "[0.3, 1000]")),
    *((Form("expression", variables=("x",)), key) for key in ("0", "x", "abs(x)", "max(0, 1 - x)")),
    *((Form("expression", variables=("x",)), key) for key in ("sigmoid(x)", "0.5e^(-x^2/2)")),
    *((Form("set", options=tuple("PQR")), key) for key in ("{}", "{P, Q, R}")),
    *((Form("set"), key) for key in ("{2, 5}", "{}", "{x1, x3}", "{P}")),
    (Form("labels", (2, 1), ("$5", "free"), entries=("tea", "milk")), "$5, free"),
]


@pytest.mark.parametrize(("form", "key"), OWN, ids=[f"{form.kind} {key}" for form, key in OWN])
def test_an_own_question_gets_options_of_which_just_one_is_right(form, key):
    (part,) = as_choices(own(form, key), ["a"], Rng(1)).parts
    right = answers.read_key(form.kind, key, form.options)
    accepted = [answers.compare(value, right).accepted for value in guessing.values(part)]
    assert accepted == [letter == part.key for letter in "ABCD"]
    assert len({plain(choice) for choice in part.form.choices}) == 4


def test_another_right_answer_is_no_wrong_option():
    slips = tuple(SlipValue(v, "No.", v, v) for v in ("[-2, -4]", "[2, 1]", "[1, 2, 3]"))
    problem = own(Form("direction", (2, 1)), "[1, 2]", also=("[1, 3]", "[1, 1]"), slips=slips)
    for seed in range(5):
        (part,) = as_choices(problem, ["a"], Rng(seed), options=6).parts
        assert not {"[1, 3]", "[1, 1]"} & {*part.computed.values}
        assert [slip.id for slip in part.slips] == ["[2, 1]"]


def test_a_part_with_few_values_gets_fewer_options():
    form = Form("labels", (1, 1), ("up", "down"), entries=("it",))
    (part,) = as_choices(own(form, "up"), ["a"], Rng(1), options=6).parts
    assert sorted(part.computed.values) == ["down", "up"]
