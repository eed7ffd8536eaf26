from dataclasses import replace

import pytest
from msgspec import structs

from mlexam.hosting import settings
from mlexam.hosting.host import open_host
from tests.hosting.lti.campus import Campus
from tests.hosting.lti.fake import Lms, listening
from tests.hosting.site import Clock, Site


@pytest.fixture
def kind():
    return "canvas"


@pytest.fixture
def engine():
    return "sqlite"


@pytest.fixture
def campus(tmp_path, kind, engine, request):
    """A test that names its `kind` or its `engine` gets Moodle, or PostgreSQL."""
    database = None if engine == "sqlite" else request.getfixturevalue("cluster").new_database()
    settings.prepare(tmp_path / "host", database=database)
    with (
        listening() as ours,
        listening() as theirs,
        open_host(tmp_path / "host", ours.port, Clock()) as host,
    ):
        lms = Lms(kind, theirs.port, host.url, host.clock)
        site = Site(replace(host, settings=structs.replace(host.settings, lms=(lms.platform,))))
        ours.app, theirs.app = site.app, lms.app
        yield Campus(site, lms)


@pytest.fixture
def site(campus):
    return campus.site


@pytest.fixture
def lms(campus):
    return campus.lms
