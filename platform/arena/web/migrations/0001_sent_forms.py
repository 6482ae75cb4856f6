import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="SentForm",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="A keyed hash of all that was sent.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "sender",
                    models.CharField(help_text="A keyed hash of the browser's cookies.", max_length=64),
                ),
                (
                    "at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, help_text="Sent, and then answered."
                    ),
                ),
                (
                    "location",
                    models.TextField(
                        blank=True, help_text="Where it redirected. Empty until it is answered."
                    ),
                ),
                ("cookies", models.JSONField(default=list, help_text="Those that the answer set.")),
            ],
        ),
    ]
