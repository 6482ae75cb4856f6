"""Puts each trial's matches in a batch, and tells the closing runs' batches where they stand."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def make_batches(apps: Any, schema_editor: Any) -> None:
    batches, matches = (apps.get_model("matches", name).objects for name in ("Batch", "Match"))
    runs = apps.get_model("courses", "ClosingRun").objects
    batches.filter(pk__in=runs.filter(cancelled=True).values("batch")).update(cancelled=True)
    batches.filter(kind="closing").exclude(pk__in=runs.filter(settled_at=None).values("batch")).update(
        wake_at=None
    )
    for trial in apps.get_model("courses", "Trial").objects.select_related("milestone").order_by("pk"):
        trial.batch = batches.create(
            league_id=trial.milestone.league_id,
            kind="milestone" if trial.deals_id else "practice",
            wake_at=None if trial.ended_at else timezone.now(),
        )
        trial.save(update_fields=["batch"])
        matches.filter(trial_match__trial=trial).update(batch=trial.batch)


class Migration(migrations.Migration):
    dependencies = [("courses", "0007_batches")]

    operations = [migrations.RunPython(make_batches)]
