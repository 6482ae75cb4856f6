"""Leaves each stored leaderboard as it is until its next fit."""

from typing import Any

from django.db import migrations


def mark_firm_ratings(apps: Any, schema_editor: Any) -> None:
    apps.get_model("ladder", "Rating").objects.filter(games__gte=200).update(provisional=False)


class Migration(migrations.Migration):
    dependencies = [("ladder", "0004_provisional_by_interval")]

    operations = [migrations.RunPython(mark_firm_ratings)]
