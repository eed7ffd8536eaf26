"""The `<topic>-concepts` families: three statements, a single choice, and a select-all or matching.

The givens hold the items themselves, so editing a bank never changes a stored exam.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from mlexam.problems.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    choice,
    letters,
    matching,
    require,
    select,
)
from mlexam.problems.concepts.bank import Claim, Matching, Poll, Statement, load_bank
from mlexam.problems.topics import TOPICS

STATEMENTS = 3
OPTIONS = 4

Item = TypeVar("Item", Statement, Poll, Matching)


class Given(Givens, frozen=True):
    """A matching offers its answers in the order of `answers`, and leaves out its last text."""

    statements: list[Statement]
    choice: Poll
    select: Poll | None = None
    matching: Matching | None = None
    answers: tuple[str, ...] = ()


def concept_family(topic: str, bank: Path) -> Family[Given]:
    title, courses = TOPICS[topic]
    return Family(
        id=f"{topic}-concepts",
        title=f"{title}: concepts",
        topic=topic,
        courses=courses,
        minutes=5,
        level=1,
        calculator=False,
        style="concept",
        options={"course": courses, "last": ("select", "matching")},
        given=Given,
        draw=partial(draw, path=bank),
        pose=pose,
    )


def draw(rng: Rng, course: str, last: str, path: Path) -> Given:
    bank = load_bank(path)
    ideas: set[str] = set()

    def pick(items: Sequence[Item]) -> Item:
        fresh = [item for item in items if course in item.courses and item.idea not in ideas]
        require(fresh, "an item with a new idea is left")
        item = rng.choice(fresh)
        ideas.add(item.idea)
        return item

    # The scarce kinds go first, so that statements do not use up their ideas.
    final = pick(bank.select) if last == "select" else pick(bank.matching)
    single = _with_options(rng, pick(bank.choice), right=1)
    truths = [rng.chance(50) for _ in range(STATEMENTS)]
    statements = [pick([s for s in bank.statement if s.true == truth]) for truth in truths]
    if isinstance(final, Poll):
        return Given(statements, single, _with_options(rng, final, rng.integer(1, OPTIONS - 1)))
    pairs = tuple(rng.sample(final.pairs, OPTIONS))
    answers = tuple(rng.shuffled([pair.answer for pair in pairs]))
    return Given(statements, single, matching=replace(final, pairs=pairs), answers=answers)


def _with_options(rng: Rng, poll: Poll, right: int) -> Poll:
    true = rng.sample([option for option in poll.options if option.true], right)
    false = rng.sample([option for option in poll.options if not option.true], OPTIONS - right)
    return replace(poll, options=tuple(rng.shuffled(true + false)))


def pose(q: Question, given: Given) -> None:
    for number, statement in enumerate(given.statements, 1):
        _ask_statement(q, f"statement-{number}", statement)
    _ask_choice(q, given.choice)
    if given.select:
        _ask_select(q, given.select)
    if given.matching:
        _ask_matching(q, given.matching, given.answers)


def _ask_statement(q: Question, name: str, statement: Statement) -> None:
    q.covers(statement.idea)
    q.ask(
        name,
        statement.text,
        statement.true,
        hint="Try the claim on the smallest example you can think of, and on an extreme one.",
        slips={Slip(statement.idea, statement.why): not statement.true},
        work=lambda _: [statement.why],
        standalone=True,
    )


def _ask_choice(q: Question, poll: Poll) -> None:
    q.covers(poll.idea)
    q.ask(
        "choice",
        poll.prompt,
        next(option.text for option in poll.options if option.true),
        kind=choice([option.text for option in poll.options]),
        hint="Answer in your own words first, then look for the option that says the same.",
        slips={Slip(poll.idea, o.why): o.text for o in poll.options if not o.true},
        work=lambda _: _verdicts(poll.options),
        standalone=True,
    )


def _ask_select(q: Question, poll: Poll) -> None:
    q.covers(poll.idea)
    q.ask(
        "select",
        poll.prompt,
        {option.text for option in poll.options if option.true},
        kind=select([option.text for option in poll.options]),
        points=2,
        hint="Treat each option as a true-or-false question of its own.",
        work=lambda _: _verdicts(poll.options),
    )


def _ask_matching(q: Question, item: Matching, answers: Sequence[str]) -> None:
    q.covers(item.idea)
    pairs = item.pairs[:-1]  # a spare answer, so that the last match is not a free one
    q.ask(
        "matching",
        f"{item.prompt} One option is not used.",
        [pair.answer for pair in pairs],
        kind=matching([pair.text for pair in pairs], answers),
        points=2,
        hint="Start with the match that you are surest of, and cross its option out.",
        work=lambda _: [
            f"**{number}: {letters(answers)[answers.index(pair.answer)]}.** {pair.why}"
            for number, pair in enumerate(pairs, 1)
        ],
    )


def _verdicts(options: Sequence[Claim]) -> list[str]:
    return [
        f"**{letter} is {'right' if option.true else 'wrong'}.** {option.why}"
        for letter, option in zip(letters(options), options, strict=True)
    ]
