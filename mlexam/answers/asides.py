"""An answer among other words: a lead-in before it, and a remark or a second form after it."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mlexam.answers import limits, remarks, wording
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.kinds.base import Kind, Reading, Typed
from mlexam.answers.phrases import atoms, unaccented
from mlexam.answers.tree import Percent
from mlexam.answers.vocabulary import HEDGES, among


def _any(phrases: tuple[str, ...]) -> str:
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, phrases))})(?![\w'])"


_PREPOSITIONS = (*wording.PREPOSITIONS, *wording.CIRCUMSTANCES)
_UNSPACED = "|".join(wording.UNSPACED_FILLERS)
_PREPOSITION = re.compile(rf" ({_any(_PREPOSITIONS)})", re.IGNORECASE)
_SUBJECT = re.compile(rf"((?:[^\W\d_]+(?:'s)?,? ){{1,8}}?){_any(wording.VERBS)}:? ", re.IGNORECASE)
_FIRST_WORD = re.compile(
    rf"({_UNSPACED}|F1|R2|e\.g\.|(?i:ans)(?:-|:-)(?= ?[A-Za-z])|[^\W\d不非]{{1,6}}[是为])[ :]*"
    r"|([^\W\d_]+)(?:'(?:s|d|ll|m|re|est))?(?:[.,:]*\s+|:)"
)
_PART_NAME = re.compile(r"(?:\(?\d?[a-h]\)|Q\d+[a-h]?[.:)]|>>>?) *")
_ITEM_NUMBER = re.compile(r"(?:\d{1,2}[.)]|[-*☑✓✔]) +(?=[A-Za-z(])")
_METHOD = re.compile(rf"{_any(wording.METHODS)}[^,]*(, )", re.IGNORECASE)
_FLOURISH = re.compile(
    rf"(?:\s|(?<=[\d)%])\s?=|(?<![.,])(?<!, )\.|[✓✔✅∎☺\U0001f600-\U0001f60e🙂👍]|:-?\)"
    rf"|(?<![\d)!])!|{_UNSPACED})+\Z"
)
_CUT = re.compile(
    r"[,;:](?!\d)|\.(?=\s)|\n| [(\[#]| ?(?:[→∝]|[-=]>)| -+ | //|(?<=[A-Za-z])-- ?|(?<=[)\]]) "
    rf"| (?={_any((*wording.REASONS, *wording.CONNECTIVES, *_PREPOSITIONS, 'but'))})"
    r"| (?=[=≈]|[<>≤≥] ?-?[\d.]+\Z|(?<=\d )[a-z]{3}|[^\W\d_]+(?:[ .,'][^\d]*)?\Z|\d+-\d+\Z)",
    re.IGNORECASE,
)
_REASON = re.compile(_any(wording.REASONS), re.IGNORECASE)
_FILLERS = (*wording.FILLERS, "on", "by", "in")
_CONCLUSION = re.compile(rf"(?:{_any(wording.CONCLUSIONS)}|[-=]>)[ ,:]*", re.IGNORECASE)
_LINK = re.compile(
    rf"(?:[-=]>|[\s,;:.=≈→∝]|{_any(wording.RESTATEMENTS)}|({_any(wording.ALTERNATIVES)}))*",
    re.IGNORECASE,
)
_INTRODUCED = re.compile(rf"\W*{_any((*wording.REASONS, *wording.CONNECTIVES))}", re.IGNORECASE)
_REJECTION = re.compile(
    r"(?:(?:(?:it|this|the answer)(?:'s| is) )?not (\S+)|(\S+) is (?:wrong|incorrect))"
    r"([,;.]? but|[,;.]| -) (.+)",
    re.IGNORECASE,
)
_TWO_GUESSES = re.compile(r"\.\d+ ?/ ?\d*\.|\d ?- ?\d")  # 0.31/0.32, or 18 - 19
_WORD = re.compile(r"[^\W\d_]+")
_RATE = re.compile(r"\bper (?!cent|mil)[a-z]+")
_VAGUENESS = re.compile(r"(?<=[\d%]) ?(?:-?ish|or so)\b")


class Search:
    """Looks for the one answer in a text. `read` gives the reading of a piece, if it has one."""

    def __init__(
        self, kind: Kind[Any, Any], typed: Typed, read: Callable[[str], Reading | None]
    ) -> None:
        self.kind, self.typed, self._read = kind, typed, read
        self.readings: dict[str, Reading | None] = {}
        self.characters = 0

    def read(self, text: str) -> Reading | None:
        if (text := text.strip()) not in self.readings:
            self.characters += len(text) + 10
            limits.check(self.characters, limits.MAX_SEARCHED, "characters' worth of remarks")
            self.readings[text] = self._read(text) if text else None
        return self.readings[text]

    def queried(self) -> Reading | None:
        """A lone answer with a question mark after it, which offers no other.

        After an open list, the mark may doubt only the last member, or stand for one more.
        """
        answer = self.typed.text.removesuffix("?")
        is_open = self.kind.is_list and not re.fullmatch(r"[(\[{][^?]*[)\]}]", answer.strip())
        is_ended = re.fullmatch(r"[^?]*[\w)\]}%] ?", answer) and answer != self.typed.text
        is_lone = is_ended and not is_open and not _TWO_GUESSES.search(answer)
        return self.read(answer) if is_lone else None

    def find(self, text: str) -> Reading | None:
        """None if nothing here reads as an answer. Unreadable if the rest does not let it stand."""
        text = _VAGUENESS.sub("", _FLOURISH.sub("", text))
        if reading := self._after_rejection(text):
            return reading
        try:
            return self._after_lead_in(text) or self._conclusion(text)
        except Unreadable:
            if reading := self._conclusion(text):
                return reading
            raise

    def _after_rejection(self, text: str) -> Reading | None:
        """The second answer of "not C, it is B", provided that it is not the first again."""
        found = _REJECTION.fullmatch(text)
        rejected = found and self.read(found[1] or found[2])
        if not (found and rejected and (reading := self._after_lead_in(found[4]))):
            return None
        is_same = self._agree(rejected, reading) or {*rejected.names} & {*reading.names}
        is_one_list = self.kind.is_list and (found[3] == "," or self.kind.has_entries)
        return None if is_same or is_one_list else reading

    def _after_lead_in(self, text: str) -> Reading | None:
        for body in self._without_fillers(text):
            if reading := self.read(body) or self._before_remark(body):
                return reading
        subject = _SUBJECT.match(text)
        if not subject or {*atoms(subject[1])} & {*HEDGES, *wording.NEGATIONS, *wording.FAULTS}:
            return None
        if reading := self._after_lead_in(text[subject.end() :]):
            self._check(subject[1], reading)
        return reading

    def _without_fillers(self, text: str) -> Iterator[str]:
        yield text
        if name := (_PART_NAME if self.kind.is_value else _ITEM_NUMBER).match(text):
            if not self.kind.is_value and self.read(name[0]):
                return
            yield (text := text[name.end() :])
        passed = ""
        while (first := _FIRST_WORD.match(text)) and (first[1] or self._is_filler(first[2])):
            # A loss of 2 is 2, but the derivative of x^2 is not x^2.
            takes_of = self.kind.input == "box" or re.search(r"direction \Z", passed)
            if first[2] == "of" and not takes_of:
                return
            passed, text = first[0], text[first.end() :]
            if text.startswith("- "):  # a dash, or a minus sign?
                if self.kind.is_value:
                    return
                text = text[2:]
            yield text

    def _is_filler(self, word: str) -> bool:
        """Not if it could be an answer."""
        plain = unaccented(word)
        if self.kind.is_value:
            return among(plain, _FILLERS + wording.VALUE_FILLERS)
        is_listed = word not in ("A", "cs") and among(plain, _FILLERS + wording.OPTION_FILLERS)
        return is_listed and (word == "I" or not self.read(word))

    def _is_plain(self, word: str) -> bool:
        """Whether it can follow an answer with nothing to set it apart, as a unit can."""
        is_plural = len(word) > 4 and word.endswith("s") and not word.endswith("ss")
        is_counted = self.kind.input == "box" and is_plural
        return is_counted or self._is_filler(word)

    def _check(self, remark: str, reading: Reading, *, is_reason: bool = False) -> None:
        remarks.check(remark, self.kind.subject(reading, self.typed), is_reason=is_reason)

    def _before_remark(self, text: str) -> Reading | None:
        for cut in reversed([found.start() for found in _CUT.finditer(text)]):
            answer, remark = text[:cut], text[cut:]
            if _is_closed(answer) and (reading := self.read(answer)):
                if restated := self._restated(reading, remark):
                    return restated
                if self._is_remark(answer, remark):
                    self._check(remark.lstrip(" \n,;:.-#/"), reading)
                    return reading
        return None

    def _is_remark(self, answer: str, text: str) -> bool:
        """Whether this is prose that is set apart, and not the rest of a faulty answer."""
        kind, aside = self.kind, _REASON.split(text)[0]
        is_bracketed = answer.rstrip()[-1] in ")]}"
        outside = re.sub(r"\([^()]*\)", "", aside)
        if kind.is_list and not is_bracketed and re.search(r"[,;\n].*\d", outside, re.DOTALL):
            return False  # more entries
        if kind.input == "formula" and re.search(r"\A -|=", aside):
            return False  # more terms
        if kind.input == "formula" and (answer.endswith(" I") or _has_symbols(aside)):
            return False
        if re.match(r" (?:of th(?:at|is)\b|- \w+\Z)", text) and kind.input == "box":
            return False
        if not any(len(word) > 1 or not word.isascii() for word in _WORD.findall(text)):
            return self._is_figures_remark(answer, text)
        if _INTRODUCED.match(text) or re.match(r" [(\[#]| but not ", text):
            return True
        if text[0] == " " and not re.match(" (?:-+ |//|→|-> |= [a-z]{3})", text):
            return self._runs_on(answer, aside)
        if kind.is_value and "=" in aside and not _PREPOSITION.match(text[1:]):
            return False  # another named value
        words = _WORD.findall(text)
        is_prose = (
            len(words) > 1
            or text.startswith(" -")
            or (kind.is_list and is_bracketed)
            or not (kind.is_value or kind.is_list)
        )
        return (is_prose and max(map(len, words)) > 2) or self._are_plain(text)

    def _is_figures_remark(self, answer: str, text: str) -> bool:
        """A comparison, a setting, a list of names or a tally; or the value beside a letter."""
        if self.kind.is_value:
            is_aside = re.match(r" \(.*(?:=|[A-Za-z]\d?, )| #", text)
            return bool(is_aside or re.fullmatch(r" [<>≤≥] ?-?[\d.]+", text))
        is_lettered = answer.strip("()").isalpha() and not self.kind.is_list
        is_marked = (
            is_lettered and len(answer.strip("()")) == 1 and (answer[-1] == ")" or text[0] in ".:")
        )
        return bool(re.match(r" \(.*\d| \d+-\d+\Z", text) or (is_marked and re.search(r"\d", text)))

    def _runs_on(self, answer: str, text: str) -> bool:
        """Whether words with nothing to set them apart are a remark."""
        kind, first = self.kind, text.split()[0].lower()
        if answer == "a":
            return False  # an article
        if answer.lower() == "no":
            return first == "it"  # "no solution" is no verdict
        if self._are_plain(text):
            return True
        if first in wording.PREPOSITIONS or kind.input == "formula":
            rest = _WORD.findall(text)[1:]
            return first in _PREPOSITIONS and all(len(w) == 1 or self._is_plain(w) for w in rest)
        is_marked = answer[-1] == ")" and not (kind.is_value or kind.is_list)
        is_counted = kind.input == "box" and len(first) > 3 and self._is_plain(first)
        is_counted &= not re.search(r"\band \d", text)  # 8 weights and 2 biases
        return first in wording.CIRCUMSTANCES or is_marked or is_counted

    def _are_plain(self, text: str) -> bool:
        words = _WORD.findall(_RATE.sub("", text))
        return all(map(self._is_plain, words)) and not re.search(r"\d|[^\w\s.,()']", text)

    def _restated(self, first: Reading, text: str) -> Reading | None:
        """The one to mark of two forms of an answer, as in a chain."""
        inner = text.strip(" ,")
        inner = inner[1:-1] if inner[:1] == "(" and _is_closed(inner[1:-1]) else inner
        link = _LINK.match(inner)
        assert link
        is_linked = bool(re.search(r"[\w=≈→∝]", link[0])) or text.startswith(" (")
        if not is_linked and (self.kind.is_list or text[0] == " "):
            return None
        try:
            second = self.find(inner[link.end() :])
        except Unreadable:
            return None
        if not second:
            return None
        if not self._agree(first, second) or (link[1] and _are_two_guesses(first, second)):
            if link[1] or len(atoms(inner[link.end() :])) < 2:
                raise Unreadable(
                    f"{quote(first.text)} and {quote(second.text)} are two answers. Give one "
                    "answer, and only that."
                )
            return None
        is_closed_form = first.exact and not all(q.whole for q in first.quantities)
        return first if is_closed_form or self.kind.any_scale else second

    def _agree(self, first: Reading, second: Reading) -> bool:
        pairs = (first, second), (second, first)
        return first.shape == second.shape and any(all(self.kind.right(*p, False)) for p in pairs)

    def _conclusion(self, text: str) -> Reading | None:
        """The answer after an argument, as in "3 votes to 2, so trout"."""
        *_, last = None, *_CONCLUSION.finditer(text)
        last = last or _METHOD.match(text)
        if not last or not (reading := self.find(text[last.end() :])):
            return None
        argument = text[: last.start(last.lastindex or 0)].strip(" ,;.")
        if "=" not in _REASON.split(argument)[0] and self.find(argument):
            return None
        self._check(argument, reading, is_reason=True)
        return reading


def _has_symbols(remark: str) -> bool:
    """Beside a formula, a variable could start another, except in "for all z"."""
    symbols = [word for word in _WORD.findall(remark) if len(word) < 2 or not word.isascii()]
    return bool({*symbols} - {"a", "I", "s"}) and not remark.startswith(" for all ")


def _is_closed(text: str) -> bool:
    depth = 0
    for character in text:
        depth = max(depth + (character in "([{") - (character in ")]}"), 0)
    return not depth


def _are_two_guesses(first: Reading, second: Reading) -> bool:
    """0.375 or 0.376 is a hedge, though each passes for the other."""
    return any(
        a.figures
        and b.figures
        and a.value != b.value
        and type(a.node) is type(b.node) is not Percent
        for a, b in zip(first.quantities, second.quantities, strict=False)
    )
