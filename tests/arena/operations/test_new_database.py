import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from arena.operations.backups.restoring import drop_every_table
from arena.operations.new_database import create_tables


def database_as_it_is():
    """Leaves out the order of columns, and the names that Django makes up, which it never relies on."""
    declared = {
        each.name for model in apps.get_models() for each in (*model._meta.constraints, *model._meta.indexes)
    }
    look, found = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in look.table_names():
            columns = {each.name: each[1:] for each in look.get_table_description(cursor, table)}
            constraints = [
                str({**each, "name": name if name in declared else None, "definition": None})
                for name, each in look.get_constraints(cursor, table).items()
            ]
            found[table] = (columns, sorted(constraints))
    if connection.vendor == "postgresql":
        # Django's migrations give this key the site's default width, and its models give it their app's.
        columns = found["auth_group_permissions"][0]
        columns["id"] = columns["id"][3:]  # all but its type and its two sizes
    return found | {"migrations": set(MigrationRecorder(connection).applied_migrations())}


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_new_database_is_the_same_as_a_migrated_one():
    migrated = database_as_it_is()
    drop_every_table()
    create_tables()
    call_command("createcachetable")
    assert database_as_it_is() == migrated
