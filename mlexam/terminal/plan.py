"""The plan for an exam, in the terminal."""

from rich.console import Console

from mlexam.practice.plans import Plan
from mlexam.practice.timetable import length
from mlexam.terminal.console import columns, printable, show

DAYS, NAMED = 14, 5  # the most days that are listed, and the most families of one state


def show_plan(out: Console, plan: Plan) -> None:
    out.print(printable(f"{plan.countdown}, on {plan.goal.day}: {plan.title}"), style="bold")
    out.print(plan.coverage())
    for state, found in plan.standings().items():
        names = "; ".join(standing.family.title for standing in found[:NAMED])
        more = f"; and {len(found) - NAMED} more" * (len(found) > NAMED)
        show(out, printable(f"{len(found)} {state}{': ' * bool(found)}{names}{more}"), 2)
    out.print(plan.outlook())
    table = columns("Day", "Mock exam", "Problems to cover", "For what is weak or due")
    for number, day in enumerate(plan.days):
        if number < DAYS or day.mock:
            mock = f"{length(day.mock)} min" * bool(day.mock)
            spare = f"{day.spare} min" * (day.spare >= plan.shortest)
            table.add_row(f"{day.date:%a} {day.date}", mock, str(len(day.owed) or ""), spare)
    if plan.days:
        out.print(table)


def show_today(out: Console, plan: Plan) -> None:
    """Before a round that follows the plan."""
    mock = " Today has a mock exam: `mlexam practice --mock`." if plan.mock_today else ""
    out.print(f"{plan.countdown}. {plan.coverage()}{mock}", style="dim")
