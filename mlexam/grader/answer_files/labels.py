"""The label that starts an entry: `exam`, `name`, `format`, or a part id in any spelling."""

import re
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

MAX_LABEL = 60

# Only what can stand in a label is folded, one character for one, so that offsets still hold.
FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
FOLD |= dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u3000"), ord(" "))
FOLD |= dict.fromkeys(map(ord, "–—"), ord("-"))

OPENING = r"""(?:[-*+>]\s+|[•◦▪‣·●]\s*|\d{1,3}[.)]\s+(?=\d))?[*_`"]{0,2}"""
PART = r"""
    (?P<word>(?:question|problem|exercise|answer|part|task|q)\.?\ ?)?
    (?P<outer>[(\[])?
    (?P<number>[0-9]{1,3})
    (?:,?\ part\ |[.)_-]?\ {0,2})
    (?P<inner>[(\[]\ ?)?(?P<letter>[a-z])(?(inner)\ ?[)\]])
    (?(outer)[)\]])
"""
FIELD = r"""
    (?P<exam>exam(?:[ _-]?(?:code|id))?|code)
    | (?P<name>(?:(?:student|full|your|my)[ _-]?)?name)
    | (?P<format>format)
"""
SEPARATOR = r"""
    [.)]{0,2}[*_`"]{0,2}\s*+(?:(?P<colon>:=?)(?:(?:\*\*|__)(?=\s|$))?|(?P<sign>=>?|->|→))
    | (?P<stop>\)\.?|\.(?!\d))[*_`]{0,2}
    | [*_`]{0,2}(?:\s|$)
"""
LABEL = re.compile(f"{OPENING}(?:{PART}|{FIELD})(?:{SEPARATOR})", re.I | re.X | re.A)
DIGITS = re.compile(r"\d+")
CASES = str.maketrans(ascii_lowercase + ascii_uppercase, "a" * 26 + "A" * 26)
BARE_CODE = re.compile(r"\w{4}-\w{4}")


class Label(NamedTuple):
    """`rest` is the remainder of the line, and `style` is the label's spelling, as `9(a):`.

    A label is `sure` if no answer could start that way, and `bare` if only a space ends it.
    """

    key: str
    rest: str
    style: str
    sure: bool
    bare: bool

    @property
    def is_part(self) -> bool:
        return self.key[0].isdigit()


@lru_cache(maxsize=1024)  # each line is looked at to tell the format, and again to read it
def find_label(line: str) -> Label | None:
    """What could be a label at the start of a line.

    >>> find_label("Question 1 (B): 2/3")[:2]
    ('1b', '2/3')
    >>> find_label("2e-3") is None
    True
    """
    line = line.strip().lstrip("\u200b\u200e\u200f")
    match = _match(line)
    if not match:
        return None
    rest = line[match.end() :].strip()
    bare = not any(match.group("colon", "sign", "stop", "inner", "outer"))
    if not match["number"]:
        assigned = match["colon"] or match["sign"] or match[0].endswith("\t") or not rest
        if not (assigned or (match["exam"] and BARE_CODE.fullmatch(rest))):
            return None
    style = DIGITS.sub("9", match[0].strip().translate(CASES))
    sure = not match["number"] or bool(match["colon"] or (match["word"] and not bare))
    return Label(_key(match), rest, style, sure, bare)


def find_key(cell: str) -> str:
    """The key that a whole cell or JSON name spells, or "" if it is none.

    >>> find_key("Q1.a)"), find_key("Exam code"), find_key("1a: 3")
    ('1a', 'exam', '')
    """
    cell = cell.strip()
    match = _match(cell)
    return _key(match) if match and match.end() == len(cell) else ""


def _match(text: str) -> re.Match[str] | None:
    return LABEL.match(text[:MAX_LABEL].translate(FOLD))


def _key(match: re.Match[str]) -> str:
    if match["number"]:
        return f"{int(match['number'])}{match['letter'].lower()}"
    return next(field for field in ("exam", "name", "format") if match[field])
