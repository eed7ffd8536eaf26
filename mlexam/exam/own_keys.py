"""The form and the key of a part of an own question, from its `answer` and `options`."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.answers.tree import variables_in
from mlexam.exam.content import Images, as_typed, markup, picture, under
from mlexam.exam.entries import Content, PartEntry
from mlexam.families.givens_toml import IllPosed
from mlexam.families.pinning import reads_as_itself
from mlexam.records.blocks import Picture
from mlexam.records.exam import Form, KindName
from mlexam.writers.plain import plain

BY_TRIAL: tuple[KindName, ...] = ("number", "vector", "matrix", "bool")
MAX_SIZE = 12  # rows or columns
_WORD = re.compile(r"[-+]?\w[\w .'-]{0,24}")


def form_of(entry: PartEntry, images: Images) -> Form:
    name = entry.kind or _inferred(entry)
    kind = KINDS[name]
    entries = tuple(markup(text, "entries", i) for i, text in enumerate(entry.entries))
    if entries and kind.input not in ("cells", "menus"):
        raise IllPosed(("entries",), "Only a vector, a direction or a matching has entries.")
    if not entries and kind.input == "menus":
        raise IllPosed((), "Add entries: the things that each get one of the options.")
    if kind.is_value or kind.options(Form(name)):  # true and false need no list
        if entry.options:
            raise IllPosed(("options",), f"An answer of the kind {name} has no options.")
        form = Form(name, options=kind.options(Form(name)))
    else:
        form = _with_options(name, entry, images)
    with under("answer"):
        key = reading(entry.answer, form, entry)
    if max(key.shape) > MAX_SIZE and kind.is_value:
        raise IllPosed(("answer",), f"An answer has at most {MAX_SIZE} rows and columns.")
    if entries and len(entries) != key.shape[0]:
        cause = f"There are {len(entries)} entries, and the answer has {key.shape[0]}."
        raise IllPosed(("answer",), cause)
    if kind.input == "ticks" and len(key.names) in (0, len(form.options)):
        raise IllPosed(("answer",), "A select-all needs both a right option and a wrong one.")
    if kind.input == "cells" and key.shape[1] > 1:
        raise IllPosed(("answer",), f"This is a matrix, and not a {name}.")
    if kind.is_whole and key.numbers[0].denominator > 1:
        raise IllPosed(("answer",), "This is not a whole number.")
    if kind.any_scale and not any(key.numbers):
        raise IllPosed(("answer",), "A direction cannot be all zeros.")
    variables = tuple(sorted(variables_in(key.tree))) if key.tree else ()
    return Form(name, key.shape, form.options, form.choices, entries, variables, form.pictures)


def reading(answer: Any, form: Form, entry: PartEntry) -> Reading:
    """An answer as the blueprint gives it. A lettered option may be given by its text."""
    if form.choices:
        texts = ["" if isinstance(one, Content) else as_typed(one) for one in entry.options]
        listed = answer if isinstance(answer, list) else [answer]
        answer = [_letter(_text(one), texts) for one in listed]
    text = ", ".join(map(_text, answer)) if form.options and isinstance(answer, list) else answer
    try:
        return answers.read(form.kind, _text(text), form.options)
    except answers.Unreadable as error:
        raise IllPosed((), f"This cannot be read as the answer. {error}") from None


def shown(key: Reading, form: Form) -> str:
    """An answer as markup."""
    if key.latex:
        return f"${key.latex}$" + ", or any nonzero multiple" * KINDS[form.kind].any_scale
    if form.choices and KINDS[form.kind].input == "radio" and not form.pictures:
        return f"{key.text}: {form.choices[form.options.index(key.text)]}"
    return key.text


def _inferred(entry: PartEntry) -> KindName:
    if entry.options:
        is_many = isinstance(entry.answer, list)
        return "labels" if entry.entries else "multi" if is_many else "choice"
    with under("answer"):
        text = _text(entry.answer)
    is_list = isinstance(entry.answer, list) or "[" in text
    for name in BY_TRIAL:
        try:
            _, columns = answers.read(name, text).shape
        except answers.Unreadable:
            continue
        # Without brackets, 1,500 could be one number or two.
        if not KINDS[name].has_entries or (
            is_list and (columns == 1 or KINDS[name].input == "grid")
        ):
            return name
    raise IllPosed(
        ("answer",),
        "This is not a number, a [vector], a [[matrix]], true or false. For a formula, add "
        'kind = "expression". For words, give options, or a rubric for a person to mark by.',
    )


def _with_options(name: KindName, entry: PartEntry, images: Images) -> Form:
    if len(entry.options) < 2:
        raise IllPosed(("options",), "Give at least two options.")
    texts, pictures = [], list[Picture]()
    for index, option in enumerate(entry.options):
        with under("options", index):
            if not isinstance(option, Content):
                texts.append(markup(option))
            elif (found := picture(option, images)) and not (option.text or option.table):
                texts.append(found.alt.replace("$", "\\$"))
                pictures.append(found)
            else:
                raise IllPosed((), "An option is text in quotes, or an image or a plot with alt.")
            if len(pictures) not in (0, len(texts)):
                raise IllPosed((), "Either every option is a picture, or none is.")
            if not texts[-1] or texts[-1] in texts[:-1]:
                raise IllPosed((), "This option is blank, or the same as another.")
    words = tuple(plain(text).replace("−", "-") for text in texts)
    is_lettered = name in ("choice", "multi")
    if not is_lettered and not pictures and _can_be_typed(words):
        return Form(name, options=words)
    if not is_lettered and KINDS[name].input != "menus":
        cause = f"The options of a {name} are typed, so each must be a short word or a number."
        raise IllPosed(("options",), cause)
    letters = tuple(ascii_uppercase[: len(texts)])
    return Form(name, options=letters, choices=tuple(texts), pictures=tuple(pictures))


def _can_be_typed(words: Sequence[str]) -> bool:
    are_distinct = len({word.casefold() for word in words}) == len(words)
    return are_distinct and all(_WORD.fullmatch(w) and reads_as_itself(w, words) for w in words)


def _letter(answer: str, texts: Sequence[str]) -> str:
    """Where the text of one option is the letter of another, either could be meant."""
    letters = ascii_uppercase[: len(texts)]
    meant = {letter for letter, text in zip(letters, texts, strict=True) if text.strip() == answer}
    meant |= {answer.upper()} & set(letters)
    if len(meant) > 1:
        raise IllPosed(
            (), f"{answer} is one option's text and another's letter. Add kind = \"label\"."
        )
    if not meant:
        raise IllPosed(
            (), f"{answer!r} is neither an option's text nor a letter up to {letters[-1]}."
        )
    return meant.pop()


def _text(value: Any, depth: int = 0) -> str:
    if isinstance(value, list) and depth < 2:
        return f"[{', '.join(_text(item, depth + 1) for item in value)}]"
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float):
        raise IllPosed((), "An answer is a number, text in quotes, or a list of those.")
    return as_typed(value).strip()
