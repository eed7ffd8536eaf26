"""The signs that wrong answers were worked out on the student's own sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from mlexam.answers import KINDS, Node, Reading, sampling
from mlexam.answers.quantities import Quantity
from mlexam.answers.tolerance import FLOAT_NOISE, ONE_PERCENT, multiple, passes, passes_scaled
from mlexam.answers.tree import Binary

NEAR = 5  # within one part in this many
WIDELY = 3  # within this factor
FACTORS = tuple(map(Fraction, ("-1", "2", "1/2", "10", "1/10", "100", "1/100")))
GUESSABLE = 20  # the largest numerator or denominator of a number that a guess might hit
MANY = 3  # entries
NEAR_COSINE = Fraction(97, 100)  # of about 14 degrees
_RATIOS = [factor.as_integer_ratio() for factor in FACTORS]


@dataclass
class Evidence:
    """What the answers so far in one problem show.

    vouched      wrong answers that led, with the sheet's own numbers, to a later answer
    unexplained  wrong answers with no sign of work
    guessed      wrong options that neither follow from another answer nor are a known slip
    has_worked   some answer could not have been reached without the sheet's numbers
    misses       how many wrong answers neither follow from another nor are a known slip
    """

    vouched: set[str] = field(default_factory=set)
    unexplained: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)
    has_worked: bool = False
    misses: int = 0

    @property
    def _is_in_doubt(self) -> bool:
        """Among many answers that ignore the sheet, one is often close by luck."""
        return self.misses > 1 and not self.has_worked

    @property
    def givens_wanted(self) -> int:
        """How many of the sheet's numbers an answer must need, to vouch for those before it."""
        return 2 if self._is_in_doubt else 1

    def add_wrong(self, name: str, answer: Reading, keys: Sequence[Reading], is_new: bool) -> None:
        """It `is_new` unless it follows from an earlier answer that was not carried."""
        is_near = any(is_close(answer, key, widely=self.has_worked) for key in keys)
        # A list that is wrong throughout is more than one error.
        self.misses += is_new * (2 if len(answer.numbers) >= MANY and not is_near else 1)
        if name not in self.vouched and (self._is_in_doubt or not is_near):
            self.unexplained.add(name)

    def vouch(self) -> None:
        self.vouched |= self.unexplained
        self.unexplained, self.has_worked = set(), True


def is_close(answer: Reading, key: Reading, widely: bool = False) -> bool:
    """Whether a wrong answer is partly right or a near miss."""
    kind = KINDS[key.kind]
    if answer.shape != key.shape or kind.input == "radio":
        return False
    if answer.tree and key.tree:
        return _has_one_wrong_term(answer.tree, key.tree)
    if kind.input in ("members", "ticks"):
        ours, theirs = set(answer.names), set(key.names)
        return 2 * len(ours & theirs) >= max(len(ours), len(theirs))
    if kind.input == "menus":
        right = kind.right(answer, key, True)
        return 2 * (sum(right) - len(answer.gaps)) >= len(right)
    if kind.any_scale:
        return not answer.gaps and _is_near_direction(answer.numbers, key.numbers)
    pairs = zip(answer.filled_from(key).quantities, key.quantities, strict=True)
    entries = [pair for place, pair in enumerate(pairs) if place not in answer.gaps]
    return (
        2 * sum(passes(a, k, approximate=True) for a, k in entries) >= len(entries)
        or all(_is_near(a, k, widely) for a, k in entries)
        or is_scaled(answer, key)
        or (len(entries) >= MANY and len({a.value - k.value for a, k in entries}) == 1)
    )


def is_scaled(answer: Reading, key: Reading) -> bool:
    """Whether the answer is the key times one wrong factor, where that cannot be luck."""
    kind = KINDS[key.kind]
    if answer.gaps or answer.shape != key.shape or kind.any_scale:
        return False
    if len(key.numbers) == 1:
        (typed,), (true,) = answer.quantities, key.quantities
        is_rare = max(map(abs, true.value.as_integer_ratio())) > GUESSABLE
        return is_rare and any(passes_scaled(typed, true, factor) for factor in FACTORS)
    if len({abs(k) for k in key.numbers if k}) < 2:
        return False
    a, k = max(zip(answer.numbers, key.numbers, strict=True), key=lambda pair: abs(pair[1]))
    slack = 0 if answer.exact else ONE_PERCENT
    pairs = zip(answer.numbers, (a / k * entry for entry in key.numbers), strict=True)
    return a != 0 and all(abs(x - y) <= abs(y) * (slack + FLOAT_NOISE) for x, y in pairs)


def _is_near(typed: Quantity, key: Quantity, widely: bool) -> bool:
    """Off by a little or by one, only before the point, or by a sign, a two or a power of ten."""
    (p, q), (r, s) = typed.value.as_integer_ratio(), key.value.as_integer_ratio()
    a, k, one = p * s, r * q, q * s  # over one denominator, since whole numbers are much quicker
    are_shares = 0 <= a <= one and 0 <= k <= one
    return (
        NEAR * abs(a - k) <= abs(k)
        or (widely and a * k > 0 and abs(k) <= WIDELY * abs(a) and abs(a) <= WIDELY * abs(k))
        or (abs(a - k) <= one and not are_shares)
        or (s > 2 and (a - k) % one == 0)
        or any(100 * abs(a * n - k * m) <= abs(a * n) for m, n in _RATIOS)  # to 1%
    )


def _is_near_direction(a: Sequence[Fraction], k: Sequence[Fraction]) -> bool:
    """At a small angle to the key, or right but for its signs, or but for one of many entries."""

    def cosine_squared(xs: Sequence[Fraction], ys: Sequence[Fraction]) -> Fraction:
        size = sum(x * x for x in xs) * sum(y * y for y in ys)
        return Fraction(sum(x * y for x, y in zip(xs, ys, strict=True)) ** 2, size or 1)

    others = [([*a[:i], *a[i + 1 :]], [*k[:i], *k[i + 1 :]]) for i in range(len(k)) if len(k) > 2]
    return cosine_squared(a, k) >= NEAR_COSINE**2 or any(
        cosine_squared(*pair) >= 1 - ONE_PERCENT**2
        for pair in (([*map(abs, a)], [*map(abs, k)]), *others)
    )


def _has_one_wrong_term(typed: Node, key: Node) -> bool:
    """Whether the error is a multiple of the key, or of one term of either formula."""
    errors = [replace(a, value=a.value - k.value) for a, k in sampling.sample(typed, key)]
    for term in (key, *_terms(key), *_terms(typed)) if errors else ():
        values = [value for value, _ in sampling.sample(term, key)]
        if values and term is not typed and multiple(errors, values):
            return True
    return False


def _terms(node: Node) -> Iterator[Node]:
    if isinstance(node, Binary) and node.operator in ("+", "-"):
        yield from (*_terms(node.left), *_terms(node.right))
    else:
        yield node
