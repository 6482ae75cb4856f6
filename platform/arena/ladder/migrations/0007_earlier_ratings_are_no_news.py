from typing import Any

from django.db import migrations
from django.utils import timezone


def note_what_is_known(apps: Any, schema_editor: Any) -> None:
    """Otherwise every author would be told of a rating that has long been firm."""
    record, lead, now = (
        apps.get_model("ladder", "FirmRecord"),
        apps.get_model("ladder", "Lead"),
        timezone.now(),
    )
    firm = apps.get_model("ladder", "Rating").objects.filter(rank__isnull=False, provisional=False)
    times = {"first_firm_at": now, "firm_at": now, "told_at": now}
    record.objects.bulk_create(
        (
            record(bot_id=bot, league_id=league, version_id=version, **times)
            for bot, league, version in firm.values_list("version__bot", "league", "version")
        ),
        batch_size=500,
        ignore_conflicts=True,
    )
    for league, version in firm.filter(rank=1).values_list("league", "version"):
        lead.objects.get_or_create(league_id=league, defaults={"version_id": version, "since": now})


class Migration(migrations.Migration):
    dependencies = [("ladder", "0006_news")]
    operations = [migrations.RunPython(note_what_is_known, migrations.RunPython.noop)]
