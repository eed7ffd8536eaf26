"""`mlexam practice`."""

import click

from mlexam.commands.options import Command, course_option, family_option, topic_option


@click.command("practice", cls=Command)
@course_option
@topic_option
@family_option
@click.option("--minutes", type=click.IntRange(min=1), help="The time you have.  [default: 20]")
@click.option("--seed", help="With the same history, the same seed gives the same problems.")
@click.option(
    "--figures/--no-figures",
    default=None,
    help="Open figures in a browser, or leave out the problems that need them.",
)
def command(
    course: str | None,
    topics: tuple[str, ...],
    families: tuple[str, ...],
    minutes: int | None,
    seed: str | None,
    figures: bool | None,
) -> None:
    """Practise in the terminal. With no options, go on from last time."""
    from mlexam.practice.records import Scope
    from mlexam.terminal import drill

    drill.run(Scope(course, topics, families), minutes, seed, figures)
