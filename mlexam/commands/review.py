"""`mlexam review`."""

from contextlib import suppress
from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, browser_option, includes_option, port_option
from mlexam.errors import MlexamError

USUAL_PORT = 8643


@click.command("review", cls=Command)
@click.argument("folder", type=PATH, metavar="DIR")
@includes_option
@port_option(USUAL_PORT)
@browser_option
@click.option("-o", "--out", type=PATH, help="The class's results.  [default: DIR/results]")
def command(
    folder: Path, blueprint: Path | None, port: int | None, no_browser: bool, out: Path | None
) -> None:
    """Confirm what was read from paper, settle doubts and mark written answers, in the browser.

    DIR is the folder of a class, or of one exam that you sat on paper.
    """
    from mlexam.api.desk import Desk
    from mlexam.exam.blueprint_file import families_of
    from mlexam.paper.folder import Folder
    from mlexam.practice.history import default_path
    from mlexam.web import papers, server
    from mlexam.web.app import create_app
    from mlexam.web.review.app import class_app

    opened = Folder(folder)
    if out and not opened.store:
        raise click.UsageError("-o is for a class's results, and this folder holds one exam.")
    with families_of(blueprint):
        if not opened.store:
            listening = server.listen(create_app(default_path(), exam=opened), port, USUAL_PORT)
            server.serve(listening, not no_browser, _greet, papers.address(opened.first_code))
            return
        desk = Desk(opened.store, out)
        listening = server.listen(class_app(desk), port, USUAL_PORT)
        with suppress(MlexamError):  # the overview shows it
            desk.standing()  # the slow first marking, while there is a terminal for its progress
        server.serve(listening, not no_browser, _greet)
        desk.finish()


def _greet(address: str) -> None:
    click.echo(f"Review at {address}\nPress Ctrl-C to stop. Each decision is saved as you make it.")
