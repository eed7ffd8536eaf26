"""`mlexam generate`."""

from contextlib import suppress
from typing import Any

import click

from mlexam.commands.options import PATH, Command, course_option, family_option, topic_option
from mlexam.errors import InputError


@click.command("generate", cls=Command)
@course_option
@click.option("--blueprint", type=PATH, help="Follow this TOML blueprint.")
@topic_option
@family_option
@click.option("-n", "count", type=click.IntRange(min=1), help="The number of problems.")
@click.option("--minutes", type=click.IntRange(min=1), help="The time to fill.  [default: 50]")
@click.option("--title", help="The exam's title.")
@click.option("--seed", help="The same seed gives the same exam.  [default: random]")
@click.option("--format", "formats", default="pdf,html", show_default=True, help="What to render.")
@click.option("--roster", type=PATH, help="Make a class, with a sheet for each student listed.")
@click.option("--encoding", metavar="NAME", help="The roster's, such as gbk, if names are garbled.")
@click.option("--variants", type=click.IntRange(min=1), help="Make a class of unnamed sheets.")
@click.option("--copies", type=click.IntRange(min=1), help="Deal the variants into so many sheets.")
@click.option("--spares", type=click.IntRange(min=1), help="Add unnamed sheets to a roster's.")
@click.option("-o", "--out", type=PATH, help="The folder.  [default: practice-CODE, or class]")
def command(formats: str, **choices: Any) -> None:
    """Make an exam, with solutions and an answer file."""
    from mlexam.api import folders, generating
    from mlexam.exam.blueprint_file import included_files
    from mlexam.records import key_file
    from mlexam.terminal import reports

    if choices["course"] and choices["blueprint"]:
        raise click.UsageError("Give --course or --blueprint, not both.")
    if choices["count"] and choices["minutes"]:
        raise click.UsageError("Give -n or --minutes, not both.")
    if choices["roster"] and choices["variants"] and not choices["copies"]:
        raise click.UsageError("Give --roster or --variants, not both, unless you add --copies.")
    if choices["copies"] and not choices["variants"]:
        raise click.UsageError("--copies needs --variants.")
    if choices["spares"] and (choices["variants"] or not choices["roster"]):
        raise click.UsageError("--spares needs --roster. With --variants, give more --copies.")
    wanted = formats.lower().replace(",", " ").split()
    if not wanted or not set(wanted) <= {"pdf", "html"}:
        raise click.BadParameter("choose pdf, html or pdf,html.", param_hint="--format")
    folder = generating.generate(formats=wanted, **choices)
    blueprint = choices["blueprint"]
    needed = blueprint if blueprint and included_files(blueprint) else None  # for grading
    if choices["roster"] or choices["variants"]:
        from mlexam.classroom.store import Store

        reports.show_class(Store(folder / "private"), needed)
    else:
        reports.show_generated(key_file.load(folder / folders.KEY), folder, needed)
        if not any(choices[name] for name in ("course", "blueprint", "topics", "families")):
            _mention_saved_topics()


def _mention_saved_topics() -> None:
    """The options alone say what is drawn, so that a seed gives everyone the same exam."""
    from mlexam.practice.history import default_path, open_history

    chosen = None
    with suppress(InputError, OSError):  # a damaged history is no fault of this exam
        if default_path().exists():
            with open_history() as history:
                chosen = history.syllabus()
    if chosen and (chosen.course or chosen.topics):
        options = [f"--course {chosen.course}"] * bool(chosen.course)
        options += [f"--topic {topic}" for topic in chosen.topics]
        click.echo("\nThis exam does not use the topics that you saved. For one that does, run:")
        click.echo(f"  mlexam generate {' '.join(options)}")
