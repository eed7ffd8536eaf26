import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from mlexam.errors import InputError
from mlexam.hosting import database
from mlexam.hosting.tables import Table


def test_the_migrations_give_the_tables(site):
    with site.host.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(site):
    with site.host.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(InputError, match="schema 999, from a newer mlexam"):
        database.migrate(site.host.engine)
