from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from msgspec.structs import replace
from sqlalchemy import text

from mlexam.errors import InputError
from mlexam.hosting import assignments, courses, database, jobs, settings, sittings
from mlexam.hosting.host import open_host
from mlexam.hosting.tables import Assignment, Course, Member, Table
from mlexam.records.students import Student
from tests.hosting.site import DAY, MINUTE, START

ROUNDS = 12


def test_the_migrations_give_the_tables(site):
    with site.host.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(site):
    with site.host.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(InputError, match="schema 999, from a newer mlexam"):
        database.migrate(site.host.engine)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://nobody:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://mlexam@127.0.0.1:{port}/none?password=hunter2",
        "postgresql://mlexam:x@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://mlexam:hunter2@127.0.0.1:port/postgres",
        "postgresql://mlexam:hunter2@127.0.0.1:{port}/postgres?unheard=of",
        "mysql://mlexam:hunter2@127.0.0.1:{port}/postgres",
    ],
)
def test_a_wrong_address_is_explained_without_its_password(tmp_path, cluster, address):
    with pytest.raises(InputError, match="database") as refusal:
        settings.prepare(tmp_path / "host", database=address.format(port=cluster.port))
        with open_host(tmp_path / "host", 0):
            pass
    assert "hunter2" not in str(refusal.value)


def test_a_start_does_not_undo_a_change_of_time_that_came_just_before(site):
    ann, exam = site.join("ann"), site.assign("exam", minutes=10)
    with site.host.db() as db, site.host.db() as other:
        sitting = site.sitting(db, exam, ann)
        assert (sitting.assignment.limit, sitting.member.extra_time) == (10, 0)
        read = sitting.assignment, sitting.member  # as a request holds them
        db.commit()
        changed = other.get(Assignment, read[0].id)
        assignments.set_policy(other, changed, "Longer", replace(changed.policy, minutes=20))
        courses.amend(other, other.get(Member, ann.member), "Ann", "", 50)
        sittings.start(db, sitting)
        assert sitting.ends == site.clock.now + 30 * MINUTE


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_the_worker_waits_for_no_sitting_while_it_holds_others(site):
    ann, bob, exam = site.join("ann"), site.join("bob"), site.assign("exam")
    site.clock.now += 2 * DAY
    with site.host.db() as db, ThreadPoolExecutor() as pool:
        with db.writing(held := site.sitting(db, exam, bob)):
            pool.submit(jobs.due, site.host).result(20)
            assert site.sitting(db, exam, ann).is_over
        jobs.due(site.host)
        db.refresh(held)
        assert held.is_over


@pytest.mark.filterwarnings("ignore:Some answers")
def test_everyone_at_once_neither_deadlocks_nor_leaves_a_mark_stale(site):
    tabs, exam = [site.join(f"s{n}") for n in range(4)], site.assign("homework", tries=20)
    id = int(exam.rpartition("/")[2])

    def student(db, n, tab):
        sittings.start(db, sitting := site.sitting(db, exam, tab))
        sittings.keep(db, sitting, "1a", "7319" if n == ROUNDS - 1 else str(n))

    def policy(db, n):
        one = db.get(Assignment, id)
        due = START + DAY if n % 2 else START - MINUTE * 2
        assignments.set_policy(db, one, "Work", replace(one.policy, opens=START - DAY, due=due))

    def roster(db, n):
        courses.amend(db, db.get(Member, tabs[n % 4].member), f"Name {-n}", "", n)
        listed = [Student(f"new{n}"), Student("s0", f"Name {n}")]
        (new,) = courses.enrol(db, db.get(Course, site.course), listed, is_whole=False).added
        courses.erase(db, new)

    def work(db, n):
        for job in jobs.due(site.host):
            jobs.run(site.host, *job)

    def repeat(act):
        for n in range(ROUNDS):
            with site.host.db() as db:
                act(db, n)

    for tab in tabs:
        tab.open(f"{exam}/work").press("Start")
    acts = [*(partial(student, tab=tab) for tab in tabs), policy, roster, work]
    with ThreadPoolExecutor(len(acts)) as pool:
        list(pool.map(repeat, acts))
    site.work(2 * DAY)
    assert [site.score(exam, tab) for tab in tabs] == [2] * 4
