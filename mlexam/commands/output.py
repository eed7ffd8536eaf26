"""The lines that every command may print."""

import json

import click


def echo_warning(message: str) -> None:
    click.echo(f"Warning: {message}", err=True)


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))
