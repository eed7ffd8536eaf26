"""A host's folder: its settings, its secret and the families that its operator installed."""

import os
import secrets
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

import tomlkit
from msgspec import Meta

from mlexam.errors import InputError
from mlexam.hosting import platforms
from mlexam.hosting.platforms import Platform
from mlexam.system import files, toml_files
from mlexam.system.toml_files import Fault, Section
from mlexam.writers.jinja import TEMPLATES

FORMAT = 1
SETTINGS, SECRET, DATABASE, FAMILIES = "settings.toml", "secret", "host.sqlite", "families"
LOOPBACK = "127.0.0.1"


class Mail(Section, frozen=True):
    """The operator's SMTP server."""

    host: str
    sender: str
    port: Annotated[int, Meta(ge=1, le=65535)] = 587
    security: Literal["starttls", "tls", "none"] = "starttls"
    user: str = ""
    password: str = ""


class Settings(Section, frozen=True):
    """`url` is the public address, and `processes` serve pages. With 0, each core has one."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    url: str = ""
    database: str = ""
    listen: str = LOOPBACK
    processes: Annotated[int, Meta(ge=0, le=256)] = 0
    mail: Mail | None = None
    lms: tuple[Platform, ...] = ()


def prepare(folder: Path, url: str | None = None, database: str | None = None) -> None:
    """Make whatever the folder lacks. A `url` or a `database` is kept for later runs."""
    path, given = folder / SETTINGS, _checked(url, database)
    if not folder.is_file():
        folder.mkdir(parents=True, exist_ok=True)
    with nullcontext() if folder.is_file() else files.locked(folder):  # two may start at once
        if path.exists():
            if database and not load(folder).database and (folder / DATABASE).exists():
                raise InputError(
                    f"{folder}: its class is in SQLite. Move it with --backup and --restore."
                )
        elif folder.is_file() or {one.name for one in folder.iterdir()} - {files.LOCK}:
            raise InputError(f"{folder}: this holds something else. Name a new or an empty folder.")
        else:
            folder.chmod(0o700)  # it holds keys, marks and passwords
            files.write(path, (TEMPLATES / SETTINGS).read_text("utf-8"))
        _change(folder, given)
        if not (folder / SECRET).exists():
            files.write(folder / SECRET, secrets.token_hex(32))
        (folder / FAMILIES).mkdir(exist_ok=True)


def repoint(folder: Path, url: str | None, database: str | None) -> None:
    """Settings that were copied must not go on naming the database that they came with."""
    _change(folder, {"database": ""} | _checked(url, database))


def _checked(url: str | None, database: str | None) -> dict[str, str]:
    for place, cause in _faults(Settings(url=url or "", database=database or "")):
        raise InputError(f"--{place[0]}: {cause}")
    return {key: text for key, text in {"url": url, "database": database}.items() if text}


def _change(folder: Path, given: dict[str, str]) -> None:
    load(folder)
    document = tomlkit.parse(before := toml_files.read_text(folder / SETTINGS))
    document.update(given)
    if tomlkit.dumps(document) != before:
        files.write(folder / SETTINGS, tomlkit.dumps(document))


def load(folder: Path) -> Settings:
    if not (folder / SETTINGS).is_file():
        raise InputError(f"{folder}: no class is hosted here. Start one with mlexam host.")
    return toml_files.load(
        folder / SETTINGS, Settings, format=FORMAT, faults=_faults, may_be_empty=True
    )


def secret(folder: Path) -> str:
    """What sessions and forms are signed with."""
    text = files.decode(files.read_bytes(folder / SECRET, 1000), "latin-1").strip()
    if len(text) < 32:
        raise InputError(f"{folder / SECRET}: it is too short. Delete it, and a new one is made.")
    return text


def families(folder: Path) -> list[Path]:
    """A name that starts with an underscore is that of a family's helper."""
    found = sorted((folder / FAMILIES).glob("[!_.]*"))
    return [p for p in found if p.suffix in (".py", ".toml") and not p.match("*.card.toml")]


def processes(settings: Settings) -> int:
    return settings.processes or min(os.cpu_count() or 1, 8)


def _faults(settings: Settings) -> Iterator[Fault]:
    if settings.url and not _is_site(settings.url):
        yield ("url",), "Give an address with no path, such as https://ml.example.edu."
    if settings.database and not settings.database.startswith(("postgresql://", "postgres://")):
        yield ("database",), "Give one such as postgresql://user@host/name, or none for SQLite."
    if settings.database.partition("?")[0].count("@") > 1:  # an error would show it as the host
        yield ("database",), "Write an @ in its password as %40."
    if settings.mail and not settings.url:
        yield ("mail",), "Mail holds links, so give the site's url above it."
    yield from platforms.faults(settings.lms)


def _is_site(url: str) -> bool:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        return False
    rest = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not rest
