import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DealerJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "not_before",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="No worker claims it earlier."
                    ),
                ),
                (
                    "ended_at",
                    models.DateTimeField(
                        db_index=True, help_text="When it finished, or failed for good.", null=True
                    ),
                ),
                (
                    "failures",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Attempts that the machine spoiled."
                    ),
                ),
                (
                    "last_failure",
                    models.TextField(blank=True, help_text="For organisers; never a bot's fault."),
                ),
                ("lease", models.UUIDField(help_text="Only its holder can store the result.", null=True)),
                (
                    "lease_until",
                    models.DateTimeField(help_text="The holder renews it while it works.", null=True),
                ),
                (
                    "host",
                    models.CharField(
                        blank=True, help_text="The machine that claimed it last.", max_length=300
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveField(
            model_name="table",
            name="held_until",
        ),
        migrations.RemoveField(model_name="table", name="dealer"),
        migrations.AddField(
            model_name="table",
            name="dealer",
            field=models.ForeignKey(
                help_text="The job that runs its bots.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="play.dealerjob",
            ),
        ),
    ]
