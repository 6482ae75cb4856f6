"""Gives each series the settings of its next date, and each closed season the points that its table shows."""

from datetime import datetime
from typing import Any

from django.db import migrations

GROUPS = [
    ("format", "cycles", "rounds", "playoff", "third_place"),
    ("entry", "top"),
    *((name,) for name in ("deals", "target", "move_ms", "bank_ms", "rated", "hidden", "round_gap")),
    *((name,) for name in ("entries_each", "house_bots")),
]


def fill_series(apps: Any, schema_editor: Any) -> None:
    for series in apps.get_model("tournaments", "Series").objects.all():
        dates = series.tournaments.order_by("starts_at", "pk")
        source = dates.filter(status="scheduled").first() or dates.last()
        series.settings = {name: getattr(source, name) for group in GROUPS for name in group}
        series.save(update_fields=["settings"])
        shared = series.settings | {"name": series.name}
        for date in dates.filter(size=0):
            differing = [
                group
                for group in [("name",), *GROUPS]
                if any(getattr(date, name) != shared[name] for name in group)
            ]
            date.own_settings = sorted(name for group in differing for name in group)
            date.save(update_fields=["own_settings"])
        for number, closed_at in enumerate(series.season_starts, 1):
            series.closed_seasons.create(
                number=number, closed_at=datetime.fromisoformat(closed_at), points=series.points
            )


def mark_references(apps: Any, schema_editor: Any) -> None:
    """A bot that has a place was no reference when the result was published."""
    entries = apps.get_model("tournaments", "Entry").objects
    entries.filter(tournament__status="finished", bot__is_reference=True, rank=None).update(
        was_reference=True
    )


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0010_series_hold_their_settings")]

    operations = [migrations.RunPython(fill_series), migrations.RunPython(mark_references)]
