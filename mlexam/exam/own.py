"""An instructor's own question, which has no family and is the same on every sheet."""

from collections.abc import Iterator
from math import ceil

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.exam.content import Images, blocks, exact, markup, under
from mlexam.exam.entries import Entry, PartEntry, Written, keys_given
from mlexam.exam.own_keys import form_of, reading, shown
from mlexam.exam.written import written_part
from mlexam.families.givens_toml import IllPosed
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Form, Part, Problem, SlipValue
from mlexam.records.topics import OWN_QUESTIONS

TIDY = 20  # the largest denominator of a two-figure decimal that is taken to be exact


def own_problem(entry: Entry, images: Images) -> Problem:
    """Raises `IllPosed`, with the place within the entry."""
    parts = []
    for index, listed in enumerate(entry.listed_parts):
        with under("parts", index):
            parts.append(_part(f"part-{index + 1}", listed, images))
    minutes = ceil(entry.points or sum(part.points for part in parts))
    stem = blocks(entry, images)
    return Problem("", 1, "", entry.topic or OWN_QUESTIONS, minutes, {}, stem, tuple(parts))


def coarse_keys(problem: Problem) -> Iterator[str]:
    """Those that look rounded to two figures, which the true value may be over 1% from."""
    for part in (part for part in problem.parts if part.rounded):
        for number in answers.read_key(part.form.kind, part.key).quantities:
            if number.decimal and number.figures <= 2 and number.value.denominator > TIDY:
                yield part.key
                break


def _part(name: str, entry: PartEntry, images: Images) -> Part:
    given = keys_given(entry)
    if "name" in given:
        raise IllPosed(("name",), "name chooses a part of a family, and this problem names none.")
    if not entry.prompt.strip():
        raise IllPosed((), "This part needs a prompt.")
    if entry.rubric or entry.axes or (entry.kind and KINDS[entry.kind].is_written):
        if others := [key for key in given if key not in (*Written.__struct_fields__, "kind")]:
            raise IllPosed((others[0],), f"A person marks this part, so it takes no {others[0]}.")
        return written_part(name, entry, images)
    if entry.answer is None:
        raise IllPosed((), "This part needs an answer, or a rubric for a person to mark it by.")
    if "lines" in given:
        raise IllPosed(("lines",), "Only a written part has lines.")
    form = form_of(entry, images)
    key = reading(entry.answer, form, entry)
    right = [key, *(_like(key, a, form, entry, "also", i) for i, a in enumerate(entry.also))]
    with under("solution"):
        work = blocks(entry.solution, images)
    return Part(
        name=name,
        prompt=markup(entry.prompt, "prompt"),
        form=form,
        points=exact(entry.points or 1),
        key=key.text,
        expected=key.text,
        shown=markup(shown(key, form), "answer"),
        hint=markup(entry.hint, "hint"),
        work=work,
        also=tuple(other.text for other in right[1:]),
        slips=tuple(_slips(right, form, entry)),
        lead=blocks(entry, images),
        rounded=not all(one.exact for one in right),
    )


def _slips(right: list[Reading], form: Form, entry: PartEntry) -> Iterator[SlipValue]:
    for index, slip in enumerate(entry.slips):
        value = _like(right[0], slip.answer, form, entry, "slips", index)
        if any(answers.compare(value, key, approximate=not key.exact).accepted for key in right):
            raise IllPosed(("slips", index), "This slip's answer would be marked right.")
        advice = markup(slip.advice, "slips", index)
        # Slips that share an id are one mistake, so the default differs from part to part.
        name = slip.id or f"slip-{fingerprint(entry.prompt, advice)[:4]}"
        text = value.latex and f"${value.latex}$"
        yield SlipValue(name, advice, value.text, text or value.text, slip.execution)


def _like(key: Reading, answer: object, form: Form, entry: PartEntry, *place: str | int) -> Reading:
    with under(*place):
        value = reading(answer, form, entry)
        if value.shape != key.shape:
            raise IllPosed((), "This has another shape than the answer.")
    return value
