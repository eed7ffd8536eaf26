"""`mlexam gradebook`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, json_option
from mlexam.commands.output import echo_json


@click.command("gradebook", cls=Command)
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="TERM.toml | CLASS...")
@click.option("--drop-lowest", type=click.IntRange(min=0), default=0, help="Of the classes named.")
@click.option(
    "--format",
    "lms",
    type=click.Choice(("canvas", "moodle"), case_sensitive=False),
    help="Write the totals as this LMS imports them, by default to term-FORMAT.csv.",
)
@click.option("-o", "--out", type=PATH, help="A .csv or .xlsx file.  [default: term.csv]")
@json_option
def command(
    paths: tuple[Path, ...], drop_lowest: int, lms: str | None, out: Path | None, as_json: bool
) -> None:
    """Join several classes' results into term grades."""
    from mlexam.api import term
    from mlexam.terminal.term import show_term

    if any(map(term.is_plan, paths)) and (paths[1:] or drop_lowest):
        raise click.UsageError(
            "A term's file names its classes and what to drop, so give it alone."
        )
    out = out or Path(f"term-{lms}.csv" if lms else "term.csv")
    if lms and out.suffix.lower() == ".xlsx":
        raise click.UsageError(f"The file for {lms.capitalize()} is CSV, so name a .csv file.")
    rows = term.gradebook(paths, drop_lowest, out, lms)
    echo_json(term.as_json(rows)) if as_json else show_term(rows, out, lms)
