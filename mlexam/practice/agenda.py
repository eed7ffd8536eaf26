"""What a day of the plan holds, in the words that the browser and the terminal share."""

from typing import NamedTuple

from mlexam.families.listings import Listing
from mlexam.practice.plans import Plan
from mlexam.practice.timetable import Day, length


class Item(NamedTuple):
    words: str
    is_mock: bool = False
    families: tuple[Listing, ...] = ()


def agenda(plan: Plan, day: Day) -> list[Item]:
    """It is never empty, and no minute is in two items."""
    items, practice = [], [*day.owed]
    if day.mock:
        may_be_instructors = plan.scope.blueprint and not day.owed  # which has its own length
        time = "" if may_be_instructors else f", {length(day.mock)} minutes"
        items.append(Item(f"Mock exam{time}", is_mock=True))
    for family in day.mock:
        if family in practice:
            practice.remove(family)  # once, since a day may owe a family twice
    if practice:
        words = f"{len(practice)} problem{'s' * (len(practice) > 1)}, {length(practice)} minutes"
        items.append(Item(words, families=tuple(practice)))
    if day.spare >= plan.shortest:
        items.append(Item(f"Practise weak topics and due families for {day.spare} minutes"))
    is_done = day.minutes < plan.goal.minutes
    return items or [Item("You have done today's practice" if is_done else "Nothing is planned")]
