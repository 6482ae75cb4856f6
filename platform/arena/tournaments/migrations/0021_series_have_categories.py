from typing import Any

from django.db import migrations


def add_settings(apps: Any, schema_editor: Any) -> None:
    for series in apps.get_model("series", "Series").objects.filter(kind="tournament"):
        series.settings = {"categories": [], "given_categories": []} | series.settings
        series.save(update_fields=["settings"])


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0020_prizes_and_events"), ("series", "0002_kinds_of_date")]
    operations = [migrations.RunPython(add_settings, migrations.RunPython.noop)]
