import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from sqlalchemy import inspect, select, text

from mlexam.errors import InputError
from mlexam.hosting import accounts, backup, database, settings
from mlexam.hosting.host import open_host
from mlexam.hosting.tables import Table
from mlexam.web.host.app import host_app
from tests.hosting.site import DAY, FAMILY, OWN, Tab, on_sqlite
from tests.running import run


@pytest.fixture(params=["to sqlite", "to postgresql"])
def target(request):
    is_sqlite = request.param == "to sqlite"
    return None if is_sqlite else request.getfixturevalue("cluster").new_database()


@pytest.fixture
def saved(site, tmp_path):
    site.join("ann")
    backup.back_up(site.host.folder, tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


@contextmanager
def restored(site, path, address, name="again"):
    """The site, served from the restored folder."""
    backup.restore(path, path.parent / name, None, address)
    with open_host(path.parent / name, 8644, site.clock) as host:
        site.host, site.app = host, host_app(host)
        yield


def moved(site, tab):
    """The same browser, now that the address leads to the restored server."""
    client = site.app.test_client()
    client.set_cookie("mlexam", tab.client.get_cookie("mlexam").value)
    return Tab(client)


def everything(host):
    with host.engine.connect() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in Table.metadata.tables.items()
        }


def rewritten(path, change):
    with ZipFile(path) as old, ZipFile(path.with_name("changed.zip"), "w") as new:
        held = {name: old.read(name) for name in old.namelist()}
        contents = json.loads(held[backup.CONTENTS])
        change(contents, held)
        for name, data in (held | {backup.CONTENTS: json.dumps(contents)}).items():
            new.writestr(name, data)
    return path.with_name("changed.zip")


def test_a_restored_class_has_the_same_gradebook_links_and_rows(site, target, tmp_path):
    ann, bob = site.join("ann", name='Ann "Ünï" \\ 李'), site.join("bob")
    exam = site.assign("exam", OWN, FAMILY)
    for tab, answer in ((ann, "7319"), (bob, "8642")):
        tab.open(f"{exam}/work").press("Start").type("1a", answer)
    bob.type("1b", "two\nlines\u2028", at="-inf")
    site.work(2 * DAY)
    with site.host.db() as db:
        link = accounts.operator_link(db, "Second")
    (site.host.folder / "families/_data").mkdir()
    (site.host.folder / "families/_data/x.csv").write_text("1,2")
    course = f"/courses/{site.course}"
    book, rows = site.teacher.open(f"{course}/gradebook").text, everything(site.host)
    marks = site.teacher.open(f"{exam}/files/gradebook.csv").reply.data
    assert b"2.00" in marks

    backup.back_up(site.host.folder, tmp_path / "saved.zip")
    with restored(site, tmp_path / "saved.zip", target):
        assert site.host.settings.database == (target or "")
        assert everything(site.host) == rows
        assert (site.host.folder / "families/_data/x.csv").read_text() == "1,2"
        teacher = moved(site, site.teacher)
        assert teacher.open(f"{course}/gradebook").text == book
        assert teacher.open(f"{exam}/files/gradebook.csv").reply.data == marks
        site.tab(link)
        cat, more = site.join("cat"), site.assign("exam")
        cat.open(f"{more}/work").press("Start").type("1a", "7319")
        site.work(2 * DAY)
        assert site.score(more, cat) == 2


def test_what_was_made_after_a_backup_never_names_someone_else(site, saved, target):
    lost = site.join("lost")
    page = f"/courses/{site.course}/people/{lost.member}"
    assert "Lost" in site.teacher.open(page).text
    with restored(site, saved, target):
        new = site.join("new")
        moved(site, lost).open(f"/courses/{site.course}/", 401)
        moved(site, site.teacher).open(page, 404)
        backup.back_up(site.host.folder, saved.with_name("later.zip"))
    with restored(site, saved, None, "twice"):
        assert site.join("other").member not in (lost.member, new.member)
    with restored(site, saved.with_name("later.zip"), None, "later"):
        assert site.join("other").member > new.member


