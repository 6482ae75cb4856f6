"""Code is hashed in a new way. Fingerprints are made again when needed, and base files found again."""

from typing import Any

from django.db import migrations, models


def set_earlier_hashes_aside(apps: Any, schema_editor: Any) -> None:
    apps.get_model("bots", "Fingerprint").objects.all().delete()
    apps.get_model("bots", "BaseFile").objects.update(earlier_hashes=models.F("hashes"), hashes=b"")


def mark_the_staffs_uploads(apps: Any, schema_editor: Any) -> None:
    """Goes by today's staff, as earlier releases kept no record of who was staff when."""
    members = apps.get_model("leagues", "Membership").objects
    is_staff = models.Q(is_organiser=True) | models.Q(is_assistant=True)
    staff = set(members.filter(is_staff).values_list("league", "user"))
    for bot in apps.get_model("bots", "Bot").objects.filter(owner__in={user for _league, user in staff}):
        team = [bot.owner_id, *bot.teammates.values_list("pk", flat=True)]
        if all((bot.league_id, user) in staff for user in team):
            bot.versions.update(by_staff=True)


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0011_history"),
        ("leagues", "0002_staff_and_notices"),
    ]

    operations = [
        migrations.AddField(
            model_name="basefile",
            name="earlier_hashes",
            field=models.BinaryField(default=b"", help_text="Of one from an earlier release."),
        ),
        migrations.AddField(
            model_name="fingerprint",
            name="is_partial",
            field=models.BooleanField(default=False, help_text="It has more code than is compared."),
        ),
        migrations.AddField(
            model_name="fingerprint",
            name="library_hashes",
            field=models.BinaryField(default=b"", help_text="The same, of the libraries packed with it."),
        ),
        migrations.AddField(
            model_name="version",
            name="by_staff",
            field=models.BooleanField(default=False, help_text="All its owners were staff when it arrived."),
        ),
        migrations.RunPython(set_earlier_hashes_aside),
        migrations.RunPython(mark_the_staffs_uploads),
    ]
