"""Fills in what earlier tournaments did not store."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

_LASTING = ("has been withdrawn", "has been disqualified", "is left out")


def fill(apps: Any, schema_editor: Any) -> None:
    bot = apps.get_model("bots", "Bot").objects.filter(pk=OuterRef("bot"))
    apps.get_model("tournaments", "Entry").objects.exclude(seed=None).update(
        name_at_start=Subquery(bot.values("name")), owner_at_start=Subquery(bot.values("owner"))
    )
    apps.get_model("tournaments", "Tournament").objects.filter(status="finished").update(edition=1)
    unread = apps.get_model("tournaments", "Notice").objects.filter(read=False)
    for words in _LASTING:
        unread.filter(text__text__icontains=words).update(lasting=True)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_settled_results")]

    operations = [migrations.RunPython(fill)]
