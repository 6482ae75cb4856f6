"""Gives an empty database today's tables in one step. Replaying every migration takes ten times as long."""

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model


def create_tables() -> None:
    """Creates the tables from the models, and records all migrations as applied, in one transaction.

    Migrations are not run here, so rows that every site needs must come from `fill_site`.
    """
    applied = MigrationRecorder.Migration
    models: list[type[Model]] = [applied, *apps.get_models()]
    with connection.schema_editor() as editor:
        for model in models:
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        migrations = MigrationLoader(None).graph.nodes
        applied._default_manager.bulk_create(applied(app=app, name=name) for app, name in migrations)
