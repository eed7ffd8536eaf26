"""Numbers and arithmetic as they are said aloud, put into figures and signs."""

import re

from mlexam.answers.wording import COUNTS, FOREIGN_COUNTS, PARTS, SCALES

_COUNT = rf"(?:{'|'.join(COUNTS)})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_PART = rf"({'|'.join(PARTS)})s?\b"
_SMALL = rf"(?:[a-z]+ty[- ](?=(?:{'|'.join(list(COUNTS)[1:10])})\b))?{_COUNT}"
_WHOLE = r"(?<![\w.,/^])(\d{1,9})"
# Of 1/2 squared and of minus 2 squared, nobody can tell how much is squared.
_BASE = r"((?<![\w./-])\d+(?:\.\d+)?|(?<![a-z/])[a-z]|\))"
_RECURRING = r"(?:recurring|repeating|\((?:recurring|repeating)\))"
_OUT_OF = r"(?:in|of|out of|upon|sur|von|de|из)(?: the| every)?"
_END = r"(?![\w/^]|[.,]\d)"

_CARDINAL = re.compile(
    # In "two hundred and three quarters", the three belongs to the quarters.
    rf"\b(?:{_SMALL}|a(?= {_SCALE}))(?: {_SCALE}(?:(?: and)? {_SMALL}(?![- ]{_PART}))?)*",
    re.IGNORECASE,
)
_DECIMAL = re.compile(rf"(?:{_WHOLE} |(?<![\w] ))\bpoint((?: \d+)+){_END}", re.IGNORECASE)
_FRACTION = re.compile(
    rf"(?:{_WHOLE} and )?(?:(?:{_WHOLE}|\ban?)[- ]{_PART}|\bhalf\b)(?! (?:of |a )?[\d(])",
    re.IGNORECASE,
)
# These are slow to compile, so that waits until one is wanted.
_SIGNS = (
    (r"(?<=[\d)] )minus\b", "-"),
    (r"\b(?:negative|neg|minus) (?=[\d.(])", "-"),
    (r"\(-\) ?(?=[\d.])", "-"),  # a calculator's key
    (r"(\d+)分[之の](\d+)", r"\2/\1"),
    (r"(?<=\d)'(?=\d\d?\b)", "."),  # the Spanish decimal mark
    (r"(?<=\d) times (?=out of)", " "),
    (r"\A(\d+)(?:st|nd|rd|th|-?D|-(?:fold|dimensional|NN))\Z", r"\1"),
    (r"\Apositive (?=[\d.])", ""),
    (r"(?<=\d) ?(?:per ?cent|pct|prozent|por ?ciento|pour ?cent)\b", "%"),
    (r"\A%(\d+(?:[.,]\d+)?)\Z", r"\1%"),
    (r"(?<=\d) ?‰", "e-3"),
    (r"\bdivided by\b", "/"),
    (r"\bmultiplied by\b", "*"),
    (r"\b(?:the )?square ?root(?: of)?\b(?= [\d(a-z])|\broot of\b", "sqrt"),
    (r"\b(?:the )?natural log(?:arithm)?(?: of)?(?= \d)", "ln"),
    (r"\blog base (\d+) of\b", r"log_\1"),
    (r"\b(ln|log|exp|sigmoid|sqrt|sin|cos|tanh) of\b", r"\1"),
    (r" to the (?:power (?:of )?)?(?=-?[\d(]|-?[a-z]\b)", "^"),
    (
        rf"{_BASE} squared\b(?! (?!plus|over|times)[a-z]{{4}})",
        r"\1^2",
    ),
    (rf"{_BASE} cubed\b", r"\1^3"),
    (r"(?<=\d) factorial\b", "!"),
    (
        rf"{_WHOLE} {_OUT_OF} (\d+(?:,\d{{3}})*){_END}",
        r"\1/\2",
    ),
    (r"(?<=\d)(/\d+)(?:th|rd|nd)s?\b", r"\1"),
    (
        rf"(?<![\d.])(\d+)\.(\d)\2* ?{_RECURRING}",
        r"\1.(\2)",
    ),
    (rf"(\d\.\d+?)(\d)\2+ ?{_RECURRING}", r"\1\\overline{\2}"),
)
_BINOMIAL = re.compile(
    r"""
      \bn?C\ ?\( (\d+) \ ?[,;]\ ? (\d+) \)
    | (?<![\w.^]) (\d+) \ ?(?:[Cc]|nCr|\\?choose)\ ? (\d+) (?![\d.])
    | [_^]\{? (\d+) \}? C _\{? (\d+) \}?
    | \\[dt]?binom\ ?\{ (\d+) \}\ ?\{ (\d+) \}
    """,
    re.VERBOSE,
)
# Countries differ on which of these numbers goes below, but only the larger can be chosen from.
_SCRIPTED = re.compile(r"\bC[_^](?:\{(\d{1,9})\}|(\d))[_^](?:\{(\d{1,9})\}|(\d))")
_PERMUTATIONS = re.compile(r"(?<![\w.^])(\d+) ?(?:P|nPr) ?(\d+)(?![\d.])")


def in_figures(text: str) -> str:
    """Whatever is not understood is left alone, for the grammar to refuse.

    >>> in_figures("minus one and a half"), in_figures("twenty-five per cent")
    ('-1 1/2', '25%')
    """
    if text.lower() in FOREIGN_COUNTS:
        return str(FOREIGN_COUNTS[text.lower()])
    text = _CARDINAL.sub(_cardinal, text)
    text = _DECIMAL.sub(lambda m: f"{m[1] or 0}.{m[2].replace(' ', '')}", text)
    text = _FRACTION.sub(_fraction, text)
    for pattern, plain in _SIGNS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text


def _cardinal(found: re.Match[str]) -> str:
    total = group = 0
    for word in re.split("[- ]", found[0].lower()):
        if word == "hundred" and group < 100:
            group *= 100
        elif word in SCALES and group and word != "hundred":
            total, group = total + group * SCALES[word], 0
        elif word in COUNTS or word == "a":
            group += COUNTS.get(word, 1)
        elif word != "and":
            return found[0]
    # In "five point six million" the scale is of the whole decimal.
    is_places = found.string[: found.start()].lower().endswith("point ")
    return found[0] if is_places and total else str(total + group)


def _fraction(found: re.Match[str]) -> str:
    units, top, part = found.groups()
    bottom = PARTS.get((part or "half").lower())
    return f"{units or ''} {top or 1}/{bottom}".lstrip() if bottom else found[0]


def with_counting_functions(text: str) -> str:
    """Binomial coefficients and permutations in the one notation that the grammar has.

    >>> with_counting_functions("5C2 + C(4, 1)")
    'binomial(5, 2) + binomial(4, 1)'
    """

    def binomial(numbers: list[str]) -> str:
        return f"binomial({', '.join(numbers)})"

    text = _BINOMIAL.sub(lambda m: binomial([n for n in m.groups() if n]), text)
    text = _SCRIPTED.sub(lambda m: binomial(sorted(filter(None, m.groups()), key=int)[::-1]), text)
    return _PERMUTATIONS.sub(r"(\1!/(\1 - \2)!)", text)
