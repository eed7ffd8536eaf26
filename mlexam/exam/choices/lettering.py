"""Rewrites a problem's parts with lettered options."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from string import ascii_uppercase

from msgspec.structs import replace

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.authoring import Rng, notation
from mlexam.exam.choices.options import Option
from mlexam.exam.choices.picking import Picker
from mlexam.exam.choices.routes import Routes
from mlexam.families.givens_toml import IllPosed
from mlexam.records.exam import Computed, Form, Part, Problem
from mlexam.writers.plain import plain
from mlexam.writers.wording import DONT_KNOW, without_typing_advice

FEWEST_OPTIONS, MOST_OPTIONS = 3, 6
CLOSE = Fraction(1, 200)
ATTEMPTS = 24  # at options from which no part can be solved backwards


def as_choices(
    problem: Problem, names: Collection[str], rng: Rng, options: int = 4, dont_know: bool = False
) -> Problem:
    """The problem with the named parts as multiple choice, if they are computed.

    A part with fewer possible values than `options` gets fewer. "Don't know" is one more.
    Raises `IllPosed` if a part cannot take that one, or its key is too large for an option.
    """
    if not FEWEST_OPTIONS <= options <= MOST_OPTIONS:
        raise ValueError(f"options is from {FEWEST_OPTIONS} to {MOST_OPTIONS}, not {options}")
    parts = problem.parts
    if wanted := [part.name for part in parts if part.name in names and _is_computed(part)]:
        routes, attempts = Routes(problem), list[_Attempt]()
        while len(attempts) < ATTEMPTS and all(attempt.giveaways for attempt in attempts):
            attempts.append(_Attempt(problem, wanted, routes, rng, options))
        parts = min(attempts, key=lambda attempt: attempt.giveaways).parts
    if dont_know:
        parts = tuple(_with_dont_know(part) if part.name in names else part for part in parts)
    return replace(problem, parts=parts)


def _is_computed(part: Part) -> bool:
    return not (part.is_written or KINDS[part.form.kind].is_ticked or part.form.pictures)


class _Attempt:
    """Options for each wanted part in turn.

    A student can try each option of a part in a later one, and rule out those that lead to none of
    its options. The `_rivals` of a part are its wrong options that survive this so far, and
    `giveaways` counts the parts that are left with none.
    """

    def __init__(
        self, problem: Problem, wanted: Sequence[str], routes: Routes, rng: Rng, count: int
    ) -> None:
        self._routes, self._rng, self._count = routes, rng, count
        self._is_own = not problem.family
        self._keys: list[Reading] = []
        self._rivals: dict[str, list[Reading]] = {}
        self._slips: dict[str, list[Reading]] = {}  # of the parts that are typed
        self.giveaways = 0
        self.parts = tuple(self._next(part, part.name in wanted) for part in problem.parts)

    def _next(self, part: Part, is_wanted: bool) -> Part:
        if part.is_written:
            return part
        form, printed = part.form, part
        if is_wanted:
            picker = Picker(
                part, self._keys, lambda r: self._routes.allows(part.name, r), self._rng
            )
            options = self._options(part.name, picker)
            printed = _lettered(part, picker, self._rng.shuffled(options))
            table, wrong = self._rivals, [option.reading for option in options[1:]]
        else:
            is_choice = KINDS[form.kind].input == "radio"
            texts = form.options if is_choice else [slip.value for slip in part.slips]
            texts = [text for text in texts if text not in (part.key, *part.also, form.dont_know)]
            table = self._rivals if is_choice else self._slips
            wrong = [answers.read_key(form.kind, text, form.options) for text in texts]
        if wrong and self._routes.feeds_others(part.name):
            table[part.name] = wrong
        if not KINDS[form.kind].is_ticked:
            self._keys.append(answers.read_key(form.kind, part.key, form.options))
        return printed

    def _options(self, name: str, picker: Picker) -> Sequence[Option]:
        def followed(earlier: str, values: Sequence[Reading]) -> list[tuple[Reading, Option]]:
            found = ((value, self._routes.after(earlier, value).get(name)) for value in values)
            written = ((value, end and picker.look.of(end)) for value, end in found)
            return [(value, end) for value, end in written if end]

        def usable(ends: Sequence[tuple[Reading, Option]]) -> list[Option]:
            return [end for _, end in ends if picker.is_wrong(end)]

        ends = {earlier: followed(earlier, self._rivals[earlier]) for earlier in self._rivals}
        needs = [
            usable(each)
            for each in reversed(ends.values())
            if not any(_is_among(end, [picker.key]) for _, end in each)
        ]
        others = [followed(earlier, slips) for earlier, slips in self._slips.items()]
        more = [end for each in (*ends.values(), *others) for end in usable(each)]
        if self._routes.feeds_others(name) and not needs:
            needs.append(picker.close_misses())
        if self._is_own:  # its author wrote these slips to be offered
            needs += ([slip] for slip in picker.slips.values())
        options = picker.pick(self._count, needs, [*dict.fromkeys(more)])
        for earlier, each in ends.items():
            if left := [v for v, end in each if _is_among(end, options)]:
                self._rivals[earlier] = left
            else:
                self.giveaways += 1
        return options


def _is_among(value: Option, options: Sequence[Option]) -> bool:
    """Whether a student who arrived at this value would find it there."""

    def is_close(option: Option) -> bool:
        # At the edge of the tolerance, the value's own rounding would decide it.
        pairs = zip(option.numbers, value.numbers, strict=False)
        return KINDS[value.reading.kind].any_scale or all(
            abs(x - y) <= abs(y) * CLOSE for x, y in pairs
        )

    return value in options or any(
        is_close(option)
        and answers.compare(option.reading, value.reading, approximate=True).accepted
        for option in options
    )


def _lettered(part: Part, picker: Picker, options: Sequence[Option]) -> Part:
    letters = dict(zip(options, ascii_uppercase, strict=False))
    choices = {option: picker.look.markup(option) for option in options}
    shown = {option: f"{letters[option]}: {choices[option]}" for option in options}
    return replace(
        part,
        prompt=choice_prompt(part),
        form=Form("choice", options=tuple(letters.values()), choices=tuple(choices.values())),
        key=letters[picker.key],
        expected=letters[picker.key],
        shown=shown[picker.key],
        also=(),
        slips=tuple(
            replace(slip, value=letters[option], shown=shown[option])
            for slip, option in picker.slips.items()
            if option in letters
        ),
        computed=Computed(part.form, part.key, tuple(option.text for option in options)),
    )


def choice_prompt(part: Part) -> str:
    """A typed part's prompt without its advice on typing, and with the names above its boxes."""
    prompt, entries = without_typing_advice(part.prompt), part.form.entries
    said = re.sub(r"[$ ]", "", prompt)
    if len(entries) < 2 or f"({','.join(re.sub(r'[$ ]', '', entry) for entry in entries)})" in said:
        return prompt
    if any("," in entry or " " in plain(entry) for entry in entries):
        listed = "; ".join(entry.rstrip(".") for entry in entries)
        return f"{prompt} Each option has an entry for each of these, in order: {listed}."
    return f"{prompt} An option's entries are for {notation.listed(entries)}, in that order."


def _with_dont_know(part: Part) -> Part:
    form = part.form
    if KINDS[form.kind].input != "radio" or form.dont_know:
        return part
    options = KINDS[form.kind].options(form)
    if DONT_KNOW.casefold() in map(str.casefold, form.choices or options):
        raise IllPosed((), f"dont_know adds the option {DONT_KNOW!r}, so leave yours out.")
    if form.choices and len(options) == len(ascii_uppercase):
        raise IllPosed((), f"With dont_know, a part has at most {len(options) - 1} options.")
    if form.choices:
        option, choices = ascii_uppercase[len(options)], (*form.choices, DONT_KNOW)
    else:
        option, choices = DONT_KNOW, ()
    form = replace(form, options=(*options, option), choices=choices, dont_know=option)
    return replace(part, form=form)
