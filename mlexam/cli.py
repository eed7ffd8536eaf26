"""The command line's entry point."""

import codecs
import io
import os
import sys
import warnings
from functools import cache, partial
from importlib import import_module
from typing import Any

import click

from mlexam.commands.output import echo_warning
from mlexam.errors import MlexamError, MlexamWarning
from mlexam.system.tuning import on_a_roomy_stack, tune_memory
from mlexam.version import __version__

COMMANDS = (
    "serve",
    "practice",
    "progress",
    "generate",
    "grade",
    "scan",
    "review",
    "gradebook",
    "export",
    "host",
    "list",
    "new",
    "check",
)


class Commands(click.Group):
    """Shows mlexam's errors and warnings as plain lines on stderr."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        tune_memory()
        try:
            return on_a_roomy_stack(partial(super().main, *args, **kwargs))
        except OSError as error:
            where = error.filename
            if _cannot_print():
                where = where or "cannot write the output"
                sys.stdout = io.StringIO()  # or Python would fail to flush the old one as it ends
            cause = f"{error.strerror or error}."
            click.ClickException(f"{where}: {cause}" if where else cause).show()
            sys.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # a student's come first

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            codecs.register_error("mlexam", spell_out)
            sys.stdout.reconfigure(errors="mlexam")
        from mlexam.system import parallel

        warn_once = cache(echo_warning)  # or a class would repeat a warning for every sheet
        with warnings.catch_warnings(), parallel.as_command():
            warnings.simplefilter("always", MlexamWarning)
            warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
            try:
                return super().invoke(ctx)
            except MlexamError as error:
                raise click.ClickException(str(error)) from None


def _cannot_print() -> bool:
    """Whether standard output fails. An error with no file's name may as well be a socket's."""
    try:
        sys.stdout.flush()
        os.write(sys.stdout.fileno(), b"")  # a long write that failed leaves nothing to flush
    except OSError as error:
        return not isinstance(error, io.UnsupportedOperation)
    return False


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """Not every terminal has θ, and one that prints a minus sign as ? changes the problem."""
    from mlexam.writers.spelling import spelt

    assert isinstance(error, UnicodeEncodeError)
    return spelt(error.object[error.start : error.end]), error.end


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mlexam")
def main() -> None:
    """Auto-graded exam practice for introductory machine learning."""


for name in COMMANDS:
    main.add_command(import_module(f"mlexam.commands.{name}").command)
