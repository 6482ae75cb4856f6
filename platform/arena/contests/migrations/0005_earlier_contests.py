"""Names each page's contest by its kind and id."""

from typing import Any

from django.db import migrations
from django.db.models import F


def name_contests(apps: Any, schema_editor: Any) -> None:
    pages = apps.get_model("contests", "Page").objects
    pages.filter(tournament=None).update(contest_id=F("league"))
    pages.exclude(tournament=None).update(kind="tournament", contest_id=F("tournament"))


class Migration(migrations.Migration):
    dependencies = [("contests", "0004_kinds_of_contest")]

    operations = [migrations.RunPython(name_contests)]
