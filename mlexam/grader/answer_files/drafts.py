"""Decide whether a line without a label belongs to the answer above it.

Both mistakes cost. A signature that is joined on spoils a right answer, and a second guess that is
dropped lets the first earn marks.
"""

import re
from dataclasses import dataclass, field

from mlexam.grader.answer_files.labels import Label

WORD = re.compile(r"(?<![\w\\])[^\W\d_]{2,}+(?!\d*+(?:[_(^]|\s?=))")
VALUE_WORD = re.compile(
    r"true|false|yes|no|none|and|exp|ln|log|sqrt|pi|abs|alpha|beta|lambda|mu|sigma|theta"
    r"|approx|array|[bp]?matrix|(?-i:[A-H]+|[abw-z]{2,3})",
    re.I,
)
STARTS_AS_VALUE = re.compile(r"[-+−(\[{<]*[.,]?\d+(?!\w)|[=≈]|[Aa]nswer\b")
SECOND_THOUGHT = (
    r"or|maybe|perhaps|possibly|probably|alternatively|actually|either|otherwise|else|instead"
    r"|correction|wait|oops|i meant?|(?:could|might|may|should)(?: also)? be"
)
OPENS_HEDGE = re.compile(rf"\W*(?:or\b|(?:{SECOND_THOUGHT}|and|also)\W+\w+\W*$)", re.I)
HEDGE_WORD = re.compile(rf"\b(?:{SECOND_THOUGHT})\b", re.I)
CANDIDATE = re.compile(r"\d[.,/]\d|(?:\d|\b(?:[A-H]|[Tt]rue|[Ff]alse)\b)(?: if\b|(?! ?\w))")
REFERENCE = re.compile(r"\b(?:(?:question|problem|part|q) ?\d+[a-z]?|\d+[a-h])\b", re.I)
UNFINISHED = re.compile(r"(?:[-+−*×·/^=≈,;&\\]|\b(?:or|and))$", re.I)
ASIDE = re.compile(
    r"\W{0,9}(?:(?:question|problem|exercise|section|part|page|q) ?\d"
    r"|\d+[.):] +(?-i:[A-Z])[^\W\d]{2})"
    r"|[-=_*~`]{2,}\s*(?:$|[^\W\d]{3})|/[/*]|% "  # rules, and other languages' comments
    r"|thank|cheers|regards|best\b|sent from|the end|p\.?s\b",
    re.I,
)
BROKEN_LABEL = re.compile(
    r"[^:]{0,24}:|\(?[a-z][.)]\s+\S|\d+[.)]\s+\S|\d{1,3}(?!e[-+]?\d)[a-h](?! [-+])", re.I
)
DATE_OR_ID = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}|[a-z]?\d{6,}|\S+@\S+", re.I)
PAIR = r"\d{1,2}[-.):]? ?[a-h]"
PAIRS = re.compile(rf"{PAIR}(?:[,; ]+{PAIR})*[,;]?", re.I)
SHORT_WORDS = re.compile(r"[^\W\d]+(?:[ ,;-]+[^\W\d]+)?,?")


def is_prose(text: str) -> bool:
    """Whether text has a word that is no part of a number, a formula or a choice.

    >>> is_prose("Thanks!"), is_prose("exp(x) - 2wx")
    (True, False)
    """
    return any(not VALUE_WORD.fullmatch(word[0]) for word in WORD.finditer(text))


def is_hedge(text: str) -> bool:
    """Whether text offers another answer.

    >>> is_hedge("but it could be 0.75"), is_hedge("Tell me if 1a is missing or unclear")
    (True, False)
    """
    if OPENS_HEDGE.match(text):
        return True
    return bool(HEDGE_WORD.search(text) and CANDIDATE.search(REFERENCE.sub("", text)))


@dataclass
class Draft:
    """An entry that later lines may still add to. It is `closed` once other matter intervenes."""

    label: Label
    number: int
    indent: int
    fault: str = ""
    closed: bool = False
    lines: list[str] = field(default_factory=list)
    _depth: int = 0
    _last: str = ""
    _last_number: int = 0

    def append(self, text: str, number: int) -> None:
        self.lines.append(text)
        self._last = text.strip()
        self._last_number = number
        self._depth += sum(map(text.count, ("(", "[", "{", "\\begin")))
        self._depth -= sum(map(text.count, (")", "]", "}", "\\end")))

    @property
    def unfinished(self) -> bool:
        return self._depth > 0 or bool(UNFINISHED.search(self._last[-5:]))

    def claims(self, label: Label, text: str, indent: int) -> bool:
        """Whether a line that starts like a part id is really more of this answer."""
        if label.sure or self.closed or not self.label.is_part:
            return False
        if indent > self.indent and self.unfinished:
            return True
        if label.style == self.label.style and indent <= self.indent:
            return False
        sibling = label.key[:-1] == self.label.key[:-1] and text.islower() and not label.rest
        if PAIRS.fullmatch(text) and not sibling:  # matching, as in 1B 2A
            return not self._last or bool(PAIRS.fullmatch(self._last))
        return indent > self.indent and not self._last and label.bare

    def takes(self, text: str, number: int, indent: int, mislabelled: bool) -> bool:
        """Whether a line without a label is more of this entry."""
        adjacent = number == self._last_number + 1
        if not self.label.is_part:
            return adjacent and not self._last and not ASIDE.match(text)
        if self._last and is_hedge(text):
            return True
        if self.closed or ASIDE.match(text):
            return False
        if mislabelled and indent <= self.indent and not self.unfinished:
            return False
        if not self._last:
            brief = SHORT_WORDS.fullmatch(text) or STARTS_AS_VALUE.match(text)
            return adjacent or not is_prose(text) or bool(brief)
        if self._depth > 0 and (adjacent or not is_prose(text)):
            return True
        return self._extends(text, adjacent, indented=indent > self.indent)

    def _extends(self, text: str, adjacent: bool, indented: bool) -> bool:
        """Whether a line adds to an answer that could have ended already."""
        if BROKEN_LABEL.match(text) and not self.unfinished:
            listed = BROKEN_LABEL.match(self._last) and len(text.split()) <= 2  # 1: B, then 2: A
            return adjacent and bool(listed or (indented and not is_prose(text)))
        if not is_prose(text):
            has_content = any(map(str.isalnum, text)) and not DATE_OR_ID.fullmatch(text)
            return has_content or self.unfinished
        if not adjacent:
            return False
        if SHORT_WORDS.fullmatch(text) and SHORT_WORDS.fullmatch(self._last):  # a column of labels
            set_below = indented or not self.label.rest
            return self.unfinished or (is_prose(self._last) and (set_below or text.islower()))
        return self.unfinished or bool(STARTS_AS_VALUE.match(text))
