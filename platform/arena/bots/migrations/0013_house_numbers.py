from typing import Any

from django.db import migrations, models


def number_house_bots(apps: Any, schema_editor: Any) -> None:
    """Both earlier releases had the house bots that are now called version 1."""
    versions = apps.get_model("bots", "Version").objects
    for bot in apps.get_model("bots", "Bot").objects.filter(owner=None):
        chosen_last = versions.filter(bot=bot).order_by("chosen_at").last()
        versions.filter(pk=chosen_last and chosen_last.pk).update(house_number=1)


class Migration(migrations.Migration):
    dependencies = [("bots", "0012_fingerprints_of_tokens")]

    operations = [
        migrations.AddField(
            model_name="version",
            name="house_number",
            field=models.PositiveIntegerField(
                help_text="For a house bot, its number in tablic.house.HOUSE_VERSIONS.", null=True
            ),
        ),
        migrations.RunPython(number_house_bots, migrations.RunPython.noop),
    ]
