"""`mlexam export`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command

EXPORTS = (
    "pdf",
    "html",
    "answers",
    "self-check",
    "moodle",
    "canvas",
    "gradescope",
    "marker-key",
    "sample-scans",
)


@click.command("export", cls=Command)
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "--format",
    required=True,
    type=click.Choice(EXPORTS, case_sensitive=False),
    help="A sheet, the model answers, a page that marks itself, an LMS package, a marker's key, "
    "or filled-in pages to try `scan` on.",
)
@click.option("--solutions", is_flag=True, help="Add the solutions. On Gradescope, show the keys.")
@click.option("--blueprint", type=PATH, help="For Gradescope: carry the families that it includes.")
@click.option("-o", "--out", type=PATH, help="The folder to write.  [default: within DIR]")
def command(
    folder: Path, format: str, solutions: bool, blueprint: Path | None, out: Path | None
) -> None:
    """Write a stored exam or class in another format."""
    from mlexam.api import exporting

    for path in exporting.export(folder, format, solutions=solutions, out=out, blueprint=blueprint):
        click.echo(path)
