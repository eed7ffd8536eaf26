"""`mlexam serve`."""

import click

from mlexam.commands.options import Command


@click.command("serve", cls=Command)
@click.option("--port", type=click.IntRange(0, 65535), help="The port.  [default: 8642 if free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(port: int | None, no_browser: bool) -> None:
    """Practise in the browser, on this computer alone."""
    from mlexam.web import server

    server.serve(port, not no_browser, click.echo)
