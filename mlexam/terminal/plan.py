"""The plan for an exam, in the terminal."""

from rich.console import Console

from mlexam.practice.agenda import agenda
from mlexam.practice.plans import MEANINGS, Plan
from mlexam.terminal.console import columns, show
from mlexam.terminal.words import printable

DAYS, NAMED = 14, 5  # the most days that are listed, and the most families of one state


def show_plan(out: Console, plan: Plan) -> None:
    out.print(printable(f"{plan.countdown}, on {plan.goal.day}: {plan.title}"), style="bold")
    out.print(plan.coverage())
    for state, found in plan.standings().items():
        if found:
            names = "; ".join(standing.family.title for standing in found[:NAMED])
            more = f"; and {len(found) - NAMED} more" * (len(found) > NAMED)
            count = "1 family is" if len(found) == 1 else f"{len(found)} families are"
            show(out, f"{count} {state}. {MEANINGS[state]}", 2)
            show(out, printable(names + more), 4, "dim")
    out.print(plan.outlook())
    table = columns("Day", "What to do")
    for number, day in enumerate(plan.days):
        if number < DAYS or day.mock:
            items = "\n".join(item.words for item in agenda(plan, day))
            table.add_row(f"{day.date:%a} {day.date}", items)
    if plan.days:
        out.print(table)


def show_today(out: Console, plan: Plan) -> None:
    """Before a round that follows the plan."""
    mock = " Today has a mock exam. Start it with `mlexam practice --mock`." * bool(plan.mock_today)
    out.print(f"{plan.countdown}. {plan.coverage()}{mock}", style="dim")
