from typing import Any

from django.db import migrations

from arena.web.text import search_text


def respell(apps: Any, schema_editor: Any) -> None:
    bots = apps.get_model("bots", "Bot").objects.using(schema_editor.connection.alias)
    for pk, name, owner in list(bots.values_list("pk", "name", "owner__username")):
        bots.filter(pk=pk).update(search_text=search_text(f"{name} {owner or 'house'}"))


class Migration(migrations.Migration):
    dependencies = [("bots", "0005_uploaders_and_returns")]

    operations = [migrations.RunPython(respell, migrations.RunPython.noop)]
