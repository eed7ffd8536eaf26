"""Picks the wrong options of one part."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from math import prod

from mlexam.answers import Reading
from mlexam.authoring import Rng
from mlexam.exam.choices import misses
from mlexam.exam.choices.balancing import Options, balanced
from mlexam.exam.choices.options import LARGEST, LARGEST_POWER, Look, Option
from mlexam.families.givens_toml import IllPosed
from mlexam.records.exam import Part

LISTS = 36  # that one is drawn from
# At each reach, how many misses an option has, and how often one is tried to fill a place.
REACHES = {1: (4, 12), 2: (8, 12), misses.ANYWHERE: (100, 60)}
KEPT = 65  # the chance, in percent, that a list is offered each slip or followed value
FOR_A_SLIP, FOR_A_FOLLOWED = 9.0, 8.0  # how much a list is preferred for each that it has
FOR_ANOTHER_LOOK, FOR_THE_UNLIKELY = 0.3, 0.3
WILD = 4
UNTELLING = 10  # a whole number up to this size turns up anywhere by chance


class Picker:
    """`earlier` are the keys of the parts before this one, which no wrong option may show."""

    def __init__(
        self, part: Part, earlier: Sequence[Reading], allows: Callable[[Reading], bool], rng: Rng
    ) -> None:
        self.look = look = Look(part)
        key = look.of(look.read(part.key))
        if not key:
            cause = f"A multiple-choice option holds numbers up to 10^{LARGEST_POWER}."
            raise IllPosed((), f"{cause} Have this answer typed, or give it a larger unit.")
        self.key, self._allows, self._rng = key, allows, rng
        self._right = [key, *filter(None, (look.of(look.read(text)) for text in part.also))]
        self._secrets = _secrets(earlier) - _shown_by(key.reading)
        self.confuses, self.is_wrong = cache(look.confuses), cache(self._is_wrong)
        found = {slip: look.of(look.read(slip.value)) for slip in part.slips}
        self.slips = {slip: one for slip, one in found.items() if one and self.is_wrong(one)}
        self._habits = misses.habits(key, [*self.slips.values()], look)
        self._misses: dict[tuple[Option, int, int], Option | None] = {}

    def close_misses(self) -> list[Option]:
        """Some that differ little from the key, and so lead to plausible values in later parts."""
        return [*filter(None, (self._miss(self.key, 1) for _ in range(REACHES[1][0])))]

    def pick(
        self, count: int, needs: Sequence[Sequence[Option]], more: Sequence[Option]
    ) -> Options:
        """The key and then the wrong options.

        There is one from each of `needs` while there is room. `more` are better than near misses.
        """
        lists: list[Options] = []
        while len(lists) < LISTS:
            lists.append(self._list(count, needs, more))
            if len(lists) == LISTS // 6:  # where there are too few values, stop looking for more
                count = max(map(len, lists))

        def merit(options: Options) -> tuple[int, int]:
            return len(options), sum(not set(options).isdisjoint(need) for need in needs)

        best = max(map(merit, lists))
        worth = cache(partial(self._worth, followed=more))
        weights = {one: prod(map(worth, one[1:])) for one in lists if merit(one) == best}
        return balanced(weights, self._rng) if best[0] > 1 else (self.key,)

    def _list(
        self, count: int, needs: Sequence[Sequence[Option]], more: Sequence[Option]
    ) -> Options:
        rng, chosen = self._rng, [self.key]

        def add_one(candidates: Iterable[Option | None]) -> None:
            for one in candidates if len(chosen) < count else ():
                if one and not any(self.confuses(one, other) for other in chosen):
                    chosen.append(one)
                    return

        for need in needs:
            if set(chosen).isdisjoint(need):
                add_one(rng.shuffled(need))
        slips = rng.shuffled([*self.slips.values()])
        # Among three, a slip that is always there would leave too little to balance.
        if set(chosen).isdisjoint(slips) and count > 3:
            add_one(slips)
        for one in (*slips, *rng.shuffled(more)):
            if len(chosen) < count and rng.chance(KEPT):
                add_one([one])
        for _ in range(count - len(chosen)):
            # A miss of a wrong option makes that one look like the origin of the rest.
            tries = (reach for reach, (_, times) in REACHES.items() for _ in range(times))
            add_one(self._miss(rng.choice(chosen), reach) for reach in tries)
        return (self.key, *sorted(chosen[1:], key=lambda option: option.text))

    def _miss(self, parent: Option, reach: int) -> Option | None:
        """They are shared among the lists, since making and testing one takes time."""
        slot = (parent, reach, self._rng.integer(1, REACHES[reach][0]))
        if slot not in self._misses:
            one = misses.near(parent, self.look, self._rng, reach)
            habits = self._habits if reach < misses.ANYWHERE else []
            fits = one and all(habit(one) for habit in habits) and self.is_wrong(one)
            self._misses[slot] = one if fits else None
        return self._misses[slot]

    def _is_wrong(self, option: Option) -> bool:
        """Whether it can be a wrong option."""
        return (
            self._secrets.isdisjoint(_shown_by(option.reading))
            and not any(self.confuses(option, right) for right in self._right)
            and self._allows(option.reading)
        )

    def _worth(self, option: Option, followed: Sequence[Option]) -> float:
        """How much a list is preferred for having this wrong option."""
        is_slip, is_wild = option in self.slips.values(), _is_wild(option, self.key)
        return (
            (FOR_A_SLIP if is_slip else FOR_THE_UNLIKELY if is_wild else 1)
            * (FOR_A_FOLLOWED if option in followed else 1)
            * (FOR_ANOTHER_LOOK if option.sort != self.key.sort else 1)
            * (1 if all(habit(option) for habit in self._habits) else FOR_THE_UNLIKELY)
        )


def _is_wild(option: Option, key: Option) -> bool:
    """Whether it is far larger, smaller or longer than the key, as after a gross earlier error."""
    small, large = sorted(max(map(abs, each.numbers), default=0) for each in (option, key))
    return large > WILD * small > 0 or len(option.text) > len(key.text) + 2 * len(key.cells) + 2


def _shown_by(reading: Reading) -> set[tuple[str, ...]]:
    """The whole answer and each of its numbers, to three figures and whatever their signs."""
    numbers = [
        f"{float(x):.3g}" if x.denominator > 1 and x <= LARGEST else str(x)
        for x in map(abs, reading.numbers)
    ]
    return {tuple(numbers) or (reading.text,), *((number,) for number in numbers)}


def _secrets(keys: Iterable[Reading]) -> set[tuple[str, ...]]:
    """All that the keys show, but for small whole entries of a vector or a matrix."""
    common = {(str(n),) for n in range(UNTELLING + 1)}
    return {
        shown
        for key in keys
        for shown in _shown_by(key)
        if len(key.numbers) < 2 or shown not in common
    }
