"""Fingerprints from the earlier lexer can't be compared with new ones. They are made again when needed."""

from typing import Any

from django.db import migrations


def forget_fingerprints(apps: Any, schema_editor: Any) -> None:
    apps.get_model("bots", "Fingerprint").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("bots", "0006_search_across_scripts")]

    operations = [migrations.RunPython(forget_fingerprints)]
