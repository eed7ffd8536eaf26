"""Rewordings of an answer, in the light of what its sheet prints. The key plays no part.

A marker knows that "14 plants" is 14 where the problem is about plants, and that an option's text
stands for its letter. Nothing here is tried on an answer that reads as it stands.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mlexam.answers import labels
from mlexam.answers.characters import normalise
from mlexam.answers.entries import caption
from mlexam.answers.errors import Unreadable
from mlexam.answers.kinds import classes, openings
from mlexam.answers.kinds.base import Typed
from mlexam.answers.markup import strip_markup
from mlexam.answers.phrases import atoms, identity, typed_atoms
from mlexam.answers.spoken import in_figures
from mlexam.answers.subjects import OWN, RIVAL, Subject
from mlexam.answers.vocabulary import ARITHMETIC, FUNCTIONS, GREEK, HEDGES, LINKS, PROSE
from mlexam.answers.wording import COUNTS, DOUBTS, OPERATIONS

_RESERVED = {
    *ARITHMETIC,
    *OPERATIONS,
    *FUNCTIONS,
    *GREEK.values(),
    *HEDGES,
    *DOUBTS,
    *LINKS,
    *PROSE,
    *COUNTS,
} - {"thousand", "million", "billion"}
_SCALES = {"thousand": "e3", "million": "e6", "billion": "e9"}
_SCALED = re.compile(rf"(?<![\w.,^/])(\d+(?:\.\d+)?) ?({'|'.join(_SCALES)})s?\b", re.IGNORECASE)
_TRAILING_WORDS = re.compile(r"(?<=[\d%)])(?: ?(?:per )?[a-z]{3,}){1,3}(?= *(?:[,;\n)\]+=]|\Z))")
_SHORT_UNIT = re.compile(r"(?<=\d)(?: ?(?:[ckm]m|kg|units?)\^\{?[23]\}?| (?:[gs]|m(?:\^2|/s)?)\Z)")
_RATE = re.compile(r"(?<=[a-z]{2}s)/[a-z]{3,}\Z")  # bits/symbol
_SQUARED_UNIT = (
    r"(?<=[\d)]) ?(?:([a-z]{3,})(?:\^2|\^\{2\}| squared)|(?:squared?|sq\.?) ([a-z]{3,}))"
    r"(?= *(?:[,;\n\]]|\Z))"
)
_SHORT_TIME = r"(?<=[\d)]) ?(min|sec|h|yr)s?\b(?=(?:\^\{?2\}?)? *(?:[,;\n)\]=≈]|\Z))"
_TIMES = {"sec": "second", "min": "minute", "h": "hour", "yr": "year"}
_SIGN = re.compile(r"[\w\\{}]* *([<>]) *0")
_CLASS_NAME = re.compile(r"y = (\d) \(([a-z ]+)\)")
_ROW_NAME = re.compile(r"(?:\A|(?<=[;\n])) *([a-z]{3,}) *:", re.IGNORECASE)
_OWN_REASON = re.compile(r" (?:because|since) [^,;\n]*")
_GLOSS = re.compile(r"(?<=\S) +\(([^()]*)\)")


def with_sheet(typed: Typed, choices: Sequence[str], prose: str, question: str = "") -> Typed:
    """The answer to reword. Where the sheet prints "y = 0 (beech)", beech is y = 0."""
    text = re.sub(r"(?<![., ])\.+\Z| \.\Z", "", normalise(typed.text).strip())
    for number, name in _CLASS_NAME.findall(prose):
        text = re.sub(rf"(?<!\()\b{name}\b:?", f"y = {number}:", text, flags=re.IGNORECASE)
    return typed._replace(text=text, choices=choices, prose=prose, question=question)


def as_figures(typed: Typed) -> Iterator[str]:
    # "four (4)" is one value twice, and must not become a product.
    is_twice = re.search(r"[a-z] \(\d|\d \([a-z]+(?:[- ][a-z]+)*\)\Z", typed.text, re.IGNORECASE)
    yield _without_words(typed.text if is_twice else in_figures(typed.text), typed)
    if typed.entries:
        yield _without_captions(typed.text, typed.entries)


def as_options(typed: Typed) -> Iterator[str]:
    yield _without_glosses(typed.text, typed)
    if "positive" in typed.options and (sign := _SIGN.fullmatch(typed.text)):
        yield {">": "positive", "<": "negative"}[sign[1]]
    if typed.choices:
        with suppress(Unreadable):
            yield _as_letters(re.sub(r"(?<=\d) ?(?:x|by) ?(?=\d)", " * ", typed.text), typed)


def _without_words(text: str, typed: Typed) -> str:
    """Without the problem's own words after a number or before it, and with counts in digits."""
    known = {w.removesuffix("s") for w in re.findall(r"[a-z]{3,}", typed.prose.lower())}
    # Beside a value, an entry's name says which entry it is.
    names = re.findall(r"[a-z]+", " ".join(typed.entries).lower())

    def is_noun(word: str) -> bool:
        stem = word.lower().removesuffix("s")
        is_plural = len(word) > 4 and word.endswith("s") and not word.endswith(("ths", "ss"))
        is_reserved = any(w in _RESERVED or w in names for w in (stem, word.lower()))
        return (stem in known or is_plural or word == "bias") and not is_reserved

    def without_nouns(found: re.Match[str]) -> str:
        return "" if all(w == "per" or is_noun(w) for w in found[0].split()) else found[0]

    def without_square(found: re.Match[str]) -> str:
        unit = (found[1] or found[2]).removesuffix("s")
        is_unit = unit in known and unit not in _SCALES
        return "" if is_unit and unit not in _RESERVED and unit not in names else found[0]

    text = re.sub(_SQUARED_UNIT, without_square, _with_times_spelt_out(text, typed))
    first, _, rest = text.partition(" ")
    if first.lower().removesuffix("s") in known and is_noun(first) and re.match(r"-?[\d.]", rest):
        text = rest
    elif first.lower() in ("both", "all") and typed.entries:
        text = ", ".join([rest] * len(typed.entries))
    elif (bound := re.match(r"(\w) *([<>]) *", text)) and f"{bound[1]} {bound[2]}" in typed.prose:
        text = text[bound.end() :]  # the t of a rule that the sheet prints as z > t
    if not re.search(r"\b[kK]\b", typed.prose):
        text = re.sub(r"(?<=\d)[kK]\Z", "e3", text)
    # Where the sheet counts in thousands, the word is a unit and not a factor.
    text = _SCALED.sub(lambda m: m[1] + _SCALES[m[2].lower()] * (m[2].lower() not in known), text)
    text = _TRAILING_WORDS.sub(without_nouns, _SHORT_UNIT.sub("", _RATE.sub("", text)))
    return re.sub(r"(?<=\d) *: *1\Z", "", text) if "odd" in known else text


