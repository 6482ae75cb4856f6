import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0001_initial"),
        ("tournaments", "0010_series_hold_their_settings"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="own_fields",
            field=models.JSONField(
                default=list, help_text="The names of those that don't follow its series."
            ),
        ),
        migrations.AlterField(
            model_name="application",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "waiting"),
                    ("approved", "approved"),
                    ("declined", "declined"),
                    ("unanswered", "unanswered"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="SeriesPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True, help_text="Markdown: rules, prizes, schedule.")),
                (
                    "terms",
                    models.TextField(
                        blank=True, help_text="Markdown. If there are any, entrants accept them first."
                    ),
                ),
                (
                    "needs_approval",
                    models.BooleanField(default=False, help_text="An organiser approves each entrant."),
                ),
                (
                    "logo",
                    models.BinaryField(
                        default=b"", help_text="A PNG that the site made from the organiser's picture."
                    ),
                ),
                (
                    "logo_hash",
                    models.CharField(blank=True, help_text="Tells browsers of a new logo.", max_length=16),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="tournaments.series",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("series",), name="one_page_for_a_series")],
            },
        ),
    ]
