"""A part as number boxes and menus, which are all that Moodle and Canvas can mark."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from operator import itemgetter
from typing import Literal

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.answers.tree import Variable, variables_in
from mlexam.records.exam import Credit, Form, Part
from mlexam.writers import arrange, wording
from mlexam.writers.lms import notes
from mlexam.writers.lms.intervals import accepted, decimal
from mlexam.writers.lms.notes import Loss

MAX_MEMBERS = 8  # of a set whose subsets are listed in a menu
# Both systems compare floats, and Moodle allows 1e-14 on top of any tolerance.
SMALLEST, LARGEST = Fraction(1, 10**10), Fraction(10**14)

# Where to evaluate an expression. The first suit a probability. At 1/2 or 1, wrong formulas agree.
_POINTS = tuple(Fraction(n, 10) for n in (2, 4, 8, 3, 6, 7, 9, 20, 30, 50, 40, 100, 200, -20))
_HANDY = Fraction(1, 100), Fraction(1_000_000)
_CLEAR = Fraction(1, 10)  # of a value: more than any accepted rounding can move it

Vector = Sequence[Fraction]
Slips = Sequence[tuple[Reading, str]]


@dataclass(frozen=True)
class Box:
    """A number to type. `slips` are wrong values with their advice. Captions are markup."""

    caption: str
    right: tuple[Fraction, ...]
    slips: tuple[tuple[Fraction, str], ...]
    whole: bool = False

    def takes(self, value: Fraction) -> bool:
        return any(i.holds(value) for key in self.right for i in accepted(key, self.whole))


@dataclass(frozen=True)
class Option:
    """`label` is plain text. A dropdown shows only that, and leaves out `markup`."""

    label: str
    markup: str
    right: bool
    advice: str = ""
    cost: Fraction = Fraction(0)  # the share of the points that choosing it takes away


@dataclass(frozen=True)
class Menu:
    caption: str
    options: tuple[Option, ...]
    style: Literal["dropdown", "radio", "ticks"] = "dropdown"


@dataclass(frozen=True)
class Asked:
    """A part as it is put to a student. With no `fields`, it is marked by hand.

    `direction` is markup that follows the prompt, and `entered` is the answer to it.
    """

    part: Part
    fields: tuple[Box, ...] | tuple[Menu, ...] = ()
    direction: str = ""
    entered: str = ""
    losses: tuple[Loss, ...] = ()

    @property
    def prompt(self) -> str:
        """The prompt, less what it says of forms that a box will not take."""
        return wording.without_typing_advice(self.part.prompt) if self.fields else self.part.prompt

    @property
    def boxes(self) -> list[Box]:
        return [each for each in self.fields if isinstance(each, Box)]

    @property
    def menus(self) -> list[Menu]:
        return [each for each in self.fields if isinstance(each, Menu)]

    @property
    def penalty(self) -> Fraction:
        costs = (option.cost for menu in self.menus for option in menu.options)
        return max(costs, default=Fraction(0))

    def losing(self, loss: Loss, when: object = True) -> "Asked":
        return replace(self, losses=(*self.losses, loss)) if when else self


def ask(part: Part, credit: Credit) -> Asked:
    """Raises Unreadable for a damaged key."""
    form, kind, partial = part.form, KINDS[part.form.kind], credit.partial
    if part.is_written:
        return Asked(part).losing(notes.WRITTEN).losing(notes.SKETCH, form.pictures)
    keys = [answers.read_key(form.kind, text, form.options) for text in (part.key, *part.also)]
    slips = [(answers.read_key(form.kind, s.value, form.options), s.advice) for s in part.slips]
    slips = [(value, advice) for value, advice in slips if value.shape == keys[0].shape]
    match kind.input:
        case "radio":
            asked = _one_option(part, keys, slips, wording.penalty(form, credit))
        case "menus":
            asked = _labels(part, keys, slips)
        case "members" | "ticks":
            asked = _subset(part, keys, slips, partial and kind.is_ticked)
        case "cells" if kind.any_scale:
            asked = _direction(part, keys, slips)
        case "formula":
            asked = _expression(part, keys, slips)
        case _:
            wrong = [(value.numbers, advice) for value, advice in slips]
            asked = Asked(part, _boxes(form, [key.numbers for key in keys], wrong))
    sizes = [abs(key) for box in asked.boxes for key in box.right if key]
    if not asked.fields or not all(SMALLEST <= size < LARGEST for size in sizes):
        return Asked(part).losing(notes.BY_HAND)
    several = len(asked.fields) > 1
    return (
        asked.losing(notes.DECIMALS, any(key.denominator > 1 for key in sizes))
        .losing(notes.MIXED_ANSWERS, several and part.also)
        .losing(notes.ENTRY_CREDIT, several and (kind.any_scale or not partial))
        .losing(notes.PICTURES, form.pictures)
        .losing(notes.REWORDED, asked.prompt != part.prompt)
    )


def _boxes(
    form: Form, keys: Sequence[Vector], slips: Sequence[tuple[Vector, str]]
) -> tuple[Box, ...]:
    boxes = []
    for i, caption in enumerate(_captions(form)):
        box = Box(
            caption, tuple(dict.fromkeys(key[i] for key in keys)), (), KINDS[form.kind].is_whole
        )
        wrong = [(values[i], advice) for values, advice in slips if not box.takes(values[i])]
        # As in grading, a slip is named only where no other gives the same value.
        named = [slip for slip in wrong if [value for value, _ in wrong].count(slip[0]) == 1]
        boxes.append(replace(box, slips=tuple(named)))
    return tuple(boxes)


def _captions(form: Form) -> list[str]:
    rows, columns = form.shape
    if KINDS[form.kind].input == "grid":
        return [f"row {i + 1}, column {j + 1}" for i in range(rows) for j in range(columns)]
    if KINDS[form.kind].has_entries:
        return [text or f"entry {i}" for i, text in enumerate(wording.captions(form), 1)]
    return [""]


def _direction(part: Part, keys: Sequence[Reading], slips: Slips) -> Asked:
    """Fix its scale, in the simplest way that leaves slips with the fewest entries right."""
    found = []
    for weights in _scales([key.numbers for key in keys]):
        right = [_scaled(key.numbers, weights) for key in keys]
        wrong = [(_scaled(v.numbers, weights), why) for v, why in slips if _dot(v.numbers, weights)]
        boxes = _boxes(part.form, right, wrong)
        shared = [sum(box.takes(v[i]) for v, _ in wrong) for i, box in enumerate(boxes)]
        # The other entries settle any one that is in the sum, so that one needs no box.
        spare = max((count, i) for i, count in enumerate(shared) if weights[i])[1]
        terms = [
            box.caption if weight == 1 else f"{weight} × {box.caption}"
            for weight, box in zip(weights, boxes, strict=True)
            if weight
        ]
        asked = Asked(
            part,
            boxes[:spare] + boxes[spare + 1 :],
            f"Scale your answer so that {' + '.join(terms)} equals 1.",
            f"$({', '.join(map(decimal, right[0]))})$",
            (notes.NORMALISED,),
        )
        found.append((sum(shared) - shared[spare], asked))
    return min(found, key=itemgetter(0))[1] if found else Asked(part)


def _scales(keys: Sequence[Vector]) -> list[list[int]]:
    """The weights of each sum of entries that could be made 1."""
    places = range(len(keys[0]))
    rising = [i + 1 for i in places]
    sums = [[1] * len(places), rising, rising[::-1], [3**i for i in places]]
    # A sum whose terms nearly cancel would magnify a student's rounding.
    sums = [w for w in sums if all(abs(_dot(k, w)) > _CLEAR * max(map(abs, k)) for k in keys)]
    # Naming one entry says that it is not zero, which would be a hint where another one is.
    single = [[int(i == j) for j in places] for i in places] if all(map(all, keys)) else []
    return single + sums


def _dot(vector: Vector, weights: Sequence[int]) -> Fraction:
    return sum((x * weight for x, weight in zip(vector, weights, strict=True)), Fraction(0))


def _scaled(vector: Vector, weights: Sequence[int]) -> Vector:
    return [x / _dot(vector, weights) for x in vector]


def _expression(part: Part, keys: Sequence[Reading], slips: Slips) -> Asked:
    """Ask for its value at a point where no slip comes near it."""
    assert keys[0].tree is not None
    names = sorted({*part.form.variables, *variables_in(keys[0].tree)})
    for at in _points(names):
        key, *also = (_value(reading, at) for reading in keys)
        if key is None or not _HANDY[0] <= abs(key) <= _HANDY[1]:
            continue
        right = [key, *(value for value in also if value is not None)]
        wrong = [(x, advice) for slip, advice in slips if (x := _value(slip, at)) is not None]
        if all(abs(x - k) > _CLEAR * abs(k) for x, _ in wrong for k in right):
            values = (f"${answers.latex(Variable(n))} = {decimal(x)}$" for n, x in at.items())
            where = f" at {' and '.join(values)}" if at else ""
            boxes = _boxes(part.form, [[k] for k in right], [([x], why) for x, why in wrong])
            direction = f"Enter the value of your expression{where}."
            return Asked(part, boxes, direction, f"${decimal(key)}${where}", (notes.EVALUATED,))
    return Asked(part)


def _points(names: Sequence[str]) -> Iterator[dict[str, Fraction]]:
    for start in range(len(_POINTS)):
        yield {name: _POINTS[(start + i) % len(_POINTS)] for i, name in enumerate(names)}


def _value(expression: Reading, at: Mapping[str, Fraction]) -> Fraction | None:
    assert expression.tree is not None
    try:
        return answers.evaluate(expression.tree, at)
    except answers.Unreadable:
        return None


def _options(
    form: Form, right: set[str], slips: Sequence[tuple[str, str]], penalty: Fraction = Fraction(0)
) -> tuple[Option, ...]:
    pictures = dict(arrange.picture_options(form))
    return tuple(
        Option(
            wording.option_text(form, name),
            "" if pictures.get(name) else markup,
            name in right,
            _advice(name, slips),
            Fraction(0) if name in right or name == form.dont_know else penalty,
        )
        for name, markup in wording.labelled_options(form)
    )


def _advice(answer: object, slips: Sequence[tuple[object, str]]) -> str:
    found = [advice for value, advice in slips if value == answer]
    return found[0] if len(found) == 1 else ""


def _one_option(part: Part, keys: Sequence[Reading], slips: Slips, penalty: Fraction) -> Asked:
    right = {key.names[0] for key in keys}
    wrong = [(value.names[0], advice) for value, advice in slips]
    options = _options(part.form, right, wrong, penalty)
    if len(options) < 2:
        return Asked(part)
    # Canvas's radio buttons have one right answer.
    return Asked(part, (Menu("", options, "radio" if len(right) == 1 else "dropdown"),))


def _labels(part: Part, keys: Sequence[Reading], slips: Slips) -> Asked:
    if part.also or len(part.form.options) < 2:
        return Asked(part)  # entry by entry, two namings of the clusters would let anything pass
    menus = (
        Menu(caption, _options(part.form, {keys[0].names[i]}, [(v.names[i], a) for v, a in slips]))
        for i, caption in enumerate(_captions(part.form))
    )
    return Asked(part, tuple(menus))


def _subset(part: Part, keys: Sequence[Reading], slips: Slips, partial: bool) -> Asked:
    """Tick boxes always earn partial credit, so an exact answer is picked from every subset."""
    form, right = part.form, [set(key.names) for key in keys]
    can_tick = len(right) == 1 and 0 < len(right[0]) < len(form.options)
    can_list = 0 < len(form.options) <= MAX_MEMBERS
    if can_tick and (partial or not can_list):
        ticks = Menu("", _options(form, right[0], []), "ticks")
        return Asked(part, (ticks,), "Select all that apply.").losing(notes.TICKS, not partial)
    if not can_list:
        return Asked(part)
    wrong = [(set(value.names), advice) for value, advice in slips]
    options = tuple(
        Option(_listed(form, names), "", set(names) in right, _advice(set(names), wrong))
        for size in range(len(form.options) + 1)
        for names in combinations(form.options, size)
    )
    direction = "Choose the whole set. The list runs from the smallest sets to the largest."
    return Asked(part, (Menu("", options),), direction, losses=(notes.LISTED,))


def _listed(form: Form, names: Sequence[str]) -> str:
    return ", ".join(wording.option_text(form, name) for name in names) or "(none)"
