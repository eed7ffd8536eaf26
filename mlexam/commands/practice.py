"""`mlexam practice`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, course_option, family_option, topic_option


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
@click.option("--blueprint", type=PATH, help="Go through this blueprint's exam.")
@click.option("--mock", is_flag=True, help="Sit a timed exam, with no feedback until the end.")
@click.option("--choose", is_flag=True, help="Choose your course and topics, and keep them.")
@click.option("--self-mark", is_flag=True, help="Mark your written parts that are waiting.")
@click.option(
    "--exam-date",
    metavar="YYYY-MM-DD|none",
    help="Plan for an exam on this date, with --minutes a day.",
)
def command(
    course: str | None,
    topics: tuple[str, ...],
    families: tuple[str, ...],
    minutes: int | None,
    seed: str | None,
    figures: bool | None,
    blueprint: Path | None,
    mock: bool,
    choose: bool,
    self_mark: bool,
    exam_date: str | None,
) -> None:
    """Practise in the terminal. With no options, go on from last time."""
    from mlexam.exam.blueprint_file import open_if_named
    from mlexam.practice.records import Kind, Scope
    from mlexam.terminal import choosing, written
    from mlexam.terminal.sitting import Request, practise, sitting

    scope, sets_a_round = Scope(course, topics, families), blueprint or mock or minutes or seed
    if exam_date is not None and (mock or seed or families or choose or self_mark):
        raise click.UsageError(
            "--exam-date takes only --minutes, and --course and --topic or a --blueprint."
        )
    if choose and (sets_a_round or families or self_mark):
        raise click.UsageError("--choose takes only --course and --topic.")
    if self_mark and (sets_a_round or scope != Scope()):
        raise click.UsageError("--self-mark starts no round, so give it alone.")
    if blueprint and scope != Scope():
        raise click.UsageError(
            "A blueprint sets the problems: leave out --course, --topic and --family."
        )
    if blueprint and minutes and not mock and exam_date is None:
        raise click.UsageError("A blueprint is timed only as a --mock, so leave out --minutes.")
    if exam_date is not None:
        with open_if_named(blueprint) as opened, sitting(False, "") as (history, ask):
            choosing.set_date(history, ask, exam_date, minutes, opened or scope)
    elif choose:
        with sitting(figures, "Nothing was changed.") as (history, ask):
            choosing.choose(history, ask, scope)
    elif self_mark:
        with sitting(figures, "The marks that you gave are saved.") as (history, ask):
            written.mark_waiting(history, ask)
    else:
        again = "mlexam practice" + " --blueprint FILE" * bool(blueprint) + " --mock" * mock
        farewell = f"Your answers are saved. `{again}` goes on from here."
        with open_if_named(blueprint) as opened, sitting(figures, farewell) as (history, ask):
            kind: Kind = "mock" if mock else "practice"
            practise(history, ask, Request(kind, scope, opened, minutes, seed))
