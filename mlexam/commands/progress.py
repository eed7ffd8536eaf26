"""`mlexam progress`."""

import click

from mlexam.commands.options import Command, course_option, json_option
from mlexam.commands.output import echo_json


@click.command("progress", cls=Command)
@course_option
@json_option
def command(course: str | None, as_json: bool) -> None:
    """Show your mastery, your rounds and your recurring slips."""
    from mlexam.practice import history
    from mlexam.practice.progress import summary
    from mlexam.terminal import screen

    with history.open_history() as opened:
        found = summary(opened, course)
    echo_json(found) if as_json else screen.show_progress(found)
