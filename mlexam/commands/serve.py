"""`mlexam serve`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, browser_option, port_option

USUAL_PORT = 8642


@click.command("serve", cls=Command)
@port_option(USUAL_PORT)
@browser_option
@click.option("--blueprint", type=PATH, help="Also offer this blueprint's exam.")
def command(port: int | None, no_browser: bool, blueprint: Path | None) -> None:
    """Practise in the browser, on this computer alone."""
    from mlexam.exam.blueprint_file import open_if_named
    from mlexam.practice.history import default_path, open_history
    from mlexam.web import server
    from mlexam.web.app import create_app

    with open_if_named(blueprint) as opened:
        with open_history():  # a damaged history is reported here, and not on every page
            pass
        listening = server.listen(create_app(default_path(), opened), port, USUAL_PORT)
        server.serve(listening, not no_browser, _greet)


def _greet(address: str) -> None:
    click.echo(f"Practise at {address}\nPress Ctrl-C to stop. Your answers are saved as you go.")
