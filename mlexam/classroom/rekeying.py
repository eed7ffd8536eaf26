"""New keys for a stored problem: those that a person gives, or that its family now works out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, zip_longest

import msgspec
from msgspec.structs import replace

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.errors import FamilyError, InputError
from mlexam.exam.choices import choice_prompt
from mlexam.exam.entries import Entry, PartEntry, Written
from mlexam.exam.own_keys import shown
from mlexam.exam.shaping import shaped
from mlexam.exam.written import in_words
from mlexam.families import drawing, registry
from mlexam.families.faults import blamed_on
from mlexam.grader.answer_files import Answer
from mlexam.grader.marking import read_part
from mlexam.records import stored
from mlexam.records.blocks import Text
from mlexam.records.decisions import Correction
from mlexam.records.exam import NO_OPTION, Computed, Form, Part, Problem
from mlexam.writers.markup import excerpt
from mlexam.writers.plain import plain

NO_WORKING = "The working that was written for the earlier key is no longer shown."


class Refused(InputError):
    """No key that could be trusted is to be had."""


def is_named(markup: str, names: Iterable[str]) -> bool:
    """Whether an option or an entry is one of these, as it is printed or as its bank has it.

    >>> is_named("It falls as $k$ grows.", ["it falls  as k grows"])
    True
    """
    return any(_words(name) in (_words(markup), _words(plain(markup))) for name in names)


def corrected(problem: Problem, name: str, correction: Correction) -> Problem:
    """The problem with a key that a person gave for one part. Slips that are still wrong stay."""
    part = next(part for part in problem.parts if part.name == name)
    if correction.answers:
        keys = [_typed_key(problem, part, text) for text in correction.answers]
    else:
        by_text = _matching(part, correction) if correction.pairs else _chosen(part, correction)
        keys = [_read(part.form, text) for text in by_text]
    is_same = {key.text for key in keys} == {key.text for key in _keys(part)}
    if is_same and not correction.solution:
        return problem
    slips = tuple(slip for slip in part.slips if not _passes(part.form, slip.value, keys))
    part = replace(part, slips=slips, work=(Text(correction.solution or NO_WORKING),))
    if not is_same:
        part = replace(_keyed(part, keys), rounded=not all(key.exact for key in keys))
    return _with_parts(problem, {name: part})


def posed_again(problem: Problem, reworded: bool = False) -> Problem:
    """The problem with the keys, slips and working that its family now gives for its givens."""
    now = _as_it_would_be_set(problem)
    posed = {part.name: part for part in now.parts}
    pairs = [(part, posed[part.name]) for part in problem.parts if not part.is_written]
    for part, new in pairs:
        if _form(part) != _form(new):
            raise Refused(f"{now.family} now wants another form of answer for {part.name!r}.")
    if not reworded and (change := _rewording(problem, now)):
        raise Refused(
            f"{now.family} no longer asks what the sheet did: {change}. "
            "If that is the same question, add reworded = true."
        )
    parts = {part.name: _as(part, new) for part, new in pairs}
    return replace(_with_parts(problem, parts), revision=now.revision)


def _form(part: Part) -> Form:
    """What the family asked for, before any options or "Don't know" were added."""
    form = part.computed.form if part.computed else part.form
    return replace(form, options=KINDS[form.kind].options(form)).without_dont_know()


def _as_it_would_be_set(problem: Problem) -> Problem:
    """From the stored givens, with the sheet's choice of parts and so with its lettering."""
    family = registry.for_marking(problem.family)
    if family is None:
        raise Refused(f"The family {problem.family!r} is not installed. Give its --blueprint.")
    try:
        given = family.restore(problem.given)
        with blamed_on(family, "to pose its stored givens"):
            draw = drawing.pin(family, given)
    except (msgspec.ValidationError, FamilyError) as error:
        cause = str(error).rstrip(".")
        raise Refused(f"{family.id} no longer takes the stored givens: {cause}.") from None
    listed: list[PartEntry] = []
    for part in problem.parts:
        if part.is_written:
            listed[-1] = replace(listed[-1], explain=Written(solution=NO_WORKING))
        elif any(part.name == step.name for step in draw.question.steps):
            listed.append(PartEntry(name=part.name))
        else:
            raise Refused(f"{family.id} no longer has the part {part.name!r}.")
    alone = {step.name for step in draw.question.steps if step.standalone}
    entry = Entry(family=family.id, parts=tuple(listed))
    return stored.as_reloaded(shaped(draw.problem, entry, alone, {}))


