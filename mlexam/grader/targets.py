"""What an answer is held against: the stored key and slips, or those that a replay gives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from mlexam import answers
from mlexam.answers import Reading
from mlexam.grader.follow_through import Followed
from mlexam.records.exam import Part


class Named(NamedTuple):
    id: str
    advice: str
    execution: bool


class Target(Struct, frozen=True):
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

    def slips() -> list[tuple[Named, Reading]]:
        return [(Named(s.id, s.advice, s.execution), read(s.value)) for s in part.slips]

    return Target([read(text) for text in (part.key, *part.also)], slips, part.rounded)


def followed_target(followed: Followed, approximate: bool) -> Target:
    def slips() -> list[tuple[Named, Reading]]:
        found = followed.slips().items()
        return [(Named(s.id, s.advice, s.execution), reading) for s, (_, reading) in found]

    return Target([reading for _, reading in followed.step.right], slips, approximate)
