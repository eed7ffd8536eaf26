"""Numerals: decimal commas, thousands separators, exponents and recurring digits."""

import re

from mlexam.answers import limits
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.tokens import Token, Tokens
from mlexam.answers.tree import Binary, Node, Number

_RECURRING = re.compile(r"(\d+)\.(\d*)(?:\\\w+\{|\()(\d+)[})]")
_SPACING = re.compile("[ '_]")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|[1-9]\d?(?:,\d\d)+,\d{3}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2},\d{3}")
_DECIMAL_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?")
_LEADING_GROUP = re.compile(r"[1-9]\d{0,2}(?: \d{3})*")
_NEXT_GROUP = re.compile(r"\d{3}(?:\.\d*)?")


def is_tight_comma(tokens: Tokens, index: int) -> bool:
    """Whether this is a comma with digits hard against both sides, as in 0,25."""
    if not 0 < index < len(tokens) - 1 or not tokens[index].is_symbol(","):
        return False
    before, comma, after = tokens[index - 1 : index + 2]
    return before.kind == after.kind == "number" and not comma.spaced and not after.spaced


def join_numerals(tokens: Tokens) -> Tokens:
    """Make one token of 0,25 and of 1 000, where neither comma nor space separates entries."""
    joined: list[Token] = []
    for index, token in enumerate(tokens):
        if is_tight_comma(tokens, index) or is_tight_comma(tokens, index - 1):
            joined[-1] = joined[-1]._replace(text=joined[-1].text + token.text)
        elif joined and _continues(joined[-1], token, tokens[index + 1 : index + 2]):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {token.text}")
        else:
            joined.append(token)
    return joined


def _continues(number: Token, token: Token, following: Tokens) -> bool:
    return (
        number.kind == token.kind == "number"
        and bool(_LEADING_GROUP.fullmatch(number.text) and _NEXT_GROUP.fullmatch(token.text))
        # 1 100/300 is a mixed number.
        and not (following and following[0].is_symbol("/") and token.text[0] != "0")
    )


def numeral(text: str, *, whole: bool) -> Node:
    """Read a number token. Where a `whole` number is expected, 1,250 has only one meaning.

    >>> numeral("0,250", whole=False)
    Number(digits='0.250', exponent=None)
    """
    limits.check(len(text), limits.MAX_DIGITS, "digits in one number")
    if text.isdigit():
        return Number(text.lstrip("0") or "0")
    if recurring := _RECURRING.fullmatch(text):
        return _recurring(*recurring.groups())
    text = _SPACING.sub("", text)
    if "," in text:
        text = _resolve_commas(text, whole)
    elif text.count(".") > 1:
        text = text.replace(".", "")
    digits, _, exponent = text.lower().partition("e")
    if exponent and abs(int(exponent)) > limits.MAX_EXPONENT:
        raise limits.out_of_range()
    units, _, places = digits.partition(".")
    digits = (units.lstrip("0") or "0") + (f".{places}" if places else "")
    return Number(digits, int(exponent) if exponent else None)


def _resolve_commas(text: str, whole: bool) -> str:
    if _AMBIGUOUS.fullmatch(text) and not whole:
        raise Unreadable(
            f"{quote(text)} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Type the one you mean."
        )
    if _THOUSANDS.fullmatch(text):
        return text.replace(",", "")
    if _DECIMAL_COMMA.fullmatch(text):
        return text.replace(".", "").replace(",", ".")
    raise Unreadable(f"{quote(text)} is not one number. Give one value, with a point for decimals.")


def _recurring(units: str, fixed: str, repeated: str) -> Node:
    top = int(units + fixed + repeated) - int(units + fixed)
    return Binary("/", Number(str(top)), Number("9" * len(repeated) + "0" * len(fixed)))
