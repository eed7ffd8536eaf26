"""Chains such as `P(A) = 1/3 ≈ 0.33`: names, then values that must agree.

Only one member of a chain is marked, so a chain cannot hold a second guess.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from mlexam.answers import limits
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.gaps import GAP
from mlexam.answers.grammar import formula
from mlexam.answers.letters import unknown_word
from mlexam.answers.plain import plain
from mlexam.answers.quantities import Quantity, quantity
from mlexam.answers.sampling import agree, sample
from mlexam.answers.tokens import END, Token, Tokens, has, spell, split, trim
from mlexam.answers.tolerance import passes
from mlexam.answers.tree import Node, Variable, walk
from mlexam.answers.vocabulary import HEDGES, LINKS, UNITS, among
from mlexam.answers.wording import REASONS

T = TypeVar("T")

RELATIONS = ("=", "≈", "→", ":")
_CLAUSES = {*REASONS, "where"} - {"cos", "car"}
_APPROXIMATELY = Token("symbol", "≈", True)
_OPERATORS = ("+", "-", "*", "/", "^", "_", "@")
_FRACTION = re.compile(r"-?(?:[\d,]+ ?/ ?[\d,]+|\\frac\{[\d,]+\}\{[\d,]+\})")
_NOT_IN_NAMES = (",", ";", "<", ">", "≤", "≥", "≠", "±", "!", "?", "¬")


def links(tokens: Tokens) -> list[Tokens]:
    """The members of a chain, names included."""
    tokens = trim(tokens, ".,;")
    if tokens and tokens[-1].is_group("(") and has(_relate(tokens[-1].items[:1]), *RELATIONS):
        tokens = [*tokens[:-1], *tokens[-1].items]
    *earlier, last = map(trim, split(_relate(tokens), *RELATIONS))
    members = [*filter(None, earlier), last]
    limits.check(len(members), limits.MAX_CHAIN, "steps joined by '='")
    return members


def _relate(tokens: Tokens) -> Tokens:
    """Spell words such as "is" and "approx." as the sign."""
    related = []
    for index, (before, token) in enumerate(zip([END, *tokens], tokens, strict=False)):
        if token.text.lower() in LINKS and index < len(tokens) - 1:
            related.append(_APPROXIMATELY)
        elif not (token.text == "." and before.text.lower() in LINKS):
            related.append(token)
    return related


def values(tokens: Tokens, is_name: Callable[[Tokens], bool]) -> list[Tokens]:
    """The members of a chain after its leading names."""
    members = links(tokens)
    named = 0
    while named < len(members) - 1 and is_name(members[named]):
        check_name(members[named])
        named += 1
    if not named and has(tokens, ":"):
        raise Unreadable("':' is unclear between numbers. For a ratio, write a fraction with '/'.")
    return [_without_units(member) for member in members[named:]]


def check_name(name: Tokens) -> None:
    """A name may say anything about the value, except to deny it or to offer another."""
    for token in name:
        if token.kind == "word" and token.text.lower() in HEDGES:
            raise unknown_word(token.text)
    # In "two, since n = 3" and "s(1 - s) where s = σ(z)", the answer comes before the sign.
    has_clause = any(t.text.lower() in _CLAUSES and t.spaced for t in name[1:])
    if (
        has_clause
        or name[-1].text.lower() in ("minus", "-")
        or has(name, *_NOT_IN_NAMES)
        or _has_loose_number(name)
        or _starts_with_value(name)
    ):
        raise Unreadable(
            f"{quote(spell(name))} is neither a name nor one value. Give one answer, as in "
            "'x = 0.5'."
        )


def _has_loose_number(name: Tokens) -> bool:
    """A number in a name is an index, as in F1, or an operand, as in 1 - p."""
    return any(
        token.kind == "number"
        and not (token.is_whole and before.kind == "word")
        and not (before.is_symbol(*_OPERATORS) or after.is_symbol(*_OPERATORS))
        for before, token, after in zip([END, *name], name, [*name[1:], END], strict=False)
    )


def _starts_with_value(name: Tokens) -> bool:
    """In `p = 1/2 q = 1/4`, what stands between the signs is a value and then a name."""
    for before, token in pairwise(name):
        if token.kind == "word" and token.spaced and before.kind in ("number", "group"):
            return not _has_letters(name[: name.index(token)])
    return False


def _has_letters(tokens: Tokens) -> bool:
    return any(token.kind == "word" or _has_letters(token.items) for token in tokens)


def names_a_value(member: Tokens, read: Callable[[Tokens], object] = formula) -> bool:
    """Whether a member is a name: it has letters, and is not something that can be worked out."""
    if not _has_letters(member):
        return False
    # The error e, the weight π and the expectation E[X] are not the constants.
    if member[0].text in ("e", "E", "pi", "π") and all(t.kind == "group" for t in member[1:]):
        return True
    try:
        read(_without_units(member))
    except Unreadable:
        return True
    return False


def _without_units(tokens: Tokens) -> Tokens:
    end = len(tokens)
    while end > 1 and _is_unit(tokens[end - 1]):
        end -= 1
    return tokens[:end]


def _is_unit(token: Token) -> bool:
    words = trim(token.items, ".") if token.is_group("(", "{") else [token]
    return bool(words) and all(word.kind == "word" and among(word.text, UNITS) for word in words)


def settle(members: Sequence[T], entries: Callable[[T], Sequence[Quantity]]) -> T:
    """The member to mark: the last exact fraction or closed form, or else simply the last."""
    exact = [
        member
        for member in members
        if not any(q.decimal for q in entries(member)) and not all(q.whole for q in entries(member))
    ]
    chosen = (exact or members)[-1]
    for member in members:
        for ours, theirs in zip(entries(member), entries(chosen), strict=True):
            if not (passes(ours, theirs) or passes(theirs, ours)):
                raise _disagreement(ours.node, theirs.node)
    return chosen


def _disagreement(first: Node, second: Node) -> Unreadable:
    return Unreadable(
        f"{quote(plain(first))} and {quote(plain(second))} are not equal, even after rounding to "
        "two significant figures. Give only the one you mean."
    )


def scalar(tokens: Tokens, *, whole: bool = False) -> Quantity:
    """Read one number, with any names, working and units."""
    return _scalar(tuple(tokens), whole)


@lru_cache(maxsize=4096)  # many entries of vectors recur
def _scalar(tokens: tuple[Token, ...], whole: bool) -> Quantity:
    if all(token.kind == "number" or token.is_symbol("-", "/") for token in tokens):
        return _number(tokens, whole)
    members = [_number(member, whole) for member in values(tokens, names_a_value)]
    return members[0] if len(members) == 1 else settle(members, lambda member: [member])


def entry(tokens: Tokens) -> Quantity | None:
    """One entry of an array, or None if it is a gap."""
    return None if len(tokens) == 1 and tokens[0].is_symbol(GAP) else scalar(tokens)


def _number(tokens: Tokens, whole: bool) -> Quantity:
    # Nobody puts three decimal places in a fraction, so 472/10,000 has a thousands comma.
    whole = whole or bool(_FRACTION.fullmatch(spell(tokens).strip()))
    node = formula(tokens, whole=whole)
    return _given_twice(tokens, whole) or quantity(node)


def _given_twice(tokens: Tokens, whole: bool) -> Quantity | None:
    """The value of 5/32 (0.156). None if the brackets at the end hold a factor or an argument."""
    *value, last = tokens
    if not (value and last.is_group("(", "[")) or all(t.kind == "group" for t in value):
        return None
    try:
        first, second = (quantity(formula(side, whole=whole)) for side in (value, last.items))
    except Unreadable:
        return None
    if any(token.is_function for token in value[-2:-1]) and value[-1].kind == "number":
        return None  # log2 (8)
    agree = passes(first, second) or passes(second, first)
    is_rounding = first.value != second.value or has(last.items, "%")
    is_sum = has(last.items[1:], "+", "-")
    if agree and is_rounding and not is_sum and second.decimal:
        return settle([first, second], lambda member: [member])
    if not last.spaced or first.node == second.node or (has(value[1:], "+", "-") and not agree):
        return None
    # 0.5 (1 - 0.5) is an everyday product, and so is 1/2 (5/8).
    terms = [quantity(part).value for part in list(walk(second.node))[1:]] if is_sum else []
    if agree and first.value not in terms:
        return settle([first, second], lambda member: [member])
    is_rival = second.figures or first.whole or (first.decimal and len(last.items) == 3)
    if agree or (is_rival and not is_sum):
        raise Unreadable(
            f"{quote(spell(tokens))} could be a product, or two values. Put '*' between them, or "
            "give only the one you mean."
        )
    return None


def expression(tokens: Tokens) -> Node:
    """Read one expression, with any names and working."""
    *working, result = [formula(m, variables=True) for m in values(tokens, _names_an_expression)]
    for step in working:
        if not (agree(sample(step, result)) or agree(sample(result, step))):
            raise _disagreement(step, result)
    return result


def _names_an_expression(member: Tokens) -> bool:
    """y, f(x) and dL/dw are names; x(x + 1) is working."""
    if len(member) > 1 and member[-1].is_group("(") and not has(member[-1].items, *"+-*/^"):
        member = member[:-1]
    if len(member) == 1 and member[0].kind == "word" and not member[0].is_function:
        return True
    try:
        return isinstance(formula(member, variables=True), Variable)
    except Unreadable:
        return _has_letters(member) and not member[0].is_function
