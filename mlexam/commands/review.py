"""`mlexam review`."""

from contextlib import suppress
from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, browser_option, port_option
from mlexam.errors import InputError, MlexamError

USUAL_PORT = 8643


@click.command("review", cls=Command)
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--blueprint", type=PATH, help="Follow errors through the families that it includes.")
@port_option(USUAL_PORT)
@browser_option
@click.option("-o", "--out", type=PATH, help="The class's results.  [default: DIR/results]")
def command(
    folder: Path, blueprint: Path | None, port: int | None, no_browser: bool, out: Path | None
) -> None:
    """Settle a class's doubts and mark its written answers, in the browser."""
    from mlexam.api.desk import Desk
    from mlexam.classroom.store import Store
    from mlexam.exam.blueprint_file import families_of
    from mlexam.web import server
    from mlexam.web.review.app import class_app

    if not (store := Store.find(folder)):
        raise InputError(f"{folder}: there is no class here. Name the folder that `generate` made.")
    with families_of(blueprint):
        desk = Desk(store, out)
        listening = server.listen(class_app(desk), port, USUAL_PORT)
        with suppress(MlexamError):  # the overview shows it
            desk.standing()  # the slow first marking, while there is a terminal for its progress
        server.serve(listening, not no_browser, _greet)
        desk.finish()


def _greet(address: str) -> None:
    click.echo(f"Review at {address}\nPress Ctrl-C to stop. Each decision is saved as you make it.")
