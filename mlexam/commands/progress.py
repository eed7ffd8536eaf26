"""`mlexam progress`."""

from pathlib import Path

import click

from mlexam.commands.options import Command, course_option, formulas_option, json_option
from mlexam.commands.output import echo_json


@click.command("progress", cls=Command)
@course_option
@formulas_option("your weakest families")
@json_option
def command(course: str | None, formulas: Path | None, as_json: bool) -> None:
    """Show your mastery, your rounds and your recurring slips."""
    from mlexam.practice import history, plans
    from mlexam.practice.progress import summary
    from mlexam.terminal import screen
    from mlexam.terminal.console import console
    from mlexam.terminal.plan import show_plan

    with history.open_history() as opened:
        if formulas:
            from mlexam.api.formula_sheets import write_formulas
            from mlexam.practice.formulas import for_weakest

            click.echo(write_formulas(for_weakest(opened, course), formulas))
            return
        found, plan = summary(opened, course), None if as_json else plans.plan(opened)
    if plan:
        show_plan(console(), plan)
        click.echo()
    echo_json(found) if as_json else screen.show_progress(found)