def _rewording(sheet: Problem, now: Problem) -> str:
    """The first thing that the family would now print in another way, or not at all."""
    printed, posed = list(sheet.stem), list(now.stem)
    for part, new in zip(sheet.parts, now.parts, strict=True):
        if not part.is_written:
            printed += [*part.lead, Text(part.prompt)]
            posed += [*new.lead, Text(choice_prompt(new) if part.computed else new.prompt)]
    for then, block in zip_longest(printed, posed):
        if then != block:
            if isinstance(then, Text) and isinstance(block, Text):
                return f"{excerpt(then.markup)} is now {excerpt(block.markup)}"
            return "a table, a figure or a paragraph differs"
    return ""


def _with_parts(problem: Problem, new: Mapping[str, Part]) -> Problem:
    """A model answer that is only a copy of the working before it follows that working."""
    parts = [new.get(part.name, part) for part in problem.parts]
    for index, (old, part) in enumerate(pairwise(problem.parts)):
        is_copy = part.is_written and old.work[-len(part.work) :] == part.work
        if is_copy and (work := parts[index].work) != old.work:
            parts[index + 1] = replace(part, work=work, expected=in_words(work))
    return replace(problem, parts=tuple(parts))


def _as(part: Part, now: Part) -> Part:
    if not part.computed:
        part = replace(part, key=now.key, also=now.also, expected=now.expected, shown=now.shown)
        return replace(part, slips=now.slips, work=now.work)
    values = dict(zip(part.form.options, part.computed.values, strict=False))

    def options_for(*texts: str) -> list[str]:
        keys = (_read(now.form, text) for text in texts)
        found = (o for key in keys for o in values if _passes(now.form, values[o], [key]))
        return list(dict.fromkeys(found))

    right = options_for(now.key, *now.also)
    slips = tuple(
        replace(slip, value=option, shown=shown(_read(part.form, option), part.form))
        for slip in now.slips
        for option in options_for(slip.value)
        if option not in right
    )
    part = _keyed(replace(part, slips=slips, work=now.work), [_read(part.form, o) for o in right])
    # Follow-through needs the family's own key, of which an option may be only a rounding.
    return replace(
        part,
        computed=Computed(now.form, now.key, tuple(values.values())),
        also=tuple(option for option in right if option not in options_for(now.key)[:1]),
    )


def _keyed(part: Part, keys: Sequence[Reading]) -> Part:
    """With no keys, the stored one stays so that answers can be read, and earns nothing."""
    if not keys:
        return replace(part, expected=NO_OPTION, shown=NO_OPTION)
    first, *others = (key.text for key in keys)
    if part.computed:
        value = part.computed.values[part.form.options.index(first)]
        part = replace(part, computed=replace(part.computed, key=value))
    markup = " or ".join(shown(key, part.form) for key in keys)
    return replace(part, key=first, also=tuple(others), expected=first, shown=markup)


def _typed_key(problem: Problem, part: Part, text: str) -> Reading:
    """It is read just as a student's answer is."""
    key = read_part(problem, part, Answer(text, ""))
    if not isinstance(key, Reading):
        raise Refused(f"The answer {text!r} cannot be read. {key.message}".strip())
    if key.gaps or key.shape != _keys(part)[0].shape:
        raise Refused(f"The answer {text!r} does not have the shape of {part.expected}.")
    return key


def _chosen(part: Part, correction: Correction) -> list[str]:
    """Options that are not named stay as they were, since each sheet has only some of them."""
    were = {name for key in _keys(part) for name in key.names}
    right = [
        option
        for option, text in zip(part.form.options, part.form.choices, strict=True)
        if (option in were or is_named(text, correction.right))
        and not is_named(text, correction.wrong)
    ]
    return [", ".join(right)] if right and KINDS[part.form.kind].input == "ticks" else right


def _matching(part: Part, correction: Correction) -> list[str]:
    form, key = part.form, list(_keys(part)[0].names)
    options = list(zip(form.options, form.choices, strict=True))
    for index, entry in enumerate(form.entries):
        for name, answer in correction.pairs:
            if is_named(entry, [name]):
                key[index] = next((o for o, text in options if is_named(text, [answer])), "")
    return [", ".join(key)] if all(key) else []


def _keys(part: Part) -> list[Reading]:
    return [_read(part.form, text) for text in (part.key, *part.also)]


def _passes(form: Form, text: str, keys: Sequence[Reading]) -> bool:
    return any(answers.compare(_read(form, text), key).accepted for key in keys)


def _read(form: Form, text: str) -> Reading:
    return answers.read_key(form.kind, text, form.options)


def _words(text: str) -> str:
    return "".join(text.casefold().replace("−", "-").replace("’", "'").split()).rstrip(".")
