"""Tells each closing run's batch how many matches it has still to queue."""

from typing import Any

from django.db import migrations


def copy_counts(apps: Any, schema_editor: Any) -> None:
    for run in apps.get_model("courses", "ClosingRun").objects.filter(unqueued__gt=0):
        apps.get_model("matches", "Batch").objects.filter(pk=run.pk).update(unqueued=run.unqueued)


class Migration(migrations.Migration):
    dependencies = [("courses", "0011_grades_alone"), ("matches", "0012_points_and_matches_to_come")]

    operations = [migrations.RunPython(copy_counts)]
