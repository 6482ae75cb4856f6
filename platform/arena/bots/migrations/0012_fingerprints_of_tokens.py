"""Code is hashed in a new way. Fingerprints are made again when needed, and base files found again."""

from typing import Any

from django.db import migrations, models


def set_earlier_hashes_aside(apps: Any, schema_editor: Any) -> None:
    apps.get_model("bots", "Fingerprint").objects.all().delete()
    apps.get_model("bots", "BaseFile").objects.update(earlier_hashes=models.F("hashes"), hashes=b"")


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0011_history"),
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
    ]
