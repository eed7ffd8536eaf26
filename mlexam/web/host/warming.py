"""Does once, before the server forks, what each process would do in its first requests."""

import gc

from sqlalchemy import select
from sqlalchemy.orm import configure_mappers

from mlexam.errors import caught
from mlexam.families import registry
from mlexam.hosting.host import Host
from mlexam.hosting.tables import Assignment
from mlexam.writers.html import ENV

FOLDERS = ("app/", "host/", "html/", "review/")
GARBAGE = 10_000  # objects between searches. A command's rare searches would stall a request
RECENT = 50  # assignments, whose families are loaded


def warm(host: Host) -> None:
    import mlexam.authoring  # noqa: F401  with SymPy, which is most of any family's first use

    configure_mappers()
    for name in ENV.list_templates(["jinja"]):
        if name.startswith(FOLDERS):
            ENV.get_template(name)
    with host.db() as db, caught():
        query = select(Assignment.group).order_by(Assignment.id.desc()).limit(RECENT)
        for family in {place.family for group in db.scalars(query) for place in group.layout}:
            registry.for_marking(family)
    gc.freeze()  # or each child's first search for garbage would copy all of its memory
    gc.set_threshold(GARBAGE)
