import random
from types import SimpleNamespace

import pytest

from mlexam.hosting import assignments, settings
from mlexam.hosting.host import open_host
from tests.hosting import postgres
from tests.hosting.site import Clock, Site


@pytest.fixture(scope="session")
def cluster():
    with postgres.running() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The address of an empty database, or None for SQLite."""
    is_sqlite = request.param == "sqlite"
    return None if is_sqlite else request.getfixturevalue("cluster").new_database()


@pytest.fixture
def site(tmp_path, database, request, monkeypatch):
    """Its sheets are the same on every run, so that a failure can be repeated."""
    rng = random.Random(request.node.name)
    fixed = SimpleNamespace(token_hex=lambda size: rng.randbytes(size).hex())
    monkeypatch.setattr(assignments, "secrets", fixed)
    settings.prepare(tmp_path / "host", database=database)
    with open_host(tmp_path / "host", 8644, Clock()) as host:
        yield Site(host)
