"""Decides which of a student's own values an answer may follow from, and says why not."""

from collections.abc import Iterator, Mapping
from itertools import islice
from string import ascii_lowercase
from typing import Literal, NamedTuple

from msgspec.structs import replace

from mlexam import answers
from mlexam.answers import Reading
from mlexam.answers.kinds.base import series
from mlexam.grader.choosing import is_single_choice
from mlexam.grader.follow_through import Followed, FollowThrough, Refusal, Trust, same
from mlexam.grader.signs import Evidence
from mlexam.grader.targets import Target, followed_target, stored_target
from mlexam.records.exam import Part, Problem, Rules

# Whether an error is carried from any value, only from one that shows work, or not at all.
Carry = Literal["any", "earned", "none"]
Bar = Literal["unexplained", "guess", "copied", "barred"]

BARS: dict[Bar, str] = {
    "unexplained": "This follows from {}, but it is not carried: that is not partly right, a near "
    "miss or a known slip, and this step alone does not show that you used this sheet's "
    "numbers.",
    "guess": "This follows from {}, but a choice between two options is carried only from {}.",
    "copied": "This only repeats an earlier answer, so it is not carried.",
    "barred": "This follows from {}, but that does not fit this sheet's numbers, so it is not "
    "carried.",
}
MAYBE_GUESSED = (
    "This follows from {}, but an option can be hit on by chance, so it is carried only from {}."
)
GROUNDS: dict[Rules, str] = {
    1: "a known slip",
    2: "a known slip, a near miss or a partly right answer",
}
REFUSALS: dict[Refusal, str] = {
    "impossible": "is not a possible value",
    "zero": "is a zero that no known slip gives",
    "unusable": "has the wrong shape or size to go on from",
    "undefined": "leaves a later step with no single answer",
}


class Route(NamedTuple):
    """What a part's answer would be from the student's own values, and what bars carrying it."""

    trust: Trust
    followed: Followed
    target: Target
    bar: Bar | None


