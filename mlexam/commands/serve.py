"""`mlexam serve`."""

from pathlib import Path

import click

from mlexam.commands.options import PATH, Command, browser_option, port_option

USUAL_PORT = 8642


@click.command("serve", cls=Command)
@port_option(USUAL_PORT)
@browser_option
@click.option("--blueprint", type=PATH, help="Also offer this blueprint's exam.")
@click.option("--phone", is_flag=True, help="Serve the local network, behind a secret link.")
def command(port: int | None, no_browser: bool, blueprint: Path | None, phone: bool) -> None:
    """Practise in the browser, on this computer alone unless you add --phone."""
    from mlexam.exam.blueprint_file import open_if_named
    from mlexam.practice.history import default_path, open_history
    from mlexam.web import network, server
    from mlexam.web.app import create_app

    with open_if_named(blueprint) as opened:
        with open_history():  # a damaged history is reported here, and not on every page
            pass
        app = create_app(default_path(), opened)
        gate = network.Gate(app, network.own_address()) if phone else None
        listening = server.listen(app, port, USUAL_PORT, gate)
        greet, path = (_greet_phone, gate.path) if gate else (_greet, "/")
        server.serve(listening, not no_browser, greet, path)


def _greet(address: str) -> None:
    click.echo(f"Practise at {address}\nPress Ctrl-C to stop. Your answers are saved as you go.")


def _greet_phone(address: str) -> None:
    from mlexam.terminal.qr import show_qr

    _greet(address)
    show_qr(address)
    click.echo(
        "Scan this with a phone on the same network. Anyone who has the link can use your history\n"
        "until you stop. It is not encrypted, so use a network that you trust."
    )