def test_a_backup_is_of_one_moment_and_holds_nobody_up(site, tmp_path, monkeypatch):
    write, joined = backup._write, []

    def while_people_join(connection, table, archive):
        if table.name in ("person", "member"):
            joined.append(site.join(table.name))
        return write(connection, table, archive)

    monkeypatch.setattr(backup, "_write", while_people_join)
    tables = backup.back_up(site.host.folder, tmp_path / "saved.zip").tables
    assert (len(joined), tables["person"].rows, tables["member"].rows) == (2, 1, 1)


@on_sqlite
def test_the_command_saves_every_table_privately_and_never_overwrites(site, tmp_path):
    path = tmp_path / "saved.zip"
    command = [sys.executable, "-m", "mlexam", "host", site.host.folder, "--backup", path]
    subprocess.run(command, check=True, capture_output=True)
    with ZipFile(path) as archive:
        held = json.loads(archive.read(backup.CONTENTS))["tables"]
    assert {*held, "alembic_version"} == {*inspect(site.host.engine).get_table_names()}
    assert path.stat().st_mode & 0o077 == 0
    before = path.read_bytes()
    with pytest.raises(InputError, match="there already"):
        backup.back_up(site.host.folder, path)
    with pytest.raises(InputError, match=r"none.saved\.zip: No such file"):
        backup.back_up(site.host.folder, tmp_path / "none/saved.zip")
    assert path.read_bytes() == before
    assert "courses 1, people 1" in run(f"host {tmp_path}/new --restore {path}").stdout
    assert {one.name for one in tmp_path.iterdir()} == {"host", "new", "saved.zip"}


@on_sqlite
def test_an_older_schema_is_migrated(site, saved, target, tmp_path, monkeypatch):
    head = max(database.schemas(), key=int)
    later = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (later / "versions/later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', '{head}'\n"
        "def upgrade():\n    op.execute(\"UPDATE course SET title = title || ' again'\")\n"
    )
    monkeypatch.setattr(database, "MIGRATIONS", later)
    with restored(site, saved, target), site.host.db() as db:
        assert db.scalar(text("SELECT title FROM course")) == "ML again"


@on_sqlite
def test_a_newer_or_damaged_backup_leaves_nothing_behind(saved, target, tmp_path):
    def refused(path, cause):
        with pytest.raises(InputError, match=cause):
            backup.restore(path, tmp_path / "new", None, target)
        assert not (tmp_path / "new").exists()

    def escaping(contents, held):
        contents["files"].append("families/../../../out")
        held["files/families/../../../out"] = b"x"

    refused(rewritten(saved, lambda contents, _: contents.update(format=2)), "newer")
    refused(rewritten(saved, lambda contents, _: contents.update(schema="999")), "newer")
    for change in (
        lambda _, held: held.update({"tables/member.jsonl": b""}),
        lambda _, held: held.update({"tables/member.jsonl": b"[1]\n"}),
        lambda _, held: held.pop("files/secret"),
        lambda contents, _: contents["tables"].pop("response"),
        escaping,
    ):
        refused(rewritten(saved, change), "damaged")
    whole = saved.read_bytes()
    at = re.search(b"tables/member.jsonl", whole).end() + 40
    for data in (b"", whole[:-30], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        (tmp_path / "bad.zip").write_bytes(data)
        refused(tmp_path / "bad.zip", "damaged")
    assert not (tmp_path / "out").exists()
    backup.restore(saved, tmp_path / "new", None, target)


def test_nothing_is_restored_over_anything(site, saved, tmp_path):
    rows = everything(site.host)
    with pytest.raises(InputError, match="holds something"):
        backup.restore(saved, site.host.folder, None, None)
    if address := site.host.settings.database:
        with pytest.raises(InputError, match="holds tables"):
            backup.restore(saved, tmp_path / "new", None, address)
    else:
        with pytest.raises(InputError, match="Move it with --backup"):
            settings.prepare(site.host.folder, database="postgresql://127.0.0.1/other")
    assert everything(site.host) == rows
