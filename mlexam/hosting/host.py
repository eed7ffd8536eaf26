"""A host that is open: its folder, its settings and its database."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Engine

from mlexam.families import registry
from mlexam.hosting import database, settings
from mlexam.hosting.database import Db
from mlexam.hosting.settings import LOOPBACK, Settings


@dataclass(frozen=True)
class Host:
    """`port` is where it listens, which gives its address if the settings have none."""

    folder: Path
    settings: Settings
    engine: Engine
    port: int
    clock: Callable[[], float] = time.time

    @property
    def url(self) -> str:
        return self.settings.url.rstrip("/") or f"http://{LOOPBACK}:{self.port}"

    def db(self) -> Db:
        return Db(self.engine, self.clock)


@contextmanager
def open_host(folder: Path, port: int, clock: Callable[[], float] = time.time) -> Iterator[Host]:
    """Within this, the operator's families can be loaded."""
    found = settings.load(folder)
    engine = database.connect(database.address(folder, found))
    try:
        database.migrate(engine)
        with registry.using(settings.families(folder)):
            yield Host(folder, found, engine, port, clock)
    finally:
        engine.dispose()
