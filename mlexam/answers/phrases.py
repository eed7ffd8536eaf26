"""Phrases: worded answers as atoms, which ignore case, accents, brackets, quotes and markup."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from mlexam.answers.characters import normalise
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.markup import strip_markup
from mlexam.answers.printouts import strip_printout
from mlexam.answers.vocabulary import GREEK, HEDGES, NOUNS, among
from mlexam.answers.wording import REASONS

Atoms = Sequence[str]

SEPARATOR = ","
RELATIONS = ("=", ":", "→", "is", "are")

_NOT_IN_NAMES = {*HEDGES, *REASONS, *"≠!?/,", "wrong", "incorrect"} - {"bc", "car"}
_ATOM = re.compile(
    r"""
      (?<![^\W_]) [-+] \d+ (?:\.\d+)? | \d+ (?:\.\d+)?
    | [^\W\d_]+
    | [-=]+> | [<>!=]=
    | \n | [^\s\w()\[\]{}"'.^]
    """,
    re.VERBOSE,
)
_SYNONYMS = {
    **GREEK,
    ";": SEPARATOR,
    "\n": SEPARATOR,
    "==": "=",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "->": "→",
    "-->": "→",
    "=>": "→",
}
_JOINING_HYPHEN = re.compile(r"(?<=[^\W\d_]{2})-(?=[^\W\d_])|(?<=[^\W_])-(?=[^\W\d_]{2})")
_CONTAINER = re.compile(r"\b(?:array|tensor|set|c|str_)(?=\()|\\(?:begin|end)\{\w+\}")
_LIST_MARKER = re.compile(r"(?<![^\s,;])(\w{1,4})\)")
# The arguments of a name such as h(1, 2), the # of #2, and a transpose.
_DECORATION = re.compile(r"(?<=\w)\([^()]*\)(?= *=)|#(?=\d)|(?<=[\])}])\^\{?T\}?\Z")
_BRACKETS = re.compile(r"[()\[\]{}]")


def atoms(text: str) -> list[str]:
    """Split text into words, numbers and signs.

    >>> atoms("(ii) Semi-Supervised; +1.0")
    ['ii', 'semi', 'supervised', ',', '1']
    """
    text = strip_printout(strip_markup(normalise(text))).replace("\\\\", SEPARATOR)
    text = _JOINING_HYPHEN.sub(" ", _CONTAINER.sub("", text))
    if not text.isascii():
        text = unaccented(text.replace("≠", "!=").replace("·", "*"))
    return [_canonical(atom) for atom in _ATOM.findall(text)]


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _canonical(atom: str) -> str:
    if atom[-1].isdigit():
        return (atom.rstrip("0").rstrip(".") if "." in atom else atom).removeprefix("+")
    return _SYNONYMS.get(atom, atom).casefold()


def typed_atoms(text: str) -> list[str]:
    """The atoms of normalised text, whose brackets must pair, except in list markers such as b)."""
    marked = _LIST_MARKER.search(re.split("[,;]", text)[0])
    if not _balanced(text) and not (marked and _balanced(_LIST_MARKER.sub(r"\1", text))):
        raise Unreadable(f"The brackets in {quote(text)} do not match. Check each pair.")
    if re.search(r",\s*,", text):
        raise Unreadable(f"An entry is missing between two commas in {quote(text)}.")
    found = atoms(_DECORATION.sub("", text).replace("t's ", "t is "))
    if found[:1] == ["<"] and found[-1:] == [">"]:
        found = found[1:-1]
    while found[-1:] in ([SEPARATOR], ["!"], [":"]):
        found.pop()
    return found


def _balanced(text: str) -> bool:
    expected = []
    for bracket in _BRACKETS.findall(text):
        if bracket in "([{":
            expected.append(")]}"["([{".index(bracket)])
        elif not expected or expected.pop() != bracket:
            return False
    return not expected


def identity(phrase: Atoms) -> str:
    """What two spellings of one phrase share."""
    text = ""
    for atom in phrase:
        # 1 2 is not 12.
        text += " " + atom if text[-1:].isdigit() and atom[0].isdigit() else atom
    return text


def without_nouns(phrase: Atoms) -> Atoms:
    """Drop the words round the 1 of "the class 1" or "1 class", but never the whole phrase."""
    start, end = 0, len(phrase)
    while end - start > 1 and among(phrase[start], NOUNS):
        start += 1
    while end - start > 1 and among(phrase[end - 1], NOUNS):
        end -= 1
    return phrase[start:end]


def without_name(phrase: Atoms, is_option: Callable[[str], object] = lambda _: False) -> Atoms:
    """Drop a leading "y =" or "the answer is", unless it denies what follows or offers another."""
    place = next((index for index, atom in enumerate(phrase) if atom in RELATIONS), 0)
    name, rest = phrase[:place], phrase[place + 1 :]
    if not name:
        return rest if phrase[:1] == ["="] else phrase
    if not name[0].isalpha() or any(atom in _NOT_IN_NAMES for atom in name):
        return phrase
    # C1 is a name though C is an option, and y is what labels are called though it means yes.
    head = identity(name[:2]) if len(name) > 1 and name[1].isdigit() else name[0]
    if head != "y" and (is_option(head) or is_option(identity(name))):
        return phrase
    while rest[:1] and rest[0] in (SEPARATOR, *RELATIONS):
        rest = rest[1:]
    return rest


def not_an_option(found: Atoms, options: Sequence[str]) -> Unreadable:
    listed = ", ".join(options)
    if hedge := next((atom for atom in found if atom in ("or", "?", "maybe")), None):
        return Unreadable(f"{quote(hedge)} leaves the answer open. Give one answer, and only that.")
    said = " ".join(found).replace(" / ", "/")
    subject = f"{quote(said)} is not an option" if found else "No option is named"
    if "/" in found and not re.fullmatch(r"-?[\d.]+/[\d.]+", said):
        subject = "A '/' could mean \"or\", so this is not one answer"
    return Unreadable(f"{subject}. Choose from: {listed}." if options else f"{subject}.")