class OwnValues:
    """One student's readable answers to one problem, by part name, and where they lead."""

    def __init__(
        self,
        problem: Problem,
        typed: Mapping[str, Reading],
        follow_through: FollowThrough,
        rules: Rules,
        carry: Carry,
    ) -> None:
        self.typed = typed
        self.stored = {
            part.name: stored_target(part) for part in problem.parts if part.name in typed
        }
        self.against_key = {name: self.stored[name].compare(typed[name]) for name in typed}
        self.evidence = Evidence()
        self.carry = carry
        self._names = [part.name for part in problem.parts]
        self._follow_through = follow_through
        self._rules = rules
        self._replays: dict[tuple[Trust, frozenset[str]], dict[str, Followed]] = {}

    def routes(self, part: Part) -> Iterator[Route]:
        """Those that go on from the fewest doubtful values come first."""
        for trust, left_out, bar in self._ways(part):
            if followed := self._replay(trust, left_out).get(part.name):
                # Decimals in an earlier answer loosen the rule only for parts that they change.
                changed = not same(followed.step.right[0][1], self.stored[part.name].right[0])
                loose = followed.approximate and changed and trust is not Trust.ROUNDING
                route = Route(trust, followed, followed_target(followed, loose), bar)
                if bar == "unexplained" and self._needs_givens(part, route):
                    self.evidence.vouch()
                    route = route._replace(bar=None)
                yield route

    def is_unfollowed(self, part: Part) -> bool:
        """Whether judging this part wanted a replay, and had none."""
        wanted = any(bar != "guess" for _, _, bar in self._ways(part))
        return wanted and not self._follow_through.is_available

    def why_not(self, part: Part, bar: Bar) -> str:
        wrong = self._wrong_before(part)
        if bar == "guess" and (guessed := [n for n in wrong if n in self.evidence.guessed]):
            return MAYBE_GUESSED.format(self._your(guessed), GROUNDS[1])
        names = (
            [name for name in wrong if name in self.evidence.unexplained] if bar != "barred" else []
        )
        reason = MAYBE_GUESSED if bar == "guess" and part.computed else BARS[bar]
        return reason.format(self._your(names or wrong[:1]), GROUNDS[self._rules])

    def why_refused(self, route: Route) -> str:
        return " ".join(
            f"Nothing is carried from {self._your([name])}, which {REFUSALS[refusal]}."
            for name, refusal in route.followed.refused.items()
        )

    def _ways(self, part: Part) -> Iterator[tuple[Trust, frozenset[str], Bar | None]]:
        """The replays that could differ from the key: whom each trusts, and what it leaves out."""
        if not self._follow_through.is_of_use:
            return
        earlier, wrong, nothing = self._earlier(part), self._wrong_before(part), frozenset[str]()
        barred: Bar | None = "barred" if self.carry == "none" else None
        if any(self._is_rounded(name) for name in earlier if name not in wrong):
            yield Trust.ROUNDING, nothing, None
        if any(self.stored[name].slips_of(self.typed[name]) for name in wrong):
            yield Trust.SLIPS, nothing, barred
        if not wrong:
            return
        is_two_way = answers.KINDS[part.form.kind].is_two_way(part.form)
        guessed = self.evidence.guessed if is_single_choice(part) else set()
        doubtful = frozenset(
            wrong if is_two_way and self._rules == 1 else self.evidence.unexplained | guessed
        )
        is_strict = is_two_way or self.carry == "earned"
        bars: dict[frozenset[str], Bar | None] = {}
        if not is_strict or doubtful != set(wrong):
            bars[doubtful if is_strict else nothing] = None
        bars.setdefault(
            nothing, "guess" if is_two_way or part.computed or guessed else "unexplained"
        )
        copied: Bar | None = "copied" if self._is_copied(part) else None
        is_exact = all(self.typed[name].exact for name in earlier)
        for left_out, bar in bars.items():
            for trust in (Trust.TYPED,) if is_exact else (Trust.TYPED, Trust.UNROUNDED):
                yield trust, left_out, bar if bar == "guess" else barred or copied or bar

    def _needs_givens(self, part: Part, route: Route) -> bool:
        """Whether the answer follows here, and would not if the sheet's numbers were others."""
        answer, target = self.typed[part.name], route.target
        if answer.names or answer.options or not target.compare(answer).accepted:
            return False  # a guess can hit on an option, or on some entries
        others = self._follow_through.on_other_givens(route.followed)
        misses = (key for key in others if not replace(target, right=key).compare(answer).accepted)
        return any(islice(misses, self.evidence.givens_wanted - 1, None))

    def _replay(self, trust: Trust, left_out: frozenset[str]) -> dict[str, Followed]:
        if (trust, left_out) not in self._replays:
            typed = {name: answer for name, answer in self.typed.items() if name not in left_out}
            wrong = {name for name, found in self.against_key.items() if not found.accepted}
            self._replays[trust, left_out] = self._follow_through.replay(typed, trust, wrong)
        return self._replays[trust, left_out]

    def _earlier(self, part: Part) -> list[str]:
        return [name for name in self._names[: self._names.index(part.name)] if name in self.typed]

    def _wrong_before(self, part: Part) -> list[str]:
        return [name for name in self._earlier(part) if not self.against_key[name].accepted]

    def _is_rounded(self, name: str) -> bool:
        return not any(same(self.typed[name], key) for key in self.stored[name].right)

    def _is_copied(self, part: Part) -> bool:
        """Whether the answer only repeats an earlier one, where the true answer does not."""
        if part.computed or (self._rules > 1 and part.form.options):
            return False  # there are few options, and an earned error may well lead to the same one
        key = _pattern(self.stored[part.name].right[0])
        return any(
            _pattern(self.typed[name]) == _pattern(self.typed[part.name])
            and _pattern(self.stored[name].right[0]) != key
            for name in self._earlier(part)
        )

    def label(self, name: str) -> str:
        return f"({ascii_lowercase[self._names.index(name)]})"

    def _your(self, names: list[str]) -> str:
        return f"your answer to {series([*map(self.label, names)], 'and')}"


def _pattern(reading: Reading) -> object:
    """An answer's content, by which 1 and [1, 1] are the same."""
    if reading.gaps:
        return reading.text
    return (
        reading.numbers[:1] if len(set(reading.numbers)) == 1 else reading.numbers or reading.text
    )
