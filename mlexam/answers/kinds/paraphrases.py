"""Other ways to put a list, an array or a formula, which need nothing but a part's options.

Most are tried only on an answer that does not read as it stands. An empty text is no paraphrase.
"""

import re
from collections.abc import Iterator

from mlexam.answers.characters import normalise
from mlexam.answers.kinds.base import Typed
from mlexam.answers.spoken import in_figures
from mlexam.answers.vocabulary import FUNCTIONS, GREEK
from mlexam.answers.wording import MEASURES, SYNONYMS, TRUTH

_DEFINITION = re.compile(r"(.+?),? (?:where|with) ([^\W\d]) ?= ?([^=]+)")
_JOINT = re.compile(r",? (?:(?:and )?then|as well as|and also|plus|followed by|y) (?=[\w(-])")
_VERDICT = re.compile(r"\(?(\w)\b\W*(?:is )?(\w+|[✓✔✗✘])")
_NAME_AND_VALUE = re.compile(
    r"(?:\A|(?<=[,;] )|(?<=and ))(?:the )?(?!and\b)"
    rf"([^\W\d]\w*(?= is )|(?:{'|'.join(MEASURES)})\b)(?: is)? (?=-?[\d.])"
)
_UNIT_VECTORS = re.compile(r"(-?[\d./]*)[iî]([-+][\d./]*)[jĵ](?:([-+][\d./]*)k)?")
_ARROW = r" *(?:--?>|→) *"
_STEP = r"-?(?:[\d./]|√|sqrt\(\d+\))+"
_ORDINALS = ("first", "second", "third", "fourth")
_ROW = re.compile(
    rf"[,;\s]*(?:and )?\b(?:row ?(\d)|r(\d)|({'|'.join(_ORDINALS)}) row)\b *(?:[:=]|is)? *",
    re.IGNORECASE,
)


def in_digits(typed: Typed) -> str:
    """One and 3rd as 1 and 3, where the options are numbers."""
    if not all(re.search(r"\d", option) for option in typed.options):
        return typed.text
    return re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", in_figures(typed.text))


def as_plain_list(typed: Typed) -> str:
    text = re.sub(r"(?m)^[-*] ", "", in_digits(typed))  # bullets
    if typed.shape and 2 < typed.shape[0] == len(pieces := re.split("[/|]", text)):
        text = ", ".join(pieces)  # one for each entry, so these are no alternatives
    return _JOINT.sub(", ", re.sub(r"\} ?∪ ?\{| \| ", ", ", text))


def in_other_words(typed: Typed) -> str:
    """An option for its synonym, and "not" for its short forms."""
    for option in typed.options:
        if typed.text.lower() in SYNONYMS.get(option, ()):
            return option
    return re.sub(r"\bnon[- ]?", "not ", typed.text.replace("n't ", " not "), flags=re.IGNORECASE)


def ticked(typed: Typed) -> str:
    """The options called true, where every one is given a verdict: A: true, B: false."""
    pairs = [_VERDICT.fullmatch(piece.strip()) for piece in re.split(r"[,;\n]", typed.text)]
    verdicts = [(pair[1].upper(), TRUTH.get(pair[2].lower())) for pair in pairs if pair]
    is_whole = all(pairs) and [name for name, truth in verdicts if truth] == list(typed.options)
    return ", ".join(n for n, truth in verdicts if truth == "true") or "none" if is_whole else ""


def as_entries(text: str) -> Iterator[str]:
    """A vector said in a sentence, or written with unit vectors."""
    yield _NAME_AND_VALUE.sub(r"\1 = ", text)
    yield _JOINT.sub(", ", text)
    yield re.sub(r"\A\((.+)\)\Z", lambda m: m[1].replace("|", "; "), text)  # the German (3|-1)
    yield re.sub(r"\\binom\{([^{}]*)\}\{([^{}]*)\}", r"[\1; \2]", text)
    yield re.sub(r"(?:\A|[,;]?\s+)\(?([a-h]|\d)\) ", r"; \1: ", text).removeprefix(
        "; "
    )  # a) 2 b) 3
    if (axes := _UNIT_VECTORS.fullmatch(text.replace(" ", ""))) is not None:
        yield ", ".join(f"{c}1" if c in "+-" else c for c in axes.groups() if c is not None)


def without_arrows(typed: Typed) -> str:
    """10 → 13 → 19, with a number for each entry. Just two could be a place and its value."""
    if ">" not in typed.text and typed.text.isascii():
        return ""
    steps = re.split(_ARROW, re.sub(r"\A[(\[](.*)[)\]]\Z", r"\1", normalise(typed.text).strip()))
    fits = len(steps) > 2 and typed.shape == (len(steps), 1)
    is_list = fits and all(re.fullmatch(_STEP, step) for step in steps)
    return "; ".join(steps) if is_list else ""


def as_rows(text: str) -> str:
    """Rows that are numbered in order, or joined by "and"."""
    text = re.sub(r"(?is)\Atop row(.*)bottom row", r"row 1\1row 2", text)
    text = re.sub(r" \(\d ?[x*] ?\d\)\Z", "", text)
    numbers = [m[1] or m[2] or str(_ORDINALS.index(m[3].lower()) + 1) for m in _ROW.finditer(text)]
    if len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]:
        return _ROW.sub(";", text).removeprefix(";")
    return re.sub(r"(?<=[)\]]),? and (?=[(\[])", ", ", text)


def with_colons_dividing(text: str) -> str:
    """Alone, 3:8 could be odds. Before its result or beside brackets, the colon divides."""
    return (
        re.sub(r"(?<=[\d)]) ?: ?(?=[\d(])", "/", text)
        if re.search(r":.*=|\) ?:|: ?\(", text)
        else text
    )


def with_definition(text: str) -> str:
    """s(1 - s), where s = σ(z), with the definition put in."""
    if not (found := _DEFINITION.fullmatch(text)):
        return text
    formula, name, value = found.groups()
    known = (*FUNCTIONS, *GREEK.values())
    used = re.sub(
        r"[^\W\d_]+(?![\w])",
        lambda run: run[0] if run[0] in known else run[0].replace(name, f"({value})"),
        formula,
    )
    return text if used == formula else used