def _with_times_spelt_out(text: str, typed: Typed) -> str:
    """Minutes for "min", which is also a function, provided that the sheet counts in minutes."""

    def units(prose: str) -> set[str]:
        return {unit for unit in _TIMES.values() if re.search(rf"\b(?:{unit}s|per {unit})", prose)}

    def spelt_out(found: re.Match[str]) -> str:
        unit = _TIMES[found[1]]
        return f" {unit}s" if unit in (units(typed.question) or units(typed.prose)) else found[0]

    return re.sub(_SHORT_TIME, spelt_out, text)


def without_reasons(typed: Typed) -> str:
    """Options that each have a reason of their own."""
    from mlexam.answers import remarks

    reasons = _OWN_REASON.findall(typed.text)
    subject = Subject("", dict.fromkeys(names_of(typed.options, typed), RIVAL), is_list=True)
    with suppress(Unreadable):
        for reason in reasons:
            remarks.check(reason, subject)
        return _OWN_REASON.sub("", typed.text) if len(reasons) > 1 else ""
    return ""


def names_of(options: Sequence[str], typed: Typed) -> dict[str, str]:
    """The option that each phrase would name in a remark, by its atoms."""
    others = labels.Options(tuple(options)).spellings.items()
    named = [
        *((name, option) for name, option in others if len(name) > 2),
        *((name, number) for number, name in _CLASS_NAME.findall(typed.prose)),
        *classes.names(typed).items(),
        *zip(typed.choices, options, strict=False),
        *zip(options, options, strict=True),
    ]
    spelt = {" ".join(atoms(name)): option for name, option in named}
    return spelt | {name: option for name, option in others if name.isdigit()}


def without_row_names(typed: Typed) -> str:
    """Rows under the sheet's names for them, provided that they come in the sheet's order."""
    text, prose = typed.text, typed.prose
    listed = r"\W+(?:and )?".join(_ROW_NAME.findall(text))
    return _ROW_NAME.sub("", text) if re.search(listed, prose, re.IGNORECASE) else text


def _without_captions(text: str, entries: Sequence[str]) -> str:
    """The values after captions that are no names, such as "[0, 2): 5", in the sheet's order."""
    captions = (" *".join(map(re.escape, caption(entry).replace(" ", ""))) for entry in entries)
    found = re.fullmatch("[,;\\s]+".join(rf"{one} *[:=] *([-\d./%]+)" for one in captions), text)
    return ", ".join(found.groups()) if found else text


def _without_glosses(text: str, typed: Typed) -> str:
    """1 for "1 (edible)", unless the bracket has a doubt or another option in it."""

    def dropped(found: re.Match[str]) -> str:
        from mlexam.answers import remarks

        remark = atoms(found[1])
        if option := classes.named(found[1], typed) or _choice_in(found[1], typed):
            is_same = atoms(text[: found.start()])[-1:] == atoms(option)
            return "" if is_same else found[0]
        names = [identity(atoms(name)) for name in (*typed.options, *typed.choices)]
        # The name of one class beside the number of another is a contradiction.
        named = _CLASS_NAME.findall(typed.prose)
        names += [identity(atoms(name)) for number, name in named if number not in text]
        is_open = {"?", *names, *HEDGES} & {*remark, identity(remark)}
        echoes = any(len(name) > 4 and name[:5] in identity(remark) for name in names)
        with suppress(Unreadable):
            remarks.check(found[1], Subject("", {"□": OWN}))
            return found[0] if is_open or echoes else ""
        return found[0]

    return _GLOSS.sub(dropped, text)


def _choice_in(gloss: str, typed: Typed) -> str:
    with suppress(Unreadable):
        return openings.letter(gloss, typed)
    return ""


def _as_letters(text: str, typed: Typed) -> str:
    """The letters of choices that were typed out, alone or each after its letter."""
    letters = dict(zip(typed.choices, typed.options, strict=True))
    lettered = {f"{letter} {choice}": letter for choice, letter in letters.items()}
    if len({choice.partition(" = ")[0] for choice in letters}) == 1:  # z = x², or just x²
        letters |= {choice.partition(" = ")[2]: letter for choice, letter in letters.items()}
    letters |= lettered
    if len({identity(atoms(choice)) for choice in letters}) < len(letters):
        raise Unreadable("The choices cannot be told apart as typed.")
    if text.strip() in letters:
        return letters[text.strip()]
    phrase = typed_atoms(strip_markup(normalise(text)))
    with suppress(Unreadable):
        return letters[labels.label(phrase, tuple(letters))]
    listed = labels.label_list(text, phrase, tuple(letters), typed.entries, typed.gaps)
    return ", ".join(letters.get(one, one) for one in listed)
