"""Characters: one spelling for each thing that keyboards, phones and Word spell in many ways."""

import re
import unicodedata

_LOOK_ALIKES = {
    "-": "‐‑‒–—―−➖",
    "+": "➕",
    "*": "×∗✕✖⨯\u2062",
    "·": "⋅∙•・‧",
    "/": "÷⁄∕➗⌟┘ᐟ",
    "^": "ˆ",
    "'": "‘’′´ʹʼ٬",
    '"': "“”„«»",
    ",": "、،",
    ";": "؛",
    ":": "∶",
    ".": "。٫",
    "%": "٪",
    "|": "∣│",
    "||": "‖∥",
    "=": "←≔",
    "≈": "≃≅≒∼",
    "→": "⇒⟶⟹↦➔➜➡",
    "≤": "⩽",
    "≥": "⩾",
    "∅": "Ø⌀",
    "[": "【⎡⎢⎣",
    "]": "】⎤⎥⎦",
    "{": "〖",
    "}": "〗",
    "<": "⟨〈‹",
    ">": "⟩〉›",
    "E": "ᴇ⏨",
    "T": "⊤⊺",
    "\n": "\r\v\f\x85\u2028\u2029",
    " ": "\u2061",
    # Invisible marks, and the square that opens a matrix in Word's linear form.
    "": "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\ufe0f\ufeff■",
}
_PLAIN = str.maketrans({c: plain for plain, group in _LOOK_ALIKES.items() for c in group})

_RAISED_DIGITS = "⁰¹²³⁴-⁹"
_RAISED = f"[{_RAISED_DIGITS}⁺⁻⁽⁾ⁱⁿʰʲʳʷʸˡˢˣᵀᵃᵇᵈᵉᵏᵐᵖᵗᶻ]"
_FRACTION = re.compile(f"[¼-¾⅐-⅞]|[{_RAISED_DIGITS}]+/[₀-₉]+")
_SUPERSCRIPT = re.compile(f"(?!⁻[0-9.]){_RAISED}+(?:[.˙/]{_RAISED}+)?")
_SUBSCRIPT = re.compile("[₀-₉₊₋ₐ-ₜᵢⱼ]+")
# Between digits, a raised dot may be a decimal point.
_TIMES_DOT = re.compile(r"(?<!\d)·|·(?!\d)")
_CASIO_MIXED = re.compile(r"(\d+)[⌟┘](\d+)[⌟┘](\d+)")
_CYRILLIC_AND_GREEK = str.maketrans(
    "АВСЕНІЈКМОРЅТХУасеіјорѕхуΑΒΕΖΗΙΚΜΝΟΡΤΥΧοχ", "ABCEHIJKMOPSTXYaceijopsxyABEZHIKMNOPTYXox"
)
_DIGIT = re.compile(r"(?![0-9])\d")


def is_blank(text: str) -> bool:
    """Whether nothing visible was typed."""
    return not (text if text.isascii() else text.translate(_PLAIN)).strip()


def normalise(text: str) -> str:
    r"""Spell text plainly. Raised and lowered characters become LaTeX, so they keep their meaning.

    >>> print(normalise("−３² × 2½"))
    -3^{2} * 2\frac{1}{2}
    """
    if text.isascii():
        return text.translate(_PLAIN)
    text = re.sub("(?<!\\d)۰/(?=\\d)", "0.", text)  # in Persian a slash is the decimal mark
    text = _TIMES_DOT.sub("*", _CASIO_MIXED.sub(r"\1 \2/\3", text).translate(_PLAIN))
    # NFKC alone would turn 3² into 32 and 2½ into 21/2.
    text = _FRACTION.sub(_fraction, text)
    text = _SUPERSCRIPT.sub(lambda m: "^{" + m[0].replace("˙", ".") + "}", text)
    text = _SUBSCRIPT.sub(r"_{\g<0>}", text)
    text = _nfkc(text).translate(_PLAIN)
    return _DIGIT.sub(lambda m: str(int(m[0])), text)


def in_latin_letters(text: str) -> str:
    """Words that only look Latin, as the А and С of a Russian keyboard do, spelt in Latin."""

    def respelt(word: re.Match[str]) -> str:
        latin = word[0].translate(_CYRILLIC_AND_GREEK)
        return latin if latin.isascii() else word[0]

    return text if text.isascii() else re.sub(r"[^\W\d_]+", respelt, text)


def _fraction(match: re.Match[str]) -> str:
    top, bottom = re.split("[/⁄]", _nfkc(match[0]))
    return rf"\frac{{{top}}}{{{bottom}}}"


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
