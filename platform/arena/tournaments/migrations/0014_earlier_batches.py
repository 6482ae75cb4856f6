"""Puts the matches of each tournament that has started in a batch."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def make_batches(apps: Any, schema_editor: Any) -> None:
    batches, matches = (apps.get_model("matches", name).objects for name in ("Batch", "Match"))
    for tournament in apps.get_model("tournaments", "Tournament").objects.filter(size__gt=0).order_by("pk"):
        tournament.batch = batches.create(
            league_id=tournament.league_id,
            kind="tournament",
            cancelled=tournament.status == "cancelled",
            wake_at=timezone.now() if tournament.status in ("running", "paused") else None,
        )
        tournament.save(update_fields=["batch"])
        matches.filter(fixture__tournament=tournament).update(batch=tournament.batch)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0013_batch")]

    operations = [migrations.RunPython(make_batches)]
