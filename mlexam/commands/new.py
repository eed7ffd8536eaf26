"""`mlexam new`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command


@click.command("new", cls=Command)
@click.argument("folder", type=PATH, default="questions", metavar="[DIR]")
def command(folder: Path) -> None:
    """Start questions of your own.

    Writes a family with its card, a concept bank and a blueprint to DIR, by default `questions`.
    """
    from mlexam.api.starting import write_example
    from mlexam.terminal import reports

    reports.show_example(*write_example(folder))
