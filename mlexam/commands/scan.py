"""`mlexam scan`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, includes_option


@click.command("scan", cls=Command)
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("paths", nargs=-1, type=PATH, metavar="[FILE]...")
@includes_option
def command(folder: Path, paths: tuple[Path, ...], blueprint: Path | None) -> None:
    """Read scans or photos of sheets that were sat on paper.

    DIR is the folder of a class or of one exam. Give PDFs, TIFFs, photos or folders of them, in any
    order. Each run adds to the earlier ones, and one with no file says where things stand.
    """
    from mlexam.api import scanning
    from mlexam.exam.blueprint_file import families_of
    from mlexam.terminal.scans import show_scanned

    with families_of(blueprint):
        scanned = scanning.scan(folder, paths)
    show_scanned(scanned, blueprint)
    if scanned.faults:
        raise click.ClickException("\n".join(["These could not be read:", *scanned.faults]))
