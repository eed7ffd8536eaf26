"""Judges the readable answers to one problem: against the key, their own values, then the slips."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mlexam import answers
from mlexam.answers import Reading
from mlexam.grader.follow_through import Followed, FollowThrough, Trust, same
from mlexam.records.exam import Credit, Part, Problem
from mlexam.records.marks import Verdict


class Named(NamedTuple):
    id: str
    advice: str


@dataclass(frozen=True)
class Judgement:
    """`share` is the fraction of the part's points earned."""

    verdict: Verdict
    share: Fraction = Fraction(0)
    message: str = ""
    slip: Named | None = None


@dataclass(frozen=True)
class Target:
    """What an answer is held against: the stored key, or the key that a replay gives."""

    right: Sequence[Reading]
    slips: Callable[[], Sequence[tuple[Named, Reading]]]
    approximate: bool = False

    def compare(self, answer: Reading) -> answers.Comparison:
        found = [answers.compare(answer, key, approximate=self.approximate) for key in self.right]
        return max(found, key=lambda comparison: (comparison.accepted, comparison.share))

    def slips_of(self, answer: Reading) -> set[Named]:
        return {slip for slip, value in self.slips() if answers.compare(answer, value).accepted}


def stored_target(part: Part) -> Target:
    def read(text: str) -> Reading:
        return answers.read_key(part.form.kind, text, part.form.options)

    slips = [(Named(slip.id, slip.advice), read(slip.value)) for slip in part.slips]
    return Target([read(text) for text in (part.key, *part.also)], lambda: slips)


def _named_slips(followed: Followed) -> list[tuple[Named, Reading]]:
    return [(Named(s.id, s.advice), reading) for s, (_, reading) in followed.slips().items()]


class Attempt:
    """One student's readable answers to one problem, by part name."""

    def __init__(
        self,
        problem: Problem,
        typed: Mapping[str, Reading],
        credit: Credit,
        follow_through: FollowThrough,
    ) -> None:
        self._parts = problem.parts
        self._typed = typed
        self._credit = credit
        self._follow_through = follow_through
        self._stored = {part.name: stored_target(part) for part in problem.parts}
        self._against_key = {name: self._stored[name].compare(typed[name]) for name in typed}
        self._replays: dict[Trust, dict[str, Followed]] = {}

    def judge(self, part: Part) -> Judgement:
        answer, against_key = self._typed[part.name], self._against_key[part.name]
        if against_key.accepted:
            return Judgement("correct", Fraction(1))
        share = against_key.share if self._credit.partial else Fraction(0)
        nearest, preface = against_key, ""
        slips = self._stored[part.name].slips_of(answer)

        for trust, target in self._own_targets(part):
            own = target.compare(answer)
            if trust is Trust.ROUNDING:
                if own.accepted:
                    return Judgement("correct", Fraction(1), "This follows from your own rounding.")
            elif trust is Trust.SLIPS or not self._is_copied(part):
                if own.accepted:
                    earned = max(self._credit.carried, share)
                    return Judgement("carried", earned, "Right method, from your earlier answer.")
                if self._credit.partial and own.share * self._credit.carried > share:
                    share = own.share * self._credit.carried
                    nearest, preface = own, "Following on from your earlier answer: "
            slips = slips or target.slips_of(answer)

        slip = slips.pop() if len(slips) == 1 else None
        return Judgement("partial" if share else "wrong", share, preface + nearest.message, slip)

    def is_unfollowed(self, part: Part) -> bool:
        """Whether judging this part wanted a replay, and had none."""
        if part.name not in self._typed or self._against_key[part.name].accepted:
            return False
        return any(self._replays.get(trust) == {} for trust in self._trusts(part))

    def _own_targets(self, part: Part) -> Iterator[tuple[Trust, Target]]:
        for trust in self._trusts(part):
            if trust not in self._replays:
                self._replays[trust] = self._follow_through.replay(self._typed, trust)
            if followed := self._replays[trust].get(part.name):
                right = [reading for _, reading in followed.step.right]
                # Decimals in an earlier answer loosen the rule only for parts that they change.
                changed = not same(right[0], self._stored[part.name].right[0])
                loose = followed.approximate and changed and trust is not Trust.ROUNDING
                yield trust, Target(right, partial(_named_slips, followed), loose)

    def _trusts(self, part: Part) -> Iterator[Trust]:
        """The replays that could differ from the key, given the answers before this part."""
        earlier = self._earlier(part)
        wrong = [name for name in earlier if not self._against_key[name].accepted]
        if any(self._is_rounded(name) for name in earlier if name not in wrong):
            yield Trust.ROUNDING
        if any(self._stored[name].slips_of(self._typed[name]) for name in wrong):
            yield Trust.SLIPS
        is_two_way = answers.KINDS[part.form.kind].is_two_way(part.form)
        if wrong and not is_two_way:  # or a guess would make either option right
            yield Trust.TYPED
            if not all(self._typed[name].exact for name in earlier):
                yield Trust.UNROUNDED

    def _earlier(self, part: Part) -> list[str]:
        names = [other.name for other in self._parts]
        return [name for name in names[: names.index(part.name)] if name in self._typed]

    def _is_rounded(self, name: str) -> bool:
        return not any(same(self._typed[name], key) for key in self._stored[name].right)

    def _is_copied(self, part: Part) -> bool:
        """Whether the answer only repeats an earlier one, where the true answer does not."""
        key = _pattern(self._stored[part.name].right[0])
        return any(
            _pattern(self._typed[name]) == _pattern(self._typed[part.name])
            and _pattern(self._stored[name].right[0]) != key
            for name in self._earlier(part)
        )


def _pattern(reading: Reading) -> object:
    """An answer's content, by which 1 and [1, 1] are the same."""
    if reading.gaps:
        return reading.text
    return (
        reading.numbers[:1] if len(set(reading.numbers)) == 1 else reading.numbers or reading.text
    )
