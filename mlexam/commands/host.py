"""`mlexam host`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlexam.commands.options import PATH, Command

if TYPE_CHECKING:
    from mlexam.hosting.host import Host

USUAL_PORT = 8644


@click.command("host", cls=Command)
@click.argument("folder", type=PATH, metavar="DIR")
@click.option("--port", type=click.IntRange(0, 65535), default=USUAL_PORT, show_default=True)
@click.option("--url", metavar="URL", help="The public address. It is kept in the settings.")
@click.option("--database", metavar="URL", help="PostgreSQL's address. It is kept too.")
@click.option("--demo", is_flag=True, help="Add a course with made-up students.")
@click.option("--only", type=click.Choice(["pages", "worker"]), help="Run just this half.")
@click.option("--link", metavar="NAME", help="Print a new link for this instructor, and stop.")
@click.option("--revoke", metavar="NAME", help="Revoke this instructor's link, and stop.")
@click.option(
    "--backup", type=PATH, metavar="FILE", help="Save everything to a new file, and stop."
)
@click.option("--restore", type=PATH, metavar="FILE", help="Fill a new DIR from one, and stop.")
@click.option("--rotate-key", is_flag=True, help="Sign for an LMS with a new key, and stop.")
def command(
    folder: Path,
    port: int,
    url: str | None,
    database: str | None,
    demo: bool,
    only: str | None,
    link: str | None,
    revoke: str | None,
    backup: Path | None,
    restore: Path | None,
    rotate_key: bool,
) -> None:
    """Host a class: homework, timed exams and practice in the browser.

    DIR holds its settings and its database, and is made by the first run.
    """
    from mlexam.system import extras

    jobs = {"link": link, "revoke": revoke, "backup": backup, "restore": restore, "only": only}
    named = [f"--{name}" for name, value in jobs.items() if value is not None]
    named += ["--demo"] * (demo and only != "pages")
    named += ["--rotate-key"] * rotate_key
    if backup or link or revoke or rotate_key:
        named += ["--url"] * bool(url) + ["--database"] * bool(database)
    if len(named) > 1:
        raise click.UsageError(f"{named[0]} and {named[1]} do not go together.")
    extras.require("host")
    if backup or restore:
        _copy(folder, backup, restore, url, database)
        return
    from mlexam.hosting import accounts, settings
    from mlexam.hosting.host import open_host

    if link is None and revoke is None and not rotate_key:
        settings.prepare(folder, url, database)
    with open_host(folder, port) as host:
        if link is not None:
            with host.db() as db:
                click.echo(f"Sign in: {host.url}{accounts.operator_link(db, link)}")
        elif revoke is not None:
            with host.db() as db:
                accounts.revoke_instructor(db, revoke)
        elif rotate_key:
            from mlexam.hosting.lti import keys

            with host.db() as db:
                keys.rotate(db)
            click.echo("A new key signs from now on. The last one stays published for a week.")
        elif only == "worker":
            from mlexam.hosting import worker

            worker.work(host, int(os.environ.get(worker.PARENT, 0)) or None)
        else:
            _serve(host, demo, has_worker=only is None)


def _copy(
    folder: Path, to: Path | None, source: Path | None, url: str | None, database: str | None
) -> None:
    from mlexam.hosting import backup

    if to:
        contents, done = backup.back_up(folder, to), f"Saved {to}"
    elif source:
        contents, done = backup.restore(source, folder, url, database), f"Restored {folder}"
    counts = {"courses": "course", "people": "person", "answers and drafts": "response"}
    held = ", ".join(f"{what} {contents.tables[name].rows:,}" for what, name in counts.items())
    click.echo(f"{done}: {held}.")


def _serve(opened: "Host", demo: bool, has_worker: bool) -> None:
    from dataclasses import replace

    from mlexam.hosting import accounts
    from mlexam.hosting.demo import add_demo
    from mlexam.web.host import serving
    from mlexam.web.host.app import host_app

    listener = serving.listen(opened.settings.listen, opened.port)
    host = replace(opened, port=listener.getsockname()[1])
    app = host_app(host)
    with host.db() as db:
        path = accounts.first_link(db)
    if demo:
        add_demo(host)
    hint = f"For a new link: mlexam host {host.folder} --link {accounts.FIRST}"
    click.echo(f"Sign in: {host.url}{path}" if path else f"Serving {host.url}\n{hint}")
    click.echo("Press Ctrl-C to stop.")
    serving.serve(host, app, listener, has_worker)
